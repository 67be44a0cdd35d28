package routewalk

import (
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
)

// Route is the way of one packet through an empty network.
type Route struct {
	// Links starts with an injection link and ends with an ejection link.
	Links []int32
	// Shared counts the links at its start that every packet of its flow takes.
	Shared int
	// Weight is the traffic that it stands for, if every sending rank offers a load of 1.
	Weight float64
}

// Drawer follows single packets. Its draws are fixed, so that they are the same in every run.
type Drawer struct {
	plan   *routing.Plan
	peer   []int32
	stream random.Stream
	// detours sends every packet by way of a random endpoint: any, or one of vias if those are listed.
	detours bool
	vias    []int32
	hops    []route.Hop
	route   Route
}

// NewDrawer returns a Drawer for a plan that Run has walked. UGAL takes no detour in an empty network.
func NewDrawer(plan *routing.Plan) *Drawer {
	return &Drawer{plan: plan, peer: routing.Peers(plan.Fabric), stream: random.New(0, 0), detours: plan.Detour == route.DetourAlways}
}

// Draw returns a route between two endpoints, which is valid until the next.
func (d *Drawer) Draw(src, dst int32) *Route {
	f, r := d.plan.Fabric, &d.route
	r.Links = append(r.Links[:0], f.Injection(src))
	r.Shared = 0
	chip := f.Home(src)
	if d.detours {
		via := random.Below(d.stream.Uint64(), int32(f.Endpoints()))
		if d.vias != nil {
			via = d.vias[int(via)%len(d.vias)]
		}
		r.Shared = 1
		chip = d.leg(chip, src, via)
	}
	d.leg(chip, src, dst)
	r.Links = append(r.Links, f.Ejection(dst))
	if r.Shared == 0 {
		r.Shared = len(r.Links)
	}
	return r
}

// leg extends the route from a chip to that of an endpoint, which it returns.
func (d *Drawer) leg(chip, src, target int32) int32 {
	f, r := d.plan.Fabric, &d.route
	home := f.Home(target)
	for state := route.State(0); chip != home; {
		if len(r.Links) > 4*f.Links() {
			panic("a route runs in a loop") // that a walk of sampled destinations has missed
		}
		d.hops = d.plan.Router.Next(d.hops[:0], chip, target, state)
		hop := d.hops[0]
		if len(d.hops) > 1 || hop.Ports > 1 {
			hop = d.pick(chip, src, target)
		}
		link := f.Out(chip, hop.Port)
		r.Links = append(r.Links, link)
		chip = d.peer[link]
		state = hop.State
	}
	return home
}

func (d *Drawer) pick(chip, src, target int32) route.Hop {
	if d.plan.Choice == route.PerFlow {
		return routing.Pick(d.hops, routing.FlowBits(src, target, chip))
	}
	if d.route.Shared == 0 {
		d.route.Shared = len(d.route.Links)
	}
	best := routing.Escape
	for _, hop := range d.hops {
		best = min(best, routing.Preference(hop))
	}
	preferred := slices.DeleteFunc(d.hops, func(hop route.Hop) bool { return routing.Preference(hop) != best })
	return routing.Pick(preferred, d.stream.Uint64())
}

// Sample visits about so many routes that together stand for a demand. It reports whether they are all that there are.
// Where each destination needs a table that takes long to make, the routes lead to only a few.
func (d *Drawer) Sample(demand traffic.Demand, count int, visit func(*Route)) (complete bool) {
	const fewDestinations = 24
	ranks := make([]int32, len(demand.Endpoint))
	stride := random.Stride(len(ranks))
	for i := range ranks {
		ranks[i] = int32(i * stride % len(ranks))
	}
	if tableWork(d.plan.Router) > tabledBudget {
		ranks = slices.DeleteFunc(ranks, func(rank int32) bool { return len(demand.Pattern.Into(nil, rank)) == 0 })
		ranks = ranks[:min(len(ranks), fewDestinations)]
		d.vias = nil
		for _, rank := range ranks {
			d.vias = append(d.vias, demand.Endpoint[rank])
		}
	}
	slices.Sort(ranks)
	pairs, total := volume(demand, ranks)
	switch {
	case pairs == 0:
		return true
	case pairs <= count:
		return d.everyPair(demand, ranks, count/pairs, visit) && d.vias == nil
	}
	d.strata(demand, ranks, total/float64(count), visit)
	return false
}

// volume returns the pairs that send to some ranks, and their traffic.
func volume(demand traffic.Demand, ranks []int32) (pairs int, total float64) {
	var flows []traffic.Flow
	for _, rank := range ranks {
		flows = demand.Pattern.Into(flows[:0], rank)
		for _, flow := range flows {
			pairs += int(flow.End - flow.First)
			total += float64(flow.Weight * float64(flow.End-flow.First))
		}
	}
	return pairs, total
}

// everyPair draws so many routes for each pair that has a choice of them, and reports whether none had.
func (d *Drawer) everyPair(demand traffic.Demand, ranks []int32, draws int, visit func(*Route)) (complete bool) {
	complete = true
	var flows []traffic.Flow
	for _, rank := range ranks {
		dst := demand.Endpoint[rank]
		flows = demand.Pattern.Into(flows[:0], rank)
		for _, flow := range flows {
			for _, src := range demand.Endpoint[flow.First:flow.End] {
				r := d.Draw(src, dst)
				if r.Shared == len(r.Links) {
					r.Weight = flow.Weight
					visit(r)
					continue
				}
				complete = false
				r.Weight = flow.Weight / float64(draws)
				for range draws {
					visit(d.Draw(src, dst))
				}
			}
		}
	}
	return complete
}

// strata lays the traffic to some ranks end to end, and draws one route from each stretch of the given weight.
func (d *Drawer) strata(demand traffic.Demand, ranks []int32, weight float64, visit func(*Route)) {
	d.route.Weight = weight
	var flows []traffic.Flow
	var passed, stretch float64
	next := weight * random.Fraction(d.stream.Uint64())
	for _, rank := range ranks {
		flows = demand.Pattern.Into(flows[:0], rank)
		for _, flow := range flows {
			end := passed + float64(flow.Weight*float64(flow.End-flow.First))
			for next < end {
				src := min(flow.First+int32((next-passed)/flow.Weight), flow.End-1)
				visit(d.Draw(demand.Endpoint[src], demand.Endpoint[rank]))
				stretch++
				next = weight * (stretch + random.Fraction(d.stream.Uint64()))
			}
			passed = end
		}
	}
}
