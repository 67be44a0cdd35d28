package bisection

import (
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/random"
)

// bestCut returns the least of a known capacity and those of the cuts that it finds. It starts from the first half of
// each of some orders of the chips, then of their own order, and then of balls around random chips. It stops if it
// meets the lower bound.
func (g *graph) bestCut(orders [][]int32, lower, known float64) float64 {
	const budget, mostBalls = 1 << 22, 48
	orders = append(orders, g.hosts)
	work := 0
	tryFrom := func(order []int32) {
		c := g.firstHalf(order)
		for improved := true; improved && c.work < budget/len(orders) && c.cost() > lower; {
			improved = c.improve()
		}
		known = min(known, c.cost())
		work += c.work
	}
	for i := 0; i < len(orders) && known > lower; i++ {
		tryFrom(orders[i])
	}
	stream := random.New(0, 0)
	for i := 0; i < mostBalls && known > lower && work < budget; i++ {
		centre := g.hosts[random.Below(stream.Uint64(), int32(len(g.hosts)))]
		ball, _ := g.breadthFirst(centre)
		tryFrom(ball)
	}
	return known
}

// gridOrders lists the endpoints' chips plane by plane, once for each dimension of the grid.
func gridOrders(f *fabric.Fabric, hints Hints) (orders [][]int32) {
	stride := max(1, hints.Group)
	for _, side := range hints.Grid {
		planes := make([][]int32, side)
		for e := range f.Endpoints() {
			coordinate := e / stride % side
			planes[coordinate] = append(planes[coordinate], f.Home(int32(e)))
		}
		orders = append(orders, slices.Concat(planes...))
		stride *= side
	}
	return orders
}

// firstHalf takes chips with endpoints in the given order until it has half of those, and then each chip without any
// that is mostly joined to the inside from below.
func (g *graph) firstHalf(order []int32) *cut {
	c := newCut(g)
	for _, chip := range order {
		count := g.endpointsOf[chip]
		if count > 0 && !c.inside[chip] && 2*c.endpointsInside+count <= g.endpoints {
			c.flip(chip)
		}
	}
	upwards, height := g.breadthFirst(g.hosts...)
	for _, chip := range upwards {
		var pull float64 // towards the inside
		for _, a := range g.arcs[chip] {
			switch {
			case height[a.to] >= height[chip]:
			case c.inside[a.to]:
				pull += a.capacity
			default:
				pull -= a.capacity
			}
		}
		if pull > 0 {
			c.flip(chip)
		}
	}
	c.work += g.arcCount
	return c
}
