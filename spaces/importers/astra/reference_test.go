package astra_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	kit "github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/reference"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces/importers/astra"
)

// shared returns the path that a row of the reference gives, which may be a prefix.
func shared(t *testing.T, path string) string {
	if path == "" {
		return ""
	}
	return kit.Sample(t, "..") + "/" + path
}

// overridden returns a copy of a JSON or YAML file with the keys of a JSON object replaced.
func overridden(t *testing.T, path, override string) string {
	if override == "" {
		return path
	}
	var keys map[string]any
	kit.Must(0, yaml.Unmarshal(kit.Must(os.ReadFile(path)), &keys))
	kit.Must(0, json.Unmarshal([]byte(strings.ReplaceAll(override, "samples/", shared(t, "samples/"))), &keys))
	return kit.File(t, "overridden", string(kit.Must(json.Marshal(keys))))
}

// oneCollective writes the traces of one collective, named as in the reference.
func oneCollective(t *testing.T, op string, bytes, ranks int) string {
	kind := map[string]int{"all_reduce": 0, "all_gather": 2, "all_to_all": 6, "reduce_scatter": 7}[op]
	return kit.ChakraFiles(t, kit.Copies(ranks, kit.Chakra(kit.Collective(0, kind, bytes, kit.Int("is_cpu_op", 0))))...)
}

func optionsOf(t *testing.T, row kit.Row) astra.Options {
	o := astra.Options{
		Workload: shared(t, row["workload"]), Groups: shared(t, row["comm_groups"]),
		System:       overridden(t, shared(t, row["system"]), row["system_override"]),
		Network:      overridden(t, shared(t, row["network"]), row["network_override"]),
		RemoteMemory: kit.Sample(t, "astra/remote_memory/no_memory_expansion.json"),
	}
	ranks := int(row.Number("npus"))
	switch parts := strings.Split(row["workload"], ":"); {
	case len(parts) == 3:
		o.Workload = oneCollective(t, parts[1], kit.Must(strconv.Atoi(parts[2])), ranks)
	case strings.Contains(row["case"], "copied"):
		o.Workload = kit.ChakraFiles(t, kit.Copies(ranks, kit.Must(os.ReadFile(o.Workload)))...)
	case strings.Contains(row["case"], "gzipped"):
		o.Workload = kit.ChakraFiles(t, kit.Copies(ranks, kit.Gzip(kit.Must(os.ReadFile(o.Workload))))...)
	}
	return o
}

// run imports a run and simulates it. The result's notes begin with the importer's warnings.
func run(t *testing.T, o astra.Options, assignments ...string) (eval.Result, error) {
	t.Helper()
	imported, err := astra.Import(o)
	if err != nil {
		if !input.IsError(err) {
			t.Errorf("%v is not marked as bad input", err)
		}
		return eval.Result{}, err
	}
	result, err := reference.Evaluate(t.Context(), imported.Study, assignments, eval.Options{})
	if err != nil || result.Status != model.OK {
		t.Fatalf("the study is %s (%s, %v):\n%s", result.Status, result.Reason, err, imported.Study)
	}
	result.Notes = append(imported.Warnings, result.Notes...)
	return result, nil
}

const ideal = "simulation.model=ideal"

// unphysical names the way in which ASTRA-sim's time for a row is not physical, or returns "".
func unphysical(row kit.Row, o astra.Options) string {
	var system map[string]any
	kit.Must(0, json.Unmarshal(kit.Must(os.ReadFile(o.System)), &system))
	uses := func(op, algorithm string) bool {
		key := strings.ReplaceAll(op, "_", "-") + "-implementation"
		return strings.Contains(row["workload"], op) && strings.Contains(fmt.Sprint(system[key]), algorithm)
	}
	switch {
	case system["preferred-dataset-splits"] == 3.0:
		return "a split with a remainder"
	case uses("all_reduce", "doubleBinaryTree"):
		return "a tree"
	case uses("all_to_all", "ring") && !uses("all_to_all", "direct"): // there the ring is of two
		return "a ring all-to-all"
	case uses("all_reduce", "halvingDoubling") || uses("reduce_scatter", "halvingDoubling"):
		return "a halving-doubling reduction"
	}
	return ""
}

