package dse_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/spaces"
)

// The faster links cost too much beside the fabric alone, and little beside the hosts.
const trainingStep = `
endpoints: 16
host: {xpus: 8}
topology: {family: fattree, radix: 16, levels: 1}
link: {rate: {choose: [100Gbps, 400Gbps]}}
workload: {application: transformer, layers: 4, hidden: 2048, batch: 16, algorithm: ring, rings: 8}
simulation: {model: flow}
objectives: [runtime_ns, cost]`

func exploreStep(t *testing.T, set ...string) *dse.Ranking {
	t.Helper()
	study := testkit.Must(spaces.Read(strings.NewReader(trainingStep), "step", spaces.Options{Set: set}))
	return testkit.Must(dse.Run(t.Context(), study, dse.Options{}))
}

func TestTheCheapestStepIsRecommended(t *testing.T) {
	price := func(d eval.Result) float64 {
		return figure(t, d.Metrics, "runtime_ns") * figure(t, d.Metrics, "system_cost_usd")
	}
	for _, set := range []string{"name=links", "host.accelerator={choose: [a100, h100, h200, b200, mi300x]}"} {
		r := exploreStep(t, set)
		for _, d := range r.Designs {
			if price(d) < price(r.Designs[0]) {
				t.Errorf("%s: a step of %s is cheaper than one of the pick, %s", set, d.Label, r.Designs[0].Label)
			}
		}
	}
}

func TestResultsWithoutASystemCostRankAsThoseWithOne(t *testing.T) {
	r := exploreStep(t)
	want := r.Designs[0]
	bare := testkit.Must(r.Ask(dse.Query{Objectives: []string{"runtime_ns", "fabric_cost_usd"}}))
	if bare.Designs[0].ID == want.ID {
		t.Fatal("the hosts do not change the pick, so this tests nothing")
	}
	for i := range r.Designs {
		d := &r.Designs[i]
		d.Metrics = maps.Clone(d.Metrics)
		for _, name := range []string{"system_cost_usd", "system_tco_usd", "fabric_cost_usd", "usd_per_run"} {
			delete(d.Metrics, name)
		}
	}
	got := testkit.Must(r.Ask(dse.Query{})).Designs[0]
	if got.ID != want.ID {
		t.Errorf("the pick is %s, want %s", got.Label, want.Label)
	}
	for _, name := range []string{"system_cost_usd", "system_tco_usd"} {
		testkit.Near(t, name, figure(t, got.Metrics, name)/figure(t, want.Metrics, name), 1, 1e-12)
	}
}
