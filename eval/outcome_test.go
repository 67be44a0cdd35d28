package eval_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/reference"
	"github.com/netdse/netdse/simcore/model"
)

const classes = `
topology: {family: mesh, dims: [1], p: 2}
link: {rate: 100Gbps}
qos: {scheduler: dtable, classes: [{name: low-latency, share: 20%}, {name: storage, share: 20%}, bulk]}
simulation: {precision: 5%}
scenarios:
  - name: day
    workload:
      - {name: rpc, class: low-latency, load: 10Gbps}
      - {class: storage, load: saturate}
      - {class: bulk, load: saturate}
  - name: night
    workload: [{name: backup, class: storage, load: saturate}]
`

func TestClassesAndJobsHaveTheirOwnMetrics(t *testing.T) {
	got := evaluate(t, classes)
	for path, want := range map[string]float64{
		"scenario.day.class.low_latency.accepted_gbps": 10,
		"scenario.day.class.storage.accepted_gbps":     90 * 0.25,
		"scenario.day.class.bulk.delivered_share":      0.9 * 0.75,
		"job.rpc.offered_load":                         0.1,
		"job.backup.accepted_gbps":                     100,
		"class.storage.accepted_gbps":                  (100 + 90*0.25) / 2,
	} {
		values, _, name := got.Find(path)
		testkit.Near(t, path, figure(t, values, name), want, 0.03*want)
	}
	for constraint, want := range map[string]model.Status{
		"class.low_latency.latency_p99_ns < 1e5":          model.OK,
		"class.low_latency.latency_p99_ns < 400":          model.Infeasible,
		"job.backup.accepted_gbps > 99":                   model.OK,
		"scenario.day.class.storage.accepted_gbps > 30":   model.Infeasible,
		"scenario.night.class.storage.accepted_gbps > 30": model.OK,
	} {
		if got := evaluate(t, classes, `constraints=["`+constraint+`"]`); got.Status != want {
			t.Errorf("%s: %s (%s), want %s", constraint, got.Status, got.Reason, want)
		}
	}
}

func TestAMetricThatNoDesignHasIsBadInput(t *testing.T) {
	for set, want := range map[string]string{
		`constraints=["slowdown < 0.01"]`:                             "needs a job that ends",
		`constraints=["class.bulk.latency_ns < 1"]`:                   "backlogged",
		`constraints=["class.bluk.accepted_gbps > 1"]`:                "class.bulk",
		`constraints=["scenario.night.class.bulk.accepted_gbps > 1"]`: "no job has that class",
		"objectives=[delivered_share]":                                "class.NAME",
		"objectives=[job.rcp.latency_ns]":                             "job.rpc",
	} {
		_, err := reference.Evaluate(t.Context(), classes, []string{set}, eval.Options{})
		if !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", set, err, want)
		}
	}
}

func TestAResultSurvivesJSON(t *testing.T) {
	for _, study := range []string{classes, swap} {
		want := testkit.Must(json.Marshal(evaluate(t, study)))
		var again eval.Result
		if err := json.Unmarshal(want, &again); err != nil {
			t.Fatal(err)
		}
		if got := testkit.Must(json.Marshal(again)); string(got) != string(want) {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}
