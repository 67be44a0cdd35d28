package dse_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/spaces"
)

func TestAPanicFailsOneDesignAndTheSearchGoesOn(t *testing.T) {
	registry := simcore.Builtin()
	faulty := testkit.Must(registry.Family("mesh"))
	fit := faulty.Fit
	faulty.Name = "faulty"
	faulty.Fit = func(r topology.Request) (topology.Shape, error) {
		shape, err := fit(r)
		switch shape.Chips {
		case 4:
			panic("while fitting")
		case 5:
			shape.Build = func() (*topology.Network, error) { panic("while building") }
		}
		return shape, err
	}
	registry.Families = append(registry.Families, faulty)
	const text = "{endpoints: 3, topology: {family: faulty, dims: {choose: [[3], [4], [5], [6]]}}, " +
		"simulation: {precision: 20%}}"
	for _, method := range []string{"grid", "genetic", "random"} {
		study := testkit.Must(spaces.Read(strings.NewReader(text), "study",
			spaces.Options{Registry: registry, Set: []string{"search.method=" + method}}))
		ranking := testkit.Must(dse.Run(t.Context(), study, dse.Options{}))
		if len(ranking.Designs) != 2 || ranking.Counts[model.Failed]["the evaluation failed"] != 2 {
			t.Errorf("%s: %d designs were simulated, and the others are %v", method, len(ranking.Designs), ranking.Counts)
		}
	}
}

func TestAChangedFileNeverMeetsAStaleResult(t *testing.T) {
	for _, c := range []struct{ key, before, after string }{
		{"workload: {format: goal, trace: FILE}", "num_ranks 2\nrank 0 { send 1000b to 1 }\nrank 1 { recv 1000b from 0 }",
			"num_ranks 2\nrank 0 { send 9000b to 1 }\nrank 1 { recv 9000b from 0 }"},
		{"workload: {matrix: FILE}", "src,dst,bytes\n0,1,1\n3,2,1", "src,dst,bytes\n0,3,1\n3,2,1"},
		{"catalogue: FILE", "usd_per_kwh: 0.1", "usd_per_kwh: 0.2"},
		{"baseline: {topology: {family: file, path: FILE}}", "h0 s0\nh1 s0\nh2 s0\nh3 s0",
			"h0 s0\nh1 s0\nh2 s1\nh3 s1\ns0 s1"},
	} {
		file := testkit.File(t, "file", c.before)
		dir := t.TempDir()
		text := "topology: {family: mesh, dims: [4]}\nsimulation: {precision: 20%}\n" +
			strings.Replace(c.key, "FILE", file, 1)
		figures := func(r *dse.Ranking) (sum float64) {
			for _, d := range r.Designs {
				sum += figure(t, d.Metrics, "latency_ns") + figure(t, d.Metrics, "tco_usd")
			}
			return sum
		}
		before := figures(exploreText(t, dir, text))
		testkit.Must(0, os.WriteFile(file, []byte(c.after), 0o666))
		got := figures(exploreText(t, dir, text))
		want := figures(exploreText(t, t.TempDir(), text))
		if got != want || got == before {
			t.Errorf("%s: got %v after %v, want %v", c.key, got, before, want)
		}
	}
}

func TestAFolderOfTheUsersOwnIsLeftAsItIs(t *testing.T) {
	for _, name := range []string{"report.html", "designs.csv", "results.json", "journal.jsonl"} {
		path := testkit.File(t, name, "mine")
		_, err := dse.OpenFolder(filepath.Dir(path))
		files := testkit.Must(os.ReadDir(filepath.Dir(path)))
		if !input.IsError(err) || len(files) != 1 || string(testkit.Must(os.ReadFile(path))) != "mine" {
			t.Errorf("%s: got %v, and the files %v", name, err, files)
		}
	}
}
