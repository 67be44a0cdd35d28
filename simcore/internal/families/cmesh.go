package families

import (
	"fmt"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

const expressTier = "express"

// cmeshFamily is the concentrated mesh of Balfour and Dally (2006).
var cmeshFamily = topology.Family{
	Name:     "cmesh",
	Help:     "a square mesh whose spare ports make express links, each half way along an edge",
	Tiers:    []string{"dim#", expressTier},
	Explicit: true,
	Params: []param.Decl{
		{Name: "k", Min: 4, Max: 4096, Help: "the number of switches along each side, which must be even"},
		{Name: "p", Default: param.Int(4), Min: 1, Max: maxPorts, Help: "the number of endpoints on each switch"},
	},
	Fit: fitCMesh,
}

// cmeshPorts is two for each dimension: first the one towards rising coordinates, and then the other.
const cmeshPorts = 4

func fitCMesh(r topology.Request) (topology.Shape, error) {
	k := r.Params.Int("k")
	p := r.Params.Int("p")
	if k == 0 {
		return topology.Shape{}, paramErrorf("", "a cmesh needs k")
	}
	if k%2 != 0 {
		return topology.Shape{}, paramErrorf("k", "k must be even, since an express link spans half of a side")
	}
	shape := gridShape("cmesh", []int{k, k}, p)
	shape.Params = param.Values{"k": param.Int(k), "p": param.Int(p)}
	shape.Label = fmt.Sprintf("%dx%d p=%d", k, k, p)
	shape.Tiers = append(shape.Tiers, expressTier)
	shape.Links = shape.Chips * cmeshPorts / 2
	shape.Radix += cmeshPorts
	shape.Build = cmesh{side: int32(k), perSwitch: int32(p)}.build
	return shape, nil
}

// cmesh routes in the order of dimensions, and takes an express link wherever that does not overshoot.
type cmesh struct{ side, perSwitch int32 }

func (c cmesh) build() (*topology.Network, error) {
	b := fabric.NewBuilder(int(c.side*c.side), func(int) fabric.Chip {
		return fabric.Chip{Ports: cmeshPorts, Endpoints: int(c.perSwitch)}
	})
	for chip := range c.side * c.side {
		at := c.coordinates(chip)
		for d, stride := range [...]int32{1, c.side} {
			if at[d]+1 < c.side {
				b.Connect(portOf(chip, 2*d), portOf(chip+stride, 2*d+1), dimensionTier(d))
			}
			if port, has := c.expressPort(at, d); has && at[d] < c.side/2 {
				b.Connect(portOf(chip, port), portOf(chip+stride*c.side/2, port), expressTier)
			}
		}
	}
	f, err := b.Fabric()
	return &topology.Network{Fabric: f, Minimal: c, Steps: c}, err
}

func (c cmesh) coordinates(chip int32) [2]int32 { return [2]int32{chip % c.side, chip / c.side} }

// expressPort returns the port of the express link along a dimension. It is the one that the other dimension leaves
// unused at the edge.
func (c cmesh) expressPort(at [2]int32, d int) (port int32, has bool) {
	other := int32(1 - d)
	if at[other] == 0 {
		return 2*other + 1, true
	}
	return 2 * other, at[other] == c.side-1
}

func (c cmesh) RoutesByChip() bool { return true }

func (c cmesh) Classes(_, _ int32) int { return 1 }

func (c cmesh) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	return c.Steps(hops, chip, dst)[:len(hops)+1]
}

func (c cmesh) Steps(hops []route.Hop, chip, dst int32) []route.Hop {
	here := c.coordinates(chip)
	there := c.coordinates(dst / c.perSwitch)
	for d := range here {
		ahead := there[d] - here[d]
		express, hasExpress := c.expressPort(here, d)
		switch {
		case hasExpress && max(ahead, -ahead) >= c.side/2:
			hops = append(hops, route.Hop{Port: express})
		case ahead > 0:
			hops = append(hops, route.Hop{Port: int32(2 * d)})
		case ahead < 0:
			hops = append(hops, route.Hop{Port: int32(2*d + 1)})
		}
	}
	return hops
}
