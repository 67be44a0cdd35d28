package routewalk

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/matching"
	"github.com/netdse/netdse/simcore/route"
)

// pairsThrough returns the weights of as many pairs that take a link as the budget allows. It prefers the destinations nearest
// to the link, which most sources reach through it. If it cannot walk from all sources to each of them, it takes turns among
// those that are known to use the link, since a matching needs only a few pairs for each destination.
func (a *adversary) pairsThrough(s suspect, budget int) []matching.Edge {
	const pairsPerRun, manyPairs = 6, 1 << 18
	distance := distancesFrom(a.fabric, a.fabric.Link(s.link).To)
	everyone := numbers(a.sources)
	nearestFirst := func(runs, bounds []int32) []int32 {
		slices.SortStableFunc(runs, func(x, y int32) int {
			return cmp.Compare(distance[a.fabric.Home(bounds[x])], distance[a.fabric.Home(bounds[y])])
		})
		return runs
	}
	a.work = 0
	edges := a.column(nil, s.link, everyone, s.target)
	if len(edges) == 0 {
		return nil
	}
	fullColumn := a.work
	scout := nearestFirst(rowsOf(edges), a.sources)[0]
	targets := a.targetsOf(scout, s, nearestFirst(numbers(a.targets), a.targets), a.work+budget/2)
	budget += a.work - budget/2
	var users []int32
	next, costPerSource := 0, 1
	for i, target := range targets {
		allowed := (budget - a.work) / (len(targets) - i)
		before := a.work
		if i == 0 || allowed >= fullColumn && users == nil {
			edges = a.column(edges, s.link, everyone, target)
			continue
		}
		if users == nil {
			users = nearestFirst(rowsOf(edges), a.sources)
		}
		enough := len(users)
		// Under a rule, many more pairs than sources or destinations only slow a large matching.
		if tableWork(a.router) == 0 && len(users)*len(targets) > manyPairs {
			enough = pairsPerRun * (1 + len(users)/len(targets))
		}
		turn := make([]int32, min(len(users), enough, max(4, allowed/costPerSource)))
		for j := range turn {
			turn[j] = users[next]
			next = (next + 1) % len(users)
		}
		edges = a.column(edges, s.link, turn, target)
		costPerSource = max(1, (a.work-before)/len(turn))
	}
	return edges
}

func rowsOf(edges []matching.Edge) (rows []int32) {
	for _, e := range edges {
		rows = append(rows, e.Row)
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// targetsOf returns the other destinations to which one source may take the link, until the work reaches a limit.
func (a *adversary) targetsOf(source int32, s suspect, candidates []int32, limit int) (targets []int32) {
	perTable := tableWork(a.router) / (len(a.sources) - 1)
	// Where the source has one way to the link, a route that leaves that way need not be followed further.
	way := a.onlyRoute(source, s.target)
	way = way[:slices.Index(way, s.link)+1]
	for _, target := range candidates {
		if a.work > limit || a.failure() != nil {
			break
		}
		if a.fabric.Home(a.targets[target]) != a.home {
			a.work += perTable
		}
		if len(way) > 0 && perTable == 0 {
			if target != s.target && a.follows(way, source, target) == len(way) {
				targets = append(targets, target)
			}
			continue
		}
		a.loads[s.link] = 0
		a.walk([]int32{source}, target)
		if a.loads[s.link] > 0 && target != s.target {
			targets = append(targets, target)
		}
	}
	return targets
}

// column appends the pairs that take a link on their way to one destination.
func (a *adversary) column(edges []matching.Edge, link int32, sources []int32, target int32) []matching.Edge {
	a.walk(sources, target)
	if a.err != nil {
		return edges
	}
	through := make([]float64, len(a.visits))
	for _, v := range slices.Backward(a.ready[:len(a.visits)]) {
		for _, e := range a.edges[a.visits[v].firstEdge:a.visits[v].endEdge] {
			if e.link == link {
				through[v] += e.share
			}
			through[v] += float64(e.share * through[e.to])
		}
	}
	for _, source := range sources {
		first := a.sources[source]
		share := through[a.visitTo(a.fabric.Home(first), 0)]
		if share > 0 && a.hashed {
			share = 0
			for taken := range a.hashedRoute(first) {
				a.work++
				if taken == link {
					share = 1
				}
			}
		}
		if share > 0 {
			edges = append(edges, matching.Edge{Row: source, Column: target, Weight: share})
		}
	}
	return edges
}

// onlyRoute returns the links of the route between two runs, or nil if there is a choice of routes.
func (a *adversary) onlyRoute(source, target int32) (links []int32) {
	a.walk([]int32{source}, target)
	if a.err != nil || len(a.edges) != len(a.visits)-1 {
		return nil
	}
	for _, e := range a.edges {
		links = append(links, e.link)
	}
	return links
}

// follows returns how many links of a way from a source are the start of its route to a target too.
func (a *adversary) follows(way []int32, source, target int32) int {
	f, dst := a.fabric, a.targets[target]
	chip := f.Home(a.sources[source])
	state := route.State(0)
	for i, link := range way {
		if chip == f.Home(dst) {
			return i
		}
		a.work++
		a.hops = a.router.Next(a.hops[:0], chip, dst, state)
		taken := slices.IndexFunc(a.hops, func(hop route.Hop) bool {
			first := f.Out(chip, hop.Port)
			return first <= link && link < first+hop.Width()
		})
		if taken < 0 {
			return i
		}
		chip = a.peer[link]
		state = a.hops[taken].State
	}
	return len(way)
}
