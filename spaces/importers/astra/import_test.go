package astra_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/internal/input"
	kit "github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/spaces"
	"github.com/netdse/netdse/spaces/importers/astra"
)

const (
	twoByFour  = "topology: [Ring, Switch]\nnpus_count: [2, 4]\nbandwidth: [100, 25.5]\nlatency: [50, 700]\n"
	someSystem = `{"preferred-dataset-splits": 2, "local-mem-bw": 900,
"all-reduce-implementation": ["ring", "direct"]}`
	fourHosts = "5 1 4\n4\n0 4 100Gbps 1us 0\n1 4 100Gbps 1us 0\n2 4 100Gbps 1us 0\n3 4 100Gbps 1us 0\n"
)

// inputs is a run of an all-reduce as the texts of its files. Those that are empty have defaults, or are left out.
type inputs struct {
	ranks                            int
	system, network, logical, memory string
}

func (in inputs) options(t *testing.T) astra.Options {
	o := astra.Options{
		Workload: oneCollective(t, "all_reduce", 1<<18, cmp.Or(in.ranks, 8)),
		System:   kit.File(t, "system.json", cmp.Or(in.system, someSystem)), Network: kit.File(t, "network",
			cmp.Or(in.network, twoByFour)),
	}
	if in.logical != "" {
		o.LogicalTopology = kit.File(t, "logical.json", in.logical)
	}
	if in.memory != "" {
		o.RemoteMemory = kit.File(t, "memory.json", in.memory)
	}
	return o
}

func system(from, to string) inputs { return inputs{system: strings.Replace(someSystem, from, to, 1)} }

func network(from, to string) inputs { return inputs{network: strings.Replace(twoByFour, from, to, 1)} }

func TestSettingsBecomeTheirKeys(t *testing.T) {
	for want, in := range map[string]inputs{
		"dim1: {rate: 25.5GiB/s, latency: 700ns}":                        {},
		"dimensions: [2, 4]\n  algorithm: [ring, direct]\n  splits: 2\n": {},
		"optimization: baseline\n  endpoint_delay: 10ns\n":               {},
		"window: 3\n": system("direct", "direct3"),
		"dimensions: [8]\n  algorithm: halving-doubling\n": system(`"ring", "direct"`,
			`"oneHalvingDoubling"`),
		"algorithms:\n    all-gather: ring\n": system("{",
			`{"all-gather-implementation": ["ring", "ring"],`),
		"roofline: {tflops: 312.5}": system("{",
			`{"roofline-enabled": 1, "peak-perf": 312.5,`),
		"splits: 6": system(`"preferred-dataset-splits": 2`,
			`"Preferred_Dataset_Splits": "6"`),
		"remote_memory: {bandwidth: 64GB/s, latency: 5ns, shared_by: 8}": {memory: `{"memory-type": "MEMORY_POOL",
			"remote-mem-bw": 64, "remote-mem-latency": 5}`},
		"remote_memory: {bandwidth: 64GB/s, latency: 0ns, shared_by: 4}": {
			memory: `{"memory-type": "PER_NODE_MEMORY_EXPANSION", "remote-mem-bw": 64,
				"num-nodes": 2, "num-npus-per-node": 4}`,
		},
		"dimensions: [2, 2]": {ranks: 4, network: fourHosts,
			logical: `{"logical-dims": ["2", 2]}`},
		"the job takes the first 2 of the 4 hosts": {ranks: 2, network: fourHosts,
			logical: `{"logical-dims": ["2", "1"]}`},
		"these settings are not modelled: scheduling-policy EXPLICIT, G, g, l": system("{",
			`{"scheduling-policy": "EXPLICIT", "g": 1, "G": 2, "l": 3, "boost-mode": 0,`),
	} {
		o := in.options(t)
		imported, err := astra.Import(o)
		if got := imported.Study + strings.Join(imported.Warnings, "\n"); err != nil || !strings.Contains(got, want) {
			t.Errorf("got %v and\n%s\nwant %q", err, got, want)
		}
		kit.Must(run(t, o))
	}
}

