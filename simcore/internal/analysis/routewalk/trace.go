package routewalk

import (
	"context"
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/analysis/balance"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/routing/tables"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
)

// Trace keeps the routes of a plan that Run has walked, with the trips of the weighted demands. It returns nil if they
// have more than so many steps, or ctx ends.
func Trace(ctx context.Context, plan *routing.Plan, demands []traffic.Demand, most int) *balance.Routes {
	f := plan.Fabric
	t := tracer{plan: plan, bounds: runsOf(f, routing.ByChip(plan.Router)), starts: make([][]int32, f.Endpoints())}
	t.routes.Adaptive = plan.Choice >= route.LeastLoaded
	w := newWalker(f, plan.Router)
	sources := tables.HostChips(f)
	ignored := make([]float64, f.Links())
	runs := len(t.bounds) - 1
	for run, first := range t.bounds[:runs] {
		w.aim(first)
		for _, chip := range sources {
			w.start(chip, 0)
		}
		w.follow(ignored)
		if run == 0 && (len(w.edges)+f.Chips())*runs > most || ctx.Err() != nil {
			return nil
		}
		t.keep(w, t.bounds[run+1])
	}
	flows := t.flows(demands)
	t.addTrips(flows, most/max(1, len(flows)))
	return &t.routes
}

type tracer struct {
	plan   *routing.Plan
	bounds []int32
	routes balance.Routes
	starts [][]int32 // by destination, then by chip: the node at which a route starts
}

// keep adds the walker's routes, which serve the endpoints from its destination up to end.
func (t *tracer) keep(w *walker, end int32) {
	base := int32(t.routes.Nodes)
	starts := slices.Clone(w.earliest)
	for _, v := range w.ready[:len(w.visits)] {
		for _, e := range w.edges[w.visits[v].firstEdge:w.visits[v].endEdge] {
			t.routes.Steps = append(t.routes.Steps, balance.Step{From: base + e.from, To: base + e.to, Link: e.link, Share: float32(e.share)})
		}
	}
	for chip := range starts {
		starts[chip] += base
	}
	for dst := w.dst; dst < end; dst++ {
		t.starts[dst] = starts
	}
	t.routes.Nodes += len(w.visits)
}

// chipFlow is the traffic from the chip of one endpoint to a run of destinations.
type chipFlow struct {
	src, dst int32
	rate     float64
}

func (t *tracer) flows(demands []traffic.Demand) (flows []chipFlow) {
	f := t.plan.Fabric
	sources := runsOf(f, true)
	offered := make([]float64, f.Chips())
	for _, demand := range demands {
		placed := newPlaced(f, demand)
		for run, dst := range t.bounds[:len(t.bounds)-1] {
			placed.into(offered, dst, t.bounds[run+1])
			for _, src := range sources[:len(sources)-1] {
				if chip := f.Home(src); offered[chip] > 0 {
					flows = append(flows, chipFlow{src, dst, offered[chip] * demand.Weight})
					offered[chip] = 0
				}
			}
		}
	}
	return flows
}

// addTrips splits each flow that UGAL routes among an even sample of the intermediates that it may draw.
func (t *tracer) addTrips(flows []chipFlow, affordable int) {
	const mostDraws = 64
	f, draws := t.plan.Fabric, 1
	if t.plan.Detour == route.DetourIfCongested {
		draws = max(1, min(f.Endpoints(), affordable, mostDraws))
	}
	drawn, stride := 0, random.Stride(f.Endpoints())
	for _, flow := range flows {
		from := f.Home(flow.src)
		for range draws {
			drawn = (drawn + stride) % f.Endpoints()
			trip := balance.Trip{Rate: float32(flow.rate / float64(draws)), Direct: t.starts[flow.dst][from]}
			trip.Detours = t.plan.Detour == route.DetourIfCongested
			if trip.Detours {
				via := t.plan.Via(flow.src, flow.dst, int32(drawn))
				trip.Legs = [2]int32{t.starts[via][from], t.starts[flow.dst][f.Home(via)]}
			}
			t.routes.Trips = append(t.routes.Trips, trip)
		}
	}
}
