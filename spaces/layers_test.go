package spaces_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	kit "github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/reference"
)

// The times below are for checkTimes's network, in which a message takes 100 ns and 1 ns for each byte.
func TestHybridLayerTablesTakeTheTimeWorkedOutByHand(t *testing.T) {
	table := func(heading string, rows ...string) string {
		return kit.File(t, "t.txt", heading+"\n"+strconv.Itoa(len(rows))+"\n"+strings.Join(rows, "\n"))
	}
	const (
		transformer = "HYBRID_TRANSFORMER_FWD_IN_BCKWD model_parallel_NPU_group: 2 "
		block       = "b -1 1000 ALLREDUCE 200 300 ALLREDUCE 400 50 ALLREDUCE 4000 1"
		gather      = "g -1 0 ALLGATHER 800 0 NONE 0 0 NONE 0 1"
		plain       = "p -1 1000 NONE 0 2000 NONE 0 0 NONE 0 1"
	)
	// ring is the time of an all-reduce among n ranks.
	ring := func(n, bytes float64) float64 { return 2 * (n - 1) * (100 + bytes/n) }
	eight := []string{"endpoints=8"}
	grid := []string{"endpoints=8", "workload.dimensions=[2, 4]"}
	checkTimes(t, map[string]timedTrace{
		"groups of 2 and of 4": {path: table(transformer, block), set: eight,
			want: 1000 + ring(2, 200) + 300 + ring(2, 400) + 50 + ring(4, 4000)},
		"all_gpus gives the ranks": {path: table(transformer+"all_gpus: 4", block), set: eight,
			want: 1000 + ring(2, 200) + 300 + ring(2, 400) + 50 + ring(2, 4000)},
		// The first layer's backward pass goes on while the second's weights are reduced.
		"weights beside activations": {path: table(transformer, block, block), set: eight,
			want: 2*(1000+ring(2, 200)) + 300 + ring(2, 400) + 50 + 2*ring(4, 4000)},
		"ASTRA-sim gathers shards": {path: table(transformer, gather), set: eight, want: 100 + 800},
		"SimAI gives their total":  {path: table(transformer+"ep: 1", gather), set: eight, want: 100 + 400},
		"so does its format": {path: table(transformer, gather), want: 100 + 400,
			set: []string{"endpoints=8", "workload.format=simai"}},
		"experts and their copies": {set: []string{"endpoints=12"},
			path: table(transformer+"ep: 2", "e -1 0 ALLTOALL_EP 600 0 REDUCESCATTER 0 0 ALLGATHER_DP_EP 900 1"),
			want: 100 + 300 + 2*(100+300)},
		"layers 1 and 2 run twice": {set: eight, want: 4*3000 + 2*1000,
			path: table(transformer+"checkpoints: 2 0 1 checkpoint_initiates: 1 3", plain, plain, plain, plain)},
		// Four pieces and three stages make six slots. The layer in front is done once, by all stages together.
		"a pipeline": {set: []string{"endpoints=12"}, want: 6*3000 + 4*(100+60) + 7 + ring(2, 4000),
			path: table(transformer+"pp: 3 vpp: 2 ga: 2 pp_comm: 60.0",
				"once -1 7 NONE 0 0 NONE 0 0 ALLREDUCE 4000 1", plain, plain, plain, plain)},
		// The first layer's input gradient is not exchanged.
		"data and model": {path: table("HYBRID_DATA_MODEL", block), set: grid,
			want: 1000 + ring(2, 200) + 300 + 50 + ring(4, 4000)},
		"model and data": {path: table("HYBRID_MODEL_DATA", block), set: grid,
			want: 1000 + ring(4, 200) + 300 + 50 + ring(2, 4000)},
		"a strategy for each layer": {set: grid,
			path: table("HYBRID_CUSTOMIZED", block+" HYBRID_MODEL_DATA", plain+" DATA"),
			want: 1000 + ring(4, 200) + 3000 + 300 + 50 + ring(2, 4000)},
		"inference": {path: table("DISTRIBUTED_INFERENCE", block), set: []string{"endpoints=2"}, want: 1000 + ring(2, 200)},
	})
}

func TestAModelParallelTableEqualsItsChakraTrace(t *testing.T) {
	const study = "endpoints: 4\ntopology: {family: fattree, radix: 16}\nsimulation: {model: ideal}\n"
	runtime := func(path string) float64 {
		set := []string{"workload.trace=" + path}
		return kit.Must(reference.Evaluate(t.Context(), study, set, eval.Options{})).Metrics["runtime_ns"]
	}
	table := kit.File(t, "t.txt",
		"MODEL\n2\nl0 -1 1000 NONE 0 0 NONE 0 0 NONE 0 0\nl1 -1 1000 NONE 0 1000 ALLREDUCE 3333333 100000 NONE 0 0\n")
	converted := kit.Chakra(
		computeNode(0, 1), kit.Collective(1, 0, 0).After(0), computeNode(2, 1).After(1), kit.Collective(3, 0, 0).After(2),
		computeNode(4, 1).After(3), kit.Collective(5, 0, 3333333).After(4), computeNode(6, 100).After(4))
	got := runtime(table)
	kit.Near(t, "against the trace", got, runtime(kit.ChakraFiles(t, kit.Copies(4, converted)...)), 0)
	kit.Near(t, "the run time", got, 104_440, 1)
}
