package eval

import "math"

// ratio says which quantity a metric stands for where designs are compared by ratios.
type ratio uint8

const (
	itself ratio = iota
	excess       // 1 + x: a slowdown of 2% is 1.02 times the run time
	saving       // 1 - x: a saving of 20% leaves 0.8 of the energy
)

const (
	// halfOfOne is the floor of a count, which keeps none better than one.
	halfOfOne = 0.5
	// leastFloor keeps the logarithm finite for a metric that declares no floor.
	leastFloor = 1e-12
)

// Log returns what a value of the metric adds to a score, in which less is better. Two values differ in it by the
// logarithm of their ratio, so the unit has no part in it.
func (m Metric) Log(value float64) float64 {
	floor := max(m.floor, leastFloor)
	switch m.ratio {
	case excess:
		return math.Log(max(1+value, floor))
	case saving:
		return math.Log(max(1-value, floor))
	default:
		return m.Minimised(math.Log(max(value, floor)))
	}
}

// RankedBy returns the name of the figure, among those of a result, by which this objective ranks it. That is its own,
// except that the cost of a job that ends includes the hosts, which wait for as long as the network makes them.
func (m Metric) RankedBy(values Values) string {
	if m.whole == "" {
		return m.Name
	}
	if _, known := values[m.whole]; known && values.allEnd() {
		return m.whole
	}
	return m.Name
}

// allEnd reports whether these are the figures of workloads that end, with no scenario of steady traffic among them.
func (values Values) allEnd() bool {
	_, someEnd := values["runtime_ns"]
	_, someSteady := values["offered_load"]
	return someEnd && !someSteady
}
