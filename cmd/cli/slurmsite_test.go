package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
)

// with returns a command that runs with more variables, as a user's profile or a site's modules would set them.
func with(variables, command []string) []string {
	return slices.Concat([]string{"env"}, variables, command)
}

// wrap puts a script in the place of one of Slurm's commands, as sites do, and returns the variable that finds it. In
// the script, $real is Slurm's own command.
func (l *lab) wrap(name, script string) string {
	dir := l.TempDir()
	text := fmt.Sprintf("#!/bin/sh\nreal=%s\n%s\n", testkit.Must(exec.LookPath(name)), script)
	testkit.Must(0, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o777))
	return "PATH=" + dir + ":" + os.Getenv("PATH")
}

// hasMailbox reports whether the folder out holds that of a job.
func (l *lab) hasMailbox() bool {
	return strings.Contains(fmt.Sprint(testkit.Must(os.ReadDir(l.path("out")))), "slurm-")
}

// holdUntilAsked submits a job that waits until squeue, which a script stands for, has been asked about it.
func (l *lab) holdUntilAsked(squeue string, variables ...string) *process {
	path := l.wrap("squeue", squeue+`; touch "$TRAP/asked"`)
	run := l.start("", with(append(variables, path), l.submit("--hold", "--nodes=2"))...)
	run.await("squeue was asked", func() bool { return exists(l.path("asked")) })
	return run
}

func TestSlurmFollowsAWaitingJobWhateverSqueueIsToldToShow(t *testing.T) {
	l := slurmLab(t)
	local := l.run(explore("local")...)
	run := l.holdUntilAsked(`$real "$@"`,
		"SQUEUE_PARTITION=other", "SQUEUE_ACCOUNT=other", "SQUEUE_NAMES=other", "SQUEUE_USERS=nobody",
		"SQUEUE_LICENSES=other", "SQUEUE_FORMAT2=name")
	l.run("scontrol", "release", l.queue("%i"))
	run.exits(0, "JobHeld", "2 node(s)").equalsLocal(local, "out")
}

func TestSlurmDoesNotTakeSilenceForTheEndOfAJob(t *testing.T) {
	l := slurmLab(t)
	local := l.run(explore("local")...)
	run := l.holdUntilAsked("true")
	l.run("scontrol", "release", l.queue("%i"))
	run.exits(0, "squeue does not list it").equalsLocal(local, "out")
}

func TestSlurmCancelsAJobWhateverScancelIsToldToSpare(t *testing.T) {
	l := slurmLab(t)
	run := l.holdUntilAsked(`$real "$@"`,
		"SCANCEL_PARTITION=other", "SCANCEL_STATE=RUNNING", "SCANCEL_NAME=other", "SCANCEL_INTERACTIVE=true")
	run.interrupt()
	run.exits(130, "Cancelled job")
	if state := l.queue("%T"); state != "CANCELLED" || l.hasMailbox() {
		t.Errorf("the job is %s, and its folder is left: %v", state, l.hasMailbox())
	}
}

func TestSlurmTakesTheUsersDefaultsForSbatchButDoesNotWaitInIt(t *testing.T) {
	l := slurmLab(t)
	run := l.holdUntilAsked(`$real "$@"`, "SBATCH_WAIT=1", "SBATCH_TIMELIMIT=7")
	run.interrupt()
	run.exits(130, "Cancelled job")
	if limit := l.queue("%l"); limit != "7:00" {
		t.Errorf("the job's time limit is %s, want 7:00", limit)
	}
}

// releasedJobFinishes checks that a job which waits, and which nothing follows, can still do its work.
func (l *lab) releasedJobFinishes() {
	l.Helper()
	l.run("scontrol", "release", l.queue("%i"))
	l.run("srun", "--dependency=afterany:"+l.queue("%i"), "true")
	if !l.hasMailbox() || !exists(l.path("out/designs.csv")) {
		l.Errorf("the job has not run; it is %s", l.queue("%T"))
	}
}

