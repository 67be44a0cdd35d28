package tables

import (
	"iter"
	"sync/atomic"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
)

// Budgets, in links looked at. A survey of all destinations that would exceed the first is cut to a sample of the second size.
const (
	exactBudget  = 1 << 27
	sampleBudget = 1 << 24
)

// sample yields the numbers below count, or an even spread of them if a search for each would take too long.
func (g *graph) sample(count int) iter.Seq[int] {
	const fewest = 16
	taken, stride := count, random.Stride(count)
	if !g.affords(count) {
		taken = min(count, max(fewest, sampleBudget/g.work()))
	}
	return func(yield func(int) bool) {
		for i := 0; i < taken && yield(i*stride%count); {
			i++
		}
	}
}

// work is about the cost of one search.
func (g *graph) work() int { return g.Ports() + 4*g.Chips() }

func (g *graph) affords(searches int) bool { return searches*g.work() <= exactBudget }

func (g *graph) searchTo(home int32, classes int) *search {
	return g.search(home, []goal{{chip: home}}, classes)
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

// lazy holds tables that are made when they are first needed. Workers that race make the same one.
type lazy[T any] []atomic.Pointer[T]

func (l lazy[T]) get(index int32, build func(int32) *T) *T {
	table := l[index].Load()
	if table == nil {
		table = build(index)
		l[index].Store(table)
	}
	return table
}

// Router offers every shortest path of a graph, or the shortest that its classes allow. With one class that is
// up*/down* routing. No route passes through an adapter.
type Router struct {
	// Wanted is the number of classes that all shortest paths take.
	Wanted int
	// Sampled says that Wanted comes from some destinations only. The others' routes keep within the classes all the same.
	Sampled bool

	graph   *graph
	classes int
	tables  lazy[[]entry] // by chip
}

// New returns a router that uses as few of the given classes as it can. The fabric must not have fallen apart.
func New(f *fabric.Fabric, classes int) *Router {
	g := unordered(f)
	r := &Router{graph: g.rooted(), Sampled: !g.affords(len(g.hosts)), tables: make(lazy[[]entry], f.Chips())}
	r.Wanted = r.graph.classesWanted(mostClasses)
	// The order by height promises no route beyond the shortest paths, so it must be known to have room for them all.
	if r.Wanted > 1 && !r.Sampled {
		layered := g.layered()
		limit := min(classes, r.Wanted-1)
		if wanted := layered.classesWanted(limit); wanted <= limit {
			r.graph = layered
			r.Wanted = wanted
		}
	}
	r.classes = min(classes, r.Wanted)
	return r
}

// RoutesByChip reports that the endpoints of a chip share their routes.
func (r *Router) RoutesByChip() bool { return true }

// Classes returns the same number for every port.
func (r *Router) Classes(_, _ int32) int { return r.classes }

// Next appends no hop at a chip that no route to dst passes.
func (r *Router) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	home := r.graph.Home(dst)
	return r.graph.next(hops, *r.tables.get(home, r.newTable), chip, home)
}

func (r *Router) newTable(home int32) *[]entry {
	return new(r.graph.searchTo(home, r.classes).spend())
}

// Tables says what the tables cost.
func (r *Router) Tables() routing.Tables { return r.graph.tables(len(r.graph.hosts)) }

func (g *graph) tables(count int) routing.Tables {
	return routing.Tables{Work: count * g.work(), Bytes: count * g.Chips() * entryBytes}
}
