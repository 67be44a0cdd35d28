package dse_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces"
)

const small = `
endpoints: 16
topology:
  choose:
    - {family: torus, n: {from: 1, to: 2}}
    - {family: hyperx, n: {from: 1, to: 2}, p: 2}
routing: {choose: [minimal, ugal]}
switch: {vcs: {choose: [1, 4]}}
link: {rate: {choose: [100Gbps, 400Gbps]}}
workload: {load: 10Gbps}
simulation: {warmup: 10us, duration: 100us}
`

func study(set ...string) *spaces.Study {
	return testkit.Must(spaces.Read(strings.NewReader(small), "small", spaces.Options{Set: set}))
}

// explore returns a ranking, and its JSON without the count of this run's simulations.
func explore(t *testing.T, dir string, workers int, set ...string) (*dse.Ranking, string) {
	t.Helper()
	o := dse.Options{Workers: workers}
	if dir != "" {
		o.Folder = testkit.Must(dse.OpenFolder(dir))
		defer func() { testkit.Must(0, o.Folder.Close()) }()
	}
	ranking := testkit.Must(dse.Run(t.Context(), study(set...), o))
	uncounted := *ranking
	uncounted.Simulations = 0
	return ranking, string(testkit.Must(json.Marshal(uncounted)))
}

func TestTheRankingIsTheSameForAnyWorkers(t *testing.T) {
	for _, search := range []string{
		"search={method: grid}", "search={method: random, evaluations: 6}",
		"search={method: genetic, evaluations: 9, population: 4}",
	} {
		ranking, want := explore(t, "", 1, search)
		if _, got := explore(t, "", 5, search); got != want {
			t.Errorf("%s: five workers give another ranking than one", search)
		}
		budget := study(search).Search.Evaluations
		if budget > 0 && (ranking.Simulations != budget || len(ranking.Designs) != budget) {
			t.Errorf("%s: %d simulations and %d designs", search, ranking.Simulations, len(ranking.Designs))
		}
	}
}

func TestFrontsAreThoseOfDominance(t *testing.T) {
	ranking, _ := explore(t, "", 2)
	dominates := func(a, b eval.Result) bool {
		below := func(x, y eval.Result) bool {
			return slices.ContainsFunc(ranking.Objectives, func(name string) bool {
				return figure(t, x.Metrics, name) < figure(t, y.Metrics, name)
			})
		}
		return below(a, b) && !below(b, a)
	}
	for i, d := range ranking.Designs {
		want := 1
		for _, other := range ranking.Designs {
			if dominates(other, d) {
				want = max(want, other.Front+1)
			}
		}
		if d.Front != want || d.Rank != i+1 {
			t.Errorf("%s has rank %d on front %d, want %d on %d", d.Label, d.Rank, d.Front, i+1, want)
		}
	}
	// With one VC only the two HyperXs work, under minimal routing.
	if got := ranking.Counts[model.Infeasible]["too few VCs"]; got != 12 || ranking.Simulations != 20 {
		t.Errorf("%d lack VCs and %d were simulated, want 12 and 20", got, ranking.Simulations)
	}
}

func TestARerunRepeatsOnlyWhatTheJournalLacks(t *testing.T) {
	dir := t.TempDir()
	first, want := explore(t, dir, 2)
	path := filepath.Join(dir, "journal.jsonl")
	lines := bytes.SplitAfter(testkit.Must(os.ReadFile(path)), []byte("\n"))
	const kept = 7
	lines[kept+1] = []byte("damaged\n")
	testkit.Must(0, os.WriteFile(path, append(bytes.Join(lines[:kept+2], nil), lines[kept+2][:40]...), 0o666))
	if resumed, got := explore(t, dir, 1); got != want || resumed.Simulations != first.Simulations-kept {
		t.Errorf("after a torn journal: %d simulations of %d, same ranking %v",
			resumed.Simulations, first.Simulations, got == want)
	}
	if repriced, got := explore(t, dir, 2, "catalogue.usd_per_kwh=1"); got == want || repriced.Simulations != 0 {
		t.Errorf("with other prices: %d simulations, same ranking %v", repriced.Simulations, got == want)
	}
	if reseeded, _ := explore(t, dir, 2, "simulation.seed=2"); reseeded.Simulations != first.Simulations {
		t.Errorf("with another seed: %d simulations, want %d", reseeded.Simulations, first.Simulations)
	}
}

func TestAFolderInUseIsRefused(t *testing.T) {
	dir := t.TempDir()
	held := testkit.Must(dse.OpenFolder(dir))
	if _, err := dse.OpenFolder(dir); err == nil || !strings.Contains(err.Error(), "in use") {
		t.Errorf("got %v, want the folder to be in use", err)
	}
	testkit.Must(0, held.Close())
	testkit.Must(0, testkit.Must(dse.OpenFolder(dir)).Close())
}

func TestWithNothingFeasibleTheNearestMissComesFirst(t *testing.T) {
	all, _ := explore(t, "", 2, "objectives=[cost]", "switch.vcs=4")
	none, _ := explore(t, "", 2, "constraints=[cost_usd < 1000]", "switch.vcs=4")
	got := figure(t, none.NearestMisses[0].Metrics, "cost_usd")
	want := figure(t, all.Designs[0].Metrics, "cost_usd")
	if got != want || none.Simulations != 0 {
		t.Errorf("the nearest miss costs %v after %d simulations, want %v after none", got, none.Simulations, want)
	}
}

func TestDesignsAreComparedWithTheBaseline(t *testing.T) {
	ranking, _ := explore(t, "", 2, "baseline={topology: {family: mesh, dims: [4, 4]}, routing: minimal, "+
		"switch: {vcs: 2}, link: {rate: 200Gbps}}")
	best := ranking.Designs[0]
	baseline := ranking.Baseline()
	if baseline.Design.Topology.Family != "mesh" {
		t.Errorf("the baseline is %s", baseline.Label)
	}
	testkit.Near(t, "the change in cost", best.VsBaseline["cost_usd"],
		figure(t, best.Metrics, "cost_usd")/figure(t, baseline.Metrics, "cost_usd")-1, 1e-12)
}

func TestASweepRisesToSaturation(t *testing.T) {
	ring := study("topology={family: torus, dims: [16]}", "routing=minimal", "switch.vcs=4", "link.rate=400Gbps",
		"simulation={precision: 5%}")
	curve := testkit.Must(dse.SweepLoad(t.Context(), ring,
		[]traffic.Load{{Fraction: 0.1}, {Fraction: 0.3}, {Fraction: 0.6}}, dse.Options{})).Curves[0]
	low := curve.Points[0]
	high := curve.Points[1]
	over := curve.Points[2]
	if figure(t, low.Metrics, "latency_ns") >= figure(t, high.Metrics, "latency_ns") || over.Status != model.Saturated {
		t.Errorf("got the latencies %v and %v, and then %s",
			low.Metrics["latency_ns"], high.Metrics["latency_ns"], over.Status)
	}
	if bound := 15.0 / 32; curve.SaturationLoad < 0.3 || curve.SaturationLoad > bound {
		t.Errorf("it saturates at %v, want between 0.3 and the bound of %v", curve.SaturationLoad, bound)
	}
}
