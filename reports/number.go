package reports

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/eval"
)

func exact(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// decimals returns how many decimals give a number four significant digits.
func decimals(x float64) int {
	if x == 0 {
		return 0
	}
	return max(0, 3-int(math.Floor(math.Log10(math.Abs(x)))))
}

func fixed(x float64, decimals int) string {
	text := strconv.FormatFloat(x, 'f', decimals, 64)
	whole, _, _ := strings.Cut(text, ".")
	for i := len(whole) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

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

func withInterval(x, halfWidth float64) string {
	places := decimals(x)
	if text := fixed(halfWidth, places); strings.Trim(text, "0.") != "" {
		return fixed(x, places) + " ± " + text
	}
	return rounded(x)
}

func figureOf(r eval.Result, name string) string {
	text := figure(r.Find(name))
	if text != "" && slices.Contains(r.Estimates, name) {
		text = "≈" + text
	}
	return text
}

// positive writes a count, or "" for 0.
func positive(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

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
