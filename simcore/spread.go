package simcore

import (
	"context"
	"slices"

	"github.com/netdse/netdse/simcore/internal/analysis/balance"
	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
	"github.com/netdse/netdse/simcore/traffic"
)

// bestSpread returns the strain of each link once a routing that adapts has moved traffic off the busiest as well as
// it could. It reports false where the routes are too many to search, as they are if the strain is sampled.
func (m *Machine) bestSpread(ctx context.Context, jobs []placedJob, weights, strain []float64, sampled bool) (_ []float64, ok bool) {
	const mostSteps, budget = 1 << 21, 1 << 25
	f := m.plan.Fabric
	between := strain[:f.Ports()]
	floor := slices.Max(strain[f.Ports():])
	if !m.adapts() || slices.Max(strain) <= balance.Tolerance*floor {
		return strain, true
	}
	demands := make([]traffic.Demand, len(jobs))
	for i := range jobs {
		demands[i] = jobs[i].onFabric()
		demands[i].Weight = weights[i]
	}
	var routes *balance.Routes
	if !sampled {
		routes = routewalk.Trace(ctx, &m.plan, demands, mostSteps)
	}
	if routes == nil {
		return m.mixWithEscape(ctx, demands, strain), false
	}
	width := make([]float64, len(between))
	for link := range width {
		width[link] = widthOf(f.Link(int32(link)), m.planeRate())
	}
	copy(between, routes.Best(between, width, floor, budget))
	return strain, true
}

// mixWithEscape returns the best blend of an even spread with the deterministic routes that adaptive routing may always
// take. In a mesh those avoid the centre, at which an even spread crowds.
func (m *Machine) mixWithEscape(ctx context.Context, demands []traffic.Demand, strain []float64) []float64 {
	escape := m.plan.EscapeOnly()
	if escape == nil {
		return strain
	}
	var loads routewalk.Loads
	for _, demand := range demands {
		survey, err := routewalk.Run(ctx, escape, demand)
		if err != nil { // the routes have been walked, so ctx has ended, which the caller sees
			return strain
		}
		loads.Add(survey.Direct, demand.Weight)
	}
	return bestMix(strain, m.strain(loads))
}
