package export_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/reference"
	"github.com/netdse/netdse/reports/export"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/spaces"
)

// stored passes a result through JSON, as a results folder does.
func stored(result eval.Result) export.Source {
	source := export.Source{Name: "test", Objectives: []string{"cost_usd"}}
	testkit.Must(0, json.Unmarshal(testkit.Must(json.Marshal(result)), &source.Result))
	return source
}

func simulated(t *testing.T, study string, set ...string) export.Source {
	t.Helper()
	result, err := reference.Evaluate(t.Context(), study, set, eval.Options{Parts: true})
	if err != nil {
		t.Fatal(err)
	}
	return stored(result)
}

func inspected(t *testing.T, text string, set ...string) export.Source {
	t.Helper()
	study, err := spaces.Read(strings.NewReader(text), "study", spaces.Options{Set: append(set, "objectives=[cost]")})
	if err != nil {
		t.Fatal(err)
	}
	e := testkit.Must(eval.New(study, eval.Options{Parts: true}))
	return stored(testkit.Must(e.Inspect(t.Context(), e.Resolve(testkit.Must(study.Only())))))
}

// exported returns the file, and its warnings on a line each.
func exported(t *testing.T, format string, source export.Source) (text, warnings string) {
	t.Helper()
	var file strings.Builder
	list, err := export.Write(t.Context(), &file, format, source)
	if err != nil {
		t.Fatalf("%s: %v", format, err)
	}
	return file.String(), strings.Join(list, "\n")
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

// settings returns a file without its comments.
func settings(text, comment string) string {
	isComment := func(line string) bool { return strings.HasPrefix(line, comment) }
	return strings.Join(slices.DeleteFunc(strings.SplitAfter(text, "\n"), isComment), "")
}

const torus = "topology: {family: torus, dims: [4, 4]}\n"

func TestARefusalIsBadInputThatNamesItsCauseAndWritesNothing(t *testing.T) {
	const three = "classes: [a, b, c]"
	matrix := testkit.File(t, "m.csv", "0,1\n1,0\n")
	for _, c := range []struct{ format, study, want string }{
		{"grapml", torus, `did you mean "graphml"`},
		{"dot", "topology: {family: torus, dims: [4, 4], radix: 4}", "cannot be built: a switch needs 5 ports"},
		{"cables", torus + "catalogue: {cables: [{name: stub, rate: 400Gbps, reach: 1, usd: 1, watts: 0}]}",
			"no cable of 400Gbps that reaches"},
		{"slurm", torus, "only trees"},
		{"anynet", torus + "link: {tiers: {dim0: {parallel: 2}}}", "16 pairs of devices are joined by parallel cables"},
		{"anynet", "endpoints: 16\ntopology: {family: fattree, radix: 8}",
			"8 pairs of devices are joined by parallel cables"},
		{"anynet", torus + "link: {tiers: {dim1: {rate: 100Gbps}}}", "dim1 100Gbps"},
		{"booksim", torus + "link: {tiers: {endpoint: {parallel: 2}}}", "parallel cables"},
		{"booksim", torus + "link: {tiers: {endpoint: {rate: 100Gbps}}}", "unequal rates"},
		{"booksim", "topology: {family: torus, dims: [4, 8]}", "anynet"},
		{"booksim", "topology: {family: torus, dims: [4, 4], p: 4}", "has no torus"},
		{"booksim", "topology: {family: hyperx, dims: [4, 4], p: 2}", "has no hyperx"},
		{"booksim", "topology: {family: fattree, radix: 8}", "has no fattree"},
		{"booksim", "topology: {family: xgft, m: [4, 4], w: [1, 2]}", "has no xgft"},
		{"booksim", "topology: {family: xgft, m: [4, 4]}\nswitch: {architecture: twin}", "twin"},
		{"booksim", "topology: {family: dragonfly, h: 2, groups: 8}", "has no dragonfly"},
		{"booksim", "topology: {family: ndt, n: 3, k: 3}", "has no ndt"},
		{"booksim", torus + "routing: ugal", "no working ugal routing"},
		{"booksim", torus + "routing: valiant", "no working valiant routing"},
		{"booksim", torus + "qos: {classes: [a]}", "traffic classes"},
		{"booksim", torus + "workload: {application: stencil}", "the workload is an application"},
		{"booksim", torus + "workload: {jobs: [{load: 0.1}, {load: 0.2}]}", "2 jobs"},
		{"booksim", torus + "scenarios: [{name: a, workload: {}}, {name: b, workload: {}}]", "2 scenarios"},
		{"booksim", "topology: {family: mesh, dims: [2]}\nworkload: {matrix: " + matrix + "}", "matrix"},
		{"booksim", torus + "endpoints: 15", "15 of the 16 endpoints"},
		{"booksim", torus + "workload: {pattern: transpose, placement: random}", "other endpoints"},
		{"booksim", torus + "workload: {pattern: hotspot, fraction: 0.5}", "fraction of 0.5"},
		{"booksim", torus + "workload: {pattern: random-permutation}", "another permutation"},
		{"booksim", torus + "workload: {pattern: tornado, dims: [2, 8]}", "equal sides"},
		{"booksim", "topology: {family: mesh, dims: [3, 3]}\nworkload: {pattern: transpose}", "power of two"},
		{"opensm", torus, "no qos section"},
		{"opensm", torus + "qos: {scheduler: priority, " + three + "}", "two levels of priority"},
		{"opensm", torus + "qos: {classes: [{name: a, sls: [16]}]}", "service level 16"},
		{"opensm", torus + "switch: {vcs: 32}\nqos: {classes: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p]}",
			"16 classes"},
		{"opensm", torus + "qos: {scheduler: vlarb, low: ['a:256'], " + three + "}",
			"qos.low has 1 entries and weights up to 256"},
		{"opensm", torus + "qos: {scheduler: vlarb, low: ['a:1'], nic: {high: [" + strings.Repeat("'a:1', ", 64) +
			"'b:1']}, " + three + "}", "qos.nic.high has 65 entries"},
	} {
		var file strings.Builder
		_, err := export.Write(t.Context(), &file, c.format, inspected(t, c.study))
		if !input.IsError(err) || !strings.Contains(err.Error(), c.want) || file.Len() > 0 {
			t.Errorf("%s of %q wrote %d bytes, with the error %v; want none, and bad input that says %q",
				c.format, c.study, file.Len(), err, c.want)
		}
	}
}

func TestAFileThatChangedSinceTheRunIsReported(t *testing.T) {
	const parts = "cables: [{name: wire, rate: 400Gbps, reach: 100, watts: 0, usd: "
	matrix := testkit.File(t, "m.csv", "0,1\n1,0\n")
	catalogue := testkit.File(t, "parts.yaml", parts+"1}]")
	source := inspected(t, "topology: {family: mesh, dims: [2]}", "workload.matrix="+matrix, "catalogue="+catalogue)
	if _, warnings := exported(t, "study", source); warnings != "" {
		t.Errorf("nothing has changed, and the warnings are: %s", warnings)
	}
	testkit.Must(0, os.WriteFile(matrix, []byte("0,1\n5,0\n"), 0o666))
	testkit.Must(0, os.WriteFile(catalogue, []byte(parts+"2}]"), 0o666))
	for _, format := range []string{"study", "cables"} {
		_, warnings := exported(t, format, source)
		contains(t, warnings, "was stored as "+source.Result.ID, "the catalogue has changed")
	}
	testkit.Must(0, os.Remove(matrix))
	_, err := export.Write(t.Context(), new(strings.Builder), "dot", source)
	if !input.IsError(err) || !strings.Contains(err.Error(), "m.csv") {
		t.Errorf("without its matrix the error is %v, want bad input that names the file", err)
	}
}

func TestARoutingFromAnotherModuleIsNotTakenForOneOfBookSims(t *testing.T) {
	for _, name := range []string{"mine", "random"} {
		registry := simcore.Builtin()
		registry.Routings = slices.DeleteFunc(registry.Routings, func(a route.Algorithm) bool { return a.Name == name })
		registry.Routings = append(registry.Routings, route.Algorithm{Name: name, Detour: route.DetourAlways})
		text := "topology: {family: xgft, m: [2, 2]}\nobjectives: [cost]\nrouting: " + name
		study := testkit.Must(spaces.Read(strings.NewReader(text), "study", spaces.Options{Registry: registry}))
		e := testkit.Must(eval.New(study, eval.Options{}))
		source := stored(testkit.Must(e.Inspect(t.Context(), e.Resolve(testkit.Must(study.Only())))))
		source.Registry = registry
		_, err := export.Write(t.Context(), new(strings.Builder), "booksim", source)
		if !input.IsError(err) || !strings.Contains(err.Error(), "no equal of routing.algorithm: "+name) {
			t.Errorf("the routing %s gives %v, want a refusal that names it", name, err)
		}
		_, warnings := exported(t, "anynet", source)
		contains(t, warnings, "in place of "+name+" routing")
	}
}

func TestAFileOfLinksSaysWhatItLeavesOut(t *testing.T) {
	source := inspected(t, torus+"switch: {architecture: hierarchical}\nqos: {classes: [a, b]}\npower: pdt")
	for format, sleep := range map[string]string{"anynet": "power.policy: pdt is left out", "ns3": "link sleep"} {
		_, warnings := exported(t, format, source)
		contains(t, warnings, "architecture: hierarchical is left out", "scheduler: round-robin is left out", sleep)
	}
}
