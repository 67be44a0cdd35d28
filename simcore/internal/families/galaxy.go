package families

import (
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/galois"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

// star places a switch of a Galaxyfly: its cluster, its supernode there as an element of the field, and its seat.
type star struct{ cluster, element, index int32 }

// build follows Lei et al. (ICS 2016). A supernode's global links have slots: first its neighbours in the cluster,
// then the other clusters, both rising. They fill its switches in that order, which the paper leaves open.
func (s galaxyflySize) build() (*topology.Network, error) {
	g := newGalaxy(s)
	b := fabric.NewBuilder(len(g.chips), func(chip int) fabric.Chip {
		together := s.a
		if s.a == 1 {
			together = s.q
		}
		return fabric.Chip{Ports: s.degree(), Endpoints: s.p, Group: chip/together + 1}
	})
	port := func(at star, index, port int32) fabric.Port {
		return fabric.Port{Chip: int((at.cluster*g.q+at.element)*g.a + index), Port: int(port)}
	}
	join := func(near, far star, nearSlot, farSlot int32) {
		from, to := g.gates[nearSlot], g.gates[farSlot]
		b.Connect(port(near, from.index, from.port), port(far, to.index, to.port), "global")
	}
	for _, here := range g.chips {
		for y := here.index + 1; y < g.a; y++ {
			b.Connect(port(here, here.index, cliquePort(here.index, y)), port(here, y, cliquePort(y, here.index)), "local")
		}
		if here.index > 0 {
			continue
		}
		for i, step := range g.cluster.steps {
			if peer := (star{cluster: here.cluster, element: g.field.Add(here.element, step)}); here.element < peer.element {
				join(here, peer, g.within(here, int32(i)), g.within(peer, g.cluster.direct[g.field.Sub(0, step)]))
			}
		}
		for other := here.cluster + 1; other < g.n; other++ {
			peer := star{cluster: other, element: g.lower[here.element]}
			join(here, peer, g.towards(here, other), g.towards(peer, here.cluster))
		}
	}
	f, err := b.Fabric()
	return &topology.Network{Fabric: f, Minimal: g, Diverse: galaxyAnyPath{g}}, err
}

// galaxy takes the fewest global links, with a local one before, between and after them where need be. The class rises
// after each global link, and is counted back from the destination, so a route needs no state.
type galaxy struct {
	field      *galois.Field
	n, q, a, p int32
	farthest   uint8 // the most global links on a route
	cluster    cayley
	chips      []star
	gates      []gate  // by slot
	slots      []int32 // by element, then by port of the cluster's graph
	// An element's neighbour is itself over the generator in every later cluster, and times it in every earlier one.
	lower, higher []int32
}

func newGalaxy(s galaxyflySize) *galaxy {
	g := &galaxy{n: int32(s.n), q: int32(s.q), a: int32(s.a), p: int32(s.p), farthest: 2, field: galois.New(max(s.q, 2))}
	g.cluster = halfField(g.field, s.q, 0)
	if s.globals() == s.n*s.q-1 {
		g.farthest = 1
	}
	for chip := range g.n * g.q * g.a {
		g.chips = append(g.chips, star{cluster: chip / g.a / g.q, element: chip / g.a % g.q, index: chip % g.a})
	}
	for slot := range s.globals() {
		g.gates = append(g.gates, gate{index: int32(slot / s.h()), port: int32(s.a - 1 + slot%s.h())})
	}
	for element := range g.q {
		g.lower = append(g.lower, g.field.Div(element, g.field.Power(1)))
		g.higher = append(g.higher, g.field.Mul(element, g.field.Power(1)))
		neighbours := make([]int32, len(g.cluster.steps))
		for i, step := range g.cluster.steps {
			neighbours[i] = g.field.Add(element, step)
		}
		rising := slices.Sorted(slices.Values(neighbours))
		for _, neighbour := range neighbours {
			slot, _ := slices.BinarySearch(rising, neighbour)
			g.slots = append(g.slots, int32(slot))
		}
	}
	return g
}

// within and towards return the slot of a link inside a supernode's cluster, and of its link to another cluster.
func (g *galaxy) within(from star, port int32) int32 {
	return g.slots[int(from.element)*len(g.cluster.steps)+int(port)]
}

func (g *galaxy) towards(from star, cluster int32) int32 {
	return int32(len(g.cluster.steps)) + cliquePort(from.cluster, cluster)
}

// across returns the element of a supernode's neighbour in another cluster.
func (g *galaxy) across(from star, cluster int32) int32 {
	if cluster > from.cluster {
		return g.lower[from.element]
	}
	return g.higher[from.element]
}

func (g *galaxy) RoutesByChip() bool { return true }

func (g *galaxy) Classes(_, port int32) int {
	if port < g.a-1 {
		return int(g.farthest) + 1
	}
	return int(g.farthest)
}

// hop heads for a slot, on a route that has so many global links left.
func (g *galaxy) hop(here star, slot int32, left uint8) route.Hop {
	hop := g.gates[slot].hop(seat{index: here.index})
	hop.Class = g.farthest - left
	return hop
}

func (g *galaxy) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	here, there := g.chips[chip], g.chips[dst/g.p]
	switch {
	case here.cluster != there.cluster:
		start := len(hops)
		hops = g.leave(hops, here, there)
		if len(hops) > start+1 {
			hops[start] = hops[start+int(there.cluster&1)]
		}
		return hops[:start+1]
	case here.element == there.element:
		return append(hops, route.Hop{Port: cliquePort(here.index, there.index), Class: g.farthest})
	}
	step := g.cluster.one[g.field.Sub(there.element, here.element)]
	return append(hops, g.hop(here, g.within(here, step.Port), 2-step.Class))
}

