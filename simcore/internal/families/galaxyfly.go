package families

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
)

var galaxyflyFamily = topology.Family{
	Name:  "galaxyfly",
	Help:  "n clusters of q supernodes, each a clique of a switches, at most two global links apart",
	Tiers: []string{"local", "global"},
	Params: []param.Decl{
		{Name: "n", Min: 1, Max: maxSide, Help: "clusters; fitted to endpoints, or else about q/2"},
		{Name: "q", Min: 1, Max: maxOrder, Help: "supernodes in a cluster: a prime power above 2, or 1 for a dragonfly; fitted"},
		{Name: "a", Min: 1, Max: maxPorts, Help: "switches in a supernode; fitted to endpoints, or else 1"},
		{Name: "p", Min: 1, Max: maxPorts, Help: "endpoints on each switch; fitted to endpoints, or else as many as are balanced"},
	},
	Fit: fitGalaxyfly,
}

var galaxyflyOrders = slices.Insert(ordersFrom(3), 0, 1)

type galaxyflySize struct{ n, q, a, p int }

func fitGalaxyfly(r topology.Request) (topology.Shape, error) {
	given := galaxyflySize{r.Params.Int("n"), r.Params.Int("q"), r.Params.Int("a"), r.Params.Int("p")}
	if r.Endpoints == 0 && r.Radix == 0 && given.q == 0 || given.q == 1 && given.n == 0 && r.Endpoints == 0 {
		return topology.Shape{}, paramErrorf("", "a galaxyfly needs n and q, or endpoints or radix to fit them to")
	}
	orders, err := ordersFor(r, "galaxyfly", galaxyflyOrders)
	if err != nil {
		return topology.Shape{}, err
	}
	if given.q == 0 {
		orders = orders[1:] // the dragonfly is a family of its own
	}
	mostSeats := 64
	if r.Endpoints == 0 {
		mostSeats = 1
	}
	pick := picker[galaxyflySize]{request: r}
	for a := cmp.Or(given.a, 1); a <= cmp.Or(given.a, mostSeats); a++ {
		for _, q := range orders {
			galaxyflySize{given.n, q, a, given.p}.offer(&pick)
		}
	}
	return pick.best.shape(), nil
}

// offer lets the picker consider the ways to fill in n and p where they are 0.
func (s galaxyflySize) offer(pick *picker[galaxyflySize]) {
	r := pick.request
	switch {
	case r.Endpoints == 0 || s.n > 0:
		s.n = cmp.Or(s.n, halfDegree(s.q)+1)
		s.p = 1
		s.p = perSwitch(r, product(s.n, s.q, s.a), s.degree(), int(1/s.candidate().strain+1e-9))
		pick.consider(s, s.candidate())
	case s.p > 0:
		s.n = max(2, ceilDiv(r.Endpoints, s.q*s.a*s.p))
		pick.consider(s, s.candidate())
	default:
		most := min(ceilDiv(r.Endpoints, s.q*s.a), cmp.Or(r.Radix, maxPorts))
		if !r.Params.Has("q") { // beyond this a larger q does better
			most = min(most, max(1, s.q/s.a))
		}
		for s.p = 1; s.p <= most; s.p++ {
			s.offer(pick)
		}
	}
}

// globals is the number of global links of a supernode, and h the most that one switch has.
func (s galaxyflySize) globals() int { return s.n - 1 + halfDegree(s.q) }
func (s galaxyflySize) h() int       { return ceilDiv(s.globals(), s.a) }
func (s galaxyflySize) degree() int  { return s.a - 1 + s.h() }

func (s galaxyflySize) candidate() candidate {
	c := candidate{switches: product(s.n, s.q, s.a), endpoints: product(s.n, s.q, s.a, s.p), radix: s.p + s.degree()}
	n, q, a, p, x := float64(s.n), float64(s.q), float64(s.a), float64(s.p), float64(halfDegree(s.q))
	// A route has a local link at each end. A third, between its two global links, falls on half of the local links.
	local := 2 * p / a
	if s.q > 1 {
		c.strain = a * p / (n * q) * (float64((n+1)*(q-1)) - x) / x
		local = 4 * p / a
	}
	if s.n > 1 {
		c.strain = max(c.strain, a*p/n)
	}
	if s.a > 1 {
		c.strain = max(c.strain, local)
	}
	return c
}

func (s galaxyflySize) shape() topology.Shape {
	c := s.candidate()
	shape := topology.Shape{
		Chips: c.switches, Endpoints: c.endpoints, Radix: c.radix, Group: s.a * s.p,
		Links: product(s.n, s.q, s.a*(s.a-1)+s.globals()) / 2, Build: s.build,
	}
	if s.a == 1 {
		shape.Tiers = []string{"global"}
	}
	if h := max(1, s.h()); s.q == 1 && globalCopies(s.a*h, s.n) <= 1 {
		shape = dragonflySize{p: s.p, a: s.a, h: h, groups: s.n}.shape()
	}
	shape.Params = param.Values{"n": param.Int(s.n), "q": param.Int(s.q), "a": param.Int(s.a), "p": param.Int(s.p)}
	shape.Label = fmt.Sprintf("n=%d q=%d a=%d p=%d", s.n, s.q, s.a, s.p)
	return shape
}
