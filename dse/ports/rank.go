package ports

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/topology/twin"
)

// Ranking orders the wirings of an nD Twin torus in which all nodes are wired alike.
type Ranking struct {
	Subject
	// Count is the number of wirings, and Ranked how many of them were compared.
	Count  float64 `json:"count"`
	Ranked int     `json:"ranked"`
	Worst  Wiring  `json:"worst"`
	// Wirings has the highest throughput bound first, and among equals the least transit.
	Wirings []Wiring `json:"wirings"`
}

// Wiring is one way to share a node's ports between its cards, under dimension-order routing.
type Wiring struct {
	Rank int `json:"rank"`
	// Mask has bit p set if port p is on card 0. Port 2d leads up dimension d, and port 2d+1 down it.
	Mask      uint64 `json:"mask"`
	Card0     string `json:"card0"`
	SplitDims int    `json:"split_dims"`
	// The paths over one node's internal link, as the mean over nodes: those that pass through the node, start at it,
	// end at it, and do both. Load01 and Load10 give their sum by direction.
	Transit float64 `json:"transit"`
	Start   float64 `json:"start"`
	End     float64 `json:"end"`
	Local   float64 `json:"local"`
	Load01  float64 `json:"load01"`
	Load10  float64 `json:"load10"`
	// Crossings adds up both directions over all nodes.
	Crossings float64 `json:"crossings"`
	MeanHops  float64 `json:"mean_hops"`
	Diameter  int     `json:"dor_diameter"`
	VCsNeeded int     `json:"vcs_needed"`
	// BusiestNode and ThroughputBound are 0 where finding them would take too long.
	BusiestNode     float64 `json:"busiest_node,omitempty"`
	ThroughputBound float64 `json:"throughput_bound,omitempty"`
}

// mostRanked is the most wirings that are all tried: those of 12 dimensions.
const mostRanked = 3e6

// Rank returns the best top wirings, or with 0 all. The method is Exhaustive, Genetic, or empty for the first
// while that is quick.
func (q NDT) Rank(ctx context.Context, top int, method string) (*Ranking, error) {
	t, err := newTorus(q, false)
	if err != nil {
		return nil, err
	}
	r := &Ranking{Subject: t.subject(), Count: twin.CountWirings(t.n, !t.uniform())}
	var masks []twin.Mask
	switch {
	case method == Exhaustive && r.Count > mostRanked:
		return nil, input.Errorf("%.0f wirings are too many to try; the limit is %.0f", r.Count, mostRanked)
	case method == Genetic || r.Count > mostRanked:
		r.Method = Genetic
		r.Notes = append(r.Notes, "a search cannot prove that its best is the optimum, and the ranks are among the wirings that it met")
		if masks, err = t.searchWirings(ctx); err != nil {
			return nil, err
		}
	default:
		r.Method = Exhaustive
		masks = slices.AppendSeq(make([]twin.Mask, 0, int(r.Count)), twin.Wirings(t.n, !t.uniform()))
	}
	all, bounded := t.standings(masks, top)
	r.Ranked = len(all)
	t.list(r, all, min(cmp.Or(top, len(all)), len(all)), bounded)
	if q.Simulate {
		err = t.simulateContenders(ctx, r, all[:bounded], all)
	}
	return r, cmp.Or(err, ctx.Err())
}

// standings ranks some wirings. Where the nodes differ so much that only the top few can have their busiest link found,
// the others follow in the order of their transit.
func (t *torus) standings(masks []twin.Mask, top int) (all []twin.Standing, bounded int) {
	const budget, fewestLeaders = 1 << 29, 20
	contest := t.contest()
	affordable := budget / (len(contest.Kinds) * t.n * t.n)
	all = make([]twin.Standing, len(masks))
	if len(masks) <= affordable || len(contest.Kinds) == 1 {
		inParallel(len(masks), t.question.workers(), func(i int) { all[i] = contest.Stand(masks[i]) })
		slices.SortFunc(all, twin.Standing.Compare)
		return all, len(all)
	}
	inParallel(len(masks), t.question.workers(), func(i int) { all[i] = contest.AtBest(masks[i]) })
	slices.SortFunc(all, twin.Standing.Compare)
	for i, s := range all {
		masks[i] = s.Mask
	}
	leaders := contest.Leaders(slices.Values(masks), max(fewestLeaders, min(top, affordable)))
	leads := map[twin.Mask]bool{}
	for _, s := range leaders {
		leads[s.Mask] = true
	}
	return slices.Concat(leaders, slices.DeleteFunc(all, func(s twin.Standing) bool { return leads[s.Mask] })), len(leaders)
}

