package simcore

import (
	"context"
	"slices"

	"github.com/netdse/netdse/simcore/internal/spread"
	"github.com/netdse/netdse/simcore/internal/walk"
	"github.com/netdse/netdse/simcore/traffic"
)

// bestSpread returns the strain of each link once a routing that adapts has moved traffic off the busiest as well as
// it could. It leaves the strains as they are, and reports false, where the routes are too many to keep.
func (m *Machine) bestSpread(ctx context.Context, jobs []placedJob, weights, strain []float64) (_ []float64, ok bool) {
	const mostSteps, budget = 1 << 21, 1 << 25
	f := m.plan.Fabric
	between, floor := strain[:f.Ports()], slices.Max(strain[f.Ports():])
	if !m.adapts() || slices.Max(strain) <= spread.Tolerance*floor {
		return strain, true
	}
	demands := make([]traffic.Demand, len(jobs))
	for i := range jobs {
		demands[i] = jobs[i].onFabric()
		demands[i].Weight = weights[i]
	}
	routes := walk.Trace(ctx, &m.plan, demands, mostSteps)
	if routes == nil {
		return strain, false
	}
	width := make([]float64, len(between))
	for link := range width {
		width[link] = widthOf(f.Link(int32(link)), m.planeRate())
	}
	copy(between, routes.Best(between, width, floor, budget))
	return strain, true
}
