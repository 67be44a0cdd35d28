package ports_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/netdse/netdse/dse/ports"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology/twin"
	"github.com/netdse/netdse/spaces"
)

// walked returns a design's routes as the walker finds them, which shares no code with the counting of paths.
func walked(t *testing.T, format string, args ...any) model.Routes {
	t.Helper()
	_, routes := built(t, fmt.Sprintf(format, args...))
	return routes
}

// built returns the network of a study's one design, and its routes.
func built(t *testing.T, text string) (*simcore.Machine, model.Routes) {
	t.Helper()
	study, err := spaces.Read(strings.NewReader(text), "test", spaces.Options{})
	if err != nil {
		t.Fatal(err)
	}
	design := testkit.Must(study.Only())
	blueprint := testkit.Must(simcore.Builtin().Fit(design.Network, design.Jobs(), design.Simulation.Memory))
	machine := testkit.Must(blueprint.Build())
	routes := testkit.Must(machine.Inspect(t.Context(), blueprint.Place(*design.Workload)))
	if routes.Unsafe != nil {
		t.Fatalf("%s: %v", text, routes.Unsafe)
	}
	return machine, routes
}

// spaced writes numbers as a study lists ports.
func spaced[T int | uint64](numbers []T) string { return strings.Trim(fmt.Sprint(numbers), "[]") }

func TestNoSingleWiringBeatsTheOptimalOne(t *testing.T) {
	t.Parallel()
	const study = "{topology: {family: ndt, k: %s, ports: %v}, switch: {vcs: 16}, %s}"
	uses := []string{
		"workload: {pattern: uniform}",
		"workload: {pattern: complement}",
		"workload: {pattern: shuffle}",
		"workload: {pattern: tornado}",
		"workload: {pattern: random-permutation}, routing: {ties: parity}",
		"workload: {pattern: hotspot, fraction: 0.03}",
		"workload: {ranks: 17}, routing: {ties: positive}",
		"workload: {ranks: 20, placement: random}, routing: {ties: parity}",
		"workload: {pattern: shuffle}, link: {tiers: {internal: {parallel: 2}}}",
		"workload: {pattern: uniform}, host: {xpus: 4, nics: 2}",
		"workload: {jobs: [{pattern: complement, load: 0.2}, {pattern: neighbour, load: 0.1}]}",
		"workload: {pattern: shuffle}, routing: valiant",
		"workload: {pattern: shuffle}, routing: shortest",
		"workload: {pattern: shuffle}, faults: 3%",
	}
	for _, sides := range [][]int{{4, 6}, {3, 5}, {4, 4, 3}, {5, 3, 4}} {
		for _, use := range uses {
			bound := func(wiring any) float64 { return walked(t, study, param.Ints(sides...), wiring, use).Bound }
			var best float64
			for mask := range twin.Wirings(len(sides), true) {
				best = max(best, bound(uint64(mask)))
			}
			testkit.Near(t, fmt.Sprint(sides, use), bound("optimal"), best, 1e-9)
			if each := bound("per-node"); each < best-1e-9 {
				t.Errorf("%v %s: a wiring for each node gives %v, and one for all %v", sides, use, each, best)
			}
		}
	}
}

func TestTheBusiestLinkDecidesWhereTransitMisleads(t *testing.T) {
	q := ports.NDT{Sides: []int{4, 4, 8}, Options: ports.Options{Traffic: "transpose"}}
	wirings := testkit.Must(q.Rank(t.Context(), 0, "")).Wirings
	const study = "{topology: {family: ndt, k: [4, 4, 8], ports: %v}, workload: {pattern: transpose}}"
	testkit.Near(t, "the optimal wiring", walked(t, study, "optimal").Bound, wirings[0].ThroughputBound, 1e-9)
	if wirings[0].ThroughputBound < walked(t, study, 41).Bound {
		t.Errorf("mask 41 beats %+v", wirings[0])
	}
	checkRanked(t, wirings)
}

