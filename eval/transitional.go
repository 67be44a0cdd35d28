package eval

import (
	"github.com/netdse/netdse/eval/cost"
	"github.com/netdse/netdse/eval/metric"
)

// Metric is metric.Metric.
type Metric = metric.Metric

// Draw is cost.Draw.
type Draw = cost.Draw

// Purchase is cost.Purchase.
type Purchase = cost.Purchase

// Fraction is metric.Fraction.
const Fraction = metric.Fraction

// Metrics is metric.All.
func Metrics() []Metric { return metric.All() }

// Describe is metric.Describe.
func Describe(path string) Metric { return metric.Describe(path) }
