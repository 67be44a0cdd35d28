package families

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

var (
	torusFamily = cubeFamily("torus", "rings in every dimension; a side of 2 is one cable and a side of 1 none", true)
	meshFamily  = cubeFamily("mesh", "a grid without wrap-around links", false)
)

func cubeFamily(name, help string, wraps bool) topology.Family {
	return topology.Family{
		Name: name, Help: help, Tiers: []string{"dim#"},
		Params: []param.Decl{
			{Name: "dims", Kind: param.IntsKind, Min: 1, Max: maxSide, Help: "switches along each dimension; by default fitted to endpoints"},
			{Name: "n", Min: 1, Max: maxDimensions, Help: "number of dimensions; by default 3, or fewer if the radix is too small"},
			{Name: "p", Default: param.Int(1), Min: 1, Max: maxPorts, Help: "endpoints on each switch"},
		},
		Fit: func(r topology.Request) (topology.Shape, error) { return fitCube(r, name, wraps) },
	}
}

func fitCube(r topology.Request, name string, wraps bool) (topology.Shape, error) {
	p := r.Params.Int("p")
	sides, err := givenSides(r.Params, "dims")
	if err != nil {
		return topology.Shape{}, err
	}
	if sides == nil {
		if r.Endpoints == 0 {
			return topology.Shape{}, paramErrorf("", "a %s needs dims, or endpoints to fit them to", name)
		}
		n := 3
		if r.Radix > 0 {
			n = max(1, min(n, (r.Radix-p)/2))
		}
		sides = evenSides(ceilDiv(r.Endpoints, p), cmp.Or(r.Params.Int("n"), n), r.Exact)
	}
	shape := gridShape(name, sides, p)
	for _, side := range sides {
		cables := side - 1
		if wraps && side > 2 {
			cables = side
			shape.HasTies = shape.HasTies || side%2 == 0
		}
		shape.Links += shape.Chips / side * cables
		shape.Radix += min(side-1, 2)
	}
	if longest := slices.Max(sides); longest%2 == 0 {
		shape.Bisection = shape.Chips / longest
		if wraps && longest > 2 {
			shape.Bisection *= 2
		}
	}
	shape.Build = func() (*topology.Network, error) { return buildCube(sides, p, wraps, r.Ties) }
	return shape, nil
}

func buildCube(sides []int, p int, wraps bool, ties route.Ties) (*topology.Network, error) {
	c := &cube{grid: newGrid(sides), wraps: wraps, ties: ties}
	c.targets = c.grid.targets(p)
	for d := range c.axes {
		c.axes[d].port = int32(len(c.portAxis))
		for range min(sides[d]-1, 2) {
			c.portAxis = append(c.portAxis, d)
		}
		if sides[d] > 1 {
			c.stages++
		}
	}
	b := fabric.NewBuilder(len(c.packed), func(int) fabric.Chip { return fabric.Chip{Ports: len(c.portAxis), Endpoints: p} })
	for chip, packed := range c.packed {
		for d := range c.axes {
			a := &c.axes[d]
			if next := a.of(packed) + 1; next < a.side || c.isRing(a) {
				far := fabric.Port{Chip: c.moved(chip, a, next%a.side), Port: int(a.fallingPort())}
				b.Connect(fabric.Port{Chip: chip, Port: int(a.port)}, far, a.tier)
			}
		}
	}
	f, err := b.Fabric()
	return &topology.Network{Fabric: f, Minimal: dimensionOrder{c}, Diverse: anyOrder{c}, Steps: c}, err
}

// fallingPort follows the rising one, except that a side of 2 has one port for both.
func (a *axis) fallingPort() int32 { return a.port + min(a.side-2, 1) }

type cube struct {
	*grid
	targets  []uint64
	portAxis []int
	stages   int
	wraps    bool
	ties     route.Ties
}

func (c *cube) RoutesByChip() bool { return true }

func (c *cube) isRing(a *axis) bool { return c.wraps && a.side > 2 }

// ringClasses is 2 where routes can chain all the way round a ring, which takes routes of two links.
func (c *cube) ringClasses(a *axis) int {
	if c.wraps && a.side > 3 {
		return 2
	}
	return 1
}

// along appends the hops along one axis. A route that passes between the last and the first switch of a ring
// takes class 1 for that whole dimension. Neither class can close a cycle: class 0 never uses that link, and no
// route of class 1 is long enough to pass the far side. A hop's state is its class while the dimension is
// unfinished, shifted left by one with the low bit set, and otherwise 0.
func (c *cube) along(hops []route.Hop, a *axis, x, y int32, state route.State) []route.Hop {
	rising, falling := y > x, y < x
	if c.isRing(a) {
		rising, falling = c.ties.Ways(x, y, a.side)
	}
	if rising {
		hops = append(hops, ringHop(a.port, a.side, y-x, state))
	}
	if falling {
		hops = append(hops, ringHop(a.fallingPort(), a.side, x-y, state))
	}
	return hops
}

// ringHop is the hop for a target that lies ahead by the given count, which is negative if the route wraps.
func ringHop(port, side, ahead int32, state route.State) route.Hop {
	class := state >> 1 & 1
	if ahead < 0 {
		ahead += side
		if side > 3 {
			class = 1
		}
	}
	hop := route.Hop{Port: port, Class: uint8(class)}
	if ahead > 1 {
		hop.State = class<<1 | 1
	}
	return hop
}

func (c *cube) Steps(hops []route.Hop, chip, dst int32) []route.Hop {
	here, there := c.packed[chip], c.targets[dst]
	for diff := here ^ there; diff != 0; {
		a := &c.axes[c.firstAxis(diff)]
		hops = c.along(hops, a, a.of(here), a.of(there), 0)
		diff &^= a.mask
	}
	return hops
}

// dimensionOrder corrects dimension 0 first.
type dimensionOrder struct{ *cube }

func (r dimensionOrder) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	here, there := r.packed[chip], r.targets[dst]
	a := &r.axes[r.firstAxis(here^there)]
	start := len(hops)
	hops = r.along(hops, a, a.of(here), a.of(there), state)
	for i := start; i < len(hops); i++ {
		hops[i].State &^= 1 // the order of dimensions says which is unfinished, and fewer states check faster
	}
	return hops
}

func (r dimensionOrder) Classes(_, port int32) int { return r.ringClasses(&r.axes[r.portAxis[port]]) }

// anyOrder corrects whole dimensions in any order, and moves to higher classes after each.
type anyOrder struct{ *cube }

func (r anyOrder) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	const axisShift, stageShift = 8, 16
	here, there := r.packed[chip], r.targets[dst]
	diff, stage := here^there, state>>stageShift
	if state&1 != 0 {
		diff &= r.axes[uint8(state>>axisShift)].mask
	}
	for diff != 0 {
		d, start := r.firstAxis(diff), len(hops)
		a := &r.axes[d]
		hops = r.along(hops, a, a.of(here), a.of(there), state)
		for i := start; i < len(hops); i++ {
			hop := &hops[i]
			hop.Class += uint8(int(stage) * r.ringClasses(a))
			if hop.State != 0 {
				hop.State |= route.State(d)<<axisShift | stage<<stageShift
			} else {
				hop.State = (stage + 1) << stageShift
			}
		}
		diff &^= a.mask
	}
	return hops
}

func (r anyOrder) Classes(_, port int32) int {
	return r.stages * r.ringClasses(&r.axes[r.portAxis[port]])
}
