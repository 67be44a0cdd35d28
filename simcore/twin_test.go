package simcore_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/topology/twin"
)

func TestSampledWiringsDoNotDeadlockAtFullLoad(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, size := range []ndtSize{{n: 2, k: 4}, {n: 2, k: 7}, {n: 3, k: 4}, {n: 3, k: 5}, {n: 4, k: 4}} {
		all := slices.Collect(twin.Wirings(size.n, true))
		mixed := ""
		for range size.nodes() {
			mixed += fmt.Sprintf("%d ", all[rng.IntN(len(all))])
		}
		wirings := map[string]string{"canonical": "canonical", "single": all[rng.IntN(len(all))].String(), "mixed": mixed}
		for kind, wiring := range wirings {
			for _, algorithm := range []string{"minimal", "adaptive"} {
				t.Run(fmt.Sprint(size, "/", kind, "/", algorithm), func(t *testing.T) {
					t.Parallel()
					if size.k > 4 || size.n > 3 {
						testkit.Long(t)
					}
					checkWiringNeedsJustItsVCs(t, size, wiring, algorithm)
				})
			}
		}
	}
}

type ndtSize struct{ n, k int }

func (s ndtSize) nodes() int { return int(math.Pow(float64(s.k), float64(s.n))) }

func checkWiringNeedsJustItsVCs(t *testing.T, size ndtSize, wiring, algorithm string) {
	micros := max(longEnoughToDeadlock, 2000/size.nodes()) // more packets give a rare cycle more chances
	study := fmt.Sprintf(`{topology: {family: ndt, n: %d, k: %d, ports: "%s"}, routing: %s,
		switch: {vcs: %%d, buffer: 4KiB}, workload: {load: saturate}, simulation: {warmup: 0us, duration: %dus}}`,
		size.n, size.k, wiring, algorithm, micros)
	needed := testkit.Must(fit(t, study, 16).Build()).Structure().VCsNeeded
	m := build(t, study, needed)
	if c := m.run(t); m.Routes.Unsafe != nil || c.Status != model.OK || c.Accepted.Mean == 0 {
		t.Errorf("with %d VCs: %v; the run is %s, accepting %v", needed, m.Routes.Unsafe, c.Status, c.Accepted.Mean)
	}
	unsafe := build(t, study, needed-1).Routes.Unsafe
	if unsafe == nil || !strings.Contains(unsafe.Reason, fmt.Sprintf("needs %d VCs", needed)) {
		t.Errorf("with one VC fewer than %d: %v", needed, unsafe)
	}
}

func TestShortestRoutingTakesTheMeanDistance(t *testing.T) {
	m := build(t, "{topology: {family: ndt, n: 3, k: 4, ports: canonical}, routing: shortest}")
	testkit.Near(t, "hops", m.Routes.Hops, 68608.0/16256, 1e-9) // from a breadth-first search outside netdse
	testkit.Near(t, "VCs", float64(m.Structure().VCsNeeded), 8, 0)
}

// In a 4-ary 3-tree the best split puts 64 paths on each direction of the internal link, and the worst 240. A host
// sends 63.
func TestTwinSwitchesAreLimitedByTheirInternalLinks(t *testing.T) {
	for _, c := range []struct {
		split    string
		parallel int
		want     float64
	}{
		{split: "optimal", parallel: 1, want: 63.0 / 64},
		{split: "optimal", parallel: 2, want: 1},
		{split: "worst", parallel: 1, want: 63.0 / 240},
		{split: "worst", parallel: 2, want: 63.0 / 120},
		{split: "0 1 2 3", parallel: 1, want: 63.0 / 240},
	} {
		m := build(t, `{topology: {family: xgft, m: [4, 4, 4]}, switch: {architecture: twin, split: "%s"},
			link: {tiers: {internal: {parallel: %d}}}}`, c.split, c.parallel)
		testkit.Near(t, fmt.Sprint(c), m.Routes.Bound, c.want, 1e-9)
		if s := m.Structure(); s.Chips != 2*48 || s.Radix != 4+c.parallel || s.Links != 128+48*c.parallel {
			t.Errorf("%v has %+v", c, s)
		}
	}
}
