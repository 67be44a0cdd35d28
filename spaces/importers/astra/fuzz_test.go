package astra_test

import (
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/spaces/importers/astra"
)

func FuzzImport(f *testing.F) {
	const system = `{"scheduling-policy": "LIFO", "preferred-dataset-splits": 2, "local-mem-bw": 50, ` +
		`"all-reduce-implementation": ["ring", "direct2"]}`
	f.Add(system, "topology: [Ring, Switch]\nnpus_count: [2, 2]\nbandwidth: [50, 25.5]\nlatency: [500, 10]", "{}")
	f.Add(system, "5 1 4\n4\n0 4 8Gbps 1us 0\n1 4 8Gbps 1us 0\n2 4 8Gbps 1us 0\n3 4 8Gbps 1us 0",
		`{"logical-dims": ["2", "2"]}`)
	f.Add(system, "PACKET_PAYLOAD_SIZE 1000\nTOPOLOGY_FILE absent",
		`{"memory-type": "PER_NODE_MEMORY_EXPANSION", "num-nodes": 2, "num-npus-per-node": 2}`)
	f.Add("scheduling-policy: LIFO\nall-reduce-implementation: ring_direct\ndirect-collective-window: -1 # all\n",
		"topology: [Ring, Switch]\nnpus_count: [2, 2]\nbandwidth: [50, 25.5]\nlatency: [500, 10]", "{}")
	workload := testkit.File(f, "table.txt", "MICRO\n1\nlayer -1 0 NONE 0 0 NONE 0 0 ALLREDUCE 4 0")
	f.Fuzz(func(t *testing.T, system, network, other string) {
		o := astra.Options{Workload: workload, System: testkit.File(t, "system.json", system),
			Network: testkit.File(t, "network", network)}
		for _, path := range []*string{&o.LogicalTopology, &o.RemoteMemory} {
			o.LogicalTopology = ""
			*path = testkit.File(t, "other.json", other)
			_, err := astra.Import(o)
			testkit.Refused(t, err)
		}
	})
}
