package tables

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
)

// Router offers every shortest path of a graph, or the shortest that its classes allow. With one class that is
// up*/down* routing. No route passes through an adapter.
type Router struct {
	// Wanted is the number of classes that all shortest paths take.
	Wanted int
	// Sampled says that Wanted comes from some destinations only. The routes to the others keep within the classes all
	// the same.
	Sampled bool

	graph   *graph
	classes int
	tables  lazy[table] // by chip
}

// New returns a router that uses as few of the given classes as it can. The fabric must not have fallen apart.
func New(f *fabric.Fabric, classes int) *Router {
	g := newGraph(f)
	r := &Router{graph: g.orderedFromRoot(), Sampled: !g.affords(len(g.hosts)), tables: make(lazy[table], f.Chips())}
	r.Wanted = r.graph.classesWanted(mostClasses)
	// The order by height promises no route beyond the shortest paths, so it must be known to have room for them all.
	if r.Wanted > 1 && !r.Sampled {
		byHeight := g.orderedByHeight()
		limit := min(classes, r.Wanted-1)
		if wanted := byHeight.classesWanted(limit); wanted <= limit {
			r.graph = byHeight
			r.Wanted = wanted
		}
	}
	r.classes = min(classes, r.Wanted)
	return r
}

// classesWanted returns the classes that all shortest paths take together, or some number above the limit.
func (g *graph) classesWanted(limit int) int {
	wanted := 1
	for i := range g.sample(len(g.hosts)) {
		wanted = max(wanted, g.searchTo(g.hosts[i], mostClasses).classesWanted())
		if wanted > limit {
			break
		}
	}
	return wanted
}

// RoutesByChip reports that the endpoints of a chip share their routes.
func (r *Router) RoutesByChip() bool { return true }

// Classes returns the same number for every port.
func (r *Router) Classes(_, _ int32) int { return r.classes }

// Next appends no hop at a chip that no route to dst passes.
func (r *Router) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	home := r.graph.fabric.Home(dst)
	return r.graph.next(hops, *r.tables.get(home, r.newTable), chip, home)
}

func (r *Router) newTable(home int32) *table { return new(r.graph.searchTo(home, r.classes).finish()) }

// Tables says what the tables cost.
func (r *Router) Tables() routing.Tables { return r.graph.costOf(len(r.graph.hosts)) }

// Single returns a router that takes one of the paths for each endpoint, chosen so that the links are evenly loaded. An
// endpoint with several cables has a path for each, and uses them all.
func (r *Router) Single() route.Router {
	single := r.singlePaths()
	if HasBondedHosts(r.graph.fabric) {
		return bonding{single: single, all: r}
	}
	return single
}

// singlePaths balances forwarding tables if they fit in memory and in the time allowed.
func (r *Router) singlePaths() addressRouter {
	const mostEntries, mostWork = 1 << 25, 1 << 29
	g := r.graph
	addresses := 0
	for _, host := range g.hosts {
		addresses += g.fabric.Chip(host).Endpoints * g.addressCount(host)
	}
	if r.Sampled || addresses*g.chips() > mostEntries {
		return newRoundRobin(r)
	}
	b := newBalancer(g, r.classes)
	b.aim(g.hosts[0])
	if addresses*len(b.options) > mostWork {
		return newRoundRobin(r)
	}
	return b.balance()
}