func TestSlurmLeavesItsFolderToAJobThatMayLiveOn(t *testing.T) {
	l := slurmLab(t)
	path := l.wrap("scancel", "echo 'the controller is away' >&2; exit 1")
	run := l.start("", with([]string{path}, l.submit("--hold"))...)
	run.await("it was queued", func() bool { return l.queue("%i") != "" })
	run.interrupt()
	run.exits(130, "could not be cancelled")
	l.releasedJobFinishes()
}

func TestSlurmLeavesItsFolderToAJobWhoseIDIsNotPrinted(t *testing.T) {
	l := slurmLab(t)
	path := l.wrap("sbatch", `$real "$@" >/dev/null`)
	l.start("", with([]string{path}, l.submit("--hold"))...).exits(1, "did not print the job's id", "may still run")
	l.releasedJobFinishes()
}

func TestSlurmRunsAWorkerOnEachNodeWhateverTheJobHasAskedFor(t *testing.T) {
	needCluster(t)
	t.Parallel()
	for name, c := range map[string]struct{ variables, options []string }{
		"GPUs of the job": {options: []string{"--gpus=4"}},
		"by GPU":          {options: []string{"--gpus=2", "--cpus-per-gpu=2", "--mem-per-gpu=1G"}},
		"variables": {
			options: []string{"--mem=1G"},
			variables: []string{
				"SLURM_MEM_PER_CPU=1", "SLURM_GRES=gpu:9", "SLURM_CONSTRAINT=other", "SLURM_TASK_PROLOG=/bin/false",
				"SLURM_SRUN_MULTI=1", "SLURM_STEP_GRES=gpu:9", "SRUN_CPUS_PER_TASK=99", "SBATCH_EXPORT=ALL",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := slurmLab(t)
			local := l.run(explore("local")...)
			run := l.run(with(c.variables, l.submit(append(c.options, "--nodes=2")...))...)
			run.exits(0, "on 2 node(s)").equalsLocal(local, "out")
			if strings.Contains(run.stderr.String(), "the worker on") {
				t.Errorf("a worker has failed:\n%s", &run.stderr)
			}
		})
	}
}

func TestSlurmWorkersIgnoreTheVariablesOfAnAllocation(t *testing.T) {
	l := slurmLab(t)
	local := l.run(explore("local")...)
	variables := []string{"SLURM_MEM_PER_CPU=500", "SLURM_CLUSTERS=other", "SLURM_SRUN_MULTI=1", "SLURM_LABELIO=1"}
	allocate := []string{"salloc", "--nodes=2", "--gpus=2", "--mem=1G"}
	run := l.run(append(allocate, with(variables, explore("out", "--slurm"))...)...)
	run.exits(0, "on 2 node(s)").equalsLocal(local, "out")
}

// Slurm itself shows that each spelling asks for an array.
func TestSlurmArraysAreRefusedInEverySpelling(t *testing.T) {
	l := slurmLab(t)
	for _, c := range []struct{ variables, options []string }{
		{options: []string{"--array", "0-1"}},
		{options: []string{"--arr=0-1"}},
		{options: []string{"--ar", "0-1"}},
		{options: []string{"-a", "0-1"}},
		{options: []string{"-Oa0-1"}},
		{options: []string{"-sOa", "0-1"}},
		{variables: []string{"SBATCH_ARRAY_INX=0-1"}},
	} {
		sbatch := append([]string{"sbatch", "--hold", "--wrap=true", "--job-name", l.Name()}, c.options...)
		l.run(with(c.variables, sbatch)...)
		if strings.Contains(l.queue("%K"), "N/A") {
			t.Errorf("%v is no array", c)
		}
		l.start("", with(c.variables, l.submit(c.options...))...).exits(2, "netdse submits one job")
	}
	l.run("scancel", "--name", l.Name())
	if exists(l.path("out")) {
		t.Error("a results folder was made")
	}
}
