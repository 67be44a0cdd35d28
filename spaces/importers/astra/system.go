package astra

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/netdse/netdse/internal/output"
	"github.com/netdse/netdse/simcore/traffic"
)

var collectives = []string{"all-reduce", "all-gather", "reduce-scatter", "all-to-all"}

const mostBandwidth = 100_000 // GB/s

// customCollectives returns the traces that spell out collectives. ASTRA-sim looks for them from the working folder,
// and so does this, unless they are beside the system file.
func customCollectives(system *settings) map[string]traffic.Path {
	if key := "per-node-custom-implementation"; system.has(key) {
		system.failf(key, "netdse has no custom algorithm for single nodes; "+
			"all-reduce-implementation-custom and its like set one for all")
	}
	custom := map[string]traffic.Path{}
	for _, collective := range collectives {
		key := collective + "-implementation-custom"
		prefixes := system.words(key)
		if prefixes == nil {
			continue
		}
		first := prefixes[0] + ".0.et"
		path, found := firstFile(first, filepath.Join(filepath.Dir(system.source), first))
		if len(prefixes) > 1 {
			system.failf(key, "it lists %d traces, and one must cover all dimensions", len(prefixes))
		} else if !found {
			system.failf(key, "there is no %s in the working folder or beside this file", first)
		}
		custom[collective] = traffic.Path(strings.TrimSuffix(path, ".0.et"))
	}
	return custom
}

var (
	schedulings = []meaning[string]{
		{written: "LIFO", means: "lifo"}, {written: "FIFO", means: "fifo"}, {written: "EXPLICIT"},
	}
	optimizations = []meaning[string]{
		{written: "baseline", means: "baseline"}, {written: "localBWAware", means: "local-bw-aware"},
	}
	truthValues = []meaning[bool]{
		{written: "0"}, {written: "1", means: true}, {written: "false"}, {written: "true", means: true},
	}
)

// systemKeys returns the job's keys for a system file.
func (m *importer) systemKeys(system *settings, grid grid, trace *traffic.Trace) *systemKeys {
	refuseLacking(system)
	keys := &systemKeys{Algorithms: m.algorithmKeys(system, grid, trace.Collectives(), trace.GroupCollectives())}
	keys.Scheduling = option(system, "scheduling-policy", schedulings)
	if keys.Scheduling == "" {
		system.failf("scheduling-policy", "EXPLICIT changes the result, and netdse does not model the priorities "+
			"of a trace's collectives; set it to FIFO or LIFO")
	}
	delay := system.number("endpoint-delay", 0, 0, 1e9/m.InjectionScale) * m.InjectionScale
	if !system.has("endpoint-delay") {
		delay = 10
	}
	keys.EndpointDelay = quantity(math.Round(delay*1000)/1000, "ns")
	keys.Splits = system.positive("preferred-dataset-splits", 1, 4096)
	keys.ActiveChunks = system.positive("active-chunks-per-dimension", 1, 4096)
	keys.Optimization = option(system, "collective-optimization", optimizations)
	if !system.has("preferred-dataset-splits") {
		m.warnf("%s has no preferred-dataset-splits, so a collective is one chunk", system.source)
	}
	if bandwidth := system.number("local-mem-bw", 0, 0, mostBandwidth); bandwidth > 0 {
		keys.MemoryBandwidth = quantity(bandwidth, "GB/s")
	} else {
		m.warnf("%s has no local-mem-bw, so reductions take no time and collectives come out too fast; set it, "+
			"or workload.memory_bandwidth", system.source)
	}
	if option(system, "roofline-enabled", truthValues) {
		peak := system.required("peak-perf", "roofline-enabled needs it", 0.001, 1e9)
		keys.Roofline = &rooflineKeys{TFLOPS: output.Decimal(peak)}
	}
	system.ignore("peak-perf") // without a roofline ASTRA-sim ignores it too
	unknown := system.unused()
	if system.isOld() && len(unknown) > 0 { // a later version passes over such a key
		system.failf(unknown[0], "neither netdse nor ASTRA-sim 1.0 has this setting")
	}
	m.unmodelled = append(m.unmodelled, unknown...)
	return keys
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// memoryKind says who shares a remote memory.
type memoryKind int

const (
	noMemory memoryKind = iota
	perNPU
	perNode
	pooled
)

var memoryKinds = []meaning[memoryKind]{
	{written: "NO_MEMORY_EXPANSION", means: noMemory},
	{written: "PER_NPU_MEMORY_EXPANSION", means: perNPU},
	{written: "PER_NODE_MEMORY_EXPANSION", means: perNode},
	{written: "MEMORY_POOL", means: pooled},
}

// remoteMemory returns nil if the run has none.
func (m *importer) remoteMemory(ranks int) (*memoryKeys, error) {
	if m.RemoteMemory == "" {
		return nil, nil
	}
	s, err := readSettings(m.RemoteMemory)
	if err != nil {
		return nil, err
	}
	kind := option(s, "memory-type", memoryKinds)
	if !s.has("memory-type") {
		s.failf("memory-type", "it is missing")
	}
	if kind == noMemory {
		return nil, s.err
	}
	memory := &memoryKeys{
		Bandwidth: quantity(s.required("remote-mem-bw", "a remote memory needs it", 0.001, mostBandwidth), "GB/s"),
		Latency:   quantity(s.number("remote-mem-latency", 0, 0, 1e9), "ns"),
	}
	switch kind {
	case perNode:
		s.required("num-npus-per-node", "a memory for each node needs it", 1, mostRanks)
		each := s.positive("num-npus-per-node", 1, mostRanks)
		if nodes := s.positive("num-nodes", ranks, mostRanks); nodes*each < ranks {
			s.failf("num-nodes", "%s of %s cannot hold the job's %d ranks",
				count(nodes, "node"), count(each, "NPU"), ranks)
		}
		memory.SharedBy = each
	case pooled:
		memory.SharedBy = ranks
	case noMemory, perNPU:
	}
	s.ignore("num-nodes", "num-npus-per-node")
	m.unmodelled = append(m.unmodelled, s.unused()...)
	return memory, s.err
}
