package simcore_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
)

var sampledNetworks = []string{
	"torus, dims: [8, 5, 4]", "mesh, dims: [6, 5, 5]", "mesh, dims: [20, 4], p: 2", "ndt, k: [4, 4, 5], ports: canonical",
	"fattree, radix: 10", "fattree, radix: 8, taper: 3", "hyperx", "dragonfly", "megafly", "slimfly", "symsig", "pdn",
	"galaxyfly, n: 3, q: 5, a: 3, p: 4", "jellyfish, radix: 10", "hammingmesh", "rail, radix: 16", "railonly",
}

func pick(rng *rand.Rand, options ...string) string { return options[rng.IntN(len(options))] }

// A small network has few links to pool, so it gets more routes for each than a large one does.
func TestSampledBoundsAreWithinFivePercentOfExactOnes(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 3))
	for _, network := range sampledNetworks {
		for _, faults := range []string{"0", "0.003"} {
			// ECMP is left out: its flows are hashed one by one until they are so many that they spread as random routes do.
			study := fmt.Sprintf("{endpoints: 150, topology: {family: %s}, routing: %s, switch: {vcs: 32}, faults: %s, workload: {%s}}",
				network, pick(rng, "minimal", "minimal", "random", "adaptive", "valiant", "up-down"), faults,
				pick(rng, "pattern: uniform", "pattern: hotspot, fraction: 0.01", "pattern: adversarial, group: 30", "ranks: 100, placement: random"))
			m := build(t, "%s", study)
			budget := routewalk.Usual()
			want, _ := m.BusiestWithin(t.Context(), budget, m.Workload)
			budget.Exact, budget.Routes = 0, 4096*m.Fabric.Ports()
			budget.Sample = 16 * m.Fabric.Chips()
			got, loads := m.BusiestWithin(t.Context(), budget, m.Workload)
			if !loads.Sampled {
				t.Errorf("%s was not sampled", study)
			}
			if loads.Rough { // the result says that the bound may be too high, so it must not be too low
				got = max(got, want)
			}
			testkit.Near(t, study, got, want, 0.05*want)
		}
	}
}

// Half of what each half of a mesh sends crosses the middle of its longest side, k, so the bound is 4/k.
func TestTheBoundOfALargeMeshIsThatOfItsMiddle(t *testing.T) {
	t.Parallel()
	for study, want := range map[string]float64{
		"topology: {family: mesh, dims: [32, 32, 32]}":                      4.0 / 32,
		"topology: {family: mesh, dims: [16, 1024]}":                        4.0 / 1024,
		"topology: {family: mesh, dims: [128, 96], p: 2}, routing: valiant": 4.0 / 128 / 2 / 2,
	} {
		routes := build(t, "{%s}", study).Trial.Routes
		testkit.Near(t, study, routes.Bound, want, 0.05*want)
		if !routes.EstimatedBound || routes.RoughBound || routes.Limit < want {
			t.Errorf("%s: estimated %v, rough %v, with a limit of %v", study, routes.EstimatedBound, routes.RoughBound, routes.Limit)
		}
	}
}

func TestTheSearchForTheWorstPermutationOfALargeNetworkFindsThatOfASmallOne(t *testing.T) {
	t.Parallel()
	for _, network := range sampledNetworks {
		for _, routing := range []string{"minimal", "random"} {
			m := build(t, "{endpoints: 150, topology: {family: %s}, routing: %s, switch: {vcs: 32}}", network, routing)
			want, _, _ := m.WorstWithin(t.Context(), routewalk.Usual())
			got, sampled, err := m.WorstWithin(t.Context(), routewalk.Budget{})
			rough := routing == "random" || strings.HasPrefix(network, "jellyfish") // where the search only promises a lower bound
			if err != nil || !sampled || got < 0.95*want && !rough || got > want*(1+1e-9) {
				t.Errorf("%s, %s: got %v, want %v; %v", network, routing, got, want, err)
			}
		}
	}
}

// The link after place y of the second dimension serves 48y sources and 8(32-y) destinations, so at y = 5 a flow each
// for 216.
func TestTheWorstPermutationOfALargeMeshLiesOffItsCentre(t *testing.T) {
	t.Parallel()
	m := testkit.Must(fit(t, "topology: {family: mesh, dims: [48, 32, 8]}").Build())
	testkit.Near(t, "the load", testkit.Must(m.WorstPermutation(t.Context())).Load, 216, 0)
}
