package reports

import (
	"cmp"
	"math"
	"strings"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/eval/metric"
)

// compareIn orders two designs by one metric, the better first.
func compareIn(m metric.Metric, a, b eval.Result) int {
	return cmp.Compare(m.Minimised(a.Metrics[m.Name]), m.Minimised(b.Metrics[m.Name]))
}

func differences(d, other eval.Result, metrics []metric.Metric) string {
	return listed(mapped(metrics, func(m metric.Metric) string { return difference(d, other, m) }))
}

// difference compares two designs in a few words, and calls a gap within their intervals none.
func difference(d, other eval.Result, m metric.Metric) string {
	own, _ := d.Value(m.Name)
	base, _ := other.Value(m.Name)
	switch {
	case own == base:
		return "the same " + m.Title
	case !d.Differs(&other, m.Name):
		return "about the same " + m.Title
	}
	return gap(d, other, m)
}

// gap words how far a design is from another. A fraction differs by points, since it may be near 0.
func gap(d, other eval.Result, m metric.Metric) string {
	own, _ := d.Value(m.Name)
	base, _ := other.Value(m.Name)
	direction := "lower " + m.Title
	if own > base {
		direction = "higher " + m.Title
	}
	const leastShown = 1e-5
	switch {
	case m.Unit != metric.Fraction && base == 0:
		return direction
	case m.Unit == metric.Fraction && math.Abs(own-base) >= leastShown:
		return strings.TrimSuffix(percent(own-base), "%") + " points " + direction
	case m.Unit != metric.Fraction && math.Abs(own/base-1) >= leastShown:
		return percent(own/base-1) + " " + direction
	}
	return "barely " + direction
}

func gaps(d, other eval.Result, metrics []metric.Metric) string {
	return listed(mapped(metrics, func(m metric.Metric) string { return gap(d, other, m) }))
}
