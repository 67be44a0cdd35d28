package simcore

import (
	"context"
	"slices"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/internal/analysis"
	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
	"github.com/netdse/netdse/simcore/traffic"
)

// BusiestWithin returns the utilisation of the busiest link as a walk within a budget finds it, and that walk's loads.
func (m *Machine) BusiestWithin(ctx context.Context, budget routewalk.Budget, w traffic.Workload) (float64, routewalk.Loads) {
	demand := testkit.Must(m.Place(w).placed.Jobs())[0].OnFabric()
	loads := analysis.Unloaded(m.built, testkit.Must(budget.Run(ctx, &m.built.Routing.Plan, demand)))
	return slices.Max(analysis.Strain(m.built, loads)), loads
}

// WorstWithin returns the load of the worst permutation on equal links, as a search within a budget finds it.
func (m *Machine) WorstWithin(ctx context.Context, budget routewalk.Budget) (load float64, sampled bool, err error) {
	return budget.WorstPermutation(ctx, &m.built.Routing.Plan, slices.Repeat([]float64{1}, m.Fabric.Ports()))
}
