package metric

// Estimate is the analytic model's figure for a metric, with what bears on its error.
type Estimate struct {
	Value float64
	// Others holds the estimates of the same design, scenario, job or class, by name.
	Others map[string]float64
	// IsPart says that it is of a job or a class.
	IsPart bool
	// Strain is the set load over what the model takes the network to carry, in the worst scenario.
	Strain float64
	// Sleeps says that some link may sleep, and Paced that every job of every scenario has a set load.
	Sleeps, Paced bool
}

// Range returns the least and the most that a simulation is taken to give in place of an estimate.
func (m Metric) Range(e Estimate) (low, high float64) {
	if m.Margin == nil {
		return within(e.Value, usualFactor)
	}
	return m.Margin(e)
}

// The factors by which an estimate may be wrong, either way.
const (
	usualFactor      = 2
	throughputFactor = 1.5
)

func within(value, factor float64) (low, high float64) { return value / factor, value * factor }

// latencyMargin allows for half of the estimated wait or, near saturation, for none of it. A simulation may find any
// longer one.
func latencyMargin(e Estimate) (low, high float64) { return latencyRange(e, leastLatency(e)) }

// tailMargin is as latencyMargin, and always allows for half of the estimate.
func tailMargin(e Estimate) (low, high float64) {
	return latencyRange(e, min(leastLatency(e), e.Value/2))
}

func leastLatency(e Estimate) float64 {
	const nearSaturation = 0.9
	empty := min(e.Value, e.Others[ZeroLoadLatency]) // 0 for a class or a job, which lacks it
	if e.Strain < nearSaturation {
		return (empty + e.Value) / 2
	}
	return empty
}

func latencyRange(e Estimate, least float64) (low, high float64) {
	const noise, unbounded = 0.03, 1e6
	return least * (1 - noise), e.Value * unbounded
}

// throughputMargin is wider for a job or a class, whose share depends on the arbiters too.
func throughputMargin(e Estimate) (low, high float64) {
	if e.IsPart {
		return within(e.Value, usualFactor)
	}
	return within(e.Value, throughputFactor)
}

// errorOfPeak is the error of any estimate of sleep, as a fraction of the peak draw.
const errorOfPeak = 0.02

// savingError returns by how much the saving may be wrong. Without sleep it is exact.
func savingError(e Estimate) float64 {
	const errorOfSaving = 0.25
	if !e.Sleeps {
		return 0
	}
	return float64(errorOfSaving*e.Others[EnergySaving]) + errorOfPeak
}

func savingMargin(e Estimate) (low, high float64) {
	return e.Value - savingError(e), e.Value + savingError(e)
}

// powerMargin carries the error of the saving over to what is still drawn.
func powerMargin(e Estimate) (low, high float64) {
	change := min(1, savingError(e)/max(1-e.Others[EnergySaving], errorOfPeak))
	return e.Value * (1 - change), e.Value * (1 + change)
}

// energyPerBitMargin adds the error of the throughput, where that is not set by the load.
func energyPerBitMargin(e Estimate) (low, high float64) {
	low, high = powerMargin(e)
	if e.Paced {
		return low, high
	}
	return low / throughputFactor, high * throughputFactor
}
