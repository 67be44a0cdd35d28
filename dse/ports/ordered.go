package ports

import (
	"context"
	"math"
	"slices"

	"github.com/netdse/netdse/internal/twin"
	"github.com/netdse/netdse/search"
)

// ordered is dimension-order routing, under which a node's crossings depend on its own wiring alone.
type ordered struct {
	*torus
	Mixing
}

func (o *ordered) bestSingle(context.Context) (twin.Mask, error) {
	mask, _ := o.turns.Best()
	return o.normal(mask), nil
}

func (o *ordered) measure(masks []twin.Mask) (a Assignment) {
	var busiest peak
	for node, turns := range o.tally.PerNode {
		c := turns.Cross(masks[node])
		busiest.add(c)
		a.Total += c.Total()
	}
	a.Total, a.VCsNeeded = tidy(a.Total), twin.VCsNeeded(distinct(masks), o.n)
	a.MeanHops, a.BusiestNode, a.ThroughputBound = o.meanHops(a.Total), tidy(busiest.both), o.bound(busiest, o.width("internal"))
	return a
}

func (o *ordered) bestMixed(ctx context.Context, single twin.Mask) ([]twin.Mask, string, error) {
	if o.Distinct == 1 {
		return o.everywhere(single), Exact, nil
	}
	masks := o.tally.BestPerNode()
	for node := range masks {
		masks[node] = o.normal(masks[node])
	}
	if o.Distinct == 0 || len(distinct(masks)) <= o.Distinct {
		return masks, Exact, ctx.Err()
	}
	palette, err := o.searchPalette(ctx)
	if err != nil {
		return nil, "", err
	}
	for node, turns := range o.tally.PerNode {
		pick, _ := cheapest(turns, palette)
		masks[node] = twin.Mask(palette[pick])
	}
	return masks, Genetic, nil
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
		groups, total := make([][]twin.Turns, len(palette)), 0.0
		for _, turns := range nodes {
			pick, crossings := cheapest(turns, palette)
			groups[pick], total = append(groups[pick], turns), total+crossings
		}
		if !twin.Less(total, last) {
			return total
		}
		last = total
		for i, group := range groups {
			if group != nil {
				mask, _ := twin.Sum(group...).Best()
				palette[i] = int(mask)
			}
		}
	}
}

func cheapest(turns twin.Turns, palette search.Genome) (pick int, fewest float64) {
	fewest = math.Inf(1)
	for i, mask := range palette {
		if crossings := turns.Cross(twin.Mask(mask)).Total(); twin.Less(crossings, fewest) {
			pick, fewest = i, crossings
		}
	}
	return pick, fewest
}
