// Package walk follows a router to every destination without simulating. One walk gives the load on each link
// and the channel dependency graph.
package walk

import (
	"fmt"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
)

// visit is a packet at a chip in one state, on its way to the current destination.
type visit struct {
	flow      float64
	chip      int32
	state     route.State
	sibling   int32 // another visit to the same chip, or -1
	firstEdge int32
	endEdge   int32 // -1 until everything onward has been visited
}

type edge struct {
	share    float64
	link     int32
	to       int32 // a visit, or -1 at the destination's chip
	class    uint8
	adaptive bool
}

// walker holds the routes to one destination as an acyclic graph of visits.
type walker struct {
	fabric *fabric.Fabric
	router route.Router
	peer   []int32 // by link: the far chip, or -1

	dst, home int32
	latest    []int32 // by chip: its newest visit, or -1
	visits    []visit
	edges     []edge
	finished  []int32 // visits, each after all that it leads to
	hops      []route.Hop
	err       error
}

func newWalker(f *fabric.Fabric, router route.Router) *walker {
	w := &walker{fabric: f, router: router, peer: peers(f), latest: make([]int32, f.Chips())}
	for chip := range w.latest {
		w.latest[chip] = -1
	}
	return w
}

// aim forgets the routes to the last destination.
func (w *walker) aim(dst int32) {
	for i := range w.visits {
		w.latest[w.visits[i].chip] = -1
	}
	w.dst, w.home = dst, w.fabric.Home(dst)
	w.visits, w.edges, w.finished = w.visits[:0], w.edges[:0], w.finished[:0]
}

// start adds the routes from a chip, carrying the given flow.
func (w *walker) start(chip int32, flow float64) {
	if v := w.reach(chip, 0); v >= 0 {
		w.visits[v].flow += flow
	}
}

// mostVisitsPerChip stops a router whose state grows without end.
const mostVisitsPerChip = 1 << 12

func (w *walker) reach(chip int32, state route.State) int32 {
	if chip == w.home || w.err != nil {
		return -1
	}
	siblings := 0
	for v := w.latest[chip]; v >= 0; v = w.visits[v].sibling {
		if siblings++; w.visits[v].state == state && w.visits[v].endEdge >= 0 {
			return v
		} else if w.visits[v].state == state || siblings > mostVisitsPerChip {
			w.err = fmt.Errorf("the route to endpoint %d runs in a loop through switch %d", w.dst, chip)
			return -1
		}
	}
	v, first := int32(len(w.visits)), int32(len(w.edges))
	w.visits = append(w.visits, visit{})
	added := &w.visits[v] // filled in place, since copying a struct that was just written stalls the processor
	added.chip, added.state, added.sibling, added.firstEdge, added.endEdge = chip, state, w.latest[chip], first, -1
	w.latest[chip] = v
	w.expand(chip, state)
	end := int32(len(w.edges))
	for e := first; e < end; e++ {
		to := w.reach(w.peer[w.edges[e].link], route.State(w.edges[e].to))
		w.edges[e].to = to
	}
	w.visits[v].endEdge = end
	w.finished = append(w.finished, v)
	return v
}

// expand appends an edge for each port offered, with the next state standing in for the next visit. The flow
// is shared among the hops that a packet would prefer in an empty network.
func (w *walker) expand(chip int32, state route.State) {
	w.hops = w.router.Next(w.hops[:0], chip, w.dst, state)
	var ports [routing.Escape + 1]int32
	best := routing.Escape
	for _, hop := range w.hops {
		ports[routing.Preference(hop)] += hop.Width()
		best = min(best, routing.Preference(hop))
	}
	if ports[routing.Escape] == 0 {
		w.err = fmt.Errorf("switch %d has no route to endpoint %d", chip, w.dst)
		return
	}
	first, end := w.fabric.Out(chip, 0), w.fabric.Out(chip+1, 0)
	for i := range w.hops {
		hop := &w.hops[i]
		var share float64
		if routing.Preference(*hop) == best {
			share = 1 / float64(ports[best])
		}
		for link := first + hop.Port; link < first+hop.Port+hop.Width(); link++ {
			if link < first || link >= end || w.peer[link] < 0 {
				w.err = fmt.Errorf("the route to endpoint %d leaves switch %d by port %d, which is not wired", w.dst, chip, link-first)
				return
			}
			w.edges = append(w.edges, edge{})
			e := &w.edges[len(w.edges)-1]
			e.share, e.link, e.to, e.class, e.adaptive = share, link, int32(hop.State), hop.Class&^route.Adaptive, hop.IsAdaptive()
		}
	}
}

// carry moves the flow from the starts to the destination, adding it to the load of each link on the way.
func (w *walker) carry(loads []float64) {
	for i := len(w.finished) - 1; i >= 0; i-- {
		v := &w.visits[w.finished[i]]
		if v.flow == 0 {
			continue
		}
		for i := v.firstEdge; i < v.endEdge; i++ {
			e := &w.edges[i]
			flow := float64(v.flow * e.share)
			loads[e.link] += flow
			if e.to >= 0 {
				w.visits[e.to].flow += flow
			}
		}
	}
}

// destinations lists the runs of endpoints that one walk can stand for: each run is from one bound to the next.
func (w *walker) destinations() (bounds []int32) {
	byChip, _ := w.router.(route.ChipRouter)
	shared := byChip != nil && byChip.RoutesByChip()
	for e := range int32(w.fabric.Endpoints()) {
		if e == 0 || !shared || w.fabric.Home(e) != w.fabric.Home(e-1) {
			bounds = append(bounds, e)
		}
	}
	return append(bounds, int32(w.fabric.Endpoints()))
}
