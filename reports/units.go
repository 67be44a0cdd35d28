package reports

import (
	"fmt"
	"math"
	"strings"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/eval/metric"
)

// scale is a unit for reading: a value over factor is in symbol.
type scale struct {
	factor float64
	symbol string
}

// scales lists the multiples of the units that have any, smallest first.
var scales = map[string][]scale{
	metric.Nanoseconds:      multiples(1, "ns", "µs", "ms", "s"),
	metric.Watts:            multiples(1, "W", "kW", "MW"),
	metric.Joules:           multiples(1e-3, "mJ", "J", "kJ", "MJ"),
	metric.USD:              multiples(1, "$", "k$", "M$"),
	metric.PicojoulesPerBit: multiples(1, "pJ/bit", "nJ/bit"),
	metric.Fraction:         multiples(0.01, "%"),
}

// multiples returns scales that grow a thousandfold, from the factor of the first.
func multiples(factor float64, symbols ...string) (list []scale) {
	for _, symbol := range symbols {
		list = append(list, scale{factor: factor, symbol: symbol})
		factor *= 1000
	}
	return list
}

// scaleOf returns the largest multiple of a metric's unit in which a value is at least 1.
func scaleOf(m metric.Metric, value float64) scale {
	choices := scales[m.Unit]
	if choices == nil {
		return scale{factor: 1, symbol: m.Unit}
	}
	largest := choices[0]
	for _, s := range choices {
		if s.factor <= math.Abs(value) {
			largest = s
		}
	}
	return largest
}

// scaleAmong returns the unit for a column, which suits its smallest value.
func scaleAmong(m metric.Metric, designs []eval.Result) scale {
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

func (s scale) heading(m metric.Metric) string {
	if s.symbol == "" {
		return m.Title
	}
	return m.Title + " (" + s.symbol + ")"
}

// measure returns a design's metric and its half-width in this unit, if the design has it.
func (s scale) measure(r eval.Result, path string) (value, halfWidth float64, ok bool) {
	values, intervals, name := r.Find(path)
	value, ok = values[name]
	return value / s.factor, intervals[name] / s.factor, ok
}

// figure writes a design's metric in this unit, with its interval and without the symbol.
func (s scale) figure(r eval.Result, name string) string {
	value, halfWidth, ok := s.measure(r, name)
	if !ok {
		return ""
	}
	return markedIfEstimate(r, name, withInterval(value, halfWidth))
}

// quantity writes a design's metric for a sentence.
func quantity(r eval.Result, m metric.Metric) string {
	value, _ := r.Value(m.Name)
	s := scaleOf(m, value)
	return s.withSymbol(s.figure(r, m.Name))
}

// quantityOf is quantity for a bare value.
func quantityOf(value float64, m metric.Metric) string {
	s := scaleOf(m, value)
	return s.withSymbol(rounded(value / s.factor))
}

// withSymbol writes "2 ms", "2%" or "$2k".
func (s scale) withSymbol(figure string) string {
	if multiple, money := strings.CutSuffix(s.symbol, "$"); money {
		return unbroken("$" + figure + multiple)
	}
	if s.symbol == "%" {
		return unbroken(figure + "%")
	}
	return unbroken(strings.TrimSpace(figure + " " + s.symbol))
}

// percent writes the size of a fraction to about two digits.
func percent(fraction float64) string {
	x := 100 * math.Abs(fraction)
	if x == 0 {
		return "0%"
	}
	magnitude := int(math.Floor(math.Log10(x)))
	return fixed(x, max(0, min(3, 1-magnitude))) + "%"
}

// change writes a value of Result.VsBaseline.
func change(m metric.Metric, fraction float64) string {
	if m.Unit == metric.Fraction {
		return unbroken(fmt.Sprintf("%+.1f pt", 100*fraction))
	}
	return fmt.Sprintf("%+.1f%%", 100*fraction)
}
