package dse_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

const jittery = `
endpoints: 32
topology: {family: fattree, radix: 8}
workload: {application: stencil, compute: 1ms, jitter: 20%, size: 8KiB}
power: {policy: pdt, profile: 400g-deep-sleep, threshold: {choose: [10us, 100us, 10ms]}}
objectives: [latency]
`

// simulated returns what simulate gives for a study of one design.
func simulated(t *testing.T, text string, set ...string) eval.Result {
	t.Helper()
	return memoryStore{}.simulated(t, text, set...)
}

// memoryStore lets studies that differ only in their constraints share their simulations.
type memoryStore map[string]model.Counters

func (s memoryStore) Load(key string) (model.Counters, bool) {
	counters, ok := s[key]
	return counters, ok
}

func (s memoryStore) Save(key, _ string, counters model.Counters) error {
	s[key] = counters
	return nil
}

func (s memoryStore) simulated(t *testing.T, text string, set ...string) eval.Result {
	t.Helper()
	study := studyOf(text, set...)
	e := testkit.Must(eval.New(study, eval.Options{Explain: true, Store: s}))
	return testkit.Must(e.Evaluate(t.Context(), e.Resolve(testkit.Must(study.Only()))))
}

func TestRankedDesignsShareTheirSeeds(t *testing.T) {
	r := exploreText(t, t.TempDir(), jittery, "switch.buffer={choose: [32KiB, 16KiB]}",
		"baseline={power: {policy: always-on}, switch: {buffer: 32KiB}}")
	awake := figure(t, r.Baseline().Metrics, "runtime_ns")
	for i, d := range r.Designs {
		got := d.Design.Simulation
		want := r.Baseline().Design.Simulation
		if got != want || got.Replicates < 2 {
			t.Errorf("%s has the simulation %+v, and the baseline %+v", d.Label, got, want)
		}
		if i > 0 && figure(t, d.Metrics, "slowdown") < figure(t, r.Designs[i-1].Metrics, "slowdown") {
			t.Errorf("%s is slowed less than the design before it", d.Label)
		}
		testkit.Near(t, d.Label+": the slowdown", figure(t, d.Metrics, "slowdown"),
			figure(t, d.Metrics, "runtime_ns")/awake-1, 1e-4)
		again := simulated(t, d.Design.Text())
		if figure(t, again.Metrics, "runtime_ns") != figure(t, d.Metrics, "runtime_ns") {
			t.Errorf("%s is ranked at %v ns, and simulates to %v", d.Label, d.Metrics["runtime_ns"], again.Metrics["runtime_ns"])
		}
	}
}

func TestSharedSeedsTellDesignsApartWhoseIntervalsOverlap(t *testing.T) {
	r := exploreText(t, t.TempDir(), jittery)
	first, second := r.Designs[0], r.Designs[1]
	gap := figure(t, second.Metrics, "runtime_ns") - figure(t, first.Metrics, "runtime_ns")
	if gap > first.Intervals["runtime_ns"] {
		t.Fatalf("the intervals do not overlap: the gap is %v ns", gap)
	}
	if !first.Differs(&second, "runtime_ns") || second.TiedWith != 0 {
		t.Errorf("%s ties with %s, though it is slower under every seed: %v and %v",
			second.Label, first.Label, second.Samples, first.Samples)
	}
}

// Over many seeds, a threshold of 10 us slows the job by 1.1%, and one of 100 us by 0.5%. One seed in four shows the
// former below 1%.
func TestNoSeedLetsADesignMeetAConstraintByLuck(t *testing.T) {
	for seed := range sized(2, 8) {
		r := exploreText(t, t.TempDir(), jittery, "objectives=[energy]", "constraints=[slowdown <= 1%]",
			fmt.Sprint("simulation.seed=", 1+seed*seed*20))
		for _, d := range r.Designs {
			meets := d.Status == model.OK
			if meets == strings.Contains(d.Label, "=10us") ||
				meets && figure(t, d.Metrics, "slowdown")+d.Intervals["slowdown"] > 0.01 {
				t.Errorf("seed %d: %s is %s, slowed by %v ± %v",
					d.Design.Simulation.Seed, d.Label, d.Status, d.Metrics["slowdown"], d.Intervals["slowdown"])
			}
		}
	}
}

func TestAConstraintThatTheBudgetLeavesOpenIsNotMet(t *testing.T) {
	const threshold = "power.threshold=10us"
	runs := memoryStore{}
	all := runs.simulated(t, jittery, threshold, fmt.Sprint("simulation.replicates=", eval.MostSeeds))
	limit := func(halfWidths float64) string {
		return fmt.Sprintf("constraints=[slowdown <= %v]",
			figure(t, all.Metrics, "slowdown")+halfWidths*all.Intervals["slowdown"])
	}
	r := runs.simulated(t, jittery, threshold, limit(0.5))
	if r.Status != model.Infeasible || !strings.Contains(r.Reason, "too near") {
		t.Errorf("inside the interval it is %s: %s", r.Status, r.Reason)
	}
	if r := runs.simulated(t, jittery, threshold, limit(1.5)); r.Status != model.OK {
		t.Errorf("outside the interval it is %s: %s", r.Status, r.Reason)
	}
	r = runs.simulated(t, jittery, threshold, limit(0.5), fmt.Sprint("simulation.replicates=", eval.MostSeeds))
	if r.Status != model.OK {
		t.Errorf("judged by the mean it is %s: %s", r.Status, r.Reason)
	}
}