func (t *torus) list(r *Ranking, all []twin.Standing, listed, bounded int) {
	const exactRange = 1 << 53
	width := t.width("internal")
	if t.kinds == nil {
		bounded = 0
	}
	describe := func(i int, withBound bool) Wiring {
		mask := all[i].Mask
		c := t.turns.Cross(mask)
		w := Wiring{
			Rank: i + 1, Mask: uint64(mask), Card0: mask.String(), SplitDims: mask.SplitDimensions(),
			Transit: t.perNode(c.Transit), Start: t.perNode(c.Start), End: t.perNode(c.End), Local: t.perNode(c.Local),
			Load01: t.perNode(c.Into[1]), Load10: t.perNode(c.Into[0]), Crossings: t.overAll(c.Total()),
			Diameter: t.Diameter(mask), VCsNeeded: t.Order.VCsNeeded([]twin.Mask{mask}, t.n),
		}
		w.MeanHops = t.meanHops(w.Crossings)
		if withBound {
			var busiest peak
			for _, kind := range t.kinds {
				busiest.add(kind.Cross(mask))
			}
			w.BusiestNode, w.ThroughputBound = twin.Tidy(busiest.both), t.bound(busiest, width)
		}
		return w
	}
	r.Wirings, r.Worst = make([]Wiring, listed), describe(len(all)-1, bounded > 0)
	inParallel(listed, t.question.workers(), func(i int) { r.Wirings[i] = describe(i, i < bounded) })
	if bounded < listed {
		r.Notes = append(r.Notes, fmt.Sprintf("only the first %d wirings have their throughput bound, and the rest are ranked by transit", bounded))
	}
	if all[len(all)-1].Crossings > exactRange {
		r.Notes = append(r.Notes, "counts of this size are rounded to 16 digits")
	}
}

// searchWirings returns what genetic searches for the best and the worst wiring meet. Each child is improved
// before it is scored.
func (t *torus) searchWirings(ctx context.Context) ([]twin.Mask, error) {
	const population, evaluations = 40, 1200
	met, contest := map[twin.Mask]bool{}, t.contest()
	meet := func(mask twin.Mask) float64 {
		met[t.normal(mask)] = true
		return contest.AtBest(mask).Crossings
	}
	for _, aim := range []twin.Aim{twin.Fewest, twin.Most} {
		_, err := search.Genetic(ctx, search.Problem{
			Genes: []search.Gene{search.Subset(2*t.n, t.n)},
			Evaluate: func(_ context.Context, batch []search.Genome) ([]search.Score, error) {
				scores := make([]search.Score, len(batch))
				for i, genome := range batch {
					meet(twin.Mask(genome[0]))
					split := twin.Mask(genome[0]).Split(t.n)
					t.turns.Improve(split, aim)
					genome[0] = int(t.normal(split.Mask()))
					scores[i].Objectives = []float64{float64(aim) * meet(split.Mask())}
				}
				return scores, nil
			},
		}, search.Options{Evaluations: evaluations, Population: population, Seed: int64(t.question.Seed)})
		if err != nil {
			return nil, err
		}
	}
	// The search goes by all crossings and crowds around the fewest. The best by their busiest links, and the runners-up, lie
	// near those and each other.
	const runnersUp, rounds = 40, 4
	for range rounds {
		for _, leader := range contest.Leaders(slices.Values(slices.Sorted(maps.Keys(met))), runnersUp) {
			for _, near := range t.exchanges(leader.Mask) {
				met[t.normal(near)] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(met)), nil
}

// exchanges lists the wirings in which two ports, or two dimensions, have changed places.
func (t *torus) exchanges(mask twin.Mask) (near []twin.Mask) {
	for width := 1; width <= 2; width++ {
		for a := 0; a < 2*t.n; a += width {
			for b := 0; b < a; b += width {
				if differing := (mask>>a ^ mask>>b) & (1<<width - 1); differing != 0 {
					near = append(near, mask^differing<<a^differing<<b)
				}
			}
		}
	}
	return near
}
