package reports_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/spaces"
)

// columnsOf returns the cells of the CSV that is written, by heading.
func columnsOf(t *testing.T, write func(io.Writer) error) map[string][]string {
	t.Helper()
	var out bytes.Buffer
	testkit.Must(0, write(&out))
	rows := testkit.Must(csv.NewReader(&out).ReadAll())
	columns := map[string][]string{}
	for i, name := range rows[0] {
		if _, repeated := columns[name]; repeated {
			t.Errorf("there are two columns %s", name)
		}
		columns[name] = []string{}
		for _, row := range rows[1:] {
			columns[name] = append(columns[name], row[i])
		}
	}
	return columns
}

func TestQuantitiesAmongTheChoicesAreAlsoNumbers(t *testing.T) {
	var results []eval.Result
	for _, values := range [][]string{
		{"50GB/s", "1.5us", "4KiB", "40Gbps", "5%", "16", "10us", "1ms", "mine", "=1s"},
		{"100Gbps", "never", "1MB", "0.5", "0.1", "32", "1GB", "2ms", "mine", "@x"},
	} {
		choices := map[string]string{}
		paths := "link.rate power.threshold switch.buffer workload.load share topology.radix variant x x_ns text"
		for i, path := range strings.Fields(paths) {
			choices[path] = values[i]
		}
		results = append(results, eval.Result{Choices: choices})
	}
	got := columnsOf(t, func(w io.Writer) error { return reports.Designs(w, results) })
	want := map[string][]string{
		"link.rate": {"50GB/s", "100Gbps"}, "link.rate_gbps": {"400", "100"},
		"power.threshold": {"1.5us", "never"}, "power.threshold_ns": {"1500", ""},
		"switch.buffer": {"4KiB", "1MB"}, "switch.buffer_bytes": {"4096", "1000000"},
		"workload.load": {"40Gbps", "0.5"}, "workload.load_gbps": {"40", ""}, "workload.load_number": {"", "0.5"},
		"variables.share": {"5%", "0.1"}, "variables.share_number": {"0.05", "0.1"},
		"topology.radix": {"16", "32"}, "variant": {"10us", "1GB"},
		"variables.x": {"1ms", "2ms"}, "variables.x_ns": {"mine", "mine"}, "variables.text": {"'=1s", "'@x"},
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got\n%v\nwant\n%v", got, want)
	}
}

func TestTheValuesOfASweepAreAlsoNumbers(t *testing.T) {
	points := []dse.Point{{Value: "1us"}, {Value: "50 ns"}}
	curves := &dse.Curves{Over: "switch.latency", Curves: []dse.Curve{{Points: points}}}
	got := columnsOf(t, func(w io.Writer) error { return reports.Curves(w, curves, reports.Options{Format: reports.CSV}) })
	if want := []string{"1000", "50"}; !slices.Equal(got["switch.latency_ns"], want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// exploredAndStored returns the designs of a study, as they come back from a results file.
func exploredAndStored(t *testing.T, text string, set ...string) (results []eval.Result) {
	study := testkit.Must(spaces.Read(strings.NewReader(text), "study", spaces.Options{Set: set}))
	ranking := testkit.Must(dse.Run(t.Context(), study, dse.Options{}))
	stored := testkit.Must(json.Marshal(slices.Concat(ranking.Designs, ranking.Dismissed)))
	testkit.Must(0, json.Unmarshal(stored, &results))
	return results
}

func TestEachReplicateHasTheFiguresOfARunUnderItsSeed(t *testing.T) {
	const study = `
topology: {family: torus, dims: [4]}
simulation: {precision: 20%, seed: 5, replicates: 3}
scenarios:
  - {name: day, workload: {pattern: uniform, load: 0.3}}
  - {name: night, workload: {pattern: uniform, load: 0.1}}`
	got := columnsOf(t, func(w io.Writer) error { return reports.Replicates(w, exploredAndStored(t, study)) })
	if want := []string{"5", "6", "7"}; !slices.Equal(got["seed"], want) {
		t.Fatalf("the seeds are %v, want %v", got["seed"], want)
	}
	for _, path := range []string{"latency_p99_ns", "scenario.night.latency_ns"} {
		if values := got[path]; len(slices.Compact(slices.Clone(values))) != 3 {
			t.Errorf("%s is %v under the three seeds", path, values)
		}
	}
	for row, seed := range got["seed"] {
		alone := exploredAndStored(t, study, "simulation.replicates=1", "simulation.seed="+seed)
		design := columnsOf(t, func(w io.Writer) error { return reports.Designs(w, alone) })
		replicate := columnsOf(t, func(w io.Writer) error { return reports.Replicates(w, alone) })
		design["seed"] = []string{seed}
		for name, want := range replicate {
			if len(got[name]) != 3 || got[name][row] != want[0] || !slices.Equal(design[name], want) {
				t.Errorf("%s is %v, but under seed %s alone %v and %v", name, got[name], seed, want, design[name])
			}
		}
	}
}

func TestAReplicateHasNoFigureThatItsSeedDidNotGive(t *testing.T) {
	const study = `{topology: {family: torus, dims: [4]}, simulation: {precision: 20%, replicates: 2}}`
	replicates := func(set string) map[string][]string {
		return columnsOf(t, func(w io.Writer) error { return reports.Replicates(w, exploredAndStored(t, study, set)) })
	}
	if got := replicates("objectives=[saturation_load]")["saturation_load"]; got[0] == "" || got[1] != "" {
		t.Errorf("the saturation load, which one seed finds, is %q", got)
	}
	failing := replicates("constraints=[latency_p99_ns < 1]")
	if got := failing["status"]; !slices.Equal(got, []string{"ok", "ok"}) || failing["rank"][0] != "" {
		t.Errorf("a design that fails a constraint has the statuses %v and the ranks %v", got, failing["rank"])
	}
}

func TestStoredMeansAreNotPassedOffAsReplicates(t *testing.T) {
	ranking := testkit.Must(dse.Open(t.Context(), "../dse/testdata/format-1/explored", simcore.Builtin()))
	repeated := ranking.Designs[0]
	repeated.Design.Simulation.Replicates = 4
	got := columnsOf(t, func(w io.Writer) error { return reports.Replicates(w, []eval.Result{repeated}) })
	if len(got["seed"]) != 0 {
		t.Errorf("the seeds are %v", got["seed"])
	}
}
