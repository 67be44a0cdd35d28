package routewalk

import (
	"cmp"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/random"
)

// suspect is a link that may be the worst, and a target whose routes take it.
type suspect struct{ link, target int32 }

// suspects returns the links that lead their tier and direction by either of two scores, and then the narrowest link
// of the routes between the first and the last endpoints.
func (a *adversary) suspects() (found []suspect) {
	add := func(s suspect) {
		if !slices.Contains(found, s) {
			found = append(found, s)
		}
	}
	scores := a.scoreLinks()
	for _, link := range slices.Concat(a.leaders(scores.breadth), a.leaders(scores.peak)) {
		add(suspect{link: link, target: scores.peakTarget[link]})
	}
	if s, ok := a.narrowest(0, int32(len(a.targets)-1)); ok {
		add(s)
	}
	if s, ok := a.narrowest(int32(len(a.sources)-1), 0); ok {
		add(s)
	}
	return found
}

// linkScores says how likely each link is to be the worst.
type linkScores struct {
	// peak is the most sources that take the link to one target, which is peakTarget.
	peak       []float64
	peakTarget []int32
	// breadth says how widely it is used. It adds the root of each target's load, since a target can be matched only
	// once.
	breadth []float64
}

// scoreLinks judges by the routes from all sources to an even sample of the targets.
func (a *adversary) scoreLinks() linkScores {
	const fewest, most = 4, 256
	links := a.fabric.Ports()
	scores := linkScores{peak: make([]float64, links), peakTarget: make([]int32, links), breadth: make([]float64, links)}
	everyone := indices(a.sources)
	stride := random.Stride(len(a.targets))
	a.work = 0
	for i := range min(len(a.targets), most) {
		if i >= fewest && a.work >= worstBudget/4 || a.err() != nil {
			break
		}
		target := int32(i * stride % len(a.targets))
		a.walk(everyone, target)
		a.work += a.workPerTable()
		for _, e := range a.walker.edges {
			load := a.loads[e.link]
			width := a.width[e.link]
			if load/width > scores.peak[e.link] {
				scores.peak[e.link] = load / width
				scores.peakTarget[e.link] = target
			}
			scores.breadth[e.link] += math.Sqrt(load*e.share) / width
			a.loads[e.link] = 0
		}
	}
	return scores
}

// leaders returns the link with the highest score in each tier and direction, for the few that score highest.
func (a *adversary) leaders(score []float64) []int32 {
	const most = 6
	leaders := slices.Repeat([]int32{absent}, 2*len(a.fabric.Tiers()))
	for link := range int32(len(score)) {
		l := a.fabric.Link(link)
		kind := 2 * int(l.Tier)
		if link > l.Reverse {
			kind++
		}
		if score[link] > 0 && (leaders[kind] == absent || score[link] > score[leaders[kind]]) {
			leaders[kind] = link
		}
	}
	leaders = slices.DeleteFunc(leaders, func(link int32) bool { return link == absent })
	slices.SortStableFunc(leaders, func(x, y int32) int { return cmp.Compare(score[y], score[x]) })
	return leaders[:min(len(leaders), most)]
}

// narrowest returns the link of a pair's only route at which the most flows can meet: as many as there are sources that
// take it to this target, or targets that this source reaches by it, whichever are fewer.
func (a *adversary) narrowest(source, target int32) (_ suspect, ok bool) {
	path := a.onlyRoute(source, target)
	if len(path) == 0 || tableWork(a.router) > 0 {
		return suspect{}, false
	}
	sharing := a.endpointsSharing(path, source)
	clear(a.loads)
	a.walk(indices(a.sources), target)
	best := suspect{target: target}
	var reached, most float64
	for i, link := range slices.Backward(path) {
		reached += sharing[i+1]
		if flows := min(a.loads[link], reached) / a.width[link]; flows > most {
			best.link = link
			most = flows
		}
	}
	clear(a.loads)
	return best, most > 0
}

// endpointsSharing estimates, for each number of links, the endpoints to which the route from a source shares just so
// many with a path.
func (a *adversary) endpointsSharing(path []int32, source int32) []float64 {
	targets := len(a.targets)
	tried := min(targets, max(1, worstBudget/4/len(path)))
	stride := random.Stride(targets)
	endpoints := make([]float64, len(path)+1)
	for i := range tried {
		target := int32(i * stride % targets)
		shared := a.sharedLinks(path, source, target)
		endpoints[shared] += float64(a.targets[target].size()) * float64(targets) / float64(tried)
	}
	return endpoints
}
