package tables

import (
	"math"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
)

// roundRobin serves graphs that are too large to balance. At each chip the endpoints of another take the ports on offer
// in turn, in proportion to their capacity.
type roundRobin struct {
	all        *Router
	capacities []float32          // by link
	addresses  lazy[[]addressSet] // by bonded host, then by chip: those that it reaches
	bonded     bool
}

func newRoundRobin(all *Router) *roundRobin {
	g := all.graph
	r := &roundRobin{
		all:        all,
		capacities: make([]float32, len(g.peer)),
		addresses:  make(lazy[[]addressSet], g.chips()),
		bonded:     HasBondedHosts(g.fabric),
	}
	for link := range r.capacities {
		r.capacities[link] = float32(g.capacity(int32(link)))
	}
	return r
}

func (r *roundRobin) Classes(_, _ int32) int { return r.all.classes }

func (r *roundRobin) Tables() routing.Tables {
	cost := r.all.Tables()
	if r.bonded { // the addresses that each chip reaches take as much again
		cost.Work *= 2
		cost.Bytes *= 2
	}
	return cost
}

func (r *roundRobin) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	start := len(hops)
	hops = r.all.Next(hops, chip, dst, 0)
	return r.takeTurn(hops, start, chip, dst, 0)
}

func (r *roundRobin) reached(chip, dst int32) addressSet {
	return r.addressesReached(r.all.graph.fabric.Home(dst))[chip]
}

func (r *roundRobin) addressesReached(home int32) []addressSet {
	return *r.addresses.get(home, func(home int32) *[]addressSet {
		s := r.all.graph.searchTo(home, r.all.classes)
		return new(s.addressesReached(s.finish()))
	})
}

func (r *roundRobin) towards(hops []route.Hop, chip, dst int32, address int) []route.Hop {
	g := r.all.graph
	home := g.fabric.Home(dst)
	reached := r.addressesReached(home)
	start := len(hops)
	hops = r.all.Next(hops, chip, dst, 0)
	end := len(hops)
	for _, hop := range hops[start:end] {
		for port := hop.Port; port < hop.Port+hop.Ports; port++ {
			if g.addressesBy(g.fabric.Out(chip, port), home, reached).has(address) {
				hops = appendPort(hops, end, route.Hop{Port: port, Class: hop.Class})
			}
		}
	}
	return r.takeTurn(dropBetween(hops, start, end), start, chip, dst, address)
}

// takeTurn replaces the hops from start onwards by the one port whose turn it is. The slowest port has one turn in a
// round, and the others more by their capacity.
func (r *roundRobin) takeTurn(hops []route.Hop, start int, chip, dst int32, address int) []route.Hop {
	offered := hops[start:]
	if len(offered) == 0 || len(offered) == 1 && offered[0].Ports == 1 {
		return hops
	}
	capacities := r.capacities[r.all.graph.fabric.Out(chip, 0):]
	var total float64
	slowest := math.Inf(1)
	for _, hop := range offered {
		for _, capacity := range capacities[hop.Port:][:hop.Ports] {
			total += float64(capacity)
			slowest = min(slowest, float64(capacity))
		}
	}
	turns := uint64(math.Round(total / slowest))
	// Each group starts at a random turn, so that the choices of successive chips are unrelated.
	firstTurn := random.Mix(uint64(chip)<<32|uint64(r.groupOf(dst))) >> 1
	turn := (firstTurn + uint64(dst) + uint64(address)) % turns
	toPass := (float64(turn) + 0.5) / float64(turns) * total
	var chosen route.Hop
	for _, hop := range offered {
		for port := hop.Port; port < hop.Port+hop.Ports && toPass > 0; port++ {
			toPass -= float64(capacities[port])
			chosen = route.Hop{Port: port, Class: hop.Class}
		}
	}
	return append(hops[:start], chosen)
}

// groupOf numbers the groups of endpoints that take turns with each other, which are those of one chip. Bonded hosts
// have a chip each, so they all make one group.
func (r *roundRobin) groupOf(dst int32) int32 {
	f := r.all.graph.fabric
	if isBonded(f, f.Home(dst)) {
		return 0
	}
	return f.Home(dst)
}
