package tables

import (
	"math"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
)

// dealt serves graphs that are too large to balance: each chip deals the endpoints of another out to the ports on offer, in
// proportion to their capacity.
type dealt struct {
	paths    *Router
	capacity []float32      // by link
	reach    lazy[[]inlets] // by bonded host, then by chip
	bonded   bool
}

func newDealt(r *Router) *dealt {
	g := r.graph
	d := &dealt{paths: r, capacity: make([]float32, g.Ports()), reach: make(lazy[[]inlets], g.Chips()), bonded: HasBondedHosts(g.Fabric)}
	for link := range d.capacity {
		d.capacity[link] = float32(capacity(g.Link(int32(link))))
	}
	return d
}

func (d *dealt) Classes(_, _ int32) int { return d.paths.classes }

func (d *dealt) Tables() routing.Tables {
	tables := d.paths.Tables()
	if d.bonded { // the inlets that each chip reaches take as much again
		tables.Work *= 2
		tables.Bytes *= 2
	}
	return tables
}

func (d *dealt) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	return d.deal(d.paths.Next(hops, chip, dst, 0), len(hops), chip, dst, 0)
}

func (d *dealt) reached(chip, dst int32) inlets {
	return d.reachOf(d.paths.graph.Home(dst))[chip]
}

func (d *dealt) reachOf(home int32) []inlets {
	return *d.reach.get(home, func(home int32) *[]inlets {
		s := d.paths.graph.searchTo(home, d.paths.classes)
		s.spend()
		return new(s.inletsReached())
	})
}

func (d *dealt) towards(hops []route.Hop, chip, dst int32, inlet int) []route.Hop {
	g, start := d.paths.graph, len(hops)
	home := g.Home(dst)
	reach := d.reachOf(home)
	hops = d.paths.Next(hops, chip, dst, 0)
	end := len(hops)
	for i := start; i < end; i++ {
		hop := hops[i]
		for port := hop.Port; port < hop.Port+hop.Ports; port++ {
			if g.inletsBy(g.Out(chip, port), home, reach)>>inlet&1 != 0 {
				hops = appendPort(hops, end, route.Hop{Port: port, Class: hop.Class})
			}
		}
	}
	return d.deal(append(hops[:start], hops[end:]...), start, chip, dst, inlet)
}

// deal replaces the hops from start onwards by the one port whose turn it is.
func (d *dealt) deal(hops []route.Hop, start int, chip, dst int32, inlet int) []route.Hop {
	if len(hops) == start || len(hops) == start+1 && hops[start].Ports == 1 {
		return hops
	}
	g := d.paths.graph
	capacities := d.capacity[g.Out(chip, 0):]
	sum := 0.0
	least := math.Inf(1)
	for _, hop := range hops[start:] {
		for port := hop.Port; port < hop.Port+hop.Ports; port++ {
			c := float64(capacities[port])
			sum += c
			least = min(least, c)
		}
	}
	// Bonded hosts have a chip each, so they are dealt out as one run.
	run := g.Home(dst)
	if isBonded(g.Fabric, run) {
		run = 0
	}
	turns := uint64(math.Round(sum / least))
	turn := (uint64(dst) + uint64(inlet) + random.Mix(uint64(chip)<<32|uint64(run))>>1) % turns
	left := (float64(turn) + 0.5) / float64(turns) * sum
	var chosen route.Hop
	for _, hop := range hops[start:] {
		for port := hop.Port; port < hop.Port+hop.Ports && left > 0; port++ {
			left -= float64(capacities[port])
			chosen = route.Hop{Port: port, Class: hop.Class}
		}
	}
	return append(hops[:start], chosen)
}
