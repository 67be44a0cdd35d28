package dse_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
)

// larger turns the small study into one of 360 designs, which is enough for some to be set aside.
var larger = []string{
	"topology={choose: [{family: torus, n: {from: 1, to: 2}}, {family: hyperx, n: {from: 1, to: 2}, p: 2}, " +
		"{family: fattree, radix: 8}]}",
	"switch.vcs={choose: [4, 8]}", "link.rate={choose: [100Gbps, 200Gbps, 400Gbps]}",
	"power={policy: pdt, profile: 400g-fast-wake, threshold: {choose: [0ns, 300ns, 1us, 3us, 10us, 1ms]}}",
	"simulation={warmup: 20us, duration: 400us}",
}

func exploreLarger(t *testing.T, dir string, workers int, set ...string) (*dse.Ranking, string) {
	t.Helper()
	return explore(t, dir, workers, slices.Concat(larger, set)...)
}

func TestScreeningLosesNoDesignOfTheTrueFront(t *testing.T) {
	t.Parallel()
	unscreened := t.TempDir() // whose journal serves both
	cases := []string{"constraints=[]"}
	if testkit.IsLong() { // without screening, each design near the limit takes many seeds
		cases = append(cases, "constraints=[latency_ns < 700]")
	}
	for _, constraints := range cases {
		dir := t.TempDir()
		screened, _ := exploreLarger(t, dir, 2, constraints)
		journal := string(testkit.Must(os.ReadFile(filepath.Join(dir, "journal.jsonl"))))
		all, _ := exploreLarger(t, unscreened, 2, constraints, "search.screen=false")
		if !screened.Complete || 2*len(screened.Designs) > len(all.Designs) || all.Counts[model.Screened] != nil {
			t.Errorf("%s: %d of %d designs were simulated, with the counts %v",
				constraints, len(screened.Designs), len(all.Designs), screened.Counts)
		}
		for _, want := range all.Front() {
			if !slices.ContainsFunc(screened.Front(), func(d eval.Result) bool { return d.ID == want.ID }) {
				t.Errorf("%s: the front lacks %s", constraints, want.Label)
			}
		}
		for _, d := range screened.Front() {
			if d.Stage != eval.Full || d.Design.Simulation.Seed != 1 {
				t.Errorf("%s is on the front at the stage %s, with the seed %d", d.Label, d.Stage, d.Design.Simulation.Seed)
			}
		}
		for _, d := range screened.Dismissed {
			if d.Status == model.Screened && (d.Stage == eval.Estimated) == strings.Contains(journal, d.ID) {
				t.Errorf("%s reached the stage %s, which the journal belies", d.Label, d.Stage)
			}
		}
	}
}

func TestAnEstimateRulesOutOnlyDesignsThatBreakTheConstraint(t *testing.T) {
	t.Parallel()
	const limit = 700
	r, _ := exploreLarger(t, "", 2, fmt.Sprintf("constraints=[latency_ns < %d]", limit), "simulation.replicates=1")
	ruledOut := slices.DeleteFunc(r.Dismissed, func(d eval.Result) bool {
		return !strings.Contains(d.Cause, "would break")
	})
	if len(ruledOut) < 3 {
		t.Fatalf("only %d designs are ruled out, and the counts are %v", len(ruledOut), r.Counts)
	}
	for _, d := range ruledOut[:3] { // the nearest misses
		if got := figure(t, simulated(t, d.Design.Text()).Metrics, "latency_ns"); got < limit {
			t.Errorf("%s is ruled out, and simulates to %v ns", d.Label, got)
		}
	}
}

func TestAScreenedSearchIsTheSameForAnyWorkers(t *testing.T) {
	t.Parallel()
	set := []string{"search={method: genetic, evaluations: 30, population: 8}",
		"constraints=[cost_usd < 90000, latency_p99_ns < 4000]"}
	ranking, want := exploreLarger(t, "", 1, set...)
	if _, got := exploreLarger(t, "", 5, set...); got != want || len(ranking.Front()) == 0 {
		t.Errorf("five workers give another ranking than one, whose front has %d designs", len(ranking.Front()))
	}
}

func inOrderFound(r *dse.Ranking) (ids []string) {
	for _, d := range slices.SortedFunc(slices.Values(r.Designs), func(a, b eval.Result) int {
		return cmp.Compare(a.Found, b.Found)
	}) {
		ids = append(ids, d.ID)
	}
	return ids
}

func TestMoreEvaluationsContinueTheSameSearchAndEveryFamilyIsTried(t *testing.T) {
	t.Parallel()
	const search, mainSearch = "search={method: genetic, population: 8, patience: 100}", 16 // of 20
	short, _ := exploreLarger(t, "", 2, search, "search.evaluations=20")
	long, _ := exploreLarger(t, "", 2, search, "search.evaluations=40")
	first := inOrderFound(short)
	count := mainSearch - (20 - len(first))
	if !slices.Equal(first[:count], inOrderFound(long)[:count]) || len(long.Designs) <= len(first) {
		t.Errorf("got %v, and with more evaluations %v", first, inOrderFound(long))
	}
	for _, family := range []string{"torus", "hyperx", "fattree"} {
		if !slices.ContainsFunc(short.Designs, func(d eval.Result) bool { return d.Design.Topology.Family == family }) {
			t.Errorf("no %s was simulated", family)
		}
	}
}

func TestARunThatTheClockCutsCanBeRepeated(t *testing.T) {
	t.Parallel()
	for _, method := range []string{
		"search={method: genetic, population: 8}", "search={method: grid, population: 8}",
		"search={method: random, population: 8}",
	} {
		cut, _ := exploreLarger(t, "", 2, method, "search.time=1ns")
		repeat := []string{method}
		for _, setting := range regexp.MustCompile(`(search\.\w+): (\d+)`).FindAllStringSubmatch(strings.Join(cut.Notes,
			" "), -1) {
			repeat = append(repeat, setting[1]+"="+setting[2])
		}
		again, _ := exploreLarger(t, "", 2, repeat...)
		got := testkit.Must(json.Marshal(again.Designs))
		want := testkit.Must(json.Marshal(cut.Designs))
		if len(repeat) == 1 || !slices.Equal(got, want) {
			t.Errorf("%v gives %v, want %v", repeat, inOrderFound(again), inOrderFound(cut))
		}
	}
}

func TestASearchEndsWhenItsFrontStopsGrowing(t *testing.T) {
	t.Parallel()
	ranking, _ := exploreLarger(t, "", 2, "search={method: genetic, evaluations: 300, population: 4, patience: 1}")
	if !strings.Contains(strings.Join(ranking.Notes, " "), "stopped growing") || len(ranking.Designs) > 100 {
		t.Errorf("it simulated %d designs, with the notes %q", len(ranking.Designs), ranking.Notes)
	}
}

func TestAPlanForeseesItsTime(t *testing.T) {
	t.Parallel()
	plan := testkit.Must(dse.Expect(t.Context(), study(larger...), dse.Options{}))
	if plan.SpaceSize != 360 || plan.Seconds <= 0 {
		t.Errorf("got %+v", plan)
	}
}
