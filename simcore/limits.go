package simcore

import (
	"context"
	"slices"

	"github.com/netdse/netdse/simcore/internal/analysis/bisection"
	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// WorstPermutation finds that load.
func (m *Machine) WorstPermutation(ctx context.Context) (c model.Congestion, err error) {
	c.Adapts = m.adapts()
	if m.plan.Detour != route.DetourAlways {
		width := make([]float64, m.Fabric.Ports())
		endpointRate := m.planeRate() * unit.Rate(m.hosting(m.Shape).perNIC)
		for link := range width {
			width[link] = widthOf(m.plan.Fabric.Link(int32(link)), endpointRate)
		}
		c.Load, c.Sampled, err = routewalk.Usual().WorstPermutation(ctx, &m.plan, width)
	}
	if err != nil || m.plan.Detour == route.NoDetour || m.Fabric.Ports() == 0 {
		return c, err
	}
	loads, err := routewalk.Usual().AllDetours(ctx, &m.plan)
	if around := slices.Max(m.strain(loads)[:m.Fabric.Ports()]) * float64(m.hosting(m.Shape).perNIC); m.plan.Detour == route.DetourAlways || c.Sampled || around < c.Load {
		c.Load = around
		c.Sampled = loads.Sampled
	}
	return c, err
}

// Bisection returns bounds on the least capacity, in one direction and over all planes, whose cut halves the endpoints. They
// are equal if it is known exactly.
func (m *Machine) Bisection() (lower, upper unit.Rate) {
	hints := bisection.Hints{Grid: m.Shape.Grid, Group: m.Shape.Group}
	if m.FailedCables() == 0 && m.twins == nil {
		hints.Links = m.Shape.Bisection
	}
	bounds := bisection.Find(m.plan.Fabric, hints)
	planes := unit.Rate(m.Planes())
	return bounds.Lower * planes, bounds.Upper * planes
}
