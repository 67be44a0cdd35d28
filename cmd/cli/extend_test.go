package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/internal/testkit"
)

// exploreInModule builds a program of testdata as a module of its own, and explores its study with it.
func exploreInModule(t *testing.T, program string) dse.Ranking {
	t.Helper()
	dir := t.TempDir()
	root := testkit.Must(filepath.Abs("../.."))
	testkit.Must(0, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", program))))
	run := func(args ...string) *exec.Cmd {
		command := exec.Command("go", args...)
		command.Dir = dir
		command.Env = append(os.Environ(), "GOWORK=")
		return command
	}
	for _, args := range [][]string{{"mod", "init", "example.com/" + program}, {"work", "init", ".", root}} {
		testkit.Must(run(args...).Output())
	}
	// GOFLAGS is kept, so that the packages that were built for this test serve again. A workspace refuses -mod=mod.
	return ranking(t, run("run", "-mod=readonly", ".", "explore", "study.yaml", "--format", "json"))
}

func TestAnotherModuleAddsATopology(t *testing.T) {
	t.Parallel()
	got := exploreInModule(t, "star")
	// Of the 11 others, those on another leaf are two links away.
	want := map[string]float64{"star leaves=2": 2 * 6.0 / 11, "star leaves=4": 2 * 9.0 / 11}
	for _, d := range got.Designs {
		testkit.Near(t, d.Label, metricOf(t, d, "mean_distance"), want[d.Label], 1e-9)
	}
	if len(got.Designs) != len(want) || got.Designs[1].Rank != 2 {
		t.Errorf("got %d designs, want %d, all ranked", len(got.Designs), len(want))
	}
}

func TestAnotherModuleAddsARouting(t *testing.T) {
	t.Parallel()
	got := exploreInModule(t, "bestof").Designs
	if len(got) != 2 || got[0].Choices["routing.draws"] != "2" {
		t.Fatalf("got %+v, want the choice between two ports first", got)
	}
	gain := metricOf(t, got[1], "latency_ns") - metricOf(t, got[0], "latency_ns")
	if noise := got[0].Intervals["latency_ns"] + got[1].Intervals["latency_ns"]; gain <= noise {
		t.Errorf("a second draw gains %v ns, which is within the noise of %v", gain, noise)
	}
}

func TestAnotherModuleAddsAnApplication(t *testing.T) {
	t.Parallel()
	got := exploreInModule(t, "relay").Designs
	// Each of three passes computes for 16 us, and then waits for its last piece to cross the link and the switch.
	want := map[string]float64{"1": 3 * 24100, "2": 3 * 20100, "8": 3 * 17100}
	for _, d := range got {
		testkit.Near(t, d.Label, metricOf(t, d, "runtime_ns"), want[d.Choices["workload.pieces"]], 1e-6)
	}
	if len(got) != len(want) {
		t.Errorf("got %d designs, want %d", len(got), len(want))
	}
}
