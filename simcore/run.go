package simcore

import (
	"cmp"
	"context"

	"github.com/netdse/netdse/simcore/internal/engine/flow"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
)

// Trial is one workload to simulate on a machine.
type Trial struct {
	Workload traffic.Workload
	// Routes is the result of Machine.Routes for the workload.
	Routes Routes
	// Simulation's replicates are the caller's to run.
	Simulation model.Simulation
	// AllLinks lists every link in the counters, and not just the busiest.
	AllLinks bool
	// Explain splits the latency by its causes, which can take longer and changes no other counter.
	Explain bool
	// Like, if set, is how auto ran a large job with which this run is to be compared, and which it must then follow.
	Like model.Method

	// scale, if above 1, is the factor by which a run of packets is scaled down.
	scale int
	// caution, if set, watches a run of the flow model.
	caution *flow.Caution
}

const endpointLinks = 2 // on every route

// Run simulates a trial. Saturation and deadlock are statuses, not errors.
func (m *Machine) Run(ctx context.Context, t Trial) (model.Counters, error) {
	if err := cmp.Or(m.CheckWorkload(t.Workload), m.CheckModel(t.Workload, t.Simulation), m.checkTables()); err != nil {
		return model.Counters{}, err
	}
	if t.Simulation.Model == model.Analytic {
		return m.estimate(ctx, t)
	}
	switch {
	case t.Like.Model != "":
		t.scale = t.Like.Scale
		return m.runIn(ctx, t, t.Like.Model)
	case scalesToFit(t.Workload, t.Simulation):
		return m.runAuto(ctx, t, exactPackets)
	}
	return m.runIn(ctx, t, m.Model(t.Workload, t.Simulation))
}

// runIn runs a trial in the named model, at its scale.
func (m *Machine) runIn(ctx context.Context, t Trial, name string) (model.Counters, error) {
	counters, err := m.simulate(ctx, t, name)
	counters.Model = name
	scaleUp(&counters, t.scale)
	return counters, err
}
