package families

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/galois"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
)

func highRadix() []topology.Family {
	return []topology.Family{megaflyFamily, slimFlyFamily, symSigFamily, pdnFamily, galaxyflyFamily, jellyfishFamily}
}

// candidate is one size that a family could take.
type candidate struct {
	switches, endpoints, radix int
	// strain is about the load on the busiest link when all endpoints send uniform traffic at their full rate.
	// A size is balanced if that is at most 1.
	strain float64
}

// prefers reports whether a suits the request better than b: among the sizes that meet it, the balanced one with the
// fewest switches, or else the nearest to balance. If only the radix is given, it is the largest instead.
func prefers(r topology.Request, a, b candidate) bool {
	size := cmp.Or(cmp.Compare(a.switches, b.switches), cmp.Compare(a.endpoints, b.endpoints))
	if r.Endpoints == 0 {
		size = cmp.Compare(b.endpoints, a.endpoints)
	}
	missA, missB := misses(r, a), misses(r, b)
	return cmp.Or(slices.Compare(missA[:], missB[:]), cmp.Compare(max(1, a.strain), max(1, b.strain)), size, cmp.Compare(a.radix, b.radix)) < 0
}

// misses says how far a size is from the endpoints, the radix and an exact fit, the gravest first.
func misses(r topology.Request, c candidate) (by [3]int) {
	by[0] = max(0, r.Endpoints-c.endpoints)
	if r.Radix > 0 {
		by[1] = max(0, c.radix-r.Radix)
	}
	if r.Exact && r.Endpoints > 0 && c.endpoints != r.Endpoints {
		by[2] = 1
	}
	return by
}

// picker keeps the size that suits a request best.
type picker[Size any] struct {
	request topology.Request
	best    Size
	merit   candidate
	found   bool
}

func (p *picker[Size]) consider(size Size, merit candidate) {
	if !p.found || prefers(p.request, merit, p.merit) {
		p.best, p.merit, p.found = size, merit, true
	}
}

// perSwitch returns the endpoints on each of so many switches: as given, as few as carry the endpoints, or else the
// balanced number, as far as the radix allows.
func perSwitch(r topology.Request, switches, degree, balanced int) int {
	switch {
	case r.Params.Has("p"):
		return r.Params.Int("p")
	case r.Endpoints > 0:
		return ceilDiv(r.Endpoints, switches)
	case r.Radix > 0 && r.Params.Has("q"):
		return max(1, min(balanced, r.Radix-degree))
	}
	return max(1, balanced)
}

// maxOrder is the largest field that a family is built over.
const maxOrder = 1024

// ordersFrom lists the prime powers from the least on.
func ordersFrom(least int) (orders []int) {
	for q := least; q <= maxOrder; q++ {
		if galois.IsOrder(q) {
			orders = append(orders, q)
		}
	}
	return orders
}

// ordersFor returns the q that was given, or else all that are valid, which rise.
func ordersFor(r topology.Request, family string, valid []int) ([]int, error) {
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
	return nil, paramErrorf("q", "a %s cannot have q=%d; the nearest prime powers that it can have are %d and %d", family, q, valid[i-1], valid[i])
}

// overField describes a family whose graph is fixed by the order q of a field, with p endpoints on every switch.
type overField struct {
	name   string
	orders []int
	// size returns the switches, their ports to other switches, and the endpoints on each that balance those.
	size  func(q int) (switches, degree, balanced int)
	links func(q int) int
	build func(q, p int) (*topology.Network, error)
}

func (f overField) params(balance string) []param.Decl {
	return []param.Decl{
		{Name: "q", Min: float64(f.orders[0]), Max: maxOrder, Help: "a prime power; by default the smallest that carries the endpoints in balance"},
		{Name: "p", Min: 1, Max: maxPorts, Help: "endpoints on each switch; fitted to endpoints, or else the balanced " + balance},
	}
}

func (f overField) fit(r topology.Request) (topology.Shape, error) {
	if !r.Params.Has("q") && r.Endpoints == 0 && r.Radix == 0 {
		return topology.Shape{}, paramErrorf("", "a %s needs q, or endpoints or radix to fit it to", f.name)
	}
	orders, err := ordersFor(r, f.name, f.orders)
	if err != nil {
		return topology.Shape{}, err
	}
	type size struct{ q, p int }
	pick := picker[size]{request: r}
	for _, q := range orders {
		switches, degree, balanced := f.size(q)
		p := perSwitch(r, switches, degree, balanced)
		c := candidate{switches: switches, endpoints: product(switches, p), radix: p + degree}
		if !r.Params.Has("p") {
			c.strain = float64(p) / float64(balanced)
		}
		pick.consider(size{q, p}, c)
	}
	q, p := pick.best.q, pick.best.p
	return topology.Shape{
		Params: param.Values{"q": param.Int(q), "p": param.Int(p)}, Label: fmt.Sprintf("q=%d p=%d", q, p),
		Chips: pick.merit.switches, Endpoints: pick.merit.endpoints, Radix: pick.merit.radix, Links: f.links(q), Group: p,
		Build: func() (*topology.Network, error) { return f.build(q, p) },
	}, nil
}
