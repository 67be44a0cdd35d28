package slurm

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/netdse/netdse/internal/testkit"
)

func TestCountsOfCPUsExpand(t *testing.T) {
	t.Parallel()
	for list, want := range map[string][]int{
		"4":               {4},
		"72(x2),36,8(x3)": {72, 72, 36, 8, 8, 8},
		"":                nil,
		"0":               nil,
		"4(x":             nil,
		"4,many":          nil,
	} {
		if got := expand(list); !slices.Equal(got, want) {
			t.Errorf("%q gives %v, want %v", list, got, want)
		}
	}
}

func TestAScriptKeepsTextAsText(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		awkward := rapid.RuneFrom([]rune("'\"`$\\(){}; \n\t*#%!~<>|&aé"))
		text := "x" + rapid.StringOfN(awkward, 0, 20, -1).Draw(t, "text")
		path := filepath.Join(dir, text)
		batch := Batch{Program: []string{"printf", "%s", text}, Stdout: path, Stderr: os.DevNull}
		testkit.Must(exec.Command("sh", "-c", batch.script()).Output())
		if got := string(testkit.Must(os.ReadFile(path))); got != text {
			t.Fatalf("got %q", got)
		}
	})
}

func TestAStepTakesNoLayoutOrStreamsFromItsJob(t *testing.T) {
	for _, name := range []string{
		"SLURM_NTASKS_PER_NODE", "SLURM_CPU_BIND_LIST", "SRUN_CPUS_PER_TASK", "SLURM_LABELIO", "SLURM_MEM_PER_NODE",
	} {
		t.Setenv(name, "77777")
	}
	unrelated := func(variable string) bool { return !strings.HasSuffix(variable, "=77777") }
	kept := slices.DeleteFunc(step(t.Context(), "a", 77777, nil).Env, unrelated)
	if want := []string{"SLURM_MEM_PER_NODE=77777", "GOMAXPROCS=77777"}; !slices.Equal(kept, want) {
		t.Errorf("got %v, want %v", kept, want)
	}
}

func TestMemoryIsWhatTheJobWasGiven(t *testing.T) {
	memory := func(perNode, perCPU string) int64 {
		t.Setenv("SLURM_MEM_PER_NODE", perNode)
		t.Setenv("SLURM_MEM_PER_CPU", perCPU)
		t.Setenv(cpusVariable, "3")
		return testkit.Must(Memory()) >> 20
	}
	got := []int64{memory("50", ""), memory("", "20")}
	if want := []int64{50, 60}; !slices.Equal(got, want) {
		t.Errorf("got %v MiB, want %v", got, want)
	}
	const petabyte = 1 << 30
	for _, given := range []string{"", "0", "1073741824"} {
		if got := memory(given, ""); got <= 60 || got >= petabyte {
			t.Errorf("--mem=%s gives %d MiB, and not what is free", given, got)
		}
	}
}
