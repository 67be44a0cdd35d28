package routedraw_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/internal/families/familytest"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/routing/routedraw"
	"github.com/netdse/netdse/simcore/route"
)

func TestRoutesAreDrawnAsOftenAsTheRouterOffersThem(t *testing.T) {
	const src, dst, draws = 0, 6, 20000
	n := familytest.Build("torus dims=4x4")
	f := n.Fabric
	drawer := routedraw.New(&routing.Plan{Fabric: f, Router: n.Diverse})
	shares := map[string]float64{}
	for range draws {
		shares[fmt.Sprint(drawer.Draw(src, dst).Links)] += 1.0 / draws
	}
	all := familytest.Routes(f, n.Diverse, src, dst)
	for _, r := range all {
		links := fmt.Sprint(slices.Concat([]int32{f.Injection(src)}, r.Links, []int32{f.Ejection(dst)}))
		testkit.Near(t, "the share of "+links, shares[links], r.Share, 0.015)
	}
	if len(shares) != len(all) {
		t.Errorf("it draws %v, want only %v", shares, all)
	}
}

// From switch 0 to switch 9 of a 4x4 torus, a route in dimension order takes one link and then meets a tie.
func TestSharedLinksEndAtTheFirstChoice(t *testing.T) {
	n := familytest.Build("torus dims=4x4")
	for _, c := range []struct {
		name string
		plan routing.Plan
		dst  int32
		want int
	}{
		{name: "no choice", dst: 5, want: 4},
		{name: "a tie", dst: 9, want: 2},
		{name: "a hashed tie", plan: routing.Plan{Choice: route.PerFlow}, dst: 9, want: 5},
		{name: "Valiant", plan: routing.Plan{Detour: route.DetourAlways}, dst: 5, want: 1},
		{name: "UGAL", plan: routing.Plan{Detour: route.DetourIfCongested}, dst: 5, want: 4},
	} {
		c.plan.Fabric = n.Fabric
		c.plan.Router = n.Minimal
		if got := routedraw.New(&c.plan).Draw(0, c.dst); got.Shared != c.want {
			t.Errorf("%s: got %+v, want %d shared links", c.name, got, c.want)
		}
	}
}

func TestASampleCarriesTheLoadsOfItsDemand(t *testing.T) {
	n := familytest.Build("torus dims=5x5 p=4")
	f := n.Fabric
	demand := familytest.Uniform(f.Endpoints())
	for _, c := range []struct {
		name      string
		plan      routing.Plan
		routes    int
		legs      float64
		complete  bool
		tolerance float64
	}{
		{name: "every pair", plan: routing.Plan{Router: n.Minimal}, routes: 10000, legs: 1, complete: true, tolerance: 1e-9},
		{name: "some pairs", plan: routing.Plan{Router: n.Minimal}, routes: 7000, legs: 1, tolerance: 0.1},
		{name: "a choice", plan: routing.Plan{Router: n.Diverse}, routes: 30000, legs: 1, tolerance: 0.1},
		{
			name: "detours", plan: routing.Plan{Router: n.Minimal, Detour: route.DetourAlways},
			routes: 30000, legs: 2, tolerance: 0.1,
		},
	} {
		c.plan.Fabric = f
		got := make([]float64, f.Links())
		complete := routedraw.New(&c.plan).Sample(demand, c.routes, func(r *routedraw.Route) {
			for _, link := range r.Links {
				got[link] += r.Weight
			}
		})
		if complete != c.complete {
			t.Errorf("%s: complete is %v", c.name, complete)
		}
		for link, load := range familytest.Loads(f, c.plan.Router, demand)[:f.Ports()] {
			want := c.legs * load
			testkit.Near(t, fmt.Sprintf("%s: the load of link %d", c.name, link), got[link], want, c.tolerance*want)
		}
	}
}

// costlyTables is a router whose tables would take too long to make for all destinations.
type costlyTables struct{ route.Router }

func (costlyTables) Tables() routing.Tables { return routing.Tables{Work: 1 << 40} }

func TestASampleLeadsToFewDestinationsIfEachNeedsACostlyTable(t *testing.T) {
	n := familytest.Build("torus dims=9x9")
	drawer := routedraw.New(&routing.Plan{Fabric: n.Fabric, Router: costlyTables{Router: n.Minimal}})
	ejections := map[int32]bool{}
	complete := drawer.Sample(familytest.Uniform(81), 10000, func(r *routedraw.Route) {
		ejections[r.Links[len(r.Links)-1]] = true
	})
	if complete || len(ejections) != 24 {
		t.Errorf("the routes lead to %d destinations, want 24; complete is %v", len(ejections), complete)
	}
}
