package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netdse/netdse/eval"
)

// scale is a unit for reading: a value over Factor is in Symbol.
type scale struct {
	Factor float64 `json:"factor"`
	Symbol string  `json:"symbol"`
}

// scales lists the multiples of the units that have any, smallest first.
var scales = map[string][]scale{
	"ns":          {{1, "ns"}, {1e3, "µs"}, {1e6, "ms"}, {1e9, "s"}},
	"W":           {{1, "W"}, {1e3, "kW"}, {1e6, "MW"}},
	"J":           {{1e-3, "mJ"}, {1, "J"}, {1e3, "kJ"}, {1e6, "MJ"}},
	"USD":         {{1, "$"}, {1e3, "k$"}, {1e6, "M$"}},
	"pJ/bit":      {{1, "pJ/bit"}, {1e3, "nJ/bit"}},
	eval.Fraction: {{0.01, "%"}},
}

// scaleOf returns the largest multiple of a metric's unit in which a value is at least 1.
func scaleOf(m eval.Metric, value float64) scale {
	multiples := scales[m.Unit]
	if multiples == nil {
		return scale{1, m.Unit}
	}
	above := slices.IndexFunc(multiples, func(s scale) bool { return s.Factor > math.Abs(value) })
	if above < 0 {
		above = len(multiples)
	}
	return multiples[max(0, above-1)]
}

// scaleAmong returns the unit for a column, which suits its smallest value.
func scaleAmong(m eval.Metric, designs []eval.Result) scale {
	least := math.Inf(1)
	for _, d := range designs {
		if value, _ := d.Value(m.Name); value != 0 {
			least = min(least, math.Abs(value))
		}
	}
	if math.IsInf(least, 1) {
		least = 1
	}
	return scaleOf(m, least)
}

func (s scale) heading(m eval.Metric) string {
	if s.Symbol == "" {
		return m.Title
	}
	return m.Title + " (" + s.Symbol + ")"
}

// measure returns a design's metric and its half-width in this unit, if the design has it.
func (s scale) measure(r eval.Result, path string) (value, halfWidth float64, ok bool) {
	values, intervals, name := r.Find(path)
	value, ok = values[name]
	return value / s.Factor, intervals[name] / s.Factor, ok
}

// figure writes a design's metric in this unit, with its interval and without the symbol.
func (s scale) figure(r eval.Result, name string) string {
	value, halfWidth, ok := s.measure(r, name)
	if !ok {
		return ""
	}
	text := withInterval(value, halfWidth)
	if slices.Contains(r.Estimates, name) {
		return "≈" + text
	}
	return text
}

// quantity writes a design's metric for a sentence.
func quantity(r eval.Result, m eval.Metric) string {
	value, _ := r.Value(m.Name)
	s := scaleOf(m, value)
	text := s.figure(r, m.Name)
	if prefix, money := strings.CutSuffix(s.Symbol, "$"); money {
		return unbroken("$" + text + prefix)
	}
	if s.Symbol == "%" {
		return unbroken(text + "%")
	}
	return unbroken(strings.TrimSpace(text + " " + s.Symbol))
}

// percent writes the size of a fraction to about two digits.
func percent(fraction float64) string {
	x := 100 * math.Abs(fraction)
	return fixed(x, max(0, min(3, 1-int(math.Floor(math.Log10(cmp.Or(x, 10))))))) + "%"
}

// change writes a value of Result.VsBaseline.
func change(m eval.Metric, fraction float64) string {
	if m.Unit == eval.Fraction {
		return unbroken(fmt.Sprintf("%+.1f pt", 100*fraction))
	}
	return fmt.Sprintf("%+.1f%%", 100*fraction)
}
