package routewalk_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
	"github.com/netdse/netdse/simcore/internal/families/familytest"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/routing/tables"
	"github.com/netdse/netdse/simcore/route"
)

func permutations(count int32) (all [][]int32) {
	if count == 0 {
		return [][]int32{nil}
	}
	for _, shorter := range permutations(count - 1) {
		for place := range int(count) {
			all = append(all, slices.Insert(slices.Clone(shorter), place, count-1))
		}
	}
	return all
}

func worstOnEqualLinks(t *testing.T, budget routewalk.Budget, plan *routing.Plan) (load float64, sampled bool) {
	t.Helper()
	load, sampled, err := budget.WorstPermutation(t.Context(), plan, slices.Repeat([]float64{1}, plan.Fabric.Ports()))
	if err != nil {
		t.Fatal(err)
	}
	return load, sampled
}

func TestTheWorstPermutationIsTheWorstOfAll(t *testing.T) {
	graph := testkit.File(t, "five.edges", "a b\nb c\nc d\nd a\nd e\ne b\na b\n")
	f := familytest.Build("file p=1 path=" + graph).Fabric
	all := tables.New(f, 4)
	pairs := familytest.Build("torus dims=3 p=2")
	rng := rand.New(rand.NewPCG(1, 1))
	for _, c := range []struct {
		name string
		plan routing.Plan
	}{
		{name: "minimal", plan: routing.Plan{Fabric: f, Router: all.Single()}},
		{name: "random", plan: routing.Plan{Fabric: f, Router: all}},
		{name: "ecmp", plan: routing.Plan{Fabric: f, Router: all, Choice: route.PerFlow}},
		{name: "with a fault", plan: withFault(routing.Plan{Fabric: f, Router: all.Single()}, rng)},
		{name: "two endpoints on a switch", plan: routing.Plan{Fabric: pairs.Fabric, Router: pairs.Minimal}},
	} {
		width := make([]float64, c.plan.Fabric.Ports())
		for link := range width {
			width[link] = 1 + rng.Float64()
		}
		var want float64
		for _, permutation := range permutations(int32(c.plan.Fabric.Endpoints())) {
			loads := usualLoads(t, routewalk.Usual(), &c.plan, familytest.Permutation(permutation))
			for link := range width {
				want = max(want, loads.Links[link]/width[link])
			}
		}
		got, sampled, err := routewalk.Usual().WorstPermutation(t.Context(), &c.plan, width)
		testkit.Near(t, c.name, got, want, 1e-9)
		if sampled || err != nil {
			t.Errorf("%s: sampled is %v, with the error %v", c.name, sampled, err)
		}
	}
}

func TestTheSearchAmongSuspectsFindsTheWorstPermutation(t *testing.T) {
	t.Parallel()
	for _, network := range sampledNetworks {
		for _, algorithm := range []string{"minimal", "random"} {
			plan := planFor(network, algorithm)
			want, _ := worstOnEqualLinks(t, routewalk.Usual(), &plan)
			got, sampled := worstOnEqualLinks(t, routewalk.Budget{}, &plan)
			onlyALowerBound := algorithm == "random" || strings.HasPrefix(network, "jellyfish")
			if !sampled || got > want*(1+1e-9) || got < 0.95*want && !onlyALowerBound {
				t.Errorf("%s, %s: got %v, want %v; sampled is %v", network, algorithm, got, want, sampled)
			}
		}
	}
}

// The link after place y of the second dimension serves 48y sources and 8(32-y) destinations. At y = 5 that is a flow
// each for 216.
func TestTheWorstPermutationOfALargeMeshLiesOffItsCentre(t *testing.T) {
	t.Parallel()
	n := familytest.Build("mesh dims=48x32x8")
	got, _ := worstOnEqualLinks(t, routewalk.Usual(), &routing.Plan{Fabric: n.Fabric, Router: n.Minimal})
	testkit.Near(t, "the load", got, 216, 0)
}
