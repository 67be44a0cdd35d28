package slurm

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/cmd/internal/workers"
	"github.com/netdse/netdse/internal/input"
)

// Allocation returns the id of the job in which this process runs, or nothing.
func Allocation() string { return os.Getenv("SLURM_JOB_ID") }

// Nodes returns the nodes of the allocation, each of which runs a program as a step with all its CPUs.
func Nodes(ctx context.Context, program ...string) ([]workers.Node, error) {
	if err := need("srun", "scontrol"); err != nil {
		return nil, err
	}
	list := os.Getenv("SLURM_JOB_NODELIST")
	counts := os.Getenv("SLURM_JOB_CPUS_PER_NODE")
	if list == "" || counts == "" {
		return nil, input.Errorf("SLURM_JOB_ID is set, but SLURM_JOB_NODELIST or SLURM_JOB_CPUS_PER_NODE is not; " +
			"unset it to submit a new job")
	}
	hostnames, _, err := run(ctx, "scontrol", "show", "hostnames", list)
	if err != nil {
		return nil, err
	}
	names := strings.Fields(hostnames)
	cpus := expand(counts)
	if len(names) == 0 || len(cpus) != len(names) {
		return nil, fmt.Errorf("SLURM_JOB_CPUS_PER_NODE is %s, which does not give the CPUs of the %d node(s) %s",
			input.Quote(counts), len(names), list)
	}
	nodes := make([]workers.Node, len(names))
	for i, name := range names {
		command := func(ctx context.Context) *exec.Cmd { return step(ctx, name, cpus[i], program) }
		nodes[i] = workers.Node{Name: name, CPUs: cpus[i], Command: command}
	}
	return nodes, nil
}

var repeated = regexp.MustCompile(`^([1-9]\d{0,5})(?:\(x(\d{1,6})\))?$`)

// expand reads a list such as "72(x2),36". It returns nil for any other text.
func expand(list string) (counts []int) {
	for item := range strings.SplitSeq(list, ",") {
		parts := repeated.FindStringSubmatch(item)
		if parts == nil {
			return nil
		}
		count, _ := strconv.Atoi(parts[1]) // they are digits
		times, _ := strconv.Atoi(cmp.Or(parts[2], "1"))
		counts = append(counts, slices.Repeat([]int{count}, times)...)
	}
	return counts
}

// inherited matches the variables by which srun would cut a step as the job's own tasks are, or change its streams.
var inherited = regexp.MustCompile(`^(SLURM|SRUN)_(` +
	`NTASKS|NPROCS|CPUS_PER_TASK|TRES_PER_TASK|CPU_BIND|MEM_BIND|DISTRIBUTION|EXACT|EXCLUSIVE|` +
	`LABELIO|UNBUFFEREDIO|STD(IN|OUT|ERR)MODE|INPUT|OUTPUT|ERROR)[_=]`)

// cpusVariable keeps a Go program to its share of the node, also where Slurm does not.
const cpusVariable = "GOMAXPROCS"

// step returns the command that runs a program on one node.
func step(ctx context.Context, node string, cpus int, program []string) *exec.Cmd {
	// It overlaps, since the driver may be a step itself, and a lost worker's step may linger.
	options := []string{
		"--nodes=1", "--ntasks=1", "--nodelist=" + node, "--whole", "--overlap",
		"--cpu-bind=none", "--mpi=none", "--export=ALL", "--job-name=netdse-worker",
	}
	command := exec.CommandContext(ctx, "srun", append(options, program...)...)
	command.Env = append(slices.DeleteFunc(os.Environ(), inherited.MatchString), cpusVariable+"="+strconv.Itoa(cpus))
	return command
}

// Memory returns the bytes that a process which Nodes started may take: what the job was given of the node's memory,
// and no more than is free there.
func Memory() (int64, error) {
	meminfo, err := os.ReadFile("/proc/meminfo")
	if err != nil {
		return 0, err
	}
	var freeKiB int64
	_, line, _ := strings.Cut(string(meminfo), "MemAvailable:")
	if _, err := fmt.Sscan(line, &freeKiB); err != nil {
		return 0, fmt.Errorf("reading MemAvailable in /proc/meminfo: %w", err)
	}
	number := func(variable string) int64 {
		n, _ := strconv.ParseInt(os.Getenv(variable), 10, 64) // 0 stands for no limit
		return n
	}
	givenMiB := cmp.Or(number("SLURM_MEM_PER_NODE"), number("SLURM_MEM_PER_CPU")*number(cpusVariable))
	if givenMiB > 0 {
		return min(givenMiB<<20, freeKiB<<10), nil
	}
	return freeKiB << 10, nil
}
