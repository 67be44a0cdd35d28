package ports

import (
	"context"
	"math"
	"slices"

	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/topology/twin"
)

// ordered is dimension-order routing, under which a node's crossings depend on its own wiring alone.
type ordered struct {
	*torus
	Mixing
}

func (o *ordered) bestSingle(context.Context) (twin.Mask, error) {
	return o.leader().Mask, nil
}

func (o *ordered) measure(masks []twin.Mask) (a Assignment) {
	var busiest peak
	for node, turns := range o.tally.PerNode {
		c := turns.Cross(masks[node])
		busiest.add(c)
		a.Total += c.Total()
	}
	a.Total, a.VCsNeeded = twin.Tidy(a.Total), o.Order.VCsNeeded(distinct(masks), o.n)
	a.MeanHops, a.BusiestNode, a.ThroughputBound = o.meanHops(a.Total), twin.Tidy(busiest.both), o.bound(busiest, o.width("internal"))
	return a
}

func (o *ordered) bestMixed(ctx context.Context, single twin.Mask) ([]twin.Mask, string, error) {
	if o.Distinct == 1 {
		return o.everywhere(single), Exact, nil
	}
	contest := o.contest()
	byKind, _ := contest.EachOwn(single, nil)
	masks := make([]twin.Mask, len(o.kindOf))
	for node, kind := range o.kindOf {
		masks[node] = o.normal(byKind[kind])
	}
	if o.Distinct == 0 || len(distinct(masks)) <= o.Distinct {
		return masks, Exact, ctx.Err()
	}
	palette, err := o.searchPalette(ctx)
	if err != nil {
		return nil, "", err
	}
	// No node may be busier than the best single wiring leaves the busiest. If the palette has nothing for one, that wiring
	// replaces its least used.
	limit := contest.Stand(single).Load
	for !o.assign(masks, palette, limit) {
		palette = search.Genome{int(single)}
		for _, mask := range distinct(masks) {
			if mask != 0 && len(palette) < o.Distinct {
				palette = append(palette, int(mask))
			}
		}
	}
	return masks, Genetic, nil
}

// assign gives each node the wiring of a palette with the fewest crossings, of those whose peak is within a limit. It reports
// whether every node has one, and gives the others 0.
func (o *ordered) assign(masks []twin.Mask, palette search.Genome, limit float64) bool {
	const rounding = 1e-9
	for node, turns := range o.tally.PerNode {
		allowed := slices.DeleteFunc(slices.Clone(palette), func(mask int) bool { return turns.Cross(twin.Mask(mask)).Peak() > limit*(1+rounding) })
		masks[node] = 0
		if len(allowed) > 0 {
			pick, _ := cheapest(turns, allowed)
			masks[node] = twin.Mask(allowed[pick])
		}
	}
	return !slices.Contains(masks, 0)
}

// searchPalette seeks the few wirings among which the nodes do best, which is a p-median problem.
func (o *ordered) searchPalette(ctx context.Context) (search.Genome, error) {
	const population, fewest, most, budget = 16, 32, 800, 3e8
	groups := make([][]twin.Turns, len(o.kinds))
	for node, kind := range o.kindOf {
		groups[kind] = append(groups[kind], o.tally.PerNode[node])
	}
	kinds := make([]twin.Turns, len(groups))
	for i, group := range groups {
		kinds[i] = twin.Sum(group...)
	}
	each := o.Distinct * (len(kinds)*(o.n+2)*(o.n+2) + int(twin.CountWirings(o.n, true))*o.n)
	outcome, err := search.Genetic(ctx, search.Problem{
		Genes: slices.Repeat([]search.Gene{search.Subset(2*o.n, o.n)}, o.Distinct),
		Evaluate: func(_ context.Context, batch []search.Genome) ([]search.Score, error) {
			scores := make([]search.Score, len(batch))
			inParallel(len(batch), o.question.workers(), func(i int) { scores[i].Objectives = []float64{refine(kinds, batch[i])} })
			return scores, nil
		},
	}, search.Options{Evaluations: o.Effort * max(fewest, min(most, budget/each)), Population: population, Seed: int64(o.question.Seed)})
	if err != nil {
		return nil, err
	}
	return outcome.Population[0].Genome, nil
}

// refine lets each node pick from the palette, and then gives each group its best wiring, until that gains nothing.
// It returns the crossings.
func refine(nodes []twin.Turns, palette search.Genome) float64 {
	for last := math.Inf(1); ; {
		groups := make([][]twin.Turns, len(palette))
		total := 0.0
		for _, turns := range nodes {
			pick, crossings := cheapest(turns, palette)
			groups[pick] = append(groups[pick], turns)
			total += crossings
		}
		if !twin.Less(total, last) {
			return total
		}
		last = total
		for i, group := range groups {
			if group != nil {
				palette[i] = int(twin.Sum(group...).Best())
			}
		}
	}
}

func cheapest(turns twin.Turns, palette search.Genome) (pick int, fewest float64) {
	fewest = math.Inf(1)
	for i, mask := range palette {
		if crossings := turns.Cross(twin.Mask(mask)).Total(); twin.Less(crossings, fewest) {
			pick = i
			fewest = crossings
		}
	}
	return pick, fewest
}
