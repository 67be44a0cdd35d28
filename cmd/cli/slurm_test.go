package cli_test

import (
	"os"
	"slices"
	"strings"
	"testing"
)

// needCluster returns the configuration of the cluster of .ci/slurm. No test uses one that the machine belongs to.
func needCluster(t *testing.T) string {
	t.Helper()
	conf := os.Getenv("NETDSE_SLURM_CONF")
	const advice = "there is no test cluster; run the tests under .ci/slurm"
	if conf == "" && os.Getenv("NETDSE_CI") != "" {
		t.Fatal(advice)
	}
	if conf == "" {
		t.Skip(advice)
	}
	return conf
}

func slurmLab(t *testing.T) *lab {
	t.Helper()
	conf := needCluster(t)
	t.Parallel()
	return newLab(t, "SLURM_CONF="+conf)
}

// submit returns the command that explores the lab's study in a job, which bears the test's name.
func (l *lab) submit(options ...string) []string {
	return explore("out", append([]string{"--slurm", "--", "--job-name", l.Name()}, options...)...)
}

// queue returns a field, in squeue's notation, of the test's jobs.
func (l *lab) queue(field string) string {
	squeue := l.run("squeue", "--noheader", "--states=all", "--name", l.Name(), "--format", field)
	return strings.TrimSpace(squeue.stdout.String())
}

// Slurm looks for jobs past their limit twice a minute, so this test comes first.
func TestSlurmTimeLimitLeavesARunThatResumes(t *testing.T) {
	l := slurmLab(t)
	l.write("hold", "")
	run := l.start("", l.submit("--ntasks=2", "--time=10")...)
	run.midway("out")
	// Slurm refuses an end that has passed when the request arrives, as "now" may have.
	l.run("scontrol", "update", "JobId="+l.queue("%i"), "EndTime=now+5seconds")
	run.exits(130, "reached its time limit")
	l.remove("hold")
	l.resumes(l.submit("--ntasks=2")...)
}

func TestSlurmGivesTheLocalResultsThoughAWorkerIsKilled(t *testing.T) {
	l := slurmLab(t)
	local := l.run(explore("local")...)
	l.write("hold", "")
	const comment = "it's $(touch harm)"
	run := l.start("", l.submit("-N2", "--ntasks-per-node=2", "--cpus-per-task=2", "--mem=1G", "--comment", comment)...)
	run.killWorkerMidway("out")
	run.exits(0, "8 CPU(s) on 2 node(s)").equalsLocal(local, "out")
	if got := l.queue("%k"); got != comment {
		t.Errorf("the job's comment is %q", got)
	}
}

func TestSlurmAllocationsOfEveryKindGiveTheLocalResults(t *testing.T) {
	l := slurmLab(t)
	args := []string{
		"netdse", "explore", "--example", "ndt-ports", "--set", "topology.k=3",
		"--set", "simulation={warmup: 0ns, duration: 5us}", "--format=csv", "--out",
	}
	local := l.run(append(args, "local")...)
	for out, launcher := range map[string][]string{
		"salloc": {"salloc", "--ntasks=3"},
		"step":   {"srun", "--cpus-per-task=3"},
	} {
		l.run(slices.Concat(launcher, args, []string{out, "--slurm"})...).exits(0, "3 CPU(s)").equalsLocal(local, out)
	}
}

func TestSlurmEndsAsALocalRunDoesForAStudyFromStandardInput(t *testing.T) {
	l := slurmLab(t)
	study := `{endpoints: 3, topology: {family: file, format: anynet, path: fabric.txt},
		workload: {matrix: traffic.csv}, simulation: {precision: 0.1}}`
	l.write("fabric.txt", "router 0 node 0 node 1 router 1\nrouter 1 node 2")
	args := []string{"netdse", "explore", "-", "--set", "constraints=[latency_ns < 1]", "--out"}
	local := l.start(study, append(args, "local")...).exits(3)
	submitted := l.start(study, append(args, "out", "--slurm", "--workers=2")...)
	submitted.exits(3, "2 CPU(s)", "no design is feasible").equalsLocal(local, "out")
}

func TestSlurmRunsTheStudyAsItWasSubmitted(t *testing.T) {
	l := slurmLab(t)
	local := l.run(explore("local")...)
	run := l.start("", l.submit("--hold", "--chdir=/")...)
	run.await("it was queued", func() bool { return l.queue("%i") != "" })
	l.write("studies/"+studyFile, "topology: torus")
	l.run("scontrol", "release", l.queue("%i"))
	run.exits(0).equalsLocal(local, "out")
}

func TestSlurmJobIsCancelledByAnInterrupt(t *testing.T) {
	l := slurmLab(t)
	l.write("hold", "")
	for _, option := range []string{"--hold", "--ntasks=2"} {
		before := l.queue("%i")
		run := l.start("", l.submit(option)...)
		run.await("it was queued", func() bool { return l.queue("%i") != before })
		if option != "--hold" {
			run.midway("out")
		}
		run.interrupt()
		run.exits(130, "Cancelled job")
	}
	if got := strings.Fields(l.queue("%T")); !slices.Equal(got, []string{"CANCELLED", "CANCELLED"}) {
		t.Errorf("the jobs are %v", got)
	}
	l.remove("hold")
	l.resumes(l.submit()...)
}

func TestSlurmSaysWhyItTookNoJob(t *testing.T) {
	l := slurmLab(t)
	reasons := map[string]string{"--partition=absent": "invalid partition", "stray.sh": "not permitted"}
	for option, want := range reasons {
		l.start("", l.submit(option)...).exits(1, "the job was not submitted", want)
	}
	if l.hasMailbox() || l.queue("%i") != "" {
		t.Error("a job or its folder is left")
	}
}
