package cli_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/netdse/netdse/cmd/cli"
	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"netdse": func() { cli.Main(simcore.Builtin()) }, "research": research})
}

func exitCode(err error) int {
	if exit := (*exec.ExitError)(nil); errors.As(err, &exit) {
		return exit.ExitCode()
	}
	return 0
}

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{Dir: "testdata/script", Cmds: map[string]func(*testscript.TestScript, bool, []string){
		"exits": func(ts *testscript.TestScript, _ bool, args []string) { // exits CODE COMMAND...
			if got := exitCode(ts.Exec(args[1], args[2:]...)); strconv.Itoa(got) != args[0] {
				ts.Fatalf("exit code %d, want %s", got, args[0])
			}
		},
	}})
}

func ranking(t *testing.T, command *exec.Cmd) (r dse.Ranking) {
	t.Helper()
	var messages bytes.Buffer
	command.Stderr = &messages
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, &messages)
	}
	testkit.Must(0, json.Unmarshal(output, &r))
	return r
}

func TestAStoppedRunResumesToTheSameRanking(t *testing.T) {
	t.Parallel()
	explore := func(dir string) *exec.Cmd {
		return exec.Command("netdse", "explore", "--example", "cluster", "--set", "endpoints=64", "--format", "json", "--out", dir)
	}
	unbroken, dir := t.TempDir(), t.TempDir()
	want := ranking(t, explore(unbroken))
	finished := func(dir string) int {
		journal, _ := os.ReadFile(filepath.Join(dir, "journal.jsonl")) // it may not be there yet
		return bytes.Count(journal, []byte("\n")) - 1
	}
	for signal, code := range map[os.Signal]int{os.Kill: -1, os.Interrupt: 130} {
		run, before := explore(dir), finished(dir)
		testkit.Must(0, run.Start())
		for finished(dir) < before+5 {
			time.Sleep(time.Millisecond)
		}
		testkit.Must(0, run.Process.Signal(signal))
		if got := exitCode(run.Wait()); got != code {
			t.Errorf("after %v: exit code %d, want %d", signal, got, code)
		}
	}
	got := ranking(t, explore(dir))
	if finished(dir) != finished(unbroken) {
		t.Errorf("the stopped runs took %d simulations in all, want %d", finished(dir), finished(unbroken))
	}
	got.Simulations = want.Simulations
	if !bytes.Equal(testkit.Must(json.Marshal(got)), testkit.Must(json.Marshal(want))) {
		t.Error("the resumed run gives another ranking")
	}
}

func TestAnotherModuleAddsATopology(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	root := testkit.Must(filepath.Abs("../.."))
	testkit.Must(0, os.CopyFS(dir, os.DirFS("testdata/star")))
	run := func(args ...string) *exec.Cmd {
		command := exec.Command("go", args...)
		command.Dir, command.Env = dir, append(os.Environ(), "GOFLAGS=", "GOWORK=")
		return command
	}
	for _, args := range [][]string{{"mod", "init", "example.com/star"}, {"work", "init", ".", root}} {
		testkit.Must(run(args...).Output())
	}
	got := ranking(t, run("run", ".", "explore", "study.yaml", "--format", "json"))
	// Of the 11 others, those on another leaf are two links away.
	want := map[string]float64{"star leaves=2": 2 * 6.0 / 11, "star leaves=4": 2 * 9.0 / 11}
	for _, d := range got.Designs {
		testkit.Near(t, d.Label, d.Metrics["mean_distance"], want[d.Label], 1e-9)
	}
	if len(got.Designs) != len(want) || got.Designs[1].Rank != 2 {
		t.Errorf("got %d designs, want %d, all ranked", len(got.Designs), len(want))
	}
}
