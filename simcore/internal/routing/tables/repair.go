package tables

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
)

// Repaired keeps every route of another router that has survived the loss of some links. From a chip that has none
// left, packets share the shortest ways to chips that have one, counting the rest of the route too. Those first hops
// have classes of their own, above the other router's, and no packet returns to them, so the two cannot deadlock
// together.
type Repaired struct {
	// Spare is the number of those classes.
	Spare int

	graph  *graph
	inner  route.Router
	byChip bool    // the endpoints of a chip share their routes
	starts []int32 // the chips at which a route of the inner router may start
	// tables is by endpoint. If byChip, only the first endpoint of each chip has one.
	tables        lazy[repairTable]
	firstEndpoint []int32 // by chip
}

type repairTable struct {
	// bypass has as its goals the chips from which a fresh route of the inner router survives.
	bypass table
	// deadEnds holds the visits in other states from which none does.
	deadEnds map[visit]bool
}

// Repair returns a router for a fabric that has lost links since the inner one was made for it, but has not fallen
// apart. It takes no more than the given number of spare classes, which is at least 1. If anywhere is set, a route of
// the inner router may start at any chip, and not just at those with endpoints.
func Repair(f *fabric.Fabric, inner route.Router, spare int, anywhere bool) *Repaired {
	r := &Repaired{
		graph:         newGraph(f).orderedFromRoot(),
		inner:         inner,
		byChip:        routing.ByChip(inner),
		tables:        make(lazy[repairTable], f.Endpoints()),
		firstEndpoint: make([]int32, f.Chips()),
	}
	for chip := range int32(f.Chips()) {
		if anywhere || f.Chip(chip).Endpoints > 0 {
			r.starts = append(r.starts, chip)
		}
	}
	for e := int32(f.Endpoints()) - 1; e >= 0; e-- {
		r.firstEndpoint[f.Home(e)] = e
	}
	r.Spare = r.spareWanted(spare)
	return r
}

// spareWanted returns the classes that all shortest ways round the faults take, up to a limit.
func (r *Repaired) spareWanted(limit int) (wanted int) {
	g := r.graph
	if !g.affords(r.tableCount()) {
		wanted = 1 // for the destinations outside the sample
	}
	for i := range g.sample(r.tableCount()) {
		dst := int32(i)
		if r.byChip {
			dst = r.firstEndpoint[g.hosts[i]]
		}
		s := g.searchToGoals(g.fabric.Home(dst), r.survivorsTo(dst).goals(), limit)
		wanted = max(wanted, s.classesWanted())
		if wanted >= limit {
			return limit
		}
	}
	return wanted
}

func (r *Repaired) tableCount() int {
	if r.byChip {
		return len(r.graph.hosts)
	}
	return r.graph.fabric.Endpoints()
}

// RoutesByChip reports what the inner router does.
func (r *Repaired) RoutesByChip() bool { return r.byChip }

// Classes adds the spare classes to the inner router's.
func (r *Repaired) Classes(chip, port int32) int { return r.inner.Classes(chip, port) + r.Spare }

// Tables says what its tables cost, with the inner router's. Each takes a walk of that router as well as a search.
func (r *Repaired) Tables() routing.Tables {
	own := r.graph.costOf(r.tableCount())
	inner := routing.TablesOf(r.inner)
	return routing.Tables{Work: 2*own.Work + inner.Work, Bytes: own.Bytes + inner.Bytes}
}

// Next offers what is left of the inner router's hops, or else the ways round.
func (r *Repaired) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	g := r.graph
	key := dst
	if r.byChip {
		key = r.firstEndpoint[g.fabric.Home(dst)]
	}
	t := r.tables.get(key, r.newTable)
	start := len(hops)
	if state == 0 && t.bypass[chip]&isGoal == 0 {
		hops = g.next(hops, t.bypass, chip, g.fabric.Home(dst))
		return r.onSpareClasses(hops, start, chip)
	}
	hops = r.inner.Next(hops, chip, dst, state)
	end := len(hops)
	peers := g.peersOf(chip)
	for _, hop := range hops[start:end] {
		for endPort := hop.Port + hop.Width(); hop.Port < endPort; hop.Port++ {
			if peer := peers[hop.Port]; peer != none && t.survives(visit{chip: peer, state: hop.State}) {
				hops = appendPort(hops, end, hop)
			}
		}
	}
	return dropBetween(hops, start, end)
}

// onSpareClasses moves the hops from start onwards above the inner router's classes, whose number may differ from port
// to port.
func (r *Repaired) onSpareClasses(hops []route.Hop, start int, chip int32) []route.Hop {
	end := len(hops)
	for _, hop := range hops[start:end] {
		for port := hop.Port; port < hop.Port+hop.Ports; port++ {
			class := uint8(r.inner.Classes(chip, port)) + hop.Class
			hops = appendPort(hops, end, route.Hop{Port: port, Class: class})
		}
	}
	return dropBetween(hops, start, end)
}

func (r *Repaired) newTable(dst int32) *repairTable {
	s := r.survivorsTo(dst)
	t := &repairTable{
		bypass:   r.graph.searchToGoals(s.home, s.goals(), max(1, r.Spare)).finish(),
		deadEnds: map[visit]bool{},
	}
	for _, o := range s.outcomes {
		if o.visit.state != 0 && o.length == none {
			t.bypass[o.visit.chip] |= hasDeadEnd
			t.deadEnds[o.visit] = true
		}
	}
	return t
}

// survives reports whether a route of the inner router leads from a visit to the destination.
func (t *repairTable) survives(v visit) bool {
	if v.state == 0 {
		return t.bypass[v.chip]&isGoal != 0
	}
	return t.bypass[v.chip]&hasDeadEnd == 0 || !t.deadEnds[v] // the flag spares most look-ups in the map
}
