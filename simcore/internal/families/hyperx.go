package families

import (
	"cmp"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

var hyperXFamily = topology.Family{
	Name: "hyperx", Aliases: []string{"flattened-butterfly"},
	Help:  "a grid in which the switches of every row are fully connected",
	Tiers: []string{"dim#"},
	Params: []param.Decl{
		{Name: "dims", Kind: param.IntsKind, Min: 1, Max: maxPorts, Help: "switches along each dimension; by default fitted to endpoints"},
		{Name: "n", Min: 1, Max: maxDimensions, Help: "number of dimensions; by default the fewest that the radix allows, or 2"},
		{Name: "p", Min: 1, Max: maxPorts, Help: "endpoints on each switch; at most the shortest side when dims are fitted too"},
	},
	Fit: fitHyperX,
}

func fitHyperX(r topology.Request) (topology.Shape, error) {
	sides, err := givenSides(r.Params, "dims")
	p, n := r.Params.Int("p"), r.Params.Int("n")
	switch {
	case err != nil:
		return topology.Shape{}, err
	case sides != nil && r.Endpoints > 0:
		return hyperXShape(sides, cmp.Or(p, ceilDiv(r.Endpoints, product(sides...)))), nil
	case sides != nil:
		return hyperXShape(sides, cmp.Or(p, slices.Min(sides))), nil
	case r.Endpoints == 0 && r.Radix == 0:
		return topology.Shape{}, paramErrorf("", "a hyperx needs dims, or endpoints or radix to fit them to")
	case r.Endpoints == 0:
		n = cmp.Or(n, 2)
		side := (r.Radix + n) / (n + 1)
		if p > 0 {
			side = max(1, (r.Radix-p)/n+1)
		}
		return hyperXShape(slices.Repeat([]int{side}, n), cmp.Or(p, side)), nil
	case n > 0 || r.Radix == 0:
		return balancedHyperX(r, cmp.Or(n, 2)), nil
	}
	closest := balancedHyperX(r, 1)
	for n = 2; closest.Radix > r.Radix && n <= maxDimensions; n++ {
		if shape := balancedHyperX(r, n); shape.Radix < closest.Radix {
			closest = shape
		}
	}
	return closest, nil
}

// balancedHyperX takes the most endpoints a switch that do not exceed the shortest side, the balance of the
// flattened butterfly.
func balancedHyperX(r topology.Request, n int) topology.Shape {
	sidesFor := func(p int) []int { return evenSides(ceilDiv(r.Endpoints, p), n, r.Exact) }
	p := r.Params.Int("p")
	if p == 0 {
		p = int(math.Ceil(math.Pow(float64(r.Endpoints), 1/float64(n+1))))
		for p > 1 && (r.Exact && r.Endpoints%p != 0 || sidesFor(p)[0] < p) {
			p--
		}
	}
	return hyperXShape(sidesFor(p), p)
}

func hyperXShape(sides []int, p int) topology.Shape {
	shape := gridShape("hyperx", sides, p)
	degree := sum(sides) - len(sides)
	shape.Radix += degree
	shape.Links = product(shape.Chips, degree) / 2
	if wired := slices.DeleteFunc(slices.Clone(sides), func(side int) bool { return side == 1 }); len(wired) > 0 && slices.Min(wired)%2 == 0 {
		shape.Bisection = shape.Chips * slices.Min(wired) / 4
	}
	shape.Build = func() (*topology.Network, error) { return buildHyperX(sides, p) }
	return shape
}

func buildHyperX(sides []int, p int) (*topology.Network, error) {
	h := &hyperX{grid: newGrid(sides), perChip: int32(p)}
	h.targets = h.grid.targets(p)
	var ports int32
	for d := range h.axes {
		h.axes[d].port = ports
		ports += h.axes[d].side - 1
		if sides[d] > 1 {
			h.stages++
		}
	}
	b := fabric.NewBuilder(len(h.packed), func(chip int) fabric.Chip {
		return fabric.Chip{Ports: int(ports), Endpoints: p, Group: chip/sides[0] + 1}
	})
	for chip, packed := range h.packed {
		for d := range h.axes {
			a := &h.axes[d]
			for x, y := a.of(packed), a.of(packed)+1; y < a.side; y++ {
				b.Connect(fabric.Port{Chip: chip, Port: int(a.port + cliquePort(x, y))},
					fabric.Port{Chip: h.moved(chip, a, y), Port: int(a.port + cliquePort(y, x))}, a.tier)
			}
		}
	}
	f, err := b.Fabric()
	return &topology.Network{Fabric: f, Minimal: h, Diverse: hyperXAnyOrder{h}, Steps: h}, err
}

// cliquePort numbers the ports of a member of a clique by the member that they lead to, skipping itself.
func cliquePort(from, to int32) int32 {
	if to > from {
		return to - 1
	}
	return to
}

// hyperX routes in dimension order.
type hyperX struct {
	*grid
	targets []uint64
	perChip int32
	stages  int
}

func (h *hyperX) RoutesByChip() bool { return true }

func (h *hyperX) Classes(_, _ int32) int { return 1 }

func (h *hyperX) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	here, there := h.packed[chip], h.targets[dst]
	a := &h.axes[h.firstAxis(here^there)]
	return append(hops, route.Hop{Port: a.port + cliquePort(a.of(here), a.of(there))})
}

func (h *hyperX) Steps(hops []route.Hop, chip, dst int32) []route.Hop {
	here, there := h.packed[chip], h.targets[dst]
	for diff := here ^ there; diff != 0; {
		a := &h.axes[h.firstAxis(diff)]
		hops = append(hops, route.Hop{Port: a.port + cliquePort(a.of(here), a.of(there))})
		diff &^= a.mask
	}
	return hops
}

// Detour leaves the direct route only in dimensions that the packet must cross anyway (Kim, Dally and Abts, 2007).
func (h *hyperX) Detour(src, dst, drawn int32) (via, direct, around int32) {
	from := h.targets[src]
	to := h.targets[dst]
	by := h.targets[drawn]
	for d := range h.axes {
		a := &h.axes[d]
		x := a.of(from)
		y := a.of(to)
		v := a.of(by)
		if x == y {
			via += x * a.stride
			continue
		}
		via += v * a.stride
		direct++
		around++
		if v != x && v != y {
			around++
		}
	}
	return via * h.perChip, direct, around
}

// hyperXAnyOrder corrects the dimensions in any order, with a class for each hop.
type hyperXAnyOrder struct{ *hyperX }

func (h hyperXAnyOrder) Classes(_, _ int32) int { return h.stages }

func (h hyperXAnyOrder) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	start := len(hops)
	hops = h.Steps(hops, chip, dst)
	for i := start; i < len(hops); i++ {
		hops[i].Class = uint8(state)
		hops[i].State = state + 1
	}
	return hops
}
