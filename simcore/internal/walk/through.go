package walk

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/simcore/internal/matching"
)

// pairsThrough returns the weights of as many pairs that take a link as the budget allows. It prefers the destinations nearest
// to the link, which most sources reach through it. If it cannot walk from all sources to each of them, it takes turns among
// those that are known to use the link, since a matching needs only a few pairs for each destination.
func (a *adversary) pairsThrough(s suspect, budget int) []matching.Edge {
	distance, everyone := a.distancesFrom(a.fabric.Link(s.link).To), numbers(a.sources)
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
	fullColumn, scout := a.work, nearestFirst(rowsOf(edges), a.sources)[0]
	targets := a.targetsOf(scout, s, nearestFirst(numbers(a.targets), a.targets), a.work+budget/2)
	budget += a.work - budget/2
	var users []int32
	next, costPerSource := 0, 1
	for i, target := range targets {
		allowed, before := (budget-a.work)/(len(targets)-i), a.work
		if i == 0 || allowed >= fullColumn && users == nil {
			edges = a.column(edges, s.link, everyone, target)
			continue
		}
		if users == nil {
			users = nearestFirst(rowsOf(edges), a.sources)
		}
		turn := make([]int32, min(len(users), max(4, allowed/costPerSource)))
		for j := range turn {
			turn[j], next = users[next], (next+1)%len(users)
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
	tableWork := a.tableWork() / (len(a.sources) - 1)
	for _, target := range candidates {
		if a.work > limit || a.failure() != nil {
			break
		}
		if a.fabric.Home(a.targets[target]) != a.home {
			a.work += tableWork
		}
		a.loads[s.link] = 0
		if a.walk([]int32{source}, target); a.loads[s.link] > 0 && target != s.target {
			targets = append(targets, target)
		}
	}
	return targets
}

// column appends the pairs that take a link on their way to one destination.
func (a *adversary) column(edges []matching.Edge, link int32, sources []int32, target int32) []matching.Edge {
	if a.walk(sources, target); a.err != nil {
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
				if a.work++; taken == link {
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

func (a *adversary) distancesFrom(chip int32) []int32 {
	distances := make([]int32, a.fabric.Chips())
	for distance, reached := range newSearch(a.fabric).from([]int32{chip}) {
		for _, chip := range reached {
			distances[chip] = int32(distance)
		}
	}
	return distances
}
