package reference_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit/reference"
	"github.com/netdse/netdse/simcore/model"
)

// runs leaves out what needs a model of flits: wormhole switching, and one-flit packets at the knee.
func runs(uses ...string) []reference.Run {
	return slices.DeleteFunc(reference.Runs(), func(r reference.Run) bool {
		return !slices.Contains(uses, r.Use) || strings.Contains(r.Case, "wormhole") || r.Flits == 1 && r.Offered == 0.418
	})
}

func simulate(t *testing.T, run reference.Run, assignments ...string) eval.Result {
	t.Helper()
	result, err := reference.Simulate(t.Context(), run.Settings, assignments, eval.Options{})
	if err != nil {
		t.Fatalf("%s at %v: %v", run.Case, run.Offered, err)
	}
	return result
}

func TestLatencyAndHopsMatchBookSim(t *testing.T) {
	t.Parallel()
	var all []float64
	var worst, worstUGAL, worstUGALHops float64
	for _, run := range runs("latency") {
		got := simulate(t, run, "simulation.model=packet")
		latency := got.Metrics["latency_ns"]/run.Latency - 1
		hops := got.Metrics["hops"]/run.Hops - 1
		all = append(all, math.Abs(latency))
		limit := 0.10
		if strings.Contains(run.Case, "ugal") {
			limit = 0.15
			worstUGAL = max(worstUGAL, math.Abs(latency))
			worstUGALHops = max(worstUGALHops, math.Abs(hops))
		} else {
			worst = max(worst, math.Abs(latency))
		}
		report := t.Logf
		if math.Abs(latency) > limit || math.Abs(hops) > 0.05 {
			report = t.Errorf
		}
		report("%-32s load %.3f: %s, latency %+5.1f%%, hops %+5.1f%%",
			run.Case, run.Offered, got.Status, 100*latency, 100*hops)
	}
	slices.Sort(all)
	median := all[len(all)/2]
	t.Logf("%d runs: median %.2f%%, worst %.1f%%; UGAL worst %.1f%%, its hops %.1f%%",
		len(all), 100*median, 100*worst, 100*worstUGAL, 100*worstUGALHops)
	if median > 0.03 {
		t.Error("the median error is above 3%")
	}
}

func TestZeroLoadLatencyFollowsTheFormula(t *testing.T) {
	t.Parallel()
	for _, run := range runs("zero") {
		got := simulate(t, run, "workload.load=0.0001", "simulation={precision: 0.005}")
		if computed := got.Metrics["zero_load_latency_ns"]; math.Abs(computed-run.ZeroLoad) > 0.01 {
			t.Errorf("%s: computed %v ns, want %v", run.Case, computed, run.ZeroLoad)
		}
		if measured := got.Metrics["latency_ns"]; math.Abs(measured/run.ZeroLoad-1) > 0.01 {
			t.Errorf("%s: measured %v ns, want %v", run.Case, measured, run.ZeroLoad)
		}
	}
}

func TestOverloadIsSaturated(t *testing.T) {
	t.Parallel()
	for _, run := range runs("overload") {
		got := simulate(t, run)
		t.Logf("%-32s accepts %.3f, BookSim %.3f", run.Case, got.Metrics["accepted_load"], run.Accepted)
		if _, hasLatency := got.Metrics["latency_ns"]; got.Status != model.Saturated || hasLatency {
			t.Errorf("%s: %s with metrics %v, want saturated without a latency", run.Case, got.Status, got.Metrics)
		}
	}
}

func TestUGALCarriesAdversarialTrafficThatMinimalRoutingCannot(t *testing.T) {
	t.Parallel()
	const load = 0.11
	for _, run := range runs("zero") {
		if !strings.Contains(run.Case, "adversarial") {
			continue
		}
		got := simulate(t, run, "workload.load=0.11", "simulation={}")
		accepted := got.Metrics["accepted_load"]
		t.Logf("%s: %s, accepts %.4f", run.Case, got.Status, accepted)
		if strings.Contains(run.Case, "ugal") {
			if got.Status != model.OK || math.Abs(accepted/load-1) > 0.05 {
				t.Errorf("UGAL does not carry %v: %s", load, got.Reason)
			}
		} else if want := 1.0 / 32 * 16 / 17; got.Status != model.Saturated || math.Abs(accepted/want-1) > 0.02 {
			t.Errorf("minimal routing should saturate at %.4f", want)
		}
	}
}