func checkRanked(t *testing.T, wirings []ports.Wiring) {
	t.Helper()
	for i, w := range wirings[1:] {
		before := wirings[i]
		better := w.ThroughputBound > before.ThroughputBound
		if math.Abs(w.ThroughputBound-before.ThroughputBound) < 1e-12 {
			better = w.Transit < before.Transit
		}
		if better {
			t.Errorf("%+v ranks after %+v", w, before)
		}
	}
}

func TestNoOrderOfDimensionsBeatsTheOptimalOne(t *testing.T) {
	t.Parallel()
	for _, pattern := range []string{"uniform", "shuffle"} {
		const study = "{topology: {family: ndt, k: [3, 6, 4], order: %s, ports: %v}, workload: {pattern: %s}}"
		var best float64
		for _, order := range []string{"0 1 2", "0 2 1", "1 0 2", "1 2 0", "2 0 1", "2 1 0"} {
			q := ports.NDT{Sides: []int{3, 6, 4}, Order: order, Options: ports.Options{Traffic: pattern}}
			for _, w := range testkit.Must(q.Rank(t.Context(), 0, "")).Wirings {
				routes := walked(t, study, order, w.Mask, pattern)
				testkit.Near(t, fmt.Sprint(pattern, order, w.Card0, ": bound"), w.ThroughputBound, routes.Bound, 1e-9)
				testkit.Near(t, fmt.Sprint(pattern, order, w.Card0, ": hops"), w.MeanHops, routes.Hops, 1e-9)
				best = max(best, routes.Bound)
			}
			const twoVCsSuffice = `{topology: {family: ndt, k: [4, 6, 5], order: %s, ports: canonical},
				switch: {vcs: 2}, workload: {ranks: 2}}`
			walked(t, twoVCsSuffice, order)
		}
		q := ports.NDT{Sides: []int{3, 6, 4}, Order: "optimal", Options: ports.Options{Traffic: pattern}}
		leader := testkit.Must(q.Rank(t.Context(), 1, "")).Wirings[0]
		testkit.Near(t, pattern+" by ports ndt", leader.ThroughputBound, best, 1e-9)
		testkit.Near(t, pattern+" in a study", walked(t, study, "optimal", "optimal", pattern).Bound, best, 1e-9)
	}
}

func TestTheOptimalOrderOfUnequalRingsIsAsGoodAsListingThemSo(t *testing.T) {
	const study = "topology: {family: ndt, %s}"
	testkit.Near(t, "4x8x4", walked(t, study, "k: [4, 8, 4]").Bound, 0.44, 0.005)
	reordered := walked(t, study, "k: [4, 8, 4], order: optimal")
	testkit.Near(t, "4x8x4 in its best order", reordered.Bound, walked(t, study, "k: [4, 4, 8]").Bound, 1e-9)
}

func TestNoSplitOfATwinSwitchBeatsTheOptimalOne(t *testing.T) {
	t.Parallel()
	var splits []string
	for mask := range twin.Wirings(3, false) {
		splits = append(splits, spaced(mask.Split(3).Ports()))
	}
	for seed := range 4 {
		const study = `{topology: {family: xgft, m: [3, 3, 3]}, switch: {architecture: twin, split: "%s"},
			link: {tiers: {internal: {rate: 100Gbps}}}, workload: {pattern: random-permutation, seed: %d}}`
		var best float64
		for _, leaves := range splits {
			for _, middle := range splits {
				best = max(best, walked(t, study, leaves+" / "+middle+" / 0 1 2", seed).Bound)
			}
		}
		testkit.Near(t, fmt.Sprint("seed ", seed), walked(t, study, "optimal", seed).Bound, best, 1e-9)

		q := ports.Tree{K: 3, N: 3, Options: ports.Options{
			Traffic: "random-permutation",
			Set:     []string{fmt.Sprint("workload.seed=", seed), "link.tiers.internal.rate=100Gbps"},
		}}
		var found []string
		for _, stage := range testkit.Must(q.Split(t.Context())).Stages {
			found = append(found, spaced(stage.Chip0))
		}
		advised := walked(t, study, strings.Join(found, " / "), seed)
		testkit.Near(t, fmt.Sprint("ports twin, seed ", seed), advised.Bound, best, 1e-9)
	}
}
