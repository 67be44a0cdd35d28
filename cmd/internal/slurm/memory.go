package slurm

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// memoryVariable tells a step how many MiB of its node's memory the job has. 0 stands for no limit.
const memoryVariable = "NETDSE_NODE_MEMORY_MIB"

// numberIn returns the number that a variable holds, or 0.
func numberIn(variable string) int64 {
	n, _ := strconv.ParseInt(os.Getenv(variable), 10, 64)
	return n
}

// givenMiB returns the memory that the job has on a node with so many of its CPUs, or 0 if it may take all.
func givenMiB(cpus int) int64 {
	// A job has one of these. Any other is inherited, and cannot be told from it, so the least counts.
	limits := []int64{
		numberIn("SLURM_MEM_PER_NODE"),
		numberIn("SLURM_MEM_PER_CPU") * int64(cpus),
		numberIn("SLURM_MEM_PER_GPU"), // the job is not told how many GPUs each node has, but each has one
	}
	limits = slices.DeleteFunc(limits, func(limit int64) bool { return limit <= 0 })
	if len(limits) == 0 {
		return 0
	}
	return slices.Min(limits)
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
	if given := numberIn(memoryVariable); given > 0 {
		return min(given<<20, freeKiB<<10), nil
	}
	return freeKiB << 10, nil
}
