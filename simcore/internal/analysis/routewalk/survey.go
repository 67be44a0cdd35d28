package routewalk

import (
	"cmp"
	"context"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
)

// Budget is the work that a walk may take, in hops looked at.
type Budget struct {
	// Exact is for walking every route. A router with tables gets tabledFactor times as much, because sampling suits it less.
	Exact int
	// Beyond that, Sample is for the routes to some destinations, Routes for those of single packets, and Repairs for the
	// destinations that faults affect.
	Sample, Routes, Repairs int
}

// Usual returns the budget of a few seconds' work.
func Usual() Budget {
	return Budget{Exact: exactBudget, Sample: sampleBudget, Routes: 1 << 25, Repairs: 1 << 27}
}

const (
	exactBudget  = 1 << 27
	sampleBudget = 1 << 23
	tabledFactor = 4
	tabledBudget = tabledFactor * exactBudget
	// manyEndpoints is where a fabric outgrows the processor's caches, and each hop takes several times as long.
	manyEndpoints = 1 << 16
	usualHops     = 8
)

// Loads holds what each link carries when every sending rank offers a load of 1.
type Loads struct {
	Links []float64
	// Sampled says that the loads of the links between chips are estimates. Rough says that the sample was too small to be
	// sure of finding the busiest.
	Sampled, Rough bool
}

// Add adds a multiple of other loads.
func (l *Loads) Add(other Loads, weight float64) {
	l.Sampled = l.Sampled || other.Sampled
	l.Rough = l.Rough || other.Rough
	if l.Links == nil {
		l.Links = make([]float64, len(other.Links))
	}
	for link, load := range other.Links {
		l.Links[link] += float64(weight * load)
	}
}

// Survey is what walking a routing finds.
type Survey struct {
	Dependencies *Dependencies
	// Sampled says that the dependencies are those of some destinations only.
	Sampled bool
	// Direct is the load if no packet detours, and Around if all do. Around is empty if none may.
	Direct, Around Loads
}

// Run walks the plan's router from every chip that has endpoints to every endpoint. It fails if a route loops,
// ends early or leaves the fabric.
func Run(ctx context.Context, plan *routing.Plan, demand traffic.Demand) (Survey, error) {
	return Usual().Run(ctx, plan, demand)
}

// Run is the function of that name within another budget.
func (b Budget) Run(ctx context.Context, plan *routing.Plan, demand traffic.Demand) (Survey, error) {
	f := plan.Fabric
	s := surveyor{walker: newWalker(f, plan.Router), demand: newPlaced(f, demand), detours: plan.Detour != route.NoDetour, budget: b}
	survey := s.pass(ctx, newDependencies(f, plan.Router))
	switch hashed := plan.Choice == route.PerFlow; {
	case s.err != nil:
	case hashed && s.demand.flows*usualHops+tableWork(s.router) <= s.exactBudget():
		survey.Direct = s.hashedFlows(ctx)
	case survey.Sampled && plan.Detour != route.DetourAlways:
		var exact bool
		survey.Direct, exact = s.sparse(ctx)
		if !exact && s.err == nil {
			survey.Direct = s.estimate(ctx, plan, false)
		}
	}
	if survey.Sampled && s.detours && s.err == nil {
		survey.Around = s.estimate(ctx, plan, true)
	}
	return survey, cmp.Or(s.err, ctx.Err())
}

type surveyor struct {
	*walker
	demand  *placed
	detours bool
	budget  Budget
	offered []float64 // by chip; all 0 between walks
}

func (s *surveyor) exactBudget() int {
	if tableWork(s.router) > 0 && s.fabric.Endpoints() <= manyEndpoints {
		return tabledFactor * s.budget.Exact
	}
	return s.budget.Exact
}

// pass walks to every run of destinations or, if that would exceed the budget, to an even sample of them, whose loads are of no
// use. It records the dependencies unless they are nil.
func (s *surveyor) pass(ctx context.Context, dependencies *Dependencies) Survey {
	const fewest = 8
	var scratch []uint64
	survey := Survey{Dependencies: dependencies, Direct: s.demand.atEndpoints()}
	if s.detours {
		survey.Around = s.demand.atEndpoints()
	}
	exact, sample := s.exactBudget(), s.budget.Sample
	if s.fabric.Endpoints() > manyEndpoints {
		exact /= 4
		sample /= 4
	}
	bounds := runsOf(s.fabric, routing.ByChip(s.router))
	runs, walked := len(bounds)-1, 0
	stride, planned := 1, runs
	for ; walked < planned && s.err == nil; walked++ {
		run := walked * stride % runs
		s.walkTo(survey.Direct.Links, bounds[run], bounds[run+1])
		if s.err == nil && dependencies != nil {
			scratch = dependencies.record(s.walker, scratch)
		}
		if s.err == nil && s.detours {
			s.carryDetours(survey.Around.Links, bounds[run], bounds[run+1])
		}
		if cost := len(s.edges) + s.fabric.Chips(); walked == 0 && cost*runs+tableWork(s.router) > exact {
			cost += tableWork(s.router) / len(s.demand.hosts)
			stride = random.Stride(runs)
			planned = min(runs, max(fewest, sample/cost))
		}
		s.err = cmp.Or(s.err, ctx.Err())
	}
	survey.Sampled = walked < runs
	return survey
}

// walkTo follows the routes from every chip that has endpoints to the endpoints first to end-1, and adds their loads.
func (s *surveyor) walkTo(loads []float64, first, end int32) {
	if s.offered == nil {
		s.offered = make([]float64, s.fabric.Chips())
	}
	s.aim(first)
	s.demand.into(s.offered, first, end)
	for _, chip := range s.demand.hosts {
		s.start(chip, s.offered[chip])
		s.offered[chip] = 0
	}
	s.follow(loads)
}

// carryDetours sends both legs that end at the endpoints first to end-1 over the routes just traced: from every source to
// them as intermediates, and from every intermediate to them as destinations.
func (s *surveyor) carryDetours(loads []float64, first, end int32) {
	var received float64
	for _, flow := range s.demand.received[first:end] {
		received += flow
	}
	for v := range s.visits {
		s.visits[v].flow = 0
	}
	endpoints := float64(s.fabric.Endpoints())
	for _, chip := range s.demand.hosts {
		asSource := s.demand.sentBy[chip] * float64(end-first)
		s.start(chip, (asSource+received*float64(s.fabric.Chip(chip).Endpoints))/endpoints)
	}
	for _, ready := range s.ready[:len(s.visits)] {
		v := &s.visits[ready]
		for _, e := range s.edges[v.firstEdge:v.endEdge] {
			flow := float64(v.flow * e.share)
			loads[e.link] += flow
			s.visits[e.to].flow += flow
		}
	}
}

// hashedFlows follows each flow along the route that its hash picks.
func (s *surveyor) hashedFlows(ctx context.Context) Loads {
	loads := s.demand.atEndpoints()
	var flows []traffic.Flow
	for rank := 0; rank < len(s.demand.Endpoint) && ctx.Err() == nil; rank++ {
		s.aim(s.demand.Endpoint[rank])
		flows = s.demand.Pattern.Into(flows[:0], int32(rank))
		for _, flow := range flows {
			for _, src := range s.demand.Endpoint[flow.First:flow.End] {
				for link := range s.hashedRoute(src) {
					loads.Links[link] += flow.Weight
				}
			}
		}
	}
	return loads
}
