package routewalk

import (
	"cmp"
	"context"
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/matching"
	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
)

// The most that the search for the worst permutation may take: in hops looked at, and in pairs of a flow and a link kept.
const (
	worstBudget = 1 << 24
	mostShares  = 3 << 22
)

// adversary looks for the permutation that loads a link most (Towles and Dally, 2002). For one link that is the heaviest
// matching of sources and destinations, where a pair weighs the share of its traffic that takes the link.
type adversary struct {
	*walker
	ctx    context.Context
	hashed bool
	// The sources and the destinations are runs of endpoints that share their routes, each from one bound to the next.
	sources, targets []int32
	width            []float64 // by link
	solver           *matching.Solver
	loads            []float64 // by link; all 0 between pairs
	work             int
}

// WorstPermutation returns the highest load that a permutation of the endpoints puts on a link between chips without any
// detour, where each sends 1 and width gives what a link carries. If sampled, it is the highest found on some links; for a plan
// that may detour instead it is then not looked for.
func (b Budget) WorstPermutation(ctx context.Context, plan *routing.Plan, width []float64) (load float64, sampled bool, err error) {
	a := newAdversary(ctx, plan, width)
	if a.affordsAllPairs(min(b.Exact, worstBudget)) {
		if shares := a.allShares(); shares != nil {
			load, sampled = a.worstOf(shares)
			return load, sampled, a.failure()
		}
	}
	if plan.Detour != route.NoDetour {
		return 0, true, a.failure()
	}
	return a.worstOfSample(), true, a.failure()
}

func newAdversary(ctx context.Context, plan *routing.Plan, width []float64) *adversary {
	f := plan.Fabric
	a := &adversary{walker: newWalker(f, plan.Router), ctx: ctx, hashed: plan.Choice == route.PerFlow, width: width, loads: make([]float64, f.Links())}
	a.sources, a.targets = runsOf(f, !a.hashed), runsOf(f, !a.hashed && routing.ByChip(plan.Router))
	a.solver = matching.NewSolver(lengths(a.sources), lengths(a.targets))
	return a
}

func (a *adversary) failure() error { return cmp.Or(a.err, a.ctx.Err()) }

func lengths(bounds []int32) []int32 {
	counts := make([]int32, len(bounds)-1)
	for i := range counts {
		counts[i] = bounds[i+1] - bounds[i]
	}
	return counts
}

// shares calls found for each link that the traffic of one pair takes.
func (a *adversary) shares(source, target int32, found func(link int32, share float64)) {
	a.aim(a.targets[target])
	if a.hashed {
		for link := range a.hashedRoute(a.sources[source]) {
			a.work++
			found(link, 1)
		}
		return
	}
	a.start(a.fabric.Home(a.sources[source]), 1)
	a.follow(a.loads)
	a.work += len(a.edges) + 1
	for i := range a.edges {
		if link := a.edges[i].link; a.loads[link] > 0 {
			found(link, a.loads[link])
			a.loads[link] = 0
		}
	}
}

// affordsAllPairs judges by a few of them.
func (a *adversary) affordsAllPairs(budget int) bool {
	const trials = 64
	sources := len(a.sources) - 1
	targets := len(a.targets) - 1
	if sources*targets+tableWork(a.router) > budget {
		return false
	}
	stream, shares := random.New(0, 0), 0
	for range trials {
		a.shares(random.Below(stream.Uint64(), int32(sources)), random.Below(stream.Uint64(), int32(targets)), func(int32, float64) { shares++ })
	}
	return sources*targets*a.work/trials <= budget && sources*targets*shares/trials <= mostShares
}

// allShares returns the weights of the pairs for each link, or nil if they turn out to be far too many.
func (a *adversary) allShares() [][]matching.Edge {
	byLink := make([][]matching.Edge, a.fabric.Ports())
	count := 0
	for target := range int32(len(a.targets) - 1) {
		for source := range int32(len(a.sources) - 1) {
			a.shares(source, target, func(link int32, share float64) {
				byLink[link] = append(byLink[link], matching.Edge{Row: source, Column: target, Weight: share})
				count++
			})
		}
		if count > 2*mostShares || a.failure() != nil {
			return nil
		}
	}
	return byLink
}

// worstOf solves the links in the order of their ceilings, until none of the rest could be worse.
func (a *adversary) worstOf(byLink [][]matching.Edge) (worst float64, cutShort bool) {
	const limit, rounding = 8 * worstBudget, 1e-10
	var links []int
	ceilings := make([]float64, len(byLink))
	for link, edges := range byLink {
		if edges != nil {
			links, ceilings[link] = append(links, link), a.solver.Ceiling(edges)/a.width[link]
		}
	}
	slices.SortStableFunc(links, func(x, y int) int { return cmp.Compare(ceilings[y], ceilings[x]) })
	for _, link := range links {
		if ceilings[link] <= worst*(1+rounding) || a.solver.Work > limit {
			break
		}
		worst = max(worst, a.solver.Heaviest(byLink[link], limit)/a.width[link])
	}
	return worst, a.solver.Work > limit
}

// AllDetours returns the loads if every endpoint sends 1 by way of a random one. They are the same for every permutation.
func (b Budget) AllDetours(ctx context.Context, plan *routing.Plan) (Loads, error) {
	f := plan.Fabric
	demand := traffic.Demand{Pattern: shift{int32(f.Endpoints())}, Endpoint: make([]int32, f.Endpoints())}
	for e := range demand.Endpoint {
		demand.Endpoint[e] = int32(e)
	}
	b.Exact = min(b.Exact, worstBudget)
	s := surveyor{walker: newWalker(f, plan.Router), demand: newPlaced(f, demand), detours: true, budget: b}
	survey := s.pass(ctx, nil)
	if survey.Sampled && s.err == nil {
		survey.Around = s.estimate(ctx, plan, true)
	}
	return survey.Around, s.err
}

// shift is the permutation in which each of so many ranks sends to the next.
type shift struct{ ranks int32 }

func (shift) Sends(int32) float64 { return 1 }

func (s shift) Draw(src int32, _ uint64) int32 { return (src + 1) % s.ranks }

func (s shift) Into(flows []traffic.Flow, dst int32) []traffic.Flow {
	src := (dst + s.ranks - 1) % s.ranks
	return append(flows, traffic.Flow{First: src, End: src + 1, Weight: 1})
}
