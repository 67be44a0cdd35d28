package metric

import "math"

// Ratio says which quantity a metric stands for where designs are compared by ratios.
type Ratio uint8

// The quantities.
const (
	Itself Ratio = iota
	Excess       // 1 + x: a slowdown of 2% is 1.02 times the run time
	Saving       // 1 - x: a saving of 20% leaves 0.8 of the energy
)

// The usual floors.
const (
	// countFloor keeps none better than one.
	countFloor = 0.5
	meanFloor  = 0.01
	loadFloor  = 1e-6
	// leastFloor keeps the logarithm finite for a metric that declares no floor.
	leastFloor = 1e-12
)

// Minimised returns a value of the metric so that less is better.
func (m Metric) Minimised(value float64) float64 {
	if m.Maximise {
		return -value
	}
	return value
}

// Log returns what a value of the metric adds to a score, in which less is better. Two values differ in it by the
// logarithm of their ratio, so the unit has no part in it.
func (m Metric) Log(value float64) float64 {
	floor := max(m.Floor, leastFloor)
	switch m.Ratio {
	case Excess:
		return math.Log(max(1+value, floor))
	case Saving:
		return math.Log(max(1-value, floor))
	default:
		return m.Minimised(math.Log(max(value, floor)))
	}
}

// RankedBy returns the name of the figure, among those of a result, by which this objective ranks it. That is its own,
// except that the cost of a job that ends includes the hosts, which wait for as long as the network makes them.
func (m Metric) RankedBy(values map[string]float64) string {
	if m.WithHosts == "" {
		return m.Name
	}
	if _, known := values[m.WithHosts]; known && AllEnd(values) {
		return m.WithHosts
	}
	return m.Name
}

// AllEnd reports whether these are the figures of workloads that end, with no scenario of steady traffic among them.
func AllEnd(values map[string]float64) bool {
	_, someEnd := values[Runtime]
	_, someSteady := values[OfferedLoad]
	return someEnd && !someSteady
}

// Word is a short name for an objective, whose meaning follows the workload.
type Word struct {
	Text string
	// Ending names the metric that it means if every scenario ends, and Steady the one that it means otherwise.
	Steady, Ending string
}

// The short names.
const (
	LatencyWord    = "latency"
	EnergyWord     = "energy"
	CostWord       = "cost"
	ThroughputWord = "throughput"
)

// Words returns the short names with their meanings.
func Words() []Word {
	return []Word{
		{Text: LatencyWord, Steady: Latency, Ending: Runtime},
		{Text: EnergyWord, Steady: EnergyPerBit, Ending: SystemEnergy},
		{Text: CostWord, Steady: Cost, Ending: Cost},
		{Text: ThroughputWord, Steady: SaturationGbps, Ending: AcceptedGbps},
	}
}
