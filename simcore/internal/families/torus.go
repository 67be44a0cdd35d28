package families

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

// A torus and a mesh are the k-ary n-cubes, with and without the links that wrap round.
var (
	torusFamily = cubeFamily("torus", true,
		"a grid of switches in which every row is a ring; a row of 2 has one cable, and a row of 1 none")
	meshFamily = cubeFamily("mesh", false,
		"a grid of switches, each joined to its neighbours, with no links that wrap round")
)

func cubeFamily(name string, wraps bool, help string) topology.Family {
	return topology.Family{
		Name:  name,
		Help:  help,
		Tiers: []string{"dim#"},
		Params: []param.Decl{
			{
				Name: "dims", Kind: param.IntsKind, Min: 1, Max: maxSide,
				Help: "the number of switches along each dimension; by default fitted to endpoints",
			},
			{
				Name: "n", Min: 1, Max: maxDimensions,
				Help: "the number of dimensions; by default 3, or fewer if the radix is too small",
			},
			{Name: "p", Default: param.Int(1), Min: 1, Max: maxPorts, Help: "the number of endpoints on each switch"},
		},
		Fit: func(r topology.Request) (topology.Shape, error) { return fitCube(r, name, wraps) },
	}
}

func fitCube(r topology.Request, name string, wraps bool) (topology.Shape, error) {
	p := r.Params.Int("p")
	sides, err := cubeSides(r, name, p)
	if err != nil {
		return topology.Shape{}, err
	}
	shape := gridShape(name, sides, p)
	for _, side := range sides {
		cablesInRow := side - 1
		if isRing(side, wraps) {
			cablesInRow = side
			shape.HasTies = shape.HasTies || side%2 == 0
		}
		shape.Links += shape.Chips / side * cablesInRow
		shape.Radix += portsInRow(side)
	}
	if longest := slices.Max(sides); longest%2 == 0 { // the cut goes through the middle of the longest rows
		shape.Bisection = shape.Chips / longest
		if isRing(longest, wraps) {
			shape.Bisection *= 2
		}
	}
	shape.Build = func() (*topology.Network, error) { return buildCube(sides, p, wraps, r.Ties) }
	return shape, nil
}

func cubeSides(r topology.Request, name string, p int) ([]int, error) {
	sides, err := givenSides(r.Params, "dims")
	if sides != nil || err != nil {
		return sides, err
	}
	if r.Endpoints == 0 {
		return nil, paramErrorf("", "a %s needs dims, or endpoints to fit them to", name)
	}
	n := 3
	if r.Radix > 0 {
		n = max(1, min(n, (r.Radix-p)/2))
	}
	return evenSides(ceilDiv(r.Endpoints, p), cmp.Or(r.Params.Int("n"), n), r.Exact), nil
}

func isRing[Side int | int32](side Side, wraps bool) bool { return wraps && side > 2 }

// portsInRow returns the ports with which a switch joins a line or a ring.
func portsInRow(side int) int { return min(side-1, 2) }

// fallingPort follows the port towards rising coordinates, except that a side of 2 has one port for both.
func (a *axis) fallingPort() int32 { return a.firstPort + min(a.side-2, 1) }

func buildCube(sides []int, p int, wraps bool, ties route.Ties) (*topology.Network, error) {
	c := &cube{grid: newGrid(sides), wiredAxes: len(wiredSides(sides)), wraps: wraps, ties: ties}
	g := &c.grid
	c.endpoints = g.byEndpoint(p)
	for d, side := range sides {
		g.axes[d].firstPort = int32(len(c.axisOfPort))
		for range portsInRow(side) {
			c.axisOfPort = append(c.axisOfPort, d)
		}
	}
	b := fabric.NewBuilder(len(g.packed), func(int) fabric.Chip {
		return fabric.Chip{Ports: len(c.axisOfPort), Endpoints: p}
	})
	for chip, packed := range g.packed {
		for d := range g.axes {
			a := &g.axes[d]
			if next := a.of(packed) + 1; next < a.side || isRing(a.side, wraps) {
				neighbour := g.moved(chip, a, next%a.side)
				b.Connect(portOf(chip, a.firstPort), portOf(neighbour, a.fallingPort()), a.tier)
			}
		}
	}
	f, err := b.Fabric()
	return &topology.Network{Fabric: f, Minimal: cubeInOrder{cube: c}, Diverse: cubeAnyOrder{cube: c}, Steps: c}, err
}
