package families

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/galois"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
)

// maxOrder is the number of elements of the largest finite field that a family is built over.
const maxOrder = 1024

// ordersFrom lists the prime powers from the least on, which are the orders that a field can have.
func ordersFrom(least int) (orders []int) {
	for q := least; q <= maxOrder; q++ {
		if galois.IsOrder(q) {
			orders = append(orders, q)
		}
	}
	return orders
}

// ordersToTry returns the q that was given, or else all that are valid, which rise.
func ordersToTry(r topology.Request, family string, valid []int) ([]int, error) {
	if !r.Params.Has("q") {
		return valid, nil
	}
	q := r.Params.Int("q")
	i, found := slices.BinarySearch(valid, q)
	switch {
	case found:
		return []int{q}, nil
	case i == 0 || i == len(valid):
		return nil, paramErrorf("q", "a %s needs a prime power from %d to %d as q, not %d", family, valid[0], maxOrder, q)
	}
	const between = "a %s cannot have q=%d; the nearest prime powers that it can have are %d and %d"
	return nil, paramErrorf("q", between, family, q, valid[i-1], valid[i])
}

// planePoints is the number of points of the projective plane of order q.
func planePoints(q int) int { return q*q + q + 1 }

// fieldGraph is the size of a graph of switches that is built over a field.
type fieldGraph struct {
	switches, links int
	// degree counts a switch's ports to other switches, and balancedP the endpoints on it that those can serve.
	degree, balancedP int
}

// endpointsPerSwitch returns p: as given, as few as carry the endpoints, or else the balanced number, as far as the
// radix allows.
func (g fieldGraph) endpointsPerSwitch(r topology.Request) int {
	switch {
	case r.Params.Has("p"):
		return r.Params.Int("p")
	case r.Endpoints > 0:
		return ceilDiv(r.Endpoints, g.switches)
	case r.Radix > 0 && r.Params.Has("q"):
		return max(1, min(g.balancedP, r.Radix-g.degree))
	}
	return max(1, g.balancedP)
}

// fieldSizer sizes a family whose graph is fixed by the order q of a field, with p endpoints on every switch.
type fieldSizer struct {
	name   string
	orders []int
	graph  func(q int) fieldGraph
	build  func(q, p int) (*topology.Network, error)
}

// params declares q and p. It takes words for the balanced p.
func (s fieldSizer) params(balancedP string) []param.Decl {
	return []param.Decl{
		{
			Name: "q", Min: float64(s.orders[0]), Max: maxOrder,
			Help: "the prime power that sets the number of switches and of their links; " +
				"by default the smallest that carries the endpoints in balance",
		},
		{
			Name: "p", Min: 1, Max: maxPorts,
			Help: "the number of endpoints on each switch; by default fitted to endpoints, " +
				"or else the balanced number, " + balancedP,
		},
	}
}

func (s fieldSizer) fit(r topology.Request) (topology.Shape, error) {
	if !r.Params.Has("q") && r.Endpoints == 0 && r.Radix == 0 {
		return topology.Shape{}, paramErrorf("", "a %s needs q, or endpoints or radix to fit it to", s.name)
	}
	orders, err := ordersToTry(r, s.name, s.orders)
	if err != nil {
		return topology.Shape{}, err
	}
	pick := picker[int]{request: r}
	for _, q := range orders {
		g := s.graph(q)
		p := g.endpointsPerSwitch(r)
		c := candidate{switches: g.switches, endpoints: product(g.switches, p), radix: p + g.degree}
		if !r.Params.Has("p") { // a p that was asked for is no reason to grow the graph
			c.peakLoad = float64(p) / float64(g.balancedP)
		}
		pick.consider(q, c)
	}
	q := pick.best
	p := s.graph(q).endpointsPerSwitch(r)
	shape := pick.candidate.shape()
	shape.Params = param.Values{"q": param.Int(q), "p": param.Int(p)}
	shape.Label = fmt.Sprintf("q=%d p=%d", q, p)
	shape.Links = s.graph(q).links
	shape.Group = p
	shape.Build = func() (*topology.Network, error) { return s.build(q, p) }
	return shape, nil
}
