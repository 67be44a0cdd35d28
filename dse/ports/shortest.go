package ports

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/topology/twin"
)

const mostCards = 4096

// shortest is routing by the shortest paths between cards. Every node's wiring then affects every path.
type shortest struct {
	*torus
	Mixing
	// neighbours holds, for each node, the node at each of its 2n ports.
	neighbours []int32
	// listed holds the flows that are not uniform, by their source over 64.
	listed  [][]twin.Flow
	wirings []twin.Mask
}

func newShortest(t *torus, m Mixing) *shortest {
	nodes := int(t.Nodes())
	s := &shortest{torus: t, Mixing: m, listed: make([][]twin.Flow, (2*nodes+63)/64), wirings: slices.Collect(twin.Wirings(t.n, !t.uniform()))}
	for node := range nodes {
		stride := 1
		for _, side := range t.Sides {
			x := node / stride % side
			s.neighbours = append(s.neighbours, int32(node+((x+1)%side-x)*stride), int32(node+((x+side-1)%side-x)*stride))
			stride *= side
		}
	}
	for flow := range t.flows.Rest(1) {
		s.listed[flow.Src/64] = append(s.listed[flow.Src/64], flow)
	}
	return s
}

func (s *shortest) measure(masks []twin.Mask) Assignment {
	sum, diameter := s.newCards().distances(masks)
	return Assignment{Total: sum, MeanHops: sum / s.paths, Diameter: diameter, VCsNeeded: diameter}
}

func (s *shortest) bestSingle(ctx context.Context) (twin.Mask, error) {
	sums := make([]float64, len(s.wirings))
	inParallel(len(sums), s.question.workers(), func(i int) {
		if ctx.Err() == nil {
			sums[i] = s.measure(s.everywhere(s.wirings[i])).Total
		}
	})
	return s.wirings[slices.Index(sums, slices.Min(sums))], ctx.Err()
}

func (s *shortest) bestMixed(ctx context.Context, single twin.Mask) ([]twin.Mask, string, error) {
	const mostTried = 1e6
	switch {
	case s.Distinct == 1:
		return s.everywhere(single), Exhaustive, nil
	case math.Pow(float64(len(s.wirings)), s.Nodes()) <= mostTried:
		return s.tryAll(), Exhaustive, ctx.Err()
	}
	masks, err := s.search(ctx, single)
	return masks, Genetic, err
}

func (s *shortest) tryAll() (best []twin.Mask) {
	graph := s.newCards()
	masks := s.everywhere(0)
	least := math.Inf(1)
	var place func(node int)
	place = func(node int) {
		if node < len(masks) {
			for _, masks[node] = range s.wirings {
				place(node + 1)
			}
		} else if sum, _ := graph.distances(masks); sum < least && (s.Distinct == 0 || len(distinct(masks)) <= s.Distinct) {
			best = slices.Clone(masks)
			least = sum
		}
	}
	place(0)
	return best
}

// search is a genetic search in which each child climbs for a while before it is scored. Half of the first
// generation starts from the best single wiring, so that the answer is never worse.
func (s *shortest) search(ctx context.Context, single twin.Mask) ([]twin.Mask, error) {
	const population, generations, mostSteps, budget = 6, 20, 300_000, 6e9
	nodes := int(s.Nodes())
	diameter := s.measure(s.everywhere(single)).Diameter
	each := diameter * (2*nodes*len(s.listed)*(s.n+3) + s.flows.Listed)
	steps := s.Effort * max(1, min(mostSteps, budget/each)/(population*generations))
	evaluated := 0
	outcome, err := search.Genetic(ctx, search.Problem{
		Genes: slices.Repeat([]search.Gene{search.Subset(2*s.n, s.n)}, nodes),
		Evaluate: func(ctx context.Context, batch []search.Genome) ([]search.Score, error) {
			scores := make([]search.Score, len(batch))
			inParallel(len(batch), s.question.workers(), func(i int) {
				masks := masksOf(batch[i])
				if evaluated == 0 && i%2 == 0 {
					masks = s.everywhere(single)
				}
				rng := rand.New(rand.NewPCG(uint64(s.question.Seed), uint64(1+evaluated+i)))
				scores[i].Objectives = []float64{s.climb(ctx, masks, steps, rng)}
				for node, mask := range masks {
					batch[i][node] = int(mask)
				}
			})
			evaluated += len(batch)
			return scores, ctx.Err()
		},
	}, search.Options{Evaluations: population * generations, Population: population, Seed: int64(s.question.Seed)})
	if err != nil {
		return nil, err
	}
	return masksOf(outcome.Population[0].Genome), nil
}

func masksOf(genome search.Genome) []twin.Mask {
	masks := make([]twin.Mask, len(genome))
	for node, mask := range genome {
		masks[node] = twin.Mask(mask)
	}
	return masks
}

// climb tries random changes and keeps those that do no harm. It returns the sum of the distances.
func (s *shortest) climb(ctx context.Context, masks []twin.Mask, steps int, rng *rand.Rand) float64 {
	s.repair(masks)
	graph := s.newCards()
	changed := slices.Clone(masks)
	least, _ := graph.distances(masks)
	for step := 0; step < steps && ctx.Err() == nil; step++ {
		copy(changed, masks)
		s.change(changed, rng)
		if sum, _ := graph.distances(changed); sum <= least {
			least = sum
			copy(masks, changed)
		}
	}
	return least
}

// repair keeps the commonest wirings that the cap allows, and gives the other nodes the most similar of them.
func (s *shortest) repair(masks []twin.Mask) {
	for node := range masks {
		masks[node] = s.normal(masks[node])
	}
	if palette := distinct(masks); s.Distinct > 0 && len(palette) > s.Distinct {
		for node, mask := range masks {
			masks[node] = slices.MinFunc(palette[:s.Distinct], func(a, b twin.Mask) int {
				return bits.OnesCount64(uint64(a^mask)) - bits.OnesCount64(uint64(b^mask))
			})
		}
	}
}

// change gives one node another wiring. Where that would break the cap, the node takes one that is in use or, now
// and then, all nodes like it change with it.
func (s *shortest) change(masks []twin.Mask, rng *rand.Rand) {
	node := rng.IntN(len(masks))
	old := masks[node]
	fresh := s.wirings[rng.IntN(len(s.wirings)-1)]
	if fresh == old {
		fresh = s.wirings[len(s.wirings)-1]
	}
	masks[node] = fresh
	if s.Distinct == 0 {
		return
	}
	const wholesaleOdds = 10
	palette := distinct(masks)
	switch {
	case len(palette) <= s.Distinct:
	case rng.IntN(wholesaleOdds) == 0:
		for i := range masks {
			if masks[i] == old {
				masks[i] = fresh
			}
		}
	default:
		others := slices.DeleteFunc(palette, func(m twin.Mask) bool { return m == old || m == fresh })
		masks[node] = others[rng.IntN(len(others))]
	}
}
