package simcore

import (
	"context"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
)

// Routes is model.Routes.
type Routes = model.Routes

// Path is model.Path.
type Path = model.Path

// Routes is Inspect.
func (m *Machine) Routes(ctx context.Context, w traffic.Workload) (model.Routes, error) {
	return m.Inspect(ctx, m.Place(w))
}

// Run is Simulate.
func (m *Machine) Run(ctx context.Context, t Trial) (model.Counters, error) {
	return m.Simulate(ctx, m.Place(t.Workload), t)
}

// CheckModel is Placement.CheckModel.
func (b *Blueprint) CheckModel(w traffic.Workload, s model.Simulation) error {
	return b.Place(w).CheckModel(s)
}

// HasTier is model.HasTier.
func HasTier(tiers []string, name string) bool { return model.HasTier(tiers, name) }
