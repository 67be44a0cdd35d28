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

func TestCommandsInheritOnlyWhatTheyNeedOfSlurmsVariables(t *testing.T) {
	for _, name := range strings.Fields(`SHELL SLURM_CONF SLURM_JWT SLURM_JOB_ID SLURM_CLUSTERS SLURM_GPUS
		SLURM_NTASKS_PER_NODE SLURM_CPU_BIND_LIST SRUN_CPUS_PER_TASK SLURM_LABELIO SLURM_MEM_PER_NODE SLURM_EXIT_ERROR
		SLURM_OF_A_LATER_RELEASE SQUEUE_PARTITION SCANCEL_STATE SCONTROL_FEDERATION SBATCH_ACCOUNT SBATCH_WAIT`) {
		t.Setenv(name, "marked")
	}
	for name, more := range map[string]string{
		"squeue": "", "scancel": "", "scontrol": "", "srun": "SLURM_JOB_ID", "sbatch": "SLURM_CLUSTERS SBATCH_ACCOUNT",
	} {
		var got []string
		for _, variable := range command(t.Context(), name).Env {
			if kept, marked := strings.CutSuffix(variable, "=marked"); marked {
				got = append(got, kept)
			}
		}
		want := strings.Fields("SHELL SLURM_CONF SLURM_JWT " + more)
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Errorf("%s inherits %v, want %v", name, got, want)
		}
	}
}

func TestOptionsAreRefusedAsSbatchWouldReadThem(t *testing.T) {
	t.Parallel()
	const refused = "--array --arra=1 --ar -a -a1-4 -Ha1 -vvW -sQ --wait --wr=ls --qu --te --he --vers -h -- :"
	for word := range strings.FieldsSeq(refused) {
		if !isUnfollowable(word) {
			t.Errorf("%s is passed on", word)
		}
	}
	const passed = "--account=a --acc=a --wait-all-nodes=1 --qos=a --time=5 --hold --verbose -Aa -pa -Hpa -Ja -koff a -"
	for word := range strings.FieldsSeq(passed) {
		if isUnfollowable(word) {
			t.Errorf("%s is refused", word)
		}
	}
}

func TestMemoryIsWhatTheJobWasGiven(t *testing.T) {
	memory := func(perNode, perCPU, perGPU string) int64 {
		t.Setenv("SLURM_MEM_PER_NODE", perNode)
		t.Setenv("SLURM_MEM_PER_CPU", perCPU)
		t.Setenv("SLURM_MEM_PER_GPU", perGPU)
		for _, variable := range step(t.Context(), "a", 3, nil).Env {
			if value, found := strings.CutPrefix(variable, memoryVariable+"="); found {
				t.Setenv(memoryVariable, value)
			}
		}
		return testkit.Must(Memory()) >> 20
	}
	got := []int64{memory("50", "", ""), memory("", "20", ""), memory("", "", "40"), memory("50", "10", "")}
	if want := []int64{50, 60, 40, 30}; !slices.Equal(got, want) {
		t.Errorf("got %v MiB, want %v", got, want)
	}
	const petabyte = 1 << 30
	for _, given := range []string{"", "0", "1073741824"} {
		if got := memory(given, "", ""); got <= 60 || got >= petabyte {
			t.Errorf("--mem=%s gives %d MiB, and not what is free", given, got)
		}
	}
}
