package families

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

var railParams = []param.Decl{
	{Name: "domains", Min: 1, Max: maxSide, Help: "hosts, or scale-up domains; fitted to endpoints, or else the radix"},
	{Name: "k", Min: 1, Max: maxPorts, Help: "rails, and NICs in a host; by default as in the host section, or else 8"},
}

var railFamily = topology.Family{
	Name: "rail", Aliases: []string{"rail-optimised", "rail-optimized"},
	Help:  "a fat tree in which each leaf serves one rail: the NICs of the same number in neighbouring hosts",
	Tiers: []string{"level#", fabric.HostTier},
	Params: append(railParams[:2:2], param.Decl{
		Name: "taper", Kind: param.FloatKind, Default: param.Float(1), Min: 1, Max: 1024, Help: "the most ports down that a leaf has for each port up",
	}),
	Fit: fitRail,
}

// railShape starts the shape of either kind of railed network.
func railShape(r topology.Request) (shape topology.Shape, domains, k int, err error) {
	const usualRails = 8
	k = cmp.Or(r.Params.Int("k"), r.NICs, usualRails)
	domains = cmp.Or(r.Params.Int("domains"), ceilDiv(r.Endpoints, k), r.Radix)
	switch {
	case domains == 0:
		err = paramErrorf("", "a railed network needs domains, or endpoints or radix to fit them to")
	case r.NICs != 0 && r.NICs != k:
		err = paramErrorf("k", "k is %d, but by the host section a host has %d NICs", k, r.NICs)
	}
	return topology.Shape{
		Params: param.Values{"domains": param.Int(domains), "k": param.Int(k)}, Label: fmt.Sprintf("%dx%d", domains, k),
		Endpoints: product(domains, k), Group: k, Host: &topology.Host{XPUs: k}, Packs: true,
	}, domains, k, err
}

func fitRail(r topology.Request) (topology.Shape, error) {
	const usualRadix = 64
	shape, domains, k, err := railShape(r)
	if err != nil {
		return topology.Shape{}, err
	}
	c := clos{radix: cmp.Or(r.Radix, usualRadix), taper: r.Params.Float("taper")}
	t := tree{{children: shape.Endpoints}}
	unit := domains // a unit is the domains that share k leaves
	if shape.Endpoints > c.radix && c.radix >= 4 {
		units := ceilDiv(domains, max(1, c.leafDown()))
		unit = ceilDiv(domains, units)
		leaves := product(units, k)
		t = c.over(max(2, c.fewestLevels(product(leaves, c.leafDown()))), leaves, unit, false)
	}
	whole := t.shape()
	shape.Chips = whole.Chips
	shape.Links = whole.Links
	shape.Radix = whole.Radix
	shape.Tiers, shape.Identity = slices.Concat(whole.Tiers, []string{fabric.HostTier}), fmt.Sprint("rail ", domains, k, t)
	shape.Rails = &topology.Rails{Stages: len(t), Endpoints: unit * k}
	shape.Params["taper"] = param.Float(c.taper)
	if c.taper != 1 && len(t) > 1 {
		shape.Label += fmt.Sprintf(" %g:1", c.taper)
	}
	shape.Build = func() (*topology.Network, error) { return buildRail(t, domains, k, unit) }
	return shape, nil
}

func buildRail(t tree, domains, k, unit int) (*topology.Network, error) {
	s, err := newSubtree(t)
	if err != nil {
		return nil, err
	}
	slots := make([]int32, domains*k)
	attached := make([]int, s.chips())
	for endpoint := range slots {
		domain, rail := endpoint/k, endpoint%k
		slots[endpoint] = int32((domain/unit*k+rail)*unit + domain%unit)
		attached[s.Fabric.Home(slots[endpoint])]++
	}
	b := fabric.NewBuilder(s.chips(), func(chip int) fabric.Chip {
		return fabric.Chip{Ports: s.Fabric.Chip(int32(chip)).Ports, Endpoints: attached[chip]}
	})
	for endpoint, slot := range slots {
		b.Attach(endpoint, int(s.Fabric.Home(slot)))
	}
	s.wire(b, 0)
	f, err := b.Fabric()
	return &topology.Network{Fabric: f, Minimal: renumbered{s.Minimal, slots}, Diverse: renumbered{s.Diverse, slots}}, err
}

// renumbered routes to each endpoint as another router does to the slot in which it sits.
type renumbered struct {
	route.Router
	slots []int32
}

func (r renumbered) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	return r.Router.Next(hops, chip, r.slots[dst], state)
}
