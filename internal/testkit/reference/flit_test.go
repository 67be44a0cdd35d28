package reference_test

import (
	"fmt"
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
		shortOrWormhole := run.Flits == 1 || strings.Contains(run.Case, "wormhole")
		highest := run.Use == "latency" && runs[i+1].Use != "latency"
		if run.Use != "latency" || !shortOrWormhole && (!highest || run.Endpoints > 512) {
			continue
		}
		got := simulate(t, run, flitModel)
		what := fmt.Sprintf("%s at %v, which is %s", run.Case, run.Offered, got.Status)
		testkit.Near(t, what+": the latency", got.Metrics["latency_ns"], run.Latency, 0.1*run.Latency)
		testkit.Near(t, what+": the accepted load", got.Metrics["accepted_load"], run.Accepted, 0.05*run.Accepted)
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
