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

// exits is the scripts' command "exits CODE COMMAND...".
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if got := exitCode(ts.Exec(args[1], args[2:]...)); strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit code %d, want %s", got, args[0])
	}
}

func TestScripts(t *testing.T) {
	t.Parallel()
	commands := map[string]func(*testscript.TestScript, bool, []string){"exits": exits}
	testscript.Run(t, testscript.Params{Dir: "testdata/script", Cmds: commands})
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
		return exec.Command("netdse", "explore", "--example", "cluster", "--set", "endpoints=32",
			"--set", "simulation.precision=5%", "--format", "json", "--out", dir)
	}
	unbroken := t.TempDir()
	dir := t.TempDir()
	want := ranking(t, explore(unbroken))
	finished := func(dir string) int {
		journal, _ := os.ReadFile(filepath.Join(dir, "journal.jsonl")) // it may not be there yet
		return bytes.Count(journal, []byte("\n")) - 1
	}
	for signal, code := range map[os.Signal]int{os.Kill: -1, os.Interrupt: 130} {
		before := finished(dir)
		run := explore(dir)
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
	checkResumed(t, got, want)
}
