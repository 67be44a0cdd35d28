// Package routewalk follows a router to every destination without simulating. One walk gives the load on each link
// and the channel dependency graph.
package routewalk

import (
	"fmt"
	"iter"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
)

// visit is a packet at a chip in one state, on its way to the current destination.
type visit struct {
	flow               float64
	chip               int32
	state              route.State
	sibling            int32 // another visit to the same chip, or absent
	firstEdge, endEdge int32
	awaited            int32 // the edges into it that have not brought their flow yet
}

type edge struct {
	share    float64
	link     int32
	from, to int32 // visits
	class    uint8
	adaptive bool
}

// arrived is the visit to the destination's chip, in any state.
const arrived, absent = 0, -1

// walker holds the routes to one destination as a graph of visits. It works breadth first, so that one step
// seldom waits for the result of the last.
type walker struct {
	fabric *fabric.Fabric
	router route.Router
	peer   []int32 // by link: the far chip, or -1

	dst, home int32
	earliest  []int32 // by chip: its first visit, or absent
	visits    []visit
	edges     []edge
	ready     []int32 // visits that have all their flow
	hops      []route.Hop
	err       error
}

func newWalker(f *fabric.Fabric, router route.Router) *walker {
	return &walker{fabric: f, router: router, peer: routing.Peers(f), earliest: slices.Repeat([]int32{absent}, f.Chips())}
}

// tableWork returns what a router's tables for all destinations cost, in hops looked at.
func tableWork(router route.Router) int {
	const linksPerHop = 3
	return routing.TablesOf(router).Work / linksPerHop
}

// aim forgets the routes to the last destination.
func (w *walker) aim(dst int32) {
	for i := range w.visits {
		w.earliest[w.visits[i].chip] = absent
	}
	w.dst, w.home = dst, w.fabric.Home(dst)
	w.visits = append(w.visits[:0], visit{chip: w.home})
	w.edges = w.edges[:0]
	w.earliest[w.home] = arrived
}

// start lets the given flow set out from a chip.
func (w *walker) start(chip int32, flow float64) {
	v := w.visitTo(chip, 0)
	w.visits[v].flow += flow
}

func (w *walker) visitTo(chip int32, state route.State) int32 {
	const mostVisitsPerChip = 1 << 12 // stops a router whose state grows without end
	at := &w.earliest[chip]
	for siblings := 0; *at != absent; siblings++ {
		if *at == arrived || w.visits[*at].state == state {
			return *at
		}
		if siblings > mostVisitsPerChip {
			w.loops(chip)
			return arrived
		}
		at = &w.visits[*at].sibling
	}
	v := int32(len(w.visits))
	*at = v
	w.visits = append(w.visits, visit{})
	added := &w.visits[v] // filled in place, since copying a struct that was just written stalls the processor
	added.chip = chip
	added.state = state
	added.sibling = absent
	return v
}

func (w *walker) loops(chip int32) {
	w.err = fmt.Errorf("the route to endpoint %d runs in a loop through switch %d", w.dst, chip)
}

// follow traces the routes from the starts, and adds their flow to the load of each link on the way.
func (w *walker) follow(loads []float64) {
	for v := int32(arrived + 1); int(v) < len(w.visits) && w.err == nil; v++ {
		w.expand(v)
	}
	if w.err == nil {
		w.carry(loads)
	}
}

// expand adds an edge for each port offered. The flow is shared among the hops that a packet would prefer in an
// empty network.
func (w *walker) expand(v int32) {
	chip := w.visits[v].chip
	w.hops = w.router.Next(w.hops[:0], chip, w.dst, w.visits[v].state)
	best, each := routing.Escape, 1.0
	if len(w.hops) != 1 || w.hops[0].Ports > 1 || w.hops[0].IsAdaptive() {
		var ports [routing.Escape + 1]int32
		for _, hop := range w.hops {
			ports[routing.Preference(hop)] += hop.Width()
			best = min(best, routing.Preference(hop))
		}
		each /= float64(ports[best])
		if ports[routing.Escape] == 0 {
			w.err = fmt.Errorf("switch %d has no route to endpoint %d", chip, w.dst)
			return
		}
	}
	w.visits[v].firstEdge = int32(len(w.edges))
	first := w.fabric.Out(chip, 0)
	end := w.fabric.Out(chip+1, 0)
	for i := range w.hops {
		hop := &w.hops[i]
		var share float64
		if routing.Preference(*hop) == best {
			share = each
		}
		for link := first + hop.Port; link < first+hop.Port+hop.Width(); link++ {
			if link < first || link >= end || w.peer[link] < 0 {
				w.err = fmt.Errorf("the route to endpoint %d leaves switch %d by port %d, which is not wired", w.dst, chip, link-first)
				return
			}
			to := w.visitTo(w.peer[link], hop.State)
			w.visits[to].awaited++
			w.edges = append(w.edges, edge{})
			e := &w.edges[len(w.edges)-1]
			e.share, e.link, e.from, e.to, e.class, e.adaptive = share, link, v, to, hop.Class&^route.Adaptive, hop.IsAdaptive()
		}
	}
	w.visits[v].endEdge = int32(len(w.edges))
}

// carry passes on the flow of each visit once it is complete. Visits that never are lie on a loop, or after one.
func (w *walker) carry(loads []float64) {
	w.ready = slices.Grow(w.ready[:0], len(w.visits)+1)[:len(w.visits)+1]
	visits := w.visits
	ready := w.ready
	count := 0
	offer := func(v int32) { // without a branch, which could not be predicted
		ready[count] = v
		count += int(uint32(visits[v].awaited-1) >> 31)
	}
	for v := range int32(len(visits)) {
		offer(v)
	}
	for next := 0; next < count; next++ {
		v := &visits[ready[next]]
		for i := v.firstEdge; i < v.endEdge; i++ {
			e := &w.edges[i]
			flow := float64(v.flow * e.share)
			loads[e.link] += flow
			visits[e.to].flow += flow
			visits[e.to].awaited--
			offer(e.to)
		}
	}
	if count < len(visits) {
		cycle := routing.FindCycle(len(visits), func(from int32, to []int32) []int32 {
			for _, e := range w.edges[visits[from].firstEdge:visits[from].endEdge] {
				to = append(to, e.to)
			}
			return to
		})
		w.loops(visits[cycle[0]].chip)
	}
}

// hashedRoute yields the links of the one route that a hash picks for the flow from an endpoint.
func (w *walker) hashedRoute(src int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		var state route.State
		for chip := w.fabric.Home(src); chip != w.home; {
			w.hops = w.router.Next(w.hops[:0], chip, w.dst, state)
			hop := routing.Pick(w.hops, routing.FlowBits(src, w.dst, chip))
			link := w.fabric.Out(chip, hop.Port)
			if !yield(link) {
				return
			}
			chip = w.peer[link]
			state = hop.State
		}
	}
}

// runsOf lists the endpoints one by one or, if byChip, in runs on one chip. Each run is from one bound to the next.
func runsOf(f *fabric.Fabric, byChip bool) (bounds []int32) {
	for e := range int32(f.Endpoints()) {
		if e == 0 || !byChip || f.Home(e) != f.Home(e-1) {
			bounds = append(bounds, e)
		}
	}
	return append(bounds, int32(f.Endpoints()))
}
