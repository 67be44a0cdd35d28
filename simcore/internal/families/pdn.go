package families

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/galois"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

var pdnSizes = overField{
	name: "pdn", orders: ordersFrom(2),
	size:  func(q int) (switches, degree, balanced int) { return planePoints(q), 2 * q, q },
	links: func(q int) int { return q * planePoints(q) },
	build: buildPDN,
}

var pdnFamily = topology.Family{
	Name: pdnSizes.name, Aliases: []string{"perfect-difference-network"},
	Help:   "the perfect difference network: a ring of q*q + q + 1 switches with chords, 2q links each and diameter 2",
	Tiers:  []string{"global"},
	Params: pdnSizes.params("q"),
	Fit:    pdnSizes.fit,
}

// buildPDN follows Parhami and Rakov (2005). The first q ports lead ahead by the members of a Singer set other than 0,
// and the other q back by the same.
func buildPDN(q, p int) (*topology.Network, error) {
	ahead := galois.Singer(q)[1:]
	n := int32(planePoints(q))
	steps := make([]int32, 2*q)
	r := &pdn{n: n, p: int32(p), first: make([]route.Hop, n)}
	b := fabric.NewBuilder(int(n), func(int) fabric.Chip { return fabric.Chip{Ports: 2 * q, Endpoints: p} })
	for port, d := range ahead {
		steps[port], steps[q+port] = d, n-d
		r.first[d], r.first[n-d] = lastHop(int32(port)), lastHop(int32(q+port))
		for _, back := range ahead {
			r.first[(d-back+n)%n] = route.Hop{Port: int32(port)}
		}
		for chip := range n {
			b.Connect(fabric.Port{Chip: int(chip), Port: port}, fabric.Port{Chip: int((chip + d) % n), Port: q + port}, "global")
		}
	}
	ring := newCayley(int(n), steps, func(a, b int32) int32 { return (a + b) % n })
	f, err := b.Fabric()
	return &topology.Network{Fabric: f, Minimal: r, Diverse: pdnAnyPath{r, &ring}}, err
}

// pdn goes ahead and then back, which loads all links equally.
type pdn struct {
	twoHops
	n, p  int32
	first []route.Hop // by difference
}

func (r *pdn) difference(chip, dst int32) int32 {
	difference := dst/r.p - chip
	if difference < 0 {
		return difference + r.n
	}
	return difference
}

func (r *pdn) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	return append(hops, r.first[r.difference(chip, dst)])
}

// pdnAnyPath offers every shortest path.
type pdnAnyPath struct {
	*pdn
	ring *cayley
}

func (r pdnAnyPath) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	return r.ring.all(hops, r.difference(chip, dst))
}
