package routewalk

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/routing/routedraw"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
)

// estimate returns the loads of a plan whose routes are too many to walk, with or without detours.
func (s *surveyor) estimate(ctx context.Context, plan *routing.Plan, around bool) Loads {
	intact := plan.Intact()
	if tableWork(intact.Router) > 0 {
		return s.byDestinations(ctx, nil, around)
	}
	loads := s.byRoutes(ctx, intact, around)
	if intact == plan {
		return loads
	}
	changes := s.byDestinations(ctx, intact, around)
	for link := range s.fabric.Ports() {
		loads.Links[link] = max(0, loads.Links[link]+changes.Links[link])
		if s.peer[link] < 0 {
			loads.Links[link] = 0
		}
	}
	loads.Rough = changes.Rough
	return loads
}

func capacity(l fabric.Link) float64 { return float64(l.Rate) * float64(l.Parallel) }

// byRoutes draws routes between pairs in proportion to their traffic, and pools the links that they load alike.
func (s *surveyor) byRoutes(ctx context.Context, plan *routing.Plan, around bool) Loads {
	f, demand := plan.Fabric, s.demand.Demand
	drawer := routedraw.New(plan)
	drawer.Detours = around
	ranks := make([]int32, len(demand.Endpoint))
	for rank := range ranks {
		ranks[rank] = int32(rank)
	}
	loads := s.demand.atEndpoints()
	loads.Sampled = true
	_, total := routedraw.Volume(demand, ranks)
	if total == 0 {
		return loads
	}
	weight := total / s.routesInBatch(drawer, ranks, total)
	p := pooler{readings: make([]readings, f.Ports()), grain: make([]float32, f.Ports()), features: linkFeatures(f, plan.Grid)}
	unit := capacity(f.Link(f.Injection(0)))
	for link := range int32(f.Ports()) {
		if l := f.Link(link); l.Kind != fabric.Unwired {
			p.grain[link] = float32(weight * unit / capacity(l))
		}
	}
	counts := make([]int32, f.Ports())
	for batch := 0; batch < batches && ctx.Err() == nil; batch++ {
		drawer.Stratified(demand, ranks, weight, func(r *routedraw.Route) {
			for _, link := range r.Links[1 : len(r.Links)-1] {
				counts[link]++
			}
		})
		for link, count := range counts {
			p.readings[link][batch] = float32(count) * p.grain[link]
		}
		clear(counts)
	}
	for link, mean := range p.poolTiers(f) {
		loads.Links[link] = mean * capacity(f.Link(int32(link))) / unit
	}
	return loads
}

// routesInBatch returns as many routes as the budget allows, judging by the length of a few. Long routes get more than
// that, since it is their number that makes a load precise.
func (s *surveyor) routesInBatch(drawer *routedraw.Drawer, ranks []int32, total float64) float64 {
	const trials, fewest, mostOverrun = 64, 1 << 12, 8
	var links float64
	drawer.Stratified(s.demand.Demand, ranks, total/trials, func(r *routedraw.Route) { links += float64(len(r.Links)) })
	affordable := float64(s.budget.Routes) / batches / (links / trials)
	if s.fabric.Endpoints() > manyEndpoints {
		affordable /= 4
	}
	return max(affordable, min(fewest, mostOverrun*affordable))
}

// byDestinations serves routers that make a table for each destination. It walks to a sample of those, and returns the loads
// or, given the plan without faults, what the faults change in them. A link has the mean of its tier, unless the batches of
// the sample agree that it has more.
func (s *surveyor) byDestinations(ctx context.Context, intact *routing.Plan, around bool) Loads {
	f := s.fabric
	bounds := runsOf(f, routing.ByChip(s.router))
	chances, rough := s.chances(bounds, intact)
	var before *surveyor
	if intact != nil {
		before = &surveyor{walker: newWalker(intact.Fabric, intact.Router), demand: s.demand}
	}
	byBatch := make([]readings, f.Ports())
	certain := make([]float64, f.Ports())
	column := make([]float64, f.Links())
	scratch := make([]float64, f.Links())
	stride := random.Stride(len(chances))
	taken := 0
	owed := 0.5
	for i := 0; i < len(chances) && s.err == nil && ctx.Err() == nil; i++ {
		run := i * stride % len(chances)
		owed += chances[run]
		if owed < 1 {
			continue
		}
		owed--
		if before != nil {
			before.column(column, scratch, bounds[run], bounds[run+1], around)
			for link := range column {
				column[link] = -column[link]
			}
		}
		s.column(column, scratch, bounds[run], bounds[run+1], around)
		for link, load := range column[:f.Ports()] {
			if chances[run] == 1 {
				certain[link] += load
			} else if load != 0 {
				byBatch[link][taken%batches] += float32(load / chances[run] * batches)
			}
		}
		if chances[run] < 1 {
			taken++
		}
		clear(column)
	}
	loads := s.demand.atEndpoints()
	loads.Sampled = true
	loads.Rough = rough
	for link, load := range agreed(f, byBatch, rough) {
		loads.Links[link] = load + certain[link]
	}
	return loads
}

// column adds the loads of the traffic to the endpoints first to end-1.
func (s *surveyor) column(loads, scratch []float64, first, end int32, around bool) {
	if !around {
		s.walkTo(loads, first, end)
		return
	}
	s.walkTo(scratch, first, end)
	if s.err == nil {
		s.carryDetours(loads, first, end)
	}
}

