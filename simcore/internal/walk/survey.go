package walk

import (
	"cmp"
	"context"

	"github.com/netdse/netdse/simcore/internal/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/traffic"
)

// Budgets, in hops looked at. A walk that would exceed the first, a few seconds' work, is cut to a sample of
// the second size.
const (
	exactBudget  = 1 << 27
	sampleBudget = 1 << 23
	// manyEndpoints is where a fabric outgrows the processor's caches, and each hop takes several times as long.
	manyEndpoints = 1 << 16
)

// Loads holds what each link carries when every sending rank offers a load of 1.
type Loads struct {
	Links []float64
	// Sampled says that only some destinations were walked. Sums over many links are then good estimates,
	// and the load of a single link between chips is not.
	Sampled bool
}

// Add adds a multiple of other loads.
func (l *Loads) Add(other Loads, weight float64) {
	if l.Sampled = l.Sampled || other.Sampled; l.Links == nil {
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
	f := plan.Fabric
	s := surveyor{walker: newWalker(f, plan.Router), demand: newPlaced(f, demand), detours: plan.Detour != routing.Never}
	budget := exactBudget
	if f.Endpoints() > manyEndpoints {
		budget /= 4
	}
	survey := s.pass(ctx, budget, newDependencies(f, plan.Router))
	// Following flows one by one is what hashing needs, and what keeps a sparse pattern exact on a large fabric.
	const usualHops = 8
	hashed := plan.Choice == routing.PerFlow
	if s.err == nil && (hashed || survey.Sampled) && s.demand.flows*usualHops+s.tableWork() <= exactBudget {
		survey.Direct = s.flowByFlow(ctx, hashed)
	}
	return survey, s.err
}

type surveyor struct {
	*walker
	demand  *placed
	detours bool
}

// pass walks to every run of destinations or, if that would exceed the budget, to an even sample of them. It records the
// dependencies unless they are nil.
func (s *surveyor) pass(ctx context.Context, budget int, dependencies *Dependencies) Survey {
	var scratch []uint64
	survey := Survey{Dependencies: dependencies, Direct: s.demand.atEndpoints()}
	if s.detours {
		survey.Around = s.demand.atEndpoints()
	}
	bounds, offered := runsOf(s.fabric, routing.ByChip(s.router)), make([]float64, s.fabric.Chips())
	runs, walked := len(bounds)-1, 0
	stride, planned := 1, runs
	for ; walked < planned && s.err == nil; walked++ {
		run := walked * stride % runs
		s.aim(bounds[run])
		s.demand.into(offered, bounds[run], bounds[run+1])
		for _, chip := range s.demand.hosts {
			s.start(chip, offered[chip])
			offered[chip] = 0
		}
		if s.follow(survey.Direct.Links); s.err == nil && dependencies != nil {
			scratch = dependencies.record(s.walker, scratch)
		}
		if s.err == nil && s.detours {
			s.carryDetours(survey.Around.Links, bounds[run], bounds[run+1])
		}
		if cost := len(s.edges) + s.fabric.Chips(); walked == 0 && cost*runs+s.tableWork() > budget {
			fewest := max(4, 32*budget/exactBudget)
			cost += s.tableWork() / len(s.demand.hosts)
			stride, planned = random.Stride(runs), min(runs, max(fewest, budget/(exactBudget/sampleBudget)/cost))
		}
		s.err = cmp.Or(s.err, ctx.Err())
	}
	if survey.Sampled = walked < runs; survey.Sampled {
		survey.Direct.scaleUp(s.fabric.Ports(), float64(runs)/float64(walked))
		survey.Around.scaleUp(s.fabric.Ports(), float64(runs)/float64(walked))
	}
	return survey
}

// scaleUp makes the loads of a sample stand for all destinations, on the links between chips.
func (l *Loads) scaleUp(ports int, factor float64) {
	l.Sampled = l.Links != nil
	for link := range min(ports, len(l.Links)) {
		l.Links[link] *= factor
	}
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

func (s *surveyor) flowByFlow(ctx context.Context, hashed bool) Loads {
	loads := s.demand.atEndpoints()
	var flows []traffic.Flow
	for rank, dst := range s.demand.Endpoint {
		s.aim(dst)
		flows = s.demand.Pattern.Into(flows[:0], int32(rank))
		for _, flow := range flows {
			for _, src := range s.demand.Endpoint[flow.First:flow.End] {
				if !hashed {
					s.start(s.fabric.Home(src), flow.Weight)
					continue
				}
				for link := range s.hashedRoute(src) {
					loads.Links[link] += flow.Weight
				}
			}
		}
		s.follow(loads.Links)
		if s.err = cmp.Or(s.err, ctx.Err()); s.err != nil {
			break
		}
	}
	return loads
}
