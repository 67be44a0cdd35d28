package reports

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/eval"
)

// exact writes a number so that it reads back the same.
func exact(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// decimals returns how many decimals give a number four significant digits.
func decimals(x float64) int {
	if x == 0 {
		return 0
	}
	return max(0, 3-int(math.Floor(math.Log10(math.Abs(x)))))
}

// fixed writes a number with so many decimals, and commas between its thousands.
func fixed(x float64, decimals int) string {
	text := strconv.FormatFloat(x, 'f', decimals, 64)
	beforePoint, _, _ := strings.Cut(text, ".")
	for i := len(beforePoint) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

func whole(n int) string { return fixed(float64(n), 0) }

// rounded writes a number to four significant digits, or whole, without trailing zeros.
func rounded(x float64) string {
	text := fixed(x, decimals(x))
	if strings.Contains(text, ".") {
		return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// figure writes a metric for reading, with its interval if that shows; "" if it does not apply.
func figure(metrics, intervals eval.Values, name string) string {
	x, ok := metrics[name]
	if !ok {
		return ""
	}
	return withInterval(x, intervals[name])
}

// withInterval leaves out an interval that would round to 0.
func withInterval(x, halfWidth float64) string {
	places := decimals(x)
	if text := fixed(halfWidth, places); strings.Trim(text, "0.") != "" {
		return fixed(x, places) + " ± " + text
	}
	return rounded(x)
}

// figureOf is figure for the metric that a path names in a result.
func figureOf(r eval.Result, path string) string {
	return markedIfEstimate(r, path, figure(r.Find(path)))
}

func markedIfEstimate(r eval.Result, name, figure string) string {
	if figure != "" && slices.Contains(r.Estimates, name) {
		return "≈" + figure
	}
	return figure
}

// positive writes a count, or "" for 0.
func positive(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

// cell writes a metric in full; "" if it does not apply.
func cell(values eval.Values, name string) string {
	if x, ok := values[name]; ok {
		return exact(x)
	}
	return ""
}

// unlessZero writes a number, or "" for a 0 that stands for none.
func unlessZero(number func(float64) string, x float64) string {
	if x == 0 {
		return ""
	}
	return number(x)
}
