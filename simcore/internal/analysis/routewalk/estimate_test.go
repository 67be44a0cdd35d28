package routewalk_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
	"github.com/netdse/netdse/simcore/internal/families/familytest"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/routing/tables"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
)

// Each of these has about 150 endpoints.
var sampledNetworks = []string{
	"torus dims=8x5x4", "mesh dims=6x5x5", "mesh dims=20x4 p=2", "ndt k=4x4x5 ports=canonical", "fattree radix=10",
	"fattree radix=8 taper=3", "hyperx", "dragonfly", "megafly", "slimfly", "symsig", "pdn",
	"galaxyfly n=3 q=5 a=3 p=4", "jellyfish radix=10", "hammingmesh", "rail radix=16", "railonly",
}

// planFor routes one of those networks by an algorithm. One without routers of its own is routed from tables.
func planFor(network, algorithm string) routing.Plan {
	spec := network + " endpoints=150"
	shape := testkit.Must(familytest.Fit(spec))
	n := familytest.Build(spec)
	f := n.Fabric
	if n.Minimal == nil {
		all := tables.New(f, 8)
		n.Minimal = all.Single()
		n.Diverse = all
	}
	if n.Diverse == nil {
		n.Diverse, _ = tables.Shortest(f)
	}
	plan := routing.Plan{Fabric: f, Router: n.Minimal, Grid: shape.Grid, Tree: shape.Stages > 0}
	switch {
	case algorithm == "adaptive" && n.Steps != nil:
		plan.Router = routing.WithEscape(f, n.Steps, n.Minimal)
	case algorithm == "adaptive" || algorithm == "random":
		plan.Router = n.Diverse
	case algorithm == "valiant":
		plan.Detour = route.DetourAlways
	case algorithm == "up-down":
		plan.Router = tables.New(f, 1).Single()
	}
	return plan
}

// withFault returns the plan with one of its cables lost.
func withFault(plan routing.Plan, rng *rand.Rand) routing.Plan {
	f := plan.Fabric
	failed := rng.Int32N(int32(f.Ports()))
	for f.Link(failed).Kind != fabric.Network {
		failed = rng.Int32N(int32(f.Ports()))
	}
	working := f.WithCables(func(link int32) fabric.Cable {
		if link == failed || link == f.Link(failed).Reverse {
			return fabric.Cable{}
		}
		return f.Link(link).Cable
	})
	router := tables.Repair(working, plan.Router, 2, plan.Tree)
	plan = plan.Repaired(router, router.Spare)
	plan.Fabric = working
	return plan
}

// towardsNextGroup is traffic in which each group of 30 ranks sends evenly to the next.
type towardsNextGroup struct{ groups int32 }

const groupSize = 30

func (towardsNextGroup) Sends(int32) float64 { return 1 }

func (p towardsNextGroup) Draw(src int32, bits uint64) int32 {
	return (src/groupSize+1)%p.groups*groupSize + int32(bits%groupSize)
}

func (p towardsNextGroup) Into(flows []traffic.Flow, dst int32) []traffic.Flow {
	first := (dst/groupSize + p.groups - 1) % p.groups * groupSize
	return append(flows, traffic.Flow{First: first, End: first + groupSize, Weight: 1.0 / groupSize})
}

// withHotSpot is uniform traffic of which a hundredth goes to rank 0 instead.
type withHotSpot struct{ ranks int32 }

func (withHotSpot) Sends(int32) float64 { return 1 }

func (p withHotSpot) Draw(_ int32, bits uint64) int32 {
	if bits%100 == 0 {
		return 0
	}
	return int32(bits / 100 % uint64(p.ranks))
}

func (p withHotSpot) Into(flows []traffic.Flow, dst int32) []traffic.Flow {
	weight := 0.99 / float64(p.ranks)
	if dst == 0 {
		weight += 0.01
	}
	return append(flows, traffic.Flow{End: p.ranks, Weight: weight})
}

func demandOfKind(kind, endpoints int, rng *rand.Rand) (name string, demand traffic.Demand) {
	demand = familytest.Uniform(endpoints)
	switch kind {
	case 0:
		return "uniform", demand
	case 1:
		demand.Pattern = withHotSpot{ranks: int32(endpoints)}
		return "a hot spot", demand
	case 2:
		demand.Pattern = towardsNextGroup{groups: 5}
		demand.Endpoint = demand.Endpoint[:5*groupSize]
		return "adversarial", demand
	}
	demand = familytest.Uniform(100)
	for rank, endpoint := range rng.Perm(endpoints)[:100] {
		demand.Endpoint[rank] = int32(endpoint)
	}
	return "scattered ranks", demand
}

// usualLoads returns those of an empty network.
func usualLoads(t *testing.T, budget routewalk.Budget, plan *routing.Plan, demand traffic.Demand) routewalk.Loads {
	result := testkit.Must(budget.Run(t.Context(), plan, demand))
	if plan.Detour == route.DetourAlways {
		return result.Around
	}
	return result.Direct
}

// A small network has few links to pool, so it gets more routes for each than a large one does. ECMP is left out: its
// flows are hashed one by one until they are so many that they spread as random routes do.
func TestTheSampledLoadOfTheBusiestLinkIsWithinFivePercentOfTheExactOne(t *testing.T) {
	t.Parallel()
	algorithms := []string{"minimal", "minimal", "random", "adaptive", "valiant", "up-down"}
	cases := rand.New(rand.NewPCG(1, 3))
	rng := rand.New(rand.NewPCG(2, 3))
	for _, network := range sampledNetworks {
		for _, faulty := range []bool{false, true} {
			algorithm := algorithms[cases.IntN(len(algorithms))]
			plan := planFor(network, algorithm)
			if faulty {
				plan = withFault(plan, rng)
			}
			pattern, demand := demandOfKind(cases.IntN(4), plan.Fabric.Endpoints(), rng)
			what := fmt.Sprintf("%s, %s, %s, with a fault: %v", network, algorithm, pattern, faulty)
			want := slices.Max(usualLoads(t, routewalk.Usual(), &plan, demand).Links)

			budget := routewalk.Usual()
			budget.Exact = 0
			budget.Routes = 4096 * plan.Fabric.Ports()
			budget.Sample = 16 * plan.Fabric.Chips()
			loads := usualLoads(t, budget, &plan, demand)
			if !loads.Sampled {
				t.Errorf("%s was not sampled", what)
			}
			got := slices.Max(loads.Links)
			if loads.Rough { // the result says that the load may be too low, so it must not be too high
				got = max(got, want)
			}
			testkit.Near(t, what, got, want, 0.05*want)
		}
	}
}

func TestAPermutationHasExactLoadsEvenIfTheDestinationsAreSampled(t *testing.T) {
	n := familytest.Build("torus dims=12x12")
	f := n.Fabric
	demand := shifted(f.Endpoints(), 14)
	budget := routewalk.Budget{Exact: 20 * f.Endpoints()}
	got := testkit.Must(budget.Run(t.Context(), &routing.Plan{Fabric: f, Router: n.Minimal}, demand))
	sameLoads(t, "a shift", got.Direct.Links, familytest.Loads(f, n.Minimal, demand))
	if !got.Sampled || got.Direct.Sampled {
		t.Errorf("the dependencies are sampled: %v; the loads: %v", got.Sampled, got.Direct.Sampled)
	}
}
