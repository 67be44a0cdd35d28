package simcore

import (
	"context"
	"slices"

	"github.com/netdse/netdse/simcore/internal/analysis/bisection"
	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/unit"
)

// Congestion is the highest load that any permutation of the endpoints puts on a link between chips.
type Congestion struct {
	// Load is a multiple of what the link can carry, when every endpoint sends at its full rate. Where a routing draws its
	// routes at random, it is the mean over the draws.
	Load float64
	// Sampled says that only some links or destinations were looked at.
	Sampled bool
	// Adapts says that the routes depend on the queues. Load is then that of an even spread over the routes on offer or,
	// for UGAL, that of the better of minimal and Valiant routing, or just the latter on a large machine.
	Adapts bool
}

// WorstPermutation finds that load.
func (m *Machine) WorstPermutation(ctx context.Context) (c Congestion, err error) {
	c.Adapts = m.adapts()
	if m.plan.Detour != routing.Always {
		width := make([]float64, m.Fabric.Ports())
		endpointRate := m.planeRate() * unit.Rate(m.hosting(m.Shape).perNIC)
		for link := range width {
			width[link] = widthOf(m.plan.Fabric.Link(int32(link)), endpointRate)
		}
		c.Load, c.Sampled, err = routewalk.Usual().WorstPermutation(ctx, &m.plan, width)
	}
	if err != nil || m.plan.Detour == routing.Never || m.Fabric.Ports() == 0 {
		return c, err
	}
	loads, err := routewalk.Usual().AllDetours(ctx, &m.plan)
	if around := slices.Max(m.strain(loads)[:m.Fabric.Ports()]) * float64(m.hosting(m.Shape).perNIC); m.plan.Detour == routing.Always || c.Sampled || around < c.Load {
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
