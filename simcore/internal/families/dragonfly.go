package families

import (
	"cmp"
	"fmt"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

var dragonflyFamily = topology.Family{
	Name:  "dragonfly",
	Help:  "fully connected groups of switches, with equally many global links between every two groups",
	Tiers: []string{"local", "global"},
	Params: []param.Decl{
		{Name: "p", Min: 1, Max: maxPorts, Help: "endpoints on each switch; by default a = 2p = 2h"},
		{Name: "a", Min: 1, Max: maxPorts, Help: "switches in a group"},
		{Name: "h", Min: 1, Max: maxPorts, Help: "global ports on each switch"},
		{Name: "groups", Min: 1, Max: maxSide, Help: "number of groups; by default fitted to endpoints, or else the most, a*h + 1"},
	},
	Fit: fitDragonfly,
}

type dragonflySize struct{ p, a, h, groups int }

func fitDragonfly(r topology.Request) (topology.Shape, error) {
	given := dragonflySize{r.Params.Int("p"), r.Params.Int("a"), r.Params.Int("h"), r.Params.Int("groups")}
	size := func(h int) dragonflySize {
		s := dragonflySize{p: cmp.Or(given.p, h), a: cmp.Or(given.a, 2*h), h: cmp.Or(given.h, h)}
		s.groups = s.a*s.h + 1
		if r.Endpoints > 0 {
			s.groups = min(s.groups, ceilDiv(r.Endpoints, s.a*s.p))
		}
		s.groups = cmp.Or(given.groups, s.groups)
		return s
	}
	h := cmp.Or(given.h, given.p, ceilDiv(given.a, 2))
	switch {
	case h > 0:
	case r.Radix > 0 && (given.groups == 0 || r.Endpoints == 0):
		h = max(1, (r.Radix+1)/4)
		for h > 1 && r.Endpoints > 0 && size(h-1).endpoints() >= r.Endpoints && (size(h).groups < 2 || r.Exact && r.Endpoints%(2*h*h) != 0) {
			h--
		}
	case r.Endpoints > 0:
		for h = 1; size(h).endpoints() < r.Endpoints || size(h).groups > 2*h*h+1; {
			h++
		}
	default:
		return topology.Shape{}, paramErrorf("", "a dragonfly needs p, a and h, or endpoints or radix to fit them to")
	}
	s := size(h)
	if s.groups > s.a*s.h+1 {
		return topology.Shape{}, paramErrorf("groups", "a=%d and h=%d can join %d groups at most, not %d", s.a, s.h, s.a*s.h+1, s.groups)
	}
	return s.shape(), nil
}

func (s dragonflySize) endpoints() int { return product(s.p, s.a, s.groups) }

func (s dragonflySize) copies() int { return globalCopies(s.a*s.h, s.groups) }

func (s dragonflySize) shape() topology.Shape {
	shape := topology.Shape{
		Params: param.Values{"p": param.Int(s.p), "a": param.Int(s.a), "h": param.Int(s.h), "groups": param.Int(s.groups)},
		Label:  fmt.Sprintf("p=%d a=%d h=%d g=%d", s.p, s.a, s.h, s.groups),
		Chips:  product(s.a, s.groups), Endpoints: s.endpoints(), Group: s.a * s.p,
		Links: (product(s.groups, s.a, s.a-1) + product(s.groups, s.groups-1, s.copies())) / 2,
		Radix: s.p + s.a - 1 + min(s.h, s.copies()*(s.groups-1)),
		Build: s.build, Bisection: s.bisection(),
	}
	shape.Identity = fmt.Sprint("dragonfly", shape.Params, shape.Endpoints, shape.Chips, shape.Links)
	return shape
}

// bisection is the cut between whole groups, where no local link carries more pairs of switches than a global one.
// Every cut must carry the pairs that it parts, so none is smaller then.
func (s dragonflySize) bisection() int {
	switch {
	case s.groups == 1 && s.a%2 == 0:
		return s.a * s.a / 4
	case s.groups%2 == 0 && (s.a == 1 || s.copies()+2*s.h*s.a <= s.a*s.a):
		return product(s.groups/2, s.groups/2, s.copies())
	}
	return 0
}

func (s dragonflySize) build() (*topology.Network, error) {
	d := &dragonfly{p: int32(s.p), a: int32(s.a), globalLinks: newGlobalLinks(s.groups, s.a, s.h, s.a-1)}
	for chip := range s.a * s.groups {
		d.chips = append(d.chips, seat{group: int32(chip / s.a), index: int32(chip % s.a)})
		for range s.p {
			d.endpoints = append(d.endpoints, d.chips[chip])
		}
	}
	b := fabric.NewBuilder(len(d.chips), func(chip int) fabric.Chip {
		return fabric.Chip{Ports: s.a - 1 + s.h, Endpoints: s.p, Group: chip/s.a + 1}
	})
	port := func(group, index, port int32) fabric.Port {
		return fabric.Port{Chip: int(group*d.a + index), Port: int(port)}
	}
	for group := range int32(s.groups) {
		for x := range d.a {
			for y := x + 1; y < d.a; y++ {
				b.Connect(port(group, x, cliquePort(x, y)), port(group, y, cliquePort(y, x)), "local")
			}
		}
		d.connect(b, group, port)
	}
	f, err := b.Fabric()
	return &topology.Network{Fabric: f, Minimal: d, Diverse: dragonflyAnyGate{d}}, err
}

// dragonfly routes local, global, local. Local links have two classes: outside the destination's group and in it.
type dragonfly struct {
	globalLinks
	p, a             int32
	chips, endpoints []seat
}

func (d *dragonfly) RoutesByChip() bool { return d.copies <= 1 }

func (d *dragonfly) Classes(_, port int32) int {
	if port < d.a-1 && d.others > 0 {
		return 2
	}
	return 1
}

// usable returns the gates that keep the route minimal: the switch's own, if it has any.
func (d *dragonfly) usable(here seat, other int32) []gate {
	gates := d.gatesTo(here.group, other)
	first := 0
	for first < len(gates) && gates[first].index != here.index {
		first++
	}
	if first == len(gates) {
		return gates
	}
	end := first
	for end < len(gates) && gates[end].index == here.index {
		end++
	}
	return gates[first:end]
}

func (d *dragonfly) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	here, there := d.chips[chip], d.endpoints[dst]
	switch {
	case here.group == there.group:
		return append(hops, route.Hop{Port: cliquePort(here.index, there.index), Class: uint8(min(d.others, 1))})
	case d.copies == 1:
		return append(hops, d.gates[cliquePort(here.group, there.group)].hop(here))
	}
	gates := d.usable(here, there.group)
	return append(hops, gates[(dst+here.index)%int32(len(gates))].hop(here))
}

func (d *dragonfly) Detour(src, dst, drawn int32) (via, direct, around int32) {
	return detourByGroup(src, drawn, d.endpoints[src].group, d.endpoints[dst].group, d.endpoints[drawn].group)
}

// dragonflyAnyGate offers every global link to the destination's group.
type dragonflyAnyGate struct{ *dragonfly }

func (d dragonflyAnyGate) RoutesByChip() bool { return true }

func (d dragonflyAnyGate) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	here, there := d.chips[chip], d.endpoints[dst]
	if here.group == there.group {
		return d.dragonfly.Next(hops, chip, dst, state)
	}
	for _, g := range d.usable(here, there.group) {
		hops = append(hops, g.hop(here))
	}
	return hops
}