// chances returns how likely each run of destinations is to be walked, and whether they are too few for a close estimate.
// With faults, each failed link has an equal share of the walks for the destinations that it served.
func (s *surveyor) chances(bounds []int32, intact *routing.Plan) (chances []float64, rough bool) {
	const perLink, fewest = 4 * batches, batches
	runs := len(bounds) - 1
	cost := 2*s.fabric.Chips() + tableWork(s.router)/runs
	if intact == nil { // its tables are by chip, and it reads them port by port
		cost = 2*s.fabric.Chips() + 2*tableWork(s.router)/len(s.demand.hosts)
	}
	chances = make([]float64, runs)
	var failed []int32
	for link := int32(0); intact != nil && int(link) < len(s.peer); link++ {
		if s.peer[link] < 0 && intact.Fabric.Link(link).Kind != fabric.Unwired {
			failed = append(failed, link)
		}
	}
	walks := float64(max(fewest, s.budget.Repairs/cost))
	if intact == nil {
		walks = float64(max(fewest, s.budget.Sample/cost))
	}
	each := min(perLink, walks*3/5/float64(max(1, len(failed))))
	if intact == nil || each < batches {
		return slices.Repeat([]float64{min(1, walks/float64(runs))}, runs), walks < float64(runs)
	}
	for _, link := range failed {
		// The nearest destinations depend on the link most, and each has a part of the change all to itself.
		served := s.served(intact, link, bounds)
		distance := distancesFrom(intact.Fabric, intact.Fabric.Link(link).To)
		slices.SortStableFunc(served, func(a, b int) int {
			return cmp.Compare(distance[s.fabric.Home(bounds[a])], distance[s.fabric.Home(bounds[b])])
		})
		nearest := min(len(served), int(each)*2/3)
		for _, run := range served[:nearest] {
			chances[run] = 1
		}
		served = served[nearest:]
		for _, run := range served {
			chances[run] = min(1, chances[run]+each/float64(len(served)))
		}
	}
	return chances, each < perLink/2
}

// served returns the runs of destinations to which some route may take a link: those for which a route that
// starts at its chip does.
func (s *surveyor) served(plan *routing.Plan, link int32, bounds []int32) (runs []int) {
	f := plan.Fabric
	from := f.Link(link).From
	twinned := f.Link(f.Out(from+1, 0)-1).Kind == fabric.Internal
	var hops []route.Hop
	for run, dst := range bounds[:len(bounds)-1] {
		// Only in a tree of one-chip switches may a route be taken up at a switch without endpoints.
		takes := f.Chip(from).Endpoints == 0 && (!plan.Tree || twinned)
		if !takes && f.Home(dst) != from {
			hops = plan.Router.Next(hops[:0], from, dst, 0)
			takes = slices.ContainsFunc(hops, func(hop route.Hop) bool {
				first := f.Out(from, hop.Port)
				return first <= link && link < first+hop.Width()
			})
		}
		if takes {
			runs = append(runs, run)
		}
	}
	return runs
}

// agreed returns, for each link, the mean load of its tier, or the least that its own readings allow if that is more.
// Unless the sample is rough, readings that agree well are taken as they are.
func agreed(f *fabric.Fabric, byBatch []readings, rough bool) []float64 {
	const errors = 2.5
	loads := make([]float64, len(byBatch))
	margins := make([]float64, len(byBatch))
	carried := make([]float64, len(f.Tiers()))
	capacities := make([]float64, len(f.Tiers()))
	for link := range byBatch {
		mean, variance := byBatch[link].estimate()
		loads[link], margins[link] = mean, errors*math.Sqrt(variance)
		if !rough && margins[link] < mean*2/3 {
			margins[link] = 0
		}
		if l := f.Link(int32(link)); l.Kind != fabric.Unwired {
			carried[l.Tier] += loads[link]
			capacities[l.Tier] += capacity(l)
		}
	}
	for link, load := range loads {
		if l := f.Link(int32(link)); l.Kind != fabric.Unwired {
			loads[link] = max(carried[l.Tier]/capacities[l.Tier]*capacity(l), load-margins[link])
		}
	}
	return loads
}

// sparse returns the exact loads of a demand in which each destination hears from few chips, if that is within the budget.
func (s *surveyor) sparse(ctx context.Context) (_ Loads, ok bool) {
	bounds := runsOf(s.fabric, routing.ByChip(s.router))
	perTable := tableWork(s.router) / (len(bounds) - 1)
	var flows []traffic.Flow
	var work int
	for run, first := range bounds[:len(bounds)-1] {
		flows = s.demand.flowsInto(flows[:0], first, bounds[run+1])
		var sources int
		for _, flow := range flows {
			sources += int(s.demand.run[flow.End-1]-s.demand.run[flow.First]) + 1
		}
		if sources > 0 {
			work += min(sources*usualHops, s.fabric.Chips()) + perTable
		}
	}
	if work > s.exactBudget() {
		return Loads{}, false
	}
	loads := s.demand.atEndpoints()
	work = 0
	for run, first := range bounds[:len(bounds)-1] {
		s.aim(first)
		s.demand.eachSource(first, bounds[run+1], s.start)
		s.follow(loads.Links)
		work += len(s.edges)
		// The routes may be much longer or wider than usual.
		expected := float64(work) * float64(len(bounds)) / float64(run+1)
		if s.err != nil || ctx.Err() != nil || work > s.exactBudget()/16 && expected > 2*float64(s.exactBudget()) {
			return Loads{}, false
		}
	}
	return loads, true
}