// With -v this prints every row's difference.
func TestTheIdealModelAgreesWithASTRASim(t *testing.T) {
	var compared int
	var worst float64
	for _, row := range kit.Rows(t, shared(t, "reference/astra/results.csv")) {
		if row["backend"] != "unaware" {
			continue // the same inputs
		}
		o := optionsOf(t, row)
		name := strings.NewReplacer("samples/chakra/", "", "samples/astra/", "").Replace(
			fmt.Sprint(row["workload"], " ", row["system"], row["system_override"], " ", row["network"]))
		result, err := run(t, o, ideal)
		switch {
		case strings.Contains(row["network"], "dgx_v100"):
			const want = `dgx_v100_8gpu.yml:11:14: bandwidth: "tbd" is not a number`
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v", name, err)
			}
			continue
		case err != nil:
			t.Fatalf("%s: %v", name, err)
		case row["finish_max_ns"] == "":
			continue
		}
		want := row.Number("finish_max_ns")
		exception := unphysical(row, o)
		off := result.Metrics["runtime_ns"]/want - 1
		if row["formula_matches"] != "1" {
			exception = "no formula; " + exception
		}
		t.Logf("%+7.2f%% %s %s", 100*off, name, exception)
		if exception != "" {
			continue
		}
		compared++
		worst = max(worst, math.Abs(off))
		tolerance := 0.01
		if want == 117780 { // ASTRA-sim's own regression test
			tolerance = 0.001
		}
		if math.Abs(off) > tolerance {
			t.Errorf("%s: %.0f ns, want %.0f", name, result.Metrics["runtime_ns"], want)
		}
	}
	t.Logf("%d rows are within %.2f%%", compared, 100*worst)
	if compared < 50 {
		t.Errorf("only %d rows were compared", compared)
	}
}

// ringTime is that of a ring all-reduce of the regression system on its network, in chunks that take turns.
func ringTime(ranks, bytes, chunks float64) float64 {
	block := bytes / chunks / ranks
	return chunks * ((2*ranks-1)*10 + 2*(ranks-1)*(500+block/(50*1.073741824)) + (ranks-1)*3*block/50)
}

func TestEveryMistakeGetsARightAnswerOrAClearError(t *testing.T) {
	const mebibyte = 1 << 20
	// On a switch of n ranks, at least so much time passes: each sends 2(n-1)/n of the data, and no ring is slower.
	between := func(n float64) [2]float64 {
		return [2]float64{2 * (n - 1) / n * mebibyte / 53.7, ringTime(n, mebibyte, 4) + 8*(n-1)*500}
	}
	near := func(x float64) [2]float64 { return [2]float64{0.99 * x, 1.01 * x} }
	outcomes := map[string]struct {
		runtime [2]float64
		says    string
	}{
		"halvingDoubling on 4 ranks":       {runtime: between(4)},
		"halvingDoubling on 6 ranks":       {runtime: [2]float64{between(6)[0], 2 * between(6)[1]}},
		"doubleBinaryTree on 6 ranks":      {runtime: [2]float64{between(6)[0], 4 * between(6)[1]}},
		"one algorithm for a 2-D network":  {says: "all-reduce-implementation: it lists 1 algorithm, but "},
		"two algorithms for a 1-D network": {says: "Ring_8npus.yml has 1 dimension"},
		"splits key absent":                {near(ringTime(8, mebibyte, 1)), "has no preferred-dataset-splits"},
		"local-mem-bw absent":              {near(62760), "has no local-mem-bw, so reductions take no time"},
		"zero-byte all-reduce":             {runtime: [2]float64{0.99 * ringTime(8, 0, 1), 1.01 * ringTime(8, 0, 4)}},
		"zero-byte all-gather":             {runtime: [2]float64{7 * 500, 4 * 8 * 510}},
		"4-byte all-reduce":                {runtime: [2]float64{0.99 * ringTime(8, 0, 1), 1.01 * ringTime(8, 4, 4)}},
		"issue 296 ring":                   {runtime: near(8926368)},
		"issue 296 direct":                 {runtime: near(1275264)},
		"8-rank trace on 4-NPU network":    {says: "has 8 ranks, but "},
		"groups file not given": {says: `pernode_validate.0.et: node 4: ` +
			`it names the communicator group "1", but no file of groups is given`},
		// The device computes for 292.8 ms, and the host for 52.3 ms.
		"real PyTorch rank 0 copied to 8 ranks": {[2]float64{292.8e6, 360e6}, "ignored, of which 1277 name no node"},
		"legacy schema copied to 8 ranks":       {[2]float64{1_082_450, 11e6}, "read as the nanoseconds that they are"},
		"gzipped microbenchmark":                {runtime: near(117780)},
	}
	for _, row := range kit.Rows(t, shared(t, "reference/astra/user_mistakes.csv")) {
		want, known := outcomes[row["case"]]
		result, err := run(t, optionsOf(t, row), ideal)
		said := fmt.Sprint(err, result.Notes)
		runtime := result.Metrics["runtime_ns"]
		t.Logf("%s: %.0f ns; %s", row["case"], runtime, said)
		if !known || !strings.Contains(said, want.says) || runtime < want.runtime[0] || runtime > want.runtime[1] {
			t.Errorf("%s: got %.0f ns and %s, want %v", row["case"], runtime, said, want)
		}
	}
}

