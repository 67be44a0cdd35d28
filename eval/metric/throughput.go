package metric

import (
	"slices"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// The metrics of what a workload offers, and of what the network carries of it.

var offeredLoad = Metric{
	Name: OfferedLoad, Unit: Fraction, Maximise: true,
	Help: "what a sending endpoint offers, as a fraction of its link",
	FromScenario: func(s *Scenario) Value {
		if s.Workload.Ends() {
			return Value{}
		}
		return Exact(s.Routes.Offered(s.Workload, s.Link()))
	},
	FromPart: offeredByPart,
	Needs:    []Need{steadyTraffic, setLoadsInAPart},
	Floor:    loadFloor,
}

func offeredByPart(r *Run) Value {
	part := r.Workload()
	if len(r.Jobs) == 0 || !part.Paced() {
		return Value{}
	}
	link := r.Scenario.Link()
	var offered float64
	for i, job := range part.Jobs {
		senders := r.Scenario.Routes.Jobs[r.Jobs[i]].Senders
		offered += float64(float64(job.Load.Of(link)/link) * float64(senders))
	}
	return Exact(offered / float64(r.Traffic.Senders))
}

var acceptedLoad = Metric{
	Name: AcceptedLoad, Unit: Fraction, Maximise: true,
	Help:    "what is delivered for each sending endpoint, as a fraction of its link",
	FromRun: acceptedLoadOf, FromPart: acceptedLoadOf,
	// Beside a scenario that measures throughput, one with a set load would only add that load to the mean.
	Prefer:  traffic.Workload.Saturates,
	Floor:   loadFloor,
	Margin:  throughputMargin,
	Columns: Columns{SteadySweep: 3},
}

func acceptedLoadOf(r *Run) Value {
	return Measured(r.Traffic.Accepted).Times(1 / float64(r.Scenario.Link()))
}

var acceptedRate = Metric{
	Name: AcceptedGbps, Title: "accepted rate", Unit: Gbps, Maximise: true,
	Help:    "accepted_load as a rate",
	FromRun: acceptedRateOf, FromPart: acceptedRateOf,
	Prefer:  traffic.Workload.Saturates,
	Margin:  throughputMargin,
	Columns: Columns{Shares: 4},
}

func acceptedRateOf(r *Run) Value { return Measured(r.Traffic.Accepted).Times(1 / float64(unit.Gbps)) }

var deliveredShare = Metric{
	Name: DeliveredShare, Title: "share", Unit: Fraction, Maximise: true,
	Help: "a class's or a job's part of the bytes delivered",
	FromPart: func(r *Run) Value {
		const leastDelivered = 1e-300
		c := r.Counters
		delivered := c.Accepted.Mean * meanSenders(&c.Traffic, r.Scenario.Workload, c.Duration)
		senders := meanSenders(r.Traffic, r.Workload(), c.Duration)
		return Measured(r.Traffic.Accepted).Times(senders / max(delivered, leastDelivered))
	},
	Floor:   loadFloor,
	Columns: Columns{ClassSweep: 1, Shares: 3},
}

// meanSenders returns the senders of some jobs as a mean over a whole run, which may go on after they have ended.
func meanSenders(t *model.Traffic, w traffic.Workload, duration int64) float64 {
	someSteady := slices.ContainsFunc(w.All(), func(j traffic.Job) bool { return !j.Ends() })
	if t.Runtime == 0 || someSteady {
		return float64(t.Senders)
	}
	return float64(t.Senders) * float64(t.Runtime) / float64(duration)
}

var throughputBound = Metric{
	Name: ThroughputBound, Unit: Fraction, Maximise: true,
	Help:         "the load at which the routing fills the busiest link",
	FromScenario: func(s *Scenario) Value { return Computed(s.Routes.Bound, s.Routes.EstimatedBound) },
	Floor:        loadFloor,
	Columns:      Columns{SteadyRanking: 1},
}

var saturationLoad = Metric{
	Name: SaturationLoad, Unit: Fraction, Maximise: true,
	Help:           "the highest load that the simulated network carries for every sender",
	FromSaturation: func(_ *Scenario, load Value) Value { return load },
	Needs:          []Need{aLoadToRaise},
	Floor:          loadFloor,
	Margin:         throughputMargin,
}

var saturationRate = Metric{
	Name: SaturationGbps, Title: "throughput", Unit: Gbps, Maximise: true,
	Help: "saturation_load as a rate",
	FromSaturation: func(s *Scenario, load Value) Value {
		if load.Measured {
			return load.Times(float64(s.Link() / unit.Gbps))
		}
		return Exact(load.Mean * float64(s.Link()) / float64(unit.Gbps))
	},
	Needs:  []Need{aLoadToRaise},
	Margin: throughputMargin,
}
