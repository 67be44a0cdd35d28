package simcore

import (
	"cmp"
	"context"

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

	// scale, if above 1, is the factor by which a run of packets is scaled down.
	scale int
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
	if scalesToFit(t.Workload, t.Simulation) {
		return m.runAuto(ctx, t)
	}
	name := m.Model(t.Workload, t.Simulation)
	counters, err := m.simulate(ctx, t, name)
	counters.Model = name
	return counters, err
}
