package model

import "github.com/netdse/netdse/simcore/unit"

// Version rises whenever a change to the simulator can change its counters, so that stored simulations of an
// older model are never mixed into a new ranking.
const Version = 1

// Simulation says how a design is simulated.
type Simulation struct {
	Model      string     `json:"model" default:"auto" options:"auto,packet" help:"the simulation model"`
	Precision  float64    `json:"precision" default:"0.02" min:"0.0001" max:"1" help:"stop when the 95% interval of the latency is within this fraction of it"`
	Seed       int        `json:"seed" default:"1" min:"0" help:"fixes the traffic, which all designs share"`
	Replicates int        `json:"replicates" default:"1" min:"1" max:"1000" help:"runs to average, with seeds that count up from seed"`
	Warmup     *unit.Time `json:"warmup,omitempty" help:"a fixed time before measuring; by default the run finds its own"`
	Duration   unit.Time  `json:"duration,omitempty" min:"1ns" help:"a fixed time to measure for, in place of precision"`
	Force      bool       `json:"force,omitempty" default:"false" help:"simulate a design even though it can deadlock"`
	Memory     unit.Bytes `json:"memory" default:"8GiB" min:"1MiB" help:"refuse a design estimated to need more"`
}

// Status says how an evaluation ended.
type Status string

// The statuses. Only OK designs are ranked.
const (
	OK         Status = "ok"
	Saturated  Status = "saturated"  // the network cannot carry the offered load
	Infeasible Status = "infeasible" // it cannot be built or breaks a constraint
	Deadlocked Status = "deadlocked" // packets wait for each other in a cycle
	Failed     Status = "failed"     // the evaluation itself went wrong
)

// Estimate is a measured mean with the half-width of its 95% confidence interval.
type Estimate struct {
	Mean      float64 `json:"mean"`
	HalfWidth float64 `json:"half_width"`
}

// Counters is what one simulation measured. It holds no prices and no watts.
type Counters struct {
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"`
	// Notes lists reasons to trust the figures less than usual.
	Notes []string `json:"notes,omitempty"`
	// Warmup and Duration bound the measured window, in picoseconds.
	Warmup   int64 `json:"warmup_ps"`
	Duration int64 `json:"duration_ps"`
	// Packets counts those created in the window and delivered.
	Packets int64 `json:"packets"`
	// Traversals counts every passage of a packet through a switch, in the whole run.
	Traversals int64 `json:"traversals"`
	// Latency and LatencyP99 run from a packet's creation to the arrival of its last byte, in nanoseconds.
	// They are zero where sources are backlogged.
	Latency    Estimate `json:"latency_ns"`
	LatencyP99 Estimate `json:"latency_p99_ns"`
	// Hops counts the links between switches that a packet crosses.
	Hops Estimate `json:"hops"`
	// Accepted is the rate delivered in the window per sending rank, in bits per second.
	Accepted Estimate `json:"accepted_bps"`
	// LowPower is the fraction of the window spent in low power, over all links.
	LowPower Estimate `json:"low_power"`
	// Sleep gives that fraction for each kind of cable that can sleep.
	Sleep []CableSleep `json:"sleep,omitempty"`
	// Links lists the busiest directed links, or on request all of them.
	Links []LinkUse `json:"links,omitempty"`
}

// CableSleep is the mean fraction of time in low power of the cables of one tier and length.
type CableSleep struct {
	Tier     string  `json:"tier"`
	Metres   float64 `json:"metres"`
	LowPower float64 `json:"low_power"`
}

// LinkUse is how one directed link spent the measured window, in fractions of it.
type LinkUse struct {
	From        string  `json:"from"`
	To          string  `json:"to"`
	Tier        string  `json:"tier"`
	Kind        string  `json:"kind"`
	Utilisation float64 `json:"utilisation"`
	LowPower    float64 `json:"low_power"`
}
