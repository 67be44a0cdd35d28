package walk

import (
	"cmp"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/internal/matching"
	"github.com/netdse/netdse/simcore/internal/random"
)

// suspect is a link that may be the worst, and a destination whose routes take it.
type suspect struct{ link, target int32 }

func (a *adversary) worstOfSample() (worst float64) {
	suspects := a.suspects()
	for _, s := range suspects {
		edges := a.pairsThrough(s, worstBudget/len(suspects))
		worst = max(worst, a.solver.Heaviest(edges, a.solver.Work+worstBudget/len(suspects))/a.width[s.link])
	}
	return worst
}

// walkAll follows the routes from every chip that has endpoints to one destination.
func (a *adversary) walkAll(target int32, loads []float64) {
	a.aim(a.targets[target])
	for i := range len(a.sources) - 1 {
		a.start(a.fabric.Home(a.sources[i]), float64(a.sources[i+1]-a.sources[i]))
	}
	a.follow(loads)
	a.work += len(a.edges) + len(a.sources)
}

// suspects returns two links of each tier and direction, judged by the routes to some destinations: the one that most sources
// take to one of them, and the one used most widely. That goes by the root of each destination's load, since one destination
// can be matched only once.
func (a *adversary) suspects() []suspect {
	const fewest, most = 4, 256
	f, targets := a.fabric, len(a.targets)-1
	breadth, peak, user := make([]float64, f.Ports()), make([]float64, f.Ports()), make([]int32, f.Ports())
	stride := random.Stride(targets)
	a.work = 0
	for i := 0; i < min(targets, most) && (i < fewest || a.work < worstBudget/4) && a.failure() == nil; i++ {
		target := int32(i * stride % targets)
		a.walkAll(target, a.loads)
		a.work += a.tableWork() / (len(a.sources) - 1)
		for _, e := range a.edges {
			load, width := a.loads[e.link], a.width[e.link]
			if load/width > peak[e.link] {
				peak[e.link], user[e.link] = load/width, target
			}
			breadth[e.link] += math.Sqrt(load*e.share) / width
			a.loads[e.link] = 0
		}
	}
	var found []suspect
	for _, link := range slices.Concat(a.leaders(breadth), a.leaders(peak)) {
		if s := (suspect{link, user[link]}); !slices.Contains(found, s) {
			found = append(found, s)
		}
	}
	return found
}

// leaders returns the link with the highest score in each tier and direction, for the few that score highest.
func (a *adversary) leaders(score []float64) (links []int32) {
	const most = 6
	leader := slices.Repeat([]int32{absent}, 2*len(a.fabric.Tiers()))
	for link := range int32(len(score)) {
		l := a.fabric.Link(link)
		kind := 2 * int(l.Tier)
		if link > l.Reverse {
			kind++
		}
		if score[link] > 0 && (leader[kind] == absent || score[link] > score[leader[kind]]) {
			leader[kind] = link
		}
	}
	links = slices.DeleteFunc(leader, func(link int32) bool { return link == absent })
	slices.SortStableFunc(links, func(x, y int32) int { return cmp.Compare(score[y], score[x]) })
	return links[:min(len(links), most)]
}

// pairsThrough returns the weights of the pairs that take a link, for as many destinations as the budget allows. It starts
// with those nearest to the link, which most sources reach through it. The nearest source that is known to take the link
// tries each destination first, which is far cheaper than walking from all.
func (a *adversary) pairsThrough(s suspect, budget int) (edges []matching.Edge) {
	f := a.fabric
	distance := a.distancesFrom(f.Link(s.link).To)
	a.work = 0
	known := a.column(nil, s.link, s.target)
	if len(known) == 0 {
		return nil
	}
	scout := slices.MinFunc(known, func(x, y matching.Edge) int {
		return cmp.Compare(distance[f.Home(a.sources[x.Row])], distance[f.Home(a.sources[y.Row])])
	}).Row
	targets := make([]int32, len(a.targets)-1)
	for i := range targets {
		targets[i] = int32(i)
	}
	slices.SortStableFunc(targets, func(x, y int32) int {
		return cmp.Compare(distance[f.Home(a.targets[x])], distance[f.Home(a.targets[y])])
	})
	edges = known
	for _, target := range targets {
		if a.work > budget || len(edges) > mostShares/4 || a.failure() != nil {
			break
		}
		if f.Home(a.targets[target]) != a.home {
			a.work += a.tableWork() / (len(a.sources) - 1)
		}
		if a.mayTake(scout, target, s.link) && target != s.target {
			edges = a.column(edges, s.link, target)
		}
	}
	return edges
}

func (a *adversary) mayTake(source, target, link int32) bool {
	a.aim(a.targets[target])
	a.start(a.fabric.Home(a.sources[source]), 1)
	a.loads[link] = 0
	a.follow(a.loads)
	a.work += len(a.edges) + 1
	return a.loads[link] > 0
}

// column appends the pairs that take a link on their way to one destination.
func (a *adversary) column(edges []matching.Edge, link, target int32) []matching.Edge {
	if a.walkAll(target, a.loads); a.err != nil {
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
	for source, first := range a.sources[:len(a.sources)-1] {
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
			edges = append(edges, matching.Edge{Row: int32(source), Column: target, Weight: share})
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
