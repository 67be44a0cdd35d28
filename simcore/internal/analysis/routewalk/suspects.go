package routewalk

import (
	"cmp"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/random"
)

// suspect is a link that may be the worst, and a destination whose routes take it.
type suspect struct{ link, target int32 }

func (a *adversary) worstOfSample() (worst float64) {
	suspects := a.suspects()
	for _, s := range slices.Backward(suspects) { // the likeliest come last, and may spare the others' matchings
		edges := a.pairsThrough(s, worstBudget/len(suspects))
		if a.solver.Ceiling(edges)/a.width[s.link] > worst {
			worst = max(worst, a.solver.Heaviest(edges, a.solver.Work+worstBudget/len(suspects))/a.width[s.link])
		}
	}
	return worst
}

// walk follows the routes from some sources to one destination.
func (a *adversary) walk(sources []int32, target int32) {
	a.aim(a.targets[target])
	for _, i := range sources {
		a.start(a.fabric.Home(a.sources[i]), float64(a.sources[i+1]-a.sources[i]))
	}
	a.follow(a.loads)
	a.work += len(a.edges) + len(sources)
}

// numbers lists the runs that some bounds part.
func numbers(bounds []int32) []int32 {
	runs := make([]int32, len(bounds)-1)
	for i := range runs {
		runs[i] = int32(i)
	}
	return runs
}

// suspects returns two links of each tier and direction, judged by the routes to some destinations: the one that most sources
// take to one of them, and the one used most widely. That goes by the root of each destination's load, since one destination
// can be matched only once.
func (a *adversary) suspects() []suspect {
	const fewest, most = 4, 256
	f, targets := a.fabric, len(a.targets)-1
	breadth := make([]float64, f.Ports())
	peak := make([]float64, f.Ports())
	user := make([]int32, f.Ports())
	everyone := numbers(a.sources)
	stride := random.Stride(targets)
	a.work = 0
	for i := 0; i < min(targets, most) && (i < fewest || a.work < worstBudget/4) && a.failure() == nil; i++ {
		target := int32(i * stride % targets)
		a.walk(everyone, target)
		a.work += tableWork(a.router) / (len(a.sources) - 1)
		for _, e := range a.edges {
			load, width := a.loads[e.link], a.width[e.link]
			if load/width > peak[e.link] {
				peak[e.link] = load / width
				user[e.link] = target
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
	last := int32(len(a.sources) - 2)
	for _, pair := range [...][2]int32{{0, int32(targets - 1)}, {last, 0}} {
		if s, ok := a.waist(pair[0], pair[1]); ok && !slices.Contains(found, s) {
			found = append(found, s)
		}
	}
	return found
}

// waist returns the link of the only route between two runs at which the most flows can meet: as many as there are sources
// that take it to this target, or destinations that this source reaches by it, whichever are fewer.
func (a *adversary) waist(source, target int32) (_ suspect, ok bool) {
	way := a.onlyRoute(source, target)
	if len(way) == 0 || tableWork(a.router) > 0 {
		return suspect{}, false
	}
	targets := len(a.targets) - 1
	tried := min(targets, max(1, worstBudget/4/len(way)))
	stride := random.Stride(targets)
	parting := make([]float64, len(way)+1) // the destinations whose routes share so many links
	for i := range tried {
		other := int32(i * stride % targets)
		parting[a.follows(way, source, other)] += float64(a.targets[other+1]-a.targets[other]) * float64(targets) / float64(tried)
	}
	clear(a.loads)
	a.walk(numbers(a.sources), target)
	var destinations, most float64
	best := suspect{target: target}
	for i, link := range slices.Backward(way) {
		destinations += parting[i+1]
		if flows := min(a.loads[link], destinations) / a.width[link]; flows > most {
			best.link = link
			most = flows
		}
	}
	clear(a.loads)
	return best, most > 0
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