// Between two endpoints only the sender queues, and that queue is M/D/1, so the true latency is known.
func TestSteadyTrafficIsRepeatedWhereItsIntervalHoldsALimit(t *testing.T) {
	const study, load, sending = "{topology: {family: mesh, dims: [2]}, workload: {load: 0.6}}", 0.6, 4096 * 8 / 400.0
	runs := memoryStore{}
	plain := runs.simulated(t, study)
	latency := figure(t, plain.Metrics, "zero_load_latency_ns") + sending*load/(2*(1-load))
	if got := plain.Design.Simulation.Replicates; got != 1 {
		t.Errorf("without a constraint it has %d seeds", got)
	}
	for seed := range sized(2, 8) {
		for factor, want := range map[float64]model.Status{0.996: model.Infeasible, 1.004: model.OK} {
			r := runs.simulated(t, study, fmt.Sprint("simulation.seed=", 200*seed),
				fmt.Sprintf("constraints=[latency_ns <= %v]", factor*latency))
			if r.Status != want {
				t.Errorf("seed %d: under %v of the true latency it is %s: %s", 200*seed, factor, r.Status, r.Reason)
			}
		}
	}
}

func TestADeterministicJobRunsOnce(t *testing.T) {
	dir := t.TempDir()
	r := exploreText(t, dir, jittery, "workload.jitter=0", "constraints=[slowdown <= 50%]")
	journal := string(testkit.Must(os.ReadFile(filepath.Join(dir, "journal.jsonl"))))
	got := strings.Count(journal, `"counters"`)
	want := len(r.Designs) + 1
	if got != want { // and one with links always on
		t.Errorf("%d runs are journalled, want %d", got, want)
	}
}

func TestARandomJobHasIntervalsByDefault(t *testing.T) {
	for _, random := range [][]string{
		{}, {"workload.jitter=0", "workload.size=256KiB", "routing=random"},
		{"workload.jitter=0", "workload.size=256KiB", "workload.placement=random"},
	} {
		r := simulated(t, jittery, append(random, "power.threshold=10us")...)
		if h := r.Intervals["runtime_ns"]; h == 0 || h > 0.02*figure(t, r.Metrics, "runtime_ns") {
			t.Errorf("%v: the run time is %v ± %v ns", random, r.Metrics["runtime_ns"], h)
		}
	}
	if r := simulated(t, jittery, "power.threshold=10us", "simulation.replicates=1"); len(r.Intervals) > 0 {
		t.Errorf("one replicate gives the intervals %v", r.Intervals)
	}
}

func TestRepeatsAreTheSameForAnyWorkersAndOnResuming(t *testing.T) {
	study := testkit.Must(spaces.Read(strings.NewReader(jittery), "jittery",
		spaces.Options{Set: []string{"constraints=[slowdown <= 0.65%]"}}))
	dir := t.TempDir()
	run := func(dir string, workers int) (designs any, simulations int) {
		folder := testkit.Must(dse.OpenFolder(dir))
		r := testkit.Must(dse.Run(t.Context(), study, dse.Options{Workers: workers, Folder: folder}))
		testkit.Must(0, folder.Close())
		return parsed(testkit.Must(json.Marshal(r.Designs))), r.Simulations
	}
	first, _ := run(dir, 1)
	resumed, simulations := run(dir, 2)
	parallel, _ := run(t.TempDir(), 3)
	if simulations > 0 || !reflect.DeepEqual(first, resumed) || !reflect.DeepEqual(first, parallel) {
		t.Errorf("the rankings differ, or resuming simulated %d designs", simulations)
	}
}

func TestLinksThatLearnAreRankedByWhatTheySaveOnceTheyHave(t *testing.T) {
	for text, want := range map[string][2]float64{
		`{endpoints: 512, topology: {family: fattree, radix: 32},
		workload: {pattern: neighbour, load: 200Gbps}, objectives: [power_w],
		  power: {choose: [{policy: pdt, profile: 400g-fast-wake, threshold: 10us},
		{policy: perfbound, profile: 400g-deep-sleep, bound: 0.5%}]}}`: {26460, 10},
		`{endpoints: 32, topology: {family: fattree, radix: 8},
		workload: {application: stencil, compute: 200us, size: 8KiB, ranks: 16},
		  objectives: [network_energy_saving],
		  power: {choose: [{policy: perfbound, profile: 400g-deep-sleep},
		{policy: pdt, profile: 400g-fast-wake, threshold: 1ms}]}}`: {0.243, 0.003},
	} {
		r := exploreText(t, t.TempDir(), text)
		first := r.Designs[0]
		if !strings.Contains(first.Label, "perfbound") {
			t.Errorf("%s comes first", first.Label)
		}
		if first.Design.Workload.Ends() {
			moved := figure(t, first.Metrics, "bytes_moved")
			testkit.Near(t, "the bytes that the other moves", figure(t, r.Designs[1].Metrics, "bytes_moved"), moved, 0)
		}
		testkit.Near(t, r.Objectives[0], figure(t, first.Metrics, r.Objectives[0]), want[0], want[1])
	}
}

func TestEachSeedPlacesAJobAnewAndHasItsOwnBound(t *testing.T) {
	const study = `{topology: {family: torus, dims: [16]},
		workload: {application: stencil, compute: 0us, size: 1MiB, repeat: 1, placement: random},
		simulation: {model: flow, replicates: 1}}`
	bounds := map[float64]bool{}
	for seed := range 12 {
		m := simulated(t, study, fmt.Sprint("simulation.seed=", seed)).Metrics
		bounds[figure(t, m, "runtime_bound_ns")] = true
		if figure(t, m, "runtime_ns") < figure(t, m, "runtime_bound_ns") {
			t.Errorf("seed %d: the run time is %v ns, below its bound of %v", seed, m["runtime_ns"], m["runtime_bound_ns"])
		}
	}
	if len(bounds) < 3 {
		t.Errorf("twelve placements have only the bounds %v", bounds)
	}
}
