package families

import (
	"cmp"
	"fmt"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

const maxMegaflySide = 1024

var megaflyFamily = topology.Family{
	Name: "megafly", Aliases: []string{"dragonfly+", "dragonflyplus", "dragonfly-plus"},
	Help:  "a dragonfly whose groups are two-level trees: leaves hold the endpoints, and spines the global links",
	Tiers: []string{"local", "global"},
	Params: []param.Decl{
		{Name: "k", Min: 1, Max: maxMegaflySide, Help: "leaves and spines in a group, and half the ports of each; fitted to endpoints and radix"},
		{Name: "groups", Min: 1, Max: maxSide, Help: "number of groups; by default fitted to endpoints, or else the most, k*k + 1"},
	},
	Fit: fitMegafly,
}

type megaflySize struct{ k, groups int }

func fitMegafly(r topology.Request) (topology.Shape, error) {
	given := megaflySize{r.Params.Int("k"), r.Params.Int("groups")}
	switch {
	case given == megaflySize{} && r.Endpoints == 0 && r.Radix == 0:
		return topology.Shape{}, paramErrorf("", "a megafly needs k, or endpoints or radix to fit it to")
	case given.groups > cmp.Or(given.k*given.k, maxMegaflySide*maxMegaflySide)+1:
		k := cmp.Or(given.k, maxMegaflySide)
		return topology.Shape{}, paramErrorf("groups", "k=%d can join %d groups at most, not %d", k, k*k+1, given.groups)
	}
	pick := picker[megaflySize]{request: r}
	for k := cmp.Or(given.k, 1); k <= cmp.Or(given.k, maxMegaflySide); k++ {
		s := megaflySize{k, k*k + 1}
		if given.groups > s.groups {
			continue
		}
		if r.Endpoints > 0 {
			s.groups = min(s.groups, max(2, ceilDiv(r.Endpoints, k*k)))
		}
		s.groups = cmp.Or(given.groups, s.groups)
		c := s.candidate()
		pick.consider(s, c)
		if r.Radix == 0 && misses(r, c) == [3]int{} { // no radix, so the smallest switch that will do
			break
		}
	}
	return pick.best.shape(), nil
}

func (s megaflySize) candidate() candidate {
	c := candidate{switches: 2 * s.k * s.groups, endpoints: product(s.k, s.k, s.groups), radix: 2 * s.k}
	if copies := globalCopies(s.k*s.k, s.groups); copies > 0 {
		c.strain = float64(s.k*s.k) / float64(s.groups*copies)
	}
	return c
}

func (s megaflySize) shape() topology.Shape {
	c := s.candidate()
	return topology.Shape{
		Params: param.Values{"k": param.Int(s.k), "groups": param.Int(s.groups)}, Label: fmt.Sprintf("k=%d g=%d", s.k, s.groups),
		Chips: c.switches, Endpoints: c.endpoints, Radix: c.radix, Group: s.k * s.k,
		Links: c.endpoints + product(s.groups, s.groups-1, globalCopies(s.k*s.k, s.groups))/2,
		Build: s.build,
	}
}

// build follows Shpiner et al. (2017) and Flajslik et al. (2018). A group's k leaves come before its k spines. Port i
// of a leaf leads to spine i and port i of a spine to leaf i; a spine's global ports follow.
func (s megaflySize) build() (*topology.Network, error) {
	k := int32(s.k)
	m := &megafly{k: k, globalLinks: newGlobalLinks(s.groups, s.k, s.k, s.k)}
	for chip := range 2 * k * int32(s.groups) {
		m.chips = append(m.chips, seat{group: chip / (2 * k), index: chip % (2 * k)})
	}
	b := fabric.NewBuilder(len(m.chips), func(chip int) fabric.Chip {
		at := m.chips[chip]
		if at.index < k {
			return fabric.Chip{Ports: s.k, Endpoints: s.k, Group: int(at.group) + 1}
		}
		return fabric.Chip{Ports: 2 * s.k, Group: int(at.group) + 1}
	})
	spinePort := func(group, spine, port int32) fabric.Port {
		return fabric.Port{Chip: int((2*group+1)*k + spine), Port: int(port)}
	}
	for chip, at := range m.chips {
		for spine := int32(0); spine < k && at.index < k; spine++ {
			b.Connect(fabric.Port{Chip: chip, Port: int(spine)}, spinePort(at.group, spine, at.index), "local")
		}
	}
	for group := range int32(s.groups) {
		m.connect(b, group, spinePort)
	}
	f, err := b.Fabric()
	return &topology.Network{Fabric: f, Minimal: m, Diverse: newMegaflyAnyGate(m)}, err
}

// megafly routes up, across and down, which needs one class. As in a fat tree, the endpoints of a leaf are reached by
// way of different spines.
type megafly struct {
	globalLinks
	k     int32
	chips []seat
}

func (m *megafly) Classes(_, _ int32) int { return 1 }

// locate returns an endpoint's group, its leaf there, and its place on that leaf.
func (m *megafly) locate(endpoint int32) (group, leaf, place int32) {
	leaves := endpoint / m.k
	return leaves / m.k, leaves % m.k, endpoint % m.k
}

func (m *megafly) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	here := m.chips[chip]
	group, leaf, place := m.locate(dst)
	up, onward := place, leaf
	if group != here.group {
		// The links of later groups arrive on later ports. Counting back by as much keeps the far spine near to place.
		size := m.k * m.k
		turn := (place*m.k + leaf + size - cliquePort(group, here.group)) % size
		g := m.gatesTo(here.group, group)[int(turn)*int(m.copies)/int(size)]
		up = g.index
		onward = g.port
	}
	if here.index < m.k {
		return append(hops, route.Hop{Port: up})
	}
	return append(hops, route.Hop{Port: onward})
}

func (m *megafly) Detour(src, dst, drawn int32) (via, direct, around int32) {
	size := m.k * m.k
	return detourByGroup(src, drawn, src/size, dst/size, drawn/size)
}

// megaflyAnyGate offers every spine that leads to the destination, and there every global link that does.
type megaflyAnyGate struct {
	*megafly
	spines [][]route.Hop // by the number of the other group among the others
}

func newMegaflyAnyGate(m *megafly) megaflyAnyGate {
	spines := make([][]route.Hop, m.others)
	for other := range m.others {
		for _, g := range m.gatesTo(m.others, other) {
			last := len(spines[other]) - 1
			if last < 0 || g.index > spines[other][last].Port+spines[other][last].Ports {
				spines[other] = append(spines[other], route.Hop{Port: g.index, Ports: 1})
			} else {
				spines[other][last].Ports = g.index - spines[other][last].Port + 1
			}
		}
	}
	return megaflyAnyGate{m, spines}
}

func (m megaflyAnyGate) RoutesByChip() bool { return true }

func (m megaflyAnyGate) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	here := m.chips[chip]
	group, leaf, _ := m.locate(dst)
	switch {
	case group == here.group && here.index < m.k:
		return append(hops, route.Hop{Ports: m.k})
	case group == here.group:
		return append(hops, route.Hop{Port: leaf})
	case here.index < m.k:
		return append(hops, m.spines[cliquePort(here.group, group)]...)
	}
	first := (here.index - m.k) * m.k
	other := cliquePort(here.group, group)
	for t := first + (other+m.others-first%m.others)%m.others; t < min(first+m.k, m.others*m.copies); t += m.others {
		hops = append(hops, route.Hop{Port: m.k + t - first})
	}
	return hops
}