func TestEverySampleRunsOrIsRefusedForItsCause(t *testing.T) {
	sample := func(path string) string { return shared(t, "samples/"+path) }
	ring := astra.Options{Workload: sample("chakra/all_reduce_8"), System: sample("astra/system/Ring.json"),
		Network: sample("astra/network/Ring_8npus.yml")}
	check := func(refusal string, change func(*astra.Options), assignments ...string) {
		t.Helper()
		o := ring
		change(&o)
		result, err := run(t, o, assignments...)
		if refusal == "" && result.Metrics["runtime_ns"] <= 0 || !strings.Contains(fmt.Sprint(err), refusal) {
			t.Errorf("%+v: got %v ns and %v, want %q", o, result.Metrics["runtime_ns"], err, refusal)
		}
	}
	files := func(dir string) (paths []string) {
		for _, entry := range kit.Must(os.ReadDir(sample(dir))) {
			paths = append(paths, sample(dir+"/"+entry.Name()))
		}
		return paths
	}
	// The other traces, systems and networks are in the rows of the reference.
	for _, path := range slices.Concat(files("astra/text_workloads"), files("chakra/pytorch_ddp_rank0")) {
		check("", func(o *astra.Options) {
			o.Workload = path
			o.Replicate = true
		}, "simulation.model=flow")
	}
	for _, path := range files("astra/remote_memory") {
		check("", func(o *astra.Options) { o.RemoteMemory = path })
	}
	for _, path := range slices.Concat(files("astra/ns3"), files("simai")) {
		check("", func(o *astra.Options) {
			o.Network = path
			o.LogicalTopology = sample("astra/logical/sample_8nodes_1D.json")
		})
	}
	check("", func(o *astra.Options) {
		o.Network = files("simai")[0]
		o.Replicate = true
	})
	check("", func(o *astra.Options) { o.Workload = sample("goal/schedule.goal") })
	check("", func(o *astra.Options) {
		o.Workload = sample("goal/binary_tree_32.goal")
		o.Network = sample("astra/network/tpu_v3_32_2dtorus.yml")
	})
	check("", func(o *astra.Options) {
		o.Workload = oneCollective(t, "all_reduce", 4096, 8)
		o.System = sample("astra/system/dgx_v100_8gpu.json")
		o.Network = sample("astra/ns3/config.txt")
		o.LogicalTopology = kit.File(t, "logical.json", `{"logical-dims": ["2", "2", "2"]}`)
	})
	for _, name := range []string{"sample_64nodes_1D.json", "sample_64nodes_2D.json"} {
		check("has 64 ranks, but the network", func(o *astra.Options) {
			o.Network = sample("astra/ns3/config.txt")
			o.LogicalTopology = sample("astra/logical/" + name)
		})
	}
	for workload, refusal := range map[string]string{
		"chakra/legacy/transformer_2stack":    "a layout from before Chakra 0.0.4",
		"chakra/legacy/resnet50_DataParallel": "set replicate",
		"astra/regression_stdout.txt":         "does not start as a Chakra, VEF or GOAL trace",
	} {
		check(refusal, func(o *astra.Options) { o.Workload = sample(workload) })
	}
	check("custom_allreduce.0.et in the working folder", func(o *astra.Options) {
		o.System = sample("astra/system/custom_collective.json")
	})
}
