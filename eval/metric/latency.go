package metric

import (
	"slices"

	"github.com/netdse/netdse/simcore/model"
)

// The metrics of a packet's way through the network.

var latency = Metric{
	Name: Latency, Title: "latency", Unit: Nanoseconds,
	Help:    "mean time from a packet's or a message's creation to the arrival of its last byte",
	FromRun: latencyOf, FromPart: latencyOf,
	Needs:   []Need{noBacklog},
	Margin:  latencyMargin,
	Columns: Columns{SteadySweep: 1, ClassSweep: 2, Shares: 5},
}

func latencyOf(r *Run) Value { return Measured(r.Traffic.Latency).If(r.Traffic.Latency.Mean > 0) }

var latencyP99 = Metric{
	Name: LatencyP99, Title: "p99 latency", Unit: Nanoseconds,
	Help:    "the 99th percentile of the latency",
	FromRun: latencyP99Of, FromPart: latencyP99Of,
	Needs:   []Need{noBacklog},
	Margin:  tailMargin,
	Columns: Columns{SteadySweep: 2, Shares: 6},
}

func latencyP99Of(r *Run) Value { return Measured(r.Traffic.LatencyP99).If(r.Traffic.Latency.Mean > 0) }

var zeroLoadLatency = Metric{
	Name: ZeroLoadLatency, Title: "zero-load latency", Unit: Nanoseconds,
	Help: "the mean latency in an empty network whose links are awake",
	FromScenario: func(s *Scenario) Value {
		if s.Workload.Ends() {
			return Value{}
		}
		sampled := slices.ContainsFunc(s.Routes.Jobs, func(p model.Path) bool { return p.Sampled })
		return Computed(s.Routes.In(s.Model).ZeroLoadLatency(s.Workload, s.Link()), sampled)
	},
	Needs: []Need{steadyTraffic},
}

var hops = Metric{
	Name:    "hops",
	Help:    "the mean number of links between switches that a packet crosses",
	FromRun: hopsOf, FromPart: hopsOf,
	WithoutRun: func(s *Scenario) Value { return Exact(s.Routes.Hops) },
	Floor:      meanFloor,
	Columns:    Columns{SteadySweep: 4},
}

func hopsOf(r *Run) Value { return Measured(r.Traffic.Hops).If(r.Traffic.Packets > 0) }
