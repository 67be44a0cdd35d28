package simcore_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
)

func TestEveryRoutingGetsRoundFaultsWithoutDeadlock(t *testing.T) {
	const study = `{topology: {family: %s}, routing: %s, switch: {vcs: %d, buffer: 8KiB},
		faults: {fraction: 0.1, seed: %d}, workload: {load: saturate}, simulation: {warmup: 0us, duration: 10us}}`
	var routed int
	for seed, shape := range shapes {
		others := []string{"ecmp", "adaptive", "valiant", "up-down"}
		for _, algorithm := range []string{"minimal", others[seed%len(others)]} {
			intact := testkit.Must(fit(t, study, shape, algorithm, 64, seed).Intact().Build())
			for _, vcs := range []int{intact.Structure().VCsNeeded, 32} {
				m, err := tryBuild(t, study, shape, algorithm, vcs, seed)
				if err != nil && strings.Contains(err.Error(), "falls into") {
					continue
				}
				routed++
				if err != nil || m.Routes.Unsafe != nil {
					t.Errorf("%s, %s on %d VCs: %v %v", shape, algorithm, vcs, err, m.Routes.Unsafe)
				} else if c := m.run(t); c.Status != model.OK || c.Accepted.Mean == 0 {
					t.Errorf("%s, %s on %d VCs: %s, %s", shape, algorithm, vcs, c.Status, c.Reason)
				}
			}
		}
	}
	if routed < 3*len(shapes) {
		t.Errorf("only %d of the networks stayed connected", routed)
	}
}

func TestASmallFaultCostsWhatItsCapacitySays(t *testing.T) {
	for _, c := range []struct {
		study string
		want  float64
	}{
		// A leaf's 8 endpoints send 120/127 of their traffic over 7 links in place of 8.
		{study: "topology: {family: xgft, m: [8, 16]}, faults: {links: s0-s16}", want: 7 / (8 * 120 / 127.0)},
		{
			study: "topology: {family: xgft, m: [8, 16]}, faults: {links: s16>s0}, routing: random",
			want:  7 / (8 * 120 / 127.0),
		},
		{
			study: `topology: {family: torus, dims: [9], p: 8}, link: {tiers: {dim0: {parallel: 4}}},
				faults: {links: 's0-s1:1'}`,
			want: 0.75,
		},
		// A ring of 9 has 10 pairs on each link, and a line of 9 has 4 x 5 in its middle.
		{study: "topology: {family: torus, dims: [9], p: 8}, faults: {links: s0-s1}", want: 0.5},
	} {
		m := build(t, "{%s}", c.study)
		intact := testkit.Must(testkit.Must(m.Intact().Build()).Inspect(t.Context(), m.Place(m.Workload)))
		testkit.Near(t, c.study, m.Routes.Kept(intact), c.want, 1e-9)
	}
}

func TestALargerFractionAddsToTheFaultsOfASmallerOne(t *testing.T) {
	var before []int32
	for percent := 2; percent <= 10; percent += 4 {
		m := testkit.Must(fit(t, "{topology: {family: torus, dims: [5, 10]}, faults: %d%%}", percent).Build())
		var failed []int32
		for link := range int32(m.Fabric.Ports()) {
			if m.Working().Fabric.Link(link).Kind == fabric.Unwired {
				failed = append(failed, link)
			}
		}
		mended := slices.ContainsFunc(before, func(link int32) bool { return !slices.Contains(failed, link) })
		if m.FailedCables() != percent || len(failed) != 2*percent || m.Structure().Links != 100 || mended {
			t.Errorf("%d%% of %d cables fail %v, after %v", percent, m.Structure().Links, failed, before)
		}
		before = failed
	}
}

func TestAFabricThatFallsApartIsInfeasibleAndItsComponentsAreNamed(t *testing.T) {
	_, err := tryBuild(t, "{topology: {family: torus, dims: [5]}, faults: {links: [s0-s1, s3 s2]}}")
	const want = "2 components, and no route joins s0 and s1: s0, s3, s4 (endpoints: 3); s1, s2 (endpoints: 2)"
	if !errors.As(err, new(*model.Refusal)) || !strings.HasSuffix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}
