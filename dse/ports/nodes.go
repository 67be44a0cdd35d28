package ports

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/topology/twin"
)

// Mixing says how a wiring for each node is sought. The zero value gives the exact optimum for dimension-order routing.
type Mixing struct {
	// Distinct, if above 0, is the most different wirings that may be used.
	Distinct int
	// Shortest minimises the shortest paths between cards, in place of the crossings of dimension-order routes.
	Shortest bool
	// Effort multiplies the work that a search may do; 1 by default.
	Effort int
}

// Mixed is a wiring for each node.
type Mixed struct {
	Subject
	// Under dimension-order routing: the paths over all internal links, and the fewest that one wiring for all gives.
	Crossings           *float64 `json:"crossings,omitempty"`
	BestSingleCrossings *float64 `json:"best_single_crossings,omitempty"`
	// Under shortest paths: the sum of the lengths of all paths, and the least that one wiring for all gives.
	DistanceSum           float64 `json:"distance_sum,omitempty"`
	BestSingleDistanceSum float64 `json:"best_single_distance_sum,omitempty"`
	// Compared holds this wiring, the best single one, the canonical one and a random one.
	Compared []Assignment `json:"compared"`
	// Masks holds the wiring of each node, with dimension 0 varying fastest. It can be given as topology.ports.
	Masks []uint64 `json:"masks"`
}

// Assignment measures one way of wiring all nodes.
type Assignment struct {
	Name string `json:"name"`
	// Mask and Card0 are set if all nodes are wired alike.
	Mask     uint64 `json:"mask,omitempty"`
	Card0    string `json:"card0,omitempty"`
	Distinct int    `json:"distinct"`
	// Total is what is minimised: the crossings, or the sum of distances.
	Total     float64 `json:"total"`
	MeanHops  float64 `json:"mean_hops"`
	VCsNeeded int     `json:"vcs_needed"`
	// BusiestNode and ThroughputBound are for dimension-order routing, and Diameter for shortest paths.
	BusiestNode     float64 `json:"busiest_node,omitempty"`
	ThroughputBound float64 `json:"throughput_bound,omitempty"`
	Diameter        int     `json:"diameter,omitempty"`
}

// mixer is a routing's view of mixed wirings.
type mixer interface {
	bestSingle(ctx context.Context) (twin.Mask, error)
	bestMixed(ctx context.Context, single twin.Mask) (masks []twin.Mask, method string, err error)
	measure(masks []twin.Mask) Assignment
}

// PerNode gives each node its own wiring.
func (q NDT) PerNode(ctx context.Context, m Mixing) (*Mixed, error) {
	const mostDimensions = 10
	if len(q.Sides) > mostDimensions {
		return nil, input.Errorf("a wiring for each node can be found in at most %d dimensions", mostDimensions)
	}
	m.Effort = max(m.Effort, 1)
	if m.Shortest && 2*(twin.Torus{Sides: q.Sides}).Nodes() > mostCards {
		return nil, input.Errorf("a wiring for shortest paths can be sought for at most %d cards", mostCards)
	}
	if m.Shortest && q.Order != "" {
		return nil, input.Errorf("shortest paths take the dimensions in any order, so --order does not go with them")
	}
	t, err := newTorus(q, true)
	if err != nil {
		return nil, err
	}
	r := &Mixed{Subject: t.subject()}
	algorithm := "minimal"
	routing := mixer(&ordered{t, m})
	if m.Shortest {
		r.Ties, algorithm, routing = "", "shortest", newShortest(t, m)
	}
	single, err := routing.bestSingle(ctx)
	if err != nil {
		return nil, err
	}
	masks, method, err := routing.bestMixed(ctx, single)
	if err != nil {
		return nil, err
	}
	r.Method = method
	if method == Genetic {
		r.Notes = append(r.Notes, "a search cannot prove that its best is the optimum; --effort lets it run longer")
	}
	for node := range masks {
		masks[node] = t.normal(masks[node])
		r.Masks = append(r.Masks, uint64(masks[node]))
	}
	trials := []trial{
		{name: "per node", masks: masks}, {name: "best single", masks: t.everywhere(single)},
		{name: "canonical", masks: t.everywhere(t.Order.Canonical(t.n))}, {name: "random", masks: t.randomMasks()},
	}
	for i, tr := range trials {
		a := routing.measure(tr.masks)
		a.Name, a.Distinct = tr.name, len(distinct(tr.masks))
		if a.Distinct == 1 {
			a.Mask, a.Card0 = uint64(tr.masks[0]), tr.masks[0].String()
		}
		r.Compared = append(r.Compared, a)
		if !m.Shortest {
			trials[i].crossings = a.Total
		}
	}
	if best, alike := r.Compared[0].Total, r.Compared[1].Total; m.Shortest {
		r.DistanceSum = best
		r.BestSingleDistanceSum = alike
	} else {
		fewest := t.overAll(t.turns.Cross(t.turns.Best()).Total())
		r.Crossings = &best
		r.BestSingleCrossings = &fewest
	}
	if q.Simulate {
		for _, a := range r.Compared {
			t.design.Switch.VCs = max(t.design.Switch.VCs, min(a.Diameter, mostVCs))
		}
		r.Simulations, err = t.simulate(ctx, algorithm, trials)
	}
	return r, err
}

const mostVCs = 64

func (t *torus) everywhere(mask twin.Mask) []twin.Mask {
	return slices.Repeat([]twin.Mask{mask}, int(t.Nodes()))
}

func (t *torus) randomMasks() []twin.Mask {
	rng := rand.New(rand.NewPCG(uint64(t.question.Seed), 0))
	masks := make([]twin.Mask, int(t.Nodes()))
	for node := range masks {
		for _, port := range rng.Perm(2 * t.n)[:t.n] {
			masks[node] |= 1 << port
		}
		masks[node] = t.normal(masks[node])
	}
	return masks
}

// distinct returns the different masks, the commonest first and among equals the lowest.
func distinct(masks []twin.Mask) []twin.Mask {
	uses := map[twin.Mask]int{}
	for _, mask := range masks {
		uses[mask]++
	}
	list := slices.Sorted(maps.Keys(uses))
	slices.SortStableFunc(list, func(a, b twin.Mask) int { return uses[b] - uses[a] })
	return list
}
