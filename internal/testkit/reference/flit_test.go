package reference_test

import (
	"math"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/reference"
	"github.com/netdse/netdse/simcore/model"
)

const flitModel = "simulation.model=flit"

// "bench flit-accuracy" lists the other runs too.
func TestFlitLatencyAndThroughputMatchBookSim(t *testing.T) {
	t.Parallel()
	runs := reference.Runs()
	for i, run := range runs {
		shortOrWorm := run.Flits == 1 || strings.Contains(run.Case, "wormhole")
		highest := run.Use == "latency" && runs[i+1].Use != "latency"
		if run.Use != "latency" || !shortOrWorm && (!highest || run.Endpoints > 512) {
			continue
		}
		got := simulate(t, run, flitModel)
		if math.Abs(got.Metrics["latency_ns"]/run.Latency-1) > 0.1 || math.Abs(got.Metrics["accepted_load"]/run.Accepted-1) > 0.05 {
			t.Errorf("%s at %v: %s with %v, want a latency of %v and %v accepted", run.Case, run.Offered, got.Status, got.Metrics, run.Latency, run.Accepted)
		}
	}
}

func TestFlitZeroLoadLatencyFollowsTheFormula(t *testing.T) {
	t.Parallel()
	for _, run := range reference.Runs() {
		if run.Use == "zero" && strings.HasPrefix(run.Case, "mesh8x8_uniform") {
			got := simulate(t, run, "workload.load=0.0001", "simulation={model: flit, precision: 0.005}")
			testkit.Near(t, run.Case+", computed", got.Metrics["zero_load_latency_ns"], run.ZeroLoad, 0.01)
			testkit.Near(t, run.Case+", measured", got.Metrics["latency_ns"]/run.ZeroLoad, 1, 0.01)
		}
	}
}

func TestOverloadedFlitsAreAcceptedAsInBookSim(t *testing.T) {
	t.Parallel()
	for _, run := range reference.Runs() {
		if run.Use == "overload" && strings.HasPrefix(run.Case, "mesh8x8_uniform") {
			got := simulate(t, run, flitModel)
			testkit.Near(t, run.Case, got.Metrics["accepted_load"]/run.Accepted, 1, 0.05)
			if got.Status != model.Saturated {
				t.Errorf("%s is %s, want saturated", run.Case, got.Status)
			}
		}
	}
}
