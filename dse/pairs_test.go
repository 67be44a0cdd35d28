package dse_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/reference"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/spaces"
)

func studyOf(text string, set ...string) *spaces.Study {
	return testkit.Must(spaces.Read(strings.NewReader(text), "s.yaml", spaces.Options{Set: set}))
}

// byFamily explores a study whose designs are of different families.
func byFamily(t *testing.T, text string, set ...string) map[string]eval.Result {
	t.Helper()
	results := map[string]eval.Result{}
	for _, r := range testkit.Must(dse.Run(t.Context(), studyOf(text, set...), dse.Options{})).Designs {
		results[r.Design.Topology.Family] = r
	}
	return results
}

func TestATorusAndATreeCarryTheSameNeighbours(t *testing.T) {
	const study = `endpoints: 64
topology: {choose: [{family: torus, dims: [8, 8]}, {family: fattree, radix: 8}]}
workload: {pattern: neighbour, load: 40Gbps}
objectives: [latency]`
	// In an 8x8 grid a step moves a rank by 9, or 1 at the end of a row. The tree has 4 ranks on a leaf and 16 in a
	// pod, so no step stays on its leaf, and those from every second row leave the pod. In a ring 1 step in 4 leaves
	// the leaf, and 1 in 16 the pod.
	for set, want := range map[string]map[string]float64{
		"name=default":              {"torus": 2, "fattree": (2 + 4) / 2.0},
		"workload.dims=[8, 8]":      {"torus": 2, "fattree": (2 + 4) / 2.0},
		"workload.pairs=per-design": {"torus": 2, "fattree": 2.0/4 + 2.0/16},
	} {
		results := byFamily(t, study, set)
		for family, hops := range want {
			got := results[family]
			testkit.Near(t, set+": hops of "+family, figure(t, got.Metrics, "hops"), hops, 0.03)
			alone := testkit.Must(reference.Evaluate(t.Context(), got.Design.Text(), nil, eval.Options{}))
			if alone.ID != got.ID || figure(t, alone.Metrics, "latency_ns") != figure(t, got.Metrics, "latency_ns") {
				t.Errorf("%s: on its own the %s has %v ns, and in the study %v",
					set, family, alone.Metrics["latency_ns"], got.Metrics["latency_ns"])
			}
		}
	}
}

// pairsOf lists who sends how much to whom in a design's job.
func pairsOf(design *spaces.Design) (pairs string) {
	blueprint := testkit.Must(simcore.Builtin().Fit(design.Network, design.Jobs(), design.Simulation.Memory))
	demand := testkit.Must(blueprint.Demand(design.Workload.Job))
	for rank := range int32(len(demand.Endpoint)) {
		pairs += fmt.Sprintln(demand.Pattern.Into(nil, rank))
	}
	return pairs
}

func TestEveryJobHasTheSamePairsOnAllDesignsInAnyOrder(t *testing.T) {
	topologies := []string{
		"{family: torus, dims: [2, 4, 8]}", "{family: mesh, dims: [4, 4], p: 4}", "{family: fattree, radix: 12}",
		"{family: dragonfly, p: 2, a: 4, h: 2, groups: 9}",
	}
	jobs := []string{"{application: stencil}", "{application: oldi}", "{pattern: tornado, ranks: 30, placement: random}"}
	for _, kind := range simcore.Builtin().Patterns {
		jobs = append(jobs, "{pattern: "+kind.Name+"}")
	}
	for _, job := range jobs {
		var designs []*spaces.Design
		var steps []*spaces.Study
		for _, topology := range topologies {
			steps = append(steps, studyOf("endpoints: 64\nworkload: "+job+"\ntopology: "+topology))
		}
		for _, step := range spaces.Together(steps) {
			designs = append(designs, testkit.Must(step.Only()))
		}
		for range 2 {
			slices.Reverse(topologies)
			study := studyOf("endpoints: 64\nworkload: " + job + "\ntopology: {choose: [" +
				strings.Join(topologies[1:], ", ") + "]}\n" +
				"baseline: {topology: {family: hyperx, dims: [8, 2], p: 4}}")
			designs = append(append(designs, study.Sample()...), study.Baseline)
		}
		for _, design := range designs {
			if pairsOf(design) != pairsOf(designs[0]) {
				t.Errorf("%s has other pairs on the %s", job, design.Topology.Family)
			}
		}
	}
}

func TestDesignsOfOneShapeKeepItsPairs(t *testing.T) {
	const torus = "topology: {family: torus, dims: [4, 4, 4]}\nworkload: {pattern: tornado}"
	alone := testkit.Must(studyOf(torus).Only())
	if got := studyOf(torus, "routing={choose: [minimal, ugal]}").Sample()[0]; got.Text() != alone.Text() {
		t.Errorf("got\n%swant\n%s", got.Text(), alone.Text())
	}
}

func TestAStencilSendsAHaloEachWayAlongEachSideOfItsGrid(t *testing.T) {
	const study = "topology: {family: torus, dims: [4, 4]}\nworkload: {application: stencil, size: 1000B, repeat: 1}"
	for dims, sides := range map[string]float64{"[16]": 1, "[4, 4]": 2} {
		got := testkit.Must(reference.Evaluate(t.Context(), study, []string{"workload.dims=" + dims}, eval.Options{}))
		testkit.Near(t, "bytes in "+dims, figure(t, got.Metrics, "bytes_moved"), 16*2*sides*1000, 0)
	}
}

func TestTheSmallestDesignDoesNotWinForDoingLeast(t *testing.T) {
	const sizes = "topology: {family: torus, dims: {choose: [[3, 3], [4, 4]]}}\n"
	_, err := dse.NewPlan(studyOf(sizes + "workload: {collective: all-reduce}"))
	if !input.IsError(err) || !strings.Contains(err.Error(), "9 ranks on one design and 16") {
		t.Errorf("a collective of unequal sizes gives %v", err)
	}
	for text, credited := range map[string]bool{
		"":             true,
		"endpoints: 9": false,
		"workload: {collective: all-reduce, ranks: 9}": false,
		"constraints: ['endpoints >= 9']":              false,
	} {
		if got := testkit.Must(dse.NewPlan(studyOf(sizes + text))).Objectives; slices.Contains(got, "endpoints") != credited {
			t.Errorf("with %q the objectives are %v", text, got)
		}
	}
}