func TestAMismatchIsNamed(t *testing.T) {
	for want, in := range map[string]inputs{
		"has 4 ranks, but ": {ranks: 4},
		"system.json:2: all-reduce-implementation: it lists 1": system(`, "direct"`, ""),
		`did you mean "halvingDoubling"?`:                      system("direct", "halvingDubling"),
		"only direct takes a number":                           system(`"ring"`, `"ring2"`),
		"system.json:1: preferred-dataset-splits: 0 is":        system(": 2", ": 0"),
		"system.json:2: this is not valid JSON":                system("]}", "],}"),
		"peak-perf: it is missing":                             system("{", `{"roofline-enabled": 1,`),
		"no custom algorithm for single nodes": system("{",
			`{"per-node-custom-implementation": "nodes.yml",`),
		"network:3:12: bandwidth lists 1 dimension, but":  network(", 25.5", ""),
		`network:1:18: topology: unknown topology "Mesh"`: network("Switch", "Mesh"),
		"latency is missing":                              network("latency", "delay"),
		"more than the limit of":                          network("2, 4", "100000, 100000"),
		"ASTRA-sim 1.0":                                   {network: `{"topologies-per-dim": ["Ring"]}`},
		"logical-dims: it must list":                      {network: fourHosts, logical: `{"dims": ["4"]}`},
		"has 8 ranks, but the network": {network: fourHosts,
			logical: `{"logical-dims": ["2", "4"]}`},
		"network:2: TOPOLOGY_FILE: there is no a/b.txt": {network: "CC_MODE 1\nTOPOLOGY_FILE a/b.txt\n"},
		"cannot hold the job's 8 ranks": {memory: `{"memory-type": "PER_NODE_MEMORY_EXPANSION", ` +
			`"remote-mem-bw": 64, "num-nodes": 1, "num-npus-per-node": 4}`},
		"remote-mem-bw: it is missing": {memory: `{"memory-type": "MEMORY_POOL"}`},
	} {
		if _, err := astra.Import(in.options(t)); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNS3sConfigurationNeedsOnlyItsTopology(t *testing.T) {
	o := inputs{ranks: 4, logical: `{"logical-dims": ["2", "2"]}`}.options(t)
	scratch := t.TempDir()
	for name, text := range map[string]string{
		"topology/four.txt": fourHosts,
		"config/config.txt": "CC_MODE 3\r\nTOPOLOGY_FILE ../../scratch/topology/four.txt\r\n" +
			"FCT_OUTPUT_FILE /absent/fct.txt\r\nPACKET_PAYLOAD_SIZE\t9000\r\nLINK_DOWN 0 0 0\r\n",
	} {
		kit.Must(0, os.MkdirAll(filepath.Join(scratch, filepath.Dir(name)), 0o777))
		kit.Must(0, os.WriteFile(filepath.Join(scratch, name), []byte(text), 0o666))
	}
	o.Network = filepath.Join(scratch, "config/config.txt")
	o.Rendezvous = true
	result := kit.Must(run(t, o))
	const want = "these settings are not modelled: --rendezvous-protocol, congestion control (CC_MODE)"
	if result.Notes[0] != want || result.Design.Workload.Packet.Largest() != 9000 {
		t.Errorf("got packets of %s and the notes %q, want 9000B and %q",
			result.Design.Workload.Packet.Largest(), result.Notes, want)
	}
}

func TestAnImportDrivesAnExploration(t *testing.T) {
	text := kit.Must(astra.Import(inputs{}.options(t))).Study
	for assignment, fewest := range map[string]int{
		"topology={family: {choose: all}}":                8,
		"link.tiers.dim1.rate={choose: [100Gbps, 1Tbps]}": 2,
		"workload.algorithm={choose: all}":                4,
		"workload.splits={from: 1, to: 4}":                4,
		"workload.dimensions={choose: [[2, 4], [4, 2]]}":  2,
		"topology.kinds={choose: [ring, clique, switch]}": 3,
		"workload.placement={choose: [linear, random]}":   2,
	} {
		study := kit.Must(spaces.Read(strings.NewReader(text), "s", spaces.Options{Set: []string{assignment}}))
		runtimes := map[float64]bool{}
		for _, design := range kit.Must(dse.Run(t.Context(), study, dse.Options{})).Designs {
			runtimes[design.Metrics["runtime_ns"]] = true
		}
		if len(runtimes) < fewest || runtimes[0] {
			t.Errorf("%s gives the run times %v, want %d different ones", assignment, runtimes, fewest)
		}
	}
}
