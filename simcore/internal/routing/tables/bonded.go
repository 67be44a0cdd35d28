package tables

import (
	"math"
	"math/bits"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
)

// A bonded host is an endpoint with several cables. Each of them is an inlet, with a route of its own from every switch,
// as each port of an InfiniBand adapter has its own address. Any other destination has just inlet 0.

// inlets is a set of one destination's inlets. Ports beyond its size share them.
type inlets uint32

const mostInlets = 32

// HasBondedHosts reports whether some endpoint of a fabric has several cables.
func HasBondedHosts(f *fabric.Fabric) bool {
	for chip := range int32(f.Chips()) {
		if isBonded(f, chip) {
			return true
		}
	}
	return false
}

func isBonded(f *fabric.Fabric, chip int32) bool {
	c := f.Chip(chip)
	return c.Role.IsEndpoint() && c.Ports > 1
}

// inletCount returns how many inlets the endpoints of a chip have.
func (g *graph) inletCount(home int32) int {
	if isBonded(g.Fabric, home) {
		return min(g.Chip(home).Ports, mostInlets)
	}
	return 1
}

// inletCapacity returns that of the cable which an inlet stands for.
func (g *graph) inletCapacity(home int32, inlet int) float64 {
	if isBonded(g.Fabric, home) {
		return capacity(g.Link(g.Out(home, int32(inlet))))
	}
	return 1
}

// inletsBy returns the inlets that a link leads on to, given those that each chip reaches.
func (g *graph) inletsBy(link, home int32, reach []inlets) inlets {
	switch {
	case g.peer[link] != home:
		return reach[g.peer[link]]
	case isBonded(g.Fabric, home):
		return 1 << ((g.Link(link).Reverse - g.Out(home, 0)) % mostInlets)
	}
	return 1
}

// inletsReached returns, for each chip, the inlets at which its routes can end. The search must be spent.
func (s *search) inletsReached() []inlets {
	reach := make([]inlets, s.Chips())
	var hops []route.Hop
	for _, chip := range s.order[1:] {
		hops = s.next(hops[:0], s.table, chip, s.home)
		for _, hop := range hops {
			for port := hop.Port; port < hop.Port+hop.Ports; port++ {
				reach[chip] |= s.inletsBy(s.Out(chip, port), s.home, reach)
			}
		}
	}
	return reach
}

// addressing gives one route to each inlet of each endpoint.
type addressing interface {
	route.Router
	// reached returns the inlets of an endpoint to which a chip has a route.
	reached(chip, dst int32) inlets
	// towards appends the hop for one of those.
	towards(hops []route.Hop, chip, dst int32, inlet int) []route.Hop
}

// bonding shares a bonded host's packets among its cables by their rates, both those that it sends and those that it
// receives. A packet's state is 0 at its source, then undecided, and then one more than its inlet.
type bonding struct {
	addressing
	paths *Router
}

const undecided route.State = mostInlets + 1

func (b bonding) Tables() routing.Tables { return routing.TablesOf(b.addressing) }

func (b bonding) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	switch {
	case state == 0 && isBonded(b.paths.graph.Fabric, chip):
		return b.leave(hops, chip, dst)
	case state == 0 || state == undecided:
		return b.pickInlet(hops, chip, dst)
	}
	return b.keepTo(hops, chip, dst, int(state)-1)
}

// leave offers each of a host's own cables that starts a shortest path.
func (b bonding) leave(hops []route.Hop, chip, dst int32) []route.Hop {
	g, start := b.paths.graph, len(hops)
	hops = b.paths.Next(hops, chip, dst, 0)
	end, slowest := len(hops), math.Inf(1)
	for _, hop := range hops[start:end] {
		for port := hop.Port; port < hop.Port+hop.Ports; port++ {
			slowest = min(slowest, capacity(g.Link(g.Out(chip, port))))
		}
	}
	for i := start; i < end; i++ {
		hop := hops[i]
		for port := hop.Port; port < hop.Port+hop.Ports; port++ {
			hops = append(hops, route.Hop{Port: port, Class: hop.Class, State: undecided})
			hops = repeatLast(hops, capacity(g.Link(g.Out(chip, port)))/slowest)
		}
	}
	hops = append(hops[:start], hops[end:]...)
	b.pairCables(hops[start:], chip, dst)
	return hops
}

// pairCables gives each cable of a source its own inlet, if they are as many, all alike, and each can reach every one.
// Taking the cables in turn then takes the inlets in turn too.
func (b bonding) pairCables(hops []route.Hop, chip, dst int32) {
	g := b.paths.graph
	home := g.Home(dst)
	count := g.inletCount(home)
	if len(hops) != count {
		return
	}
	for inlet, hop := range hops {
		peer := g.peer[g.Out(chip, hop.Port)]
		if peer == home || b.reached(peer, dst) != 1<<count-1 || g.inletCapacity(home, inlet) != g.inletCapacity(home, 0) {
			return
		}
	}
	for i := range hops {
		hops[i].State = route.State((i+int(chip))%count + 1) // neighbouring sources differ, so that all routes are used
	}
}

func (b bonding) pickInlet(hops []route.Hop, chip, dst int32) []route.Hop {
	g := b.paths.graph
	home, reached := g.Home(dst), b.reached(chip, dst)
	slowest := math.Inf(1)
	for rest := reached; rest != 0; rest &= rest - 1 {
		slowest = min(slowest, g.inletCapacity(home, rest.first()))
	}
	for rest := reached; rest != 0; rest &= rest - 1 {
		hops = b.keepTo(hops, chip, dst, rest.first())
		hops = repeatLast(hops, g.inletCapacity(home, rest.first())/slowest)
	}
	return hops
}

func (b bonding) keepTo(hops []route.Hop, chip, dst int32, inlet int) []route.Hop {
	hops = b.towards(hops, chip, dst, inlet)
	hops[len(hops)-1].State = route.State(inlet + 1)
	return hops
}

func (s inlets) first() int { return bits.TrailingZeros32(uint32(s)) }

// repeatLast makes the last hop about so many times as likely to be taken.
func repeatLast(hops []route.Hop, times float64) []route.Hop {
	const mostRepeats = 16
	for range min(int(math.Round(times)), mostRepeats) - 1 {
		hops = append(hops, hops[len(hops)-1])
	}
	return hops
}
