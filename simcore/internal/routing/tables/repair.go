package tables

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
)

// Repaired keeps every route of another router that has survived the loss of some links. From a chip that has none left,
// packets share the shortest ways to chips that have one, counting the rest of the route too. Those first hops have
// classes of their own, above the other router's, and no packet returns to them, so the two cannot deadlock together.
type Repaired struct {
	// Spare is the number of those classes.
	Spare int

	graph  *graph
	inner  route.Router
	byChip bool
	starts []int32
	tables lazy[repairTable] // by endpoint, or by the first of each chip if they share their routes
	first  []int32           // by chip: that endpoint
}

type repairTable struct {
	// entries has as its goals the chips from which a fresh route of the inner router survives.
	entries []entry
	// deadEnds holds the other visits from which none does.
	deadEnds map[visit]bool
}

type visit struct {
	chip  int32
	state route.State
}

// Repair returns a router for a fabric that has lost links since the inner one was made for it, but has not fallen apart. It
// takes no more than the given number of spare classes, which is at least 1. If anywhere is set, a route of the inner router
// may start at any chip, and not just at those with endpoints.
func Repair(f *fabric.Fabric, inner route.Router, spare int, anywhere bool) *Repaired {
	r := &Repaired{
		graph: unordered(f).rooted(), inner: inner, byChip: routing.ByChip(inner),
		tables: make(lazy[repairTable], f.Endpoints()), first: make([]int32, f.Chips()),
	}
	for chip := range int32(f.Chips()) {
		if anywhere || f.Chip(chip).Endpoints > 0 {
			r.starts = append(r.starts, chip)
		}
	}
	for e := int32(f.Endpoints()) - 1; e >= 0; e-- {
		r.first[f.Home(e)] = e
	}
	if !r.graph.affords(r.destinations()) {
		r.Spare = 1 // for the destinations outside the sample
	}
	for i := range r.graph.sample(r.destinations()) {
		dst := int32(i)
		if r.byChip {
			dst = r.first[r.graph.hosts[i]]
		}
		r.Spare = max(r.Spare, r.graph.search(f.Home(dst), r.trace(dst).goals(), spare).classesWanted())
		if r.Spare >= spare {
			r.Spare = spare
			break
		}
	}
	return r
}

func (r *Repaired) destinations() int {
	if r.byChip {
		return len(r.graph.hosts)
	}
	return r.graph.Endpoints()
}

// RoutesByChip reports what the inner router does.
func (r *Repaired) RoutesByChip() bool { return r.byChip }

// Classes adds the spare classes to the inner router's.
func (r *Repaired) Classes(chip, port int32) int { return r.inner.Classes(chip, port) + r.Spare }

// Tables says what its tables cost, with the inner router's.
func (r *Repaired) Tables() routing.Tables {
	own := r.graph.tables(r.destinations())
	inner := routing.TablesOf(r.inner)
	return routing.Tables{Work: 2*own.Work + inner.Work, Bytes: own.Bytes + inner.Bytes}
}

// Next offers what is left of the inner router's hops, or else the ways round.
func (r *Repaired) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	g := r.graph
	key := dst
	start := len(hops)
	if r.byChip {
		key = r.first[g.Home(dst)]
	}
	t := r.tables.get(key, r.newTable)
	if state == 0 && t.entries[chip]&isGoal == 0 {
		hops = g.next(hops, t.entries, chip, g.Home(dst))
		return r.raise(hops, start, chip)
	}
	hops = r.inner.Next(hops, chip, dst, state)
	end, peers := len(hops), g.peersOf(chip)
	for i := start; i < end; i++ {
		hop := hops[i]
		for last := hop.Port + hop.Width(); hop.Port < last; hop.Port++ {
			if peer := peers[hop.Port]; peer != none && t.survives(visit{peer, hop.State}) {
				hops = appendPort(hops, end, hop)
			}
		}
	}
	return append(hops[:start], hops[end:]...)
}

// raise moves the hops from start onwards to the spare classes. It parts their ports, whose own classes may differ in number.
func (r *Repaired) raise(hops []route.Hop, start int, chip int32) []route.Hop {
	end := len(hops)
	for i := start; i < end; i++ {
		hop := hops[i]
		for port := hop.Port; port < hop.Port+hop.Ports; port++ {
			hops = appendPort(hops, end, route.Hop{Port: port, Class: hop.Class + uint8(r.inner.Classes(chip, port))})
		}
	}
	return append(hops[:start], hops[end:]...)
}

func (t *repairTable) survives(v visit) bool {
	if v.state == 0 {
		return t.entries[v.chip]&isGoal != 0
	}
	return t.entries[v.chip]&hasDeadEnd == 0 || !t.deadEnds[v]
}

func (r *Repaired) newTable(dst int32) *repairTable {
	traced := r.trace(dst)
	t := &repairTable{entries: r.graph.search(traced.home, traced.goals(), max(1, r.Spare)).spend(), deadEnds: map[visit]bool{}}
	for _, v := range traced.visits {
		if v.state != 0 && v.length == none {
			t.entries[v.chip] |= hasDeadEnd
			t.deadEnds[v.visit] = true
		}
	}
	return t
}

// tracer follows the inner router to one destination over the links that are left.
type tracer struct {
	*Repaired
	dst, home int32
	latest    []int32 // by chip: its last visit, or none
	visits    []traced
	hops      []route.Hop
}

type traced struct {
	visit
	length  int32 // of the shortest route that survives, or none
	sibling int32 // an earlier visit to the chip, or none
}

func (r *Repaired) trace(dst int32) *tracer {
	g := r.graph
	t := &tracer{Repaired: r, dst: dst, home: g.Home(dst), latest: slices.Repeat([]int32{none}, g.Chips()), visits: make([]traced, 0, g.Chips())}
	for _, chip := range r.starts {
		t.length(visit{chip: chip})
	}
	return t
}

// length returns that of the shortest route from a visit which takes no adaptive hop, or none.
func (t *tracer) length(v visit) int32 {
	if v.chip == t.home {
		return 0
	}
	for i := t.latest[v.chip]; i != none; i = t.visits[i].sibling {
		if t.visits[i].state == v.state {
			return t.visits[i].length
		}
	}
	index, start := len(t.visits), len(t.hops)
	t.visits = append(t.visits, traced{visit: v, length: none, sibling: t.latest[v.chip]})
	t.latest[v.chip] = int32(index)
	t.hops = t.inner.Next(t.hops, v.chip, t.dst, v.state)
	shortest := int32(none)
	for i, end := start, len(t.hops); i < end; i++ {
		hop := t.hops[i]
		for _, peer := range t.graph.peersOf(v.chip)[hop.Port:][:hop.Width()] {
			if peer == none {
				continue
			}
			rest := t.length(visit{peer, hop.State})
			if rest != none && !hop.IsAdaptive() && (shortest == none || rest+1 < shortest) {
				shortest = rest + 1
			}
		}
	}
	t.hops = t.hops[:start]
	t.visits[index].length = shortest
	return shortest
}

func (t *tracer) goals() []goal {
	goals := append(make([]goal, 0, len(t.visits)+1), goal{chip: t.home})
	for _, v := range t.visits {
		if v.state == 0 && v.length != none {
			goals = append(goals, goal{v.chip, v.length})
		}
	}
	slices.SortFunc(goals, func(a, b goal) int { return cmp.Compare(a.distance, b.distance) })
	return goals
}