// leave appends the one or two ways to a supernode of another cluster that stay in these two clusters.
func (g *galaxy) leave(hops []route.Hop, here, there star) []route.Hop {
	miss := g.field.Sub(there.element, g.across(here, there.cluster))
	if miss == 0 {
		return append(hops, g.hop(here, g.towards(here, there.cluster), 1))
	}
	if g.cluster.direct[miss] >= 0 {
		hops = append(hops, g.hop(here, g.towards(here, there.cluster), 2))
	}
	if port := g.cluster.direct[g.field.Sub(g.across(there, here.cluster), here.element)]; port >= 0 {
		hops = append(hops, g.hop(here, g.within(here, port), 2))
	}
	return hops
}

// galaxyAnyPath offers every route with the fewest global links, and of those the switch's own if it has any.
type galaxyAnyPath struct{ *galaxy }

func (g galaxyAnyPath) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	here, there := g.chips[chip], g.chips[dst/g.p]
	start := len(hops)
	if here.cluster != there.cluster {
		hops = g.byThirdCluster(g.leave(hops, here, there), here, there)
	} else if firsts := g.cluster.firsts[g.field.Sub(there.element, here.element)]; firsts != nil {
		for _, port := range firsts {
			hops = append(hops, g.hop(here, g.within(here, port), 2))
		}
	} else {
		return g.galaxy.Next(hops, chip, dst, state)
	}
	local := func(h route.Hop) bool { return h.Port < g.a-1 }
	if slices.ContainsFunc(hops[start:], func(h route.Hop) bool { return !local(h) }) {
		return hops[:start+len(slices.DeleteFunc(hops[start:], local))]
	}
	return hops
}

// byThirdCluster appends the routes of two links through the clusters before, between or after those of the two ends.
func (g galaxyAnyPath) byThirdCluster(hops []route.Hop, here, there star) []route.Hop {
	if g.across(here, there.cluster) == there.element {
		return hops
	}
	low := min(here.cluster, there.cluster)
	high := max(here.cluster, there.cluster)
	for _, run := range [...][2]int32{{0, low}, {low + 1, high}, {high + 1, g.n}} {
		for third := run[0]; third < run[1] && g.across(here, third) == g.across(there, third); third++ {
			hops = append(hops, g.hop(here, g.towards(here, third), 2))
		}
	}
	return hops
}
