package algorithms

import (
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
	"github.com/netdse/netdse/simcore/internal/families/familytest"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

func checkFreeOfDeadlock(t *testing.T, f *fabric.Fabric, router route.Router) {
	t.Helper()
	plan := &routing.Plan{Fabric: f, Router: router}
	result := testkit.Must(routewalk.Run(t.Context(), plan, familytest.Uniform(f.Endpoints())))
	if cycle := result.Dependencies.Cycle(func(_ int32, class int) int { return class }); cycle != nil {
		t.Errorf("it can deadlock: %s", routing.Describe(f, cycle))
	}
}

func TestEitherOrderOffersTwoRoutesInAnyNumberOfDimensions(t *testing.T) {
	for _, spec := range []string{"mesh dims=4x3", "mesh dims=3x3x3", "hyperx dims=3x3x2 p=1", "cmesh k=6 p=1"} {
		built := familytest.Build(spec)
		router := testkit.Must(newEitherOrder(route.Basis{Steps: built.Steps}))
		checkFreeOfDeadlock(t, built.Fabric, router)
		routes := familytest.Routes(built.Fabric, router, 0, int32(built.Fabric.Endpoints()-1))
		if len(routes) != 2 || routes[0].Share != 0.5 || routes[0].Links[0] == routes[1].Links[0] {
			t.Errorf("%s: the routes between two corners are %v", spec, routes)
		}
	}
}

func TestLeastLatencyTakesTheTimesThatFloydAndWarshallFind(t *testing.T) {
	built := familytest.Build("jellyfish switches=14 degree=3 p=1").Fabric
	f := built.WithCables(func(link int32) fabric.Cable {
		cable := min(link, built.Link(link).Reverse)
		return fabric.Cable{Parallel: 1, Rate: unit.Gbps, Latency: unit.Time(1 + cable*cable%11)}
	})
	const chips, far = 14, 1000
	var least [chips][chips]unit.Time
	for from := range least {
		for to := range least {
			if to != from {
				least[from][to] = far
			}
		}
	}
	for link := range int32(f.Ports()) {
		if l := f.Link(link); l.Kind == fabric.Network {
			least[l.From][l.To] = l.Latency
		}
	}
	for via := range least {
		for from := range least {
			for to := range least {
				least[from][to] = min(least[from][to], least[from][via]+least[via][to])
			}
		}
	}
	router := testkit.Must(newLeastLatency(route.Basis{Fabric: f}))
	checkFreeOfDeadlock(t, f, router)
	for src := range int32(chips) {
		for dst := range int32(chips) {
			var got unit.Time
			for _, link := range familytest.Routes(f, router, src, dst)[0].Links {
				got += f.Link(link).Latency
			}
			if got != least[src][dst] {
				t.Errorf("from %d to %d takes %s, want %s", src, dst, got, least[src][dst])
			}
		}
	}
}
