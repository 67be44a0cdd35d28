package astra

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/traffic"
)

var collectives = []string{"all-reduce", "all-gather", "reduce-scatter", "all-to-all"}

const mostBandwidth = 100_000 // GB/s

// customCollectives returns the traces that spell out collectives. ASTRA-sim looks for them from the working folder,
// and so does this, unless they are beside the system file.
func customCollectives(system *settings) map[string]traffic.Path {
	if key := "per-node-custom-implementation"; system.has(key) {
		system.failf(key, "netdse has no custom algorithm for single nodes; all-reduce-implementation-custom and its like set one for all")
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

// systemKeys returns the job's keys for a system file. The trace does the whole collectives over all ranks.
func (m *importer) systemKeys(system *settings, grid grid, whole []string) []string {
	keys := m.algorithmKeys(system, grid, whole)
	scheduling := system.option("scheduling-policy", "LIFO", "FIFO", "EXPLICIT")
	if scheduling == 2 {
		m.unmodelled = append(m.unmodelled, "scheduling-policy EXPLICIT")
	}
	delay := system.number("endpoint-delay", 0, 0, 1e9/m.InjectionScale) * m.InjectionScale
	if !system.has("endpoint-delay") {
		delay = 10
	}
	keys = append(keys,
		fmt.Sprint("splits: ", system.positive("preferred-dataset-splits", 1, 4096)),
		fmt.Sprint("active_chunks: ", system.positive("active-chunks-per-dimension", 1, 4096)),
		"scheduling: "+[]string{"lifo", "fifo", "fifo"}[scheduling],
		"optimization: "+[]string{"baseline", "local-bw-aware"}[system.option("collective-optimization", "baseline", "localBWAware")],
		"endpoint_delay: "+decimal(math.Round(delay*1000)/1000)+"ns")
	if !system.has("preferred-dataset-splits") {
		m.warnf("%s has no preferred-dataset-splits, so a collective is one chunk", system.source)
	}
	if bandwidth := system.number("local-mem-bw", 0, 0, mostBandwidth); bandwidth > 0 {
		keys = append(keys, "memory_bandwidth: "+decimal(bandwidth)+"GB/s")
	} else {
		m.warnf("%s has no local-mem-bw, so reductions take no time and collectives come out too fast; set it, or workload.memory_bandwidth", system.source)
	}
	if system.option("roofline-enabled", "0", "1", "false", "true")%2 == 1 {
		keys = append(keys, "roofline: {tflops: "+decimal(system.required("peak-perf", "roofline-enabled needs it", 0.001, 1e9))+"}")
	}
	system.words("peak-perf") // without a roofline ASTRA-sim ignores it too
	m.unmodelled = append(m.unmodelled, system.unused()...)
	return keys
}

// implementation is one entry of a list such as all-reduce-implementation.
type implementation struct {
	algorithm string
	// flat says that it takes all dimensions as one.
	flat   bool
	window int
}

func parseImplementation(word string) (implementation, error) {
	name := strings.TrimRight(word, "0123456789")
	i, err := input.Match("algorithm", name, []string{"ring", "direct", "halvingDoubling", "doubleBinaryTree", "oneRing", "oneDirect", "oneHalvingDoubling"})
	if err != nil {
		return implementation{}, err
	}
	impl := implementation{algorithm: []string{"ring", "direct", "halving-doubling", "double-binary-tree"}[i%4], flat: i >= 4}
	if digits := word[len(name):]; digits != "" {
		if impl.window, err = strconv.Atoi(digits); err != nil || impl.algorithm != "direct" || impl.window < 1 || impl.window > mostRanks {
			return impl, fmt.Errorf("in %s, only direct takes a number: its window, from 1 to %d", input.Quote(word), mostRanks)
		}
	}
	return impl, nil
}

func (m *importer) algorithmKeys(system *settings, grid grid, whole []string) (keys []string) {
	lists := map[string]string{}
	windows := map[int]bool{}
	var flat, layered string // a collective of each kind that matters
	for _, collective := range collectives {
		key := collective + "-implementation"
		matters := slices.Contains(whole, collective)
		var algorithms []string
		isFlat := false
		for _, word := range system.words(key) {
			impl, err := parseImplementation(word)
			if err != nil {
				system.failf(key, "%w", err)
			}
			if impl.algorithm == "direct" {
				windows[impl.window] = true
			}
			if !isFlat { // it has covered the dimensions that follow
				algorithms = append(algorithms, impl.algorithm)
			}
			isFlat = isFlat || impl.flat
		}
		fits := len(algorithms) == len(grid.sides) && !isFlat || len(algorithms) == 1 && (isFlat || !matters)
		switch {
		case algorithms == nil && matters:
			m.warnf("%s has no %s, so the trace's %s goes round a ring", system.source, key, collective)
		case !fits && matters && isFlat:
			system.failf(key, "an algorithm that takes all dimensions as one must come first")
		case !fits && matters:
			system.failf(key, "it lists %s, but %s has %s; there must be one for each",
				count(len(algorithms), "algorithm"), grid.source, count(len(grid.sides), "dimension"))
		case !fits && algorithms != nil:
			m.unmodelled = append(m.unmodelled, key+" (whose length does not fit the dimensions)")
		case fits:
			lists[collective] = list(algorithms)
			if len(slices.Compact(algorithms)) == 1 {
				lists[collective] = algorithms[0]
			}
		}
		if matters && isFlat {
			flat = collective
		} else if matters {
			layered = collective
		}
	}
	sides := grid.sides
	if flat != "" && layered != "" && len(sides) > 1 {
		system.failf(flat+"-implementation", "it takes all dimensions as one, and %s-implementation does not; a job in netdse has one logical shape", layered)
	} else if flat != "" {
		sides = []int{grid.ranks()}
		maps.DeleteFunc(lists, func(_, algorithms string) bool { return strings.HasPrefix(algorithms, "[") })
	}
	keys = append([]string{"dimensions: " + list(sides)}, chooseAlgorithms(lists, whole)...)
	if len(windows) > 1 {
		m.unmodelled = append(m.unmodelled, "direct's windows (which differ from each other)")
	} else if given := slices.Collect(maps.Keys(windows)); len(given) == 1 && given[0] > 0 {
		keys = append(keys, fmt.Sprint("window: ", given[0]))
	}
	return keys
}

// chooseAlgorithms writes as algorithm that of the first whole collective, so that a choice there has an effect, and the
// others as exceptions.
func chooseAlgorithms(lists map[string]string, whole []string) []string {
	usual := "ring"
	for _, collective := range slices.Backward(slices.Concat(whole, collectives)) {
		usual = cmp.Or(lists[collective], usual)
	}
	var exceptions []string
	for _, collective := range collectives {
		own := lists[collective]
		if own == "" && slices.Contains(whole, collective) {
			own = "ring"
		}
		if own != "" && own != usual {
			exceptions = append(exceptions, collective+": "+own)
		}
	}
	if exceptions == nil {
		return []string{"algorithm: " + usual}
	}
	return []string{"algorithm: " + usual, block("algorithms", exceptions)}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (m *importer) remoteMemory(ranks int) ([]string, error) {
	if m.RemoteMemory == "" {
		return nil, nil
	}
	s, err := readSettings(m.RemoteMemory)
	if err != nil {
		return nil, err
	}
	const absent, perNode, pool = 0, 2, 3
	kind := s.option("memory-type", "NO_MEMORY_EXPANSION", "PER_NPU_MEMORY_EXPANSION", "PER_NODE_MEMORY_EXPANSION", "MEMORY_POOL")
	if !s.has("memory-type") {
		s.failf("memory-type", "it is missing")
	}
	if kind == absent {
		return nil, s.err
	}
	memory := fmt.Sprintf("bandwidth: %sGB/s, latency: %sns",
		decimal(s.required("remote-mem-bw", "a remote memory needs it", 0.001, mostBandwidth)), decimal(s.number("remote-mem-latency", 0, 0, 1e9)))
	switch kind {
	case perNode:
		s.required("num-npus-per-node", "a memory for each node needs it", 1, mostRanks)
		each := s.positive("num-npus-per-node", 1, mostRanks)
		if nodes := s.positive("num-nodes", ranks, mostRanks); nodes*each < ranks {
			s.failf("num-nodes", "%s of %s cannot hold the job's %d ranks", count(nodes, "node"), count(each, "NPU"), ranks)
		}
		memory += fmt.Sprint(", shared_by: ", each)
	case pool:
		memory += fmt.Sprint(", shared_by: ", ranks)
	}
	s.words("num-nodes")
	s.words("num-npus-per-node")
	m.unmodelled = append(m.unmodelled, s.unused()...)
	return []string{"remote_memory: {" + memory + "}"}, s.err
}
