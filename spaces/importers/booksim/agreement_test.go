package booksim_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/reference"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
	"github.com/netdse/netdse/spaces/importers/booksim"
)

// The figures in this file are the "Packet latency average" of BookSim 2 at commit 28f4329, with its default seed.

// agreement is how far an import's latency may be from BookSim's.
const agreement = 0.1

// ring returns an anynet of so many routers, with two nodes on each.
func ring(routers int) string {
	var text strings.Builder
	for i := range routers {
		fmt.Fprintf(&text, "router %d node %d node %d router %d\n", i, 2*i, 2*i+1, (i+1)%routers)
	}
	return text.String()
}

// besideNetworks returns the path for a configuration, in a folder with some anynets.
func besideNetworks(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range map[string]string{
		"ring": ring(8),
		"pair": "router 0 node 0 node 1 router 1\nrouter 1 node 2 node 3\n",
		"weighted": "router 0 node 0 router 1 1 router 2 9\nrouter 1 node 1 router 0 1 router 2 2\n" +
			"router 2 node 2 router 0 9 router 1 2\n",
		"Uneven": "router 0 node 0 router 1 router 2 9\nrouter 1 node 1 router 2\nrouter 2 node 2\n",
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(folder, "c")
}

// importOf imports settings that are written as on BookSim's command line.
func importOf(source, settings string) (booksim.Imported, error) {
	return booksim.Import(strings.NewReader("seed = 0;"), source, strings.Fields(settings))
}

// simulate runs a study, which must draw no warning. A short test measures for so many cycles only.
func simulate(t *testing.T, study string, cycles int) eval.Result {
	t.Helper()
	if void := testkit.Must(spaces.Read(strings.NewReader(study), "study", spaces.Options{})).Warnings(); void != nil {
		t.Errorf("the study draws the warnings %q", void)
	}
	var brief []string
	if !testkit.IsLong() {
		brief = []string{"simulation.warmup=1us", fmt.Sprintf("simulation.duration=%dns", cycles)}
	}
	return testkit.Must(reference.Evaluate(t.Context(), study, brief, eval.Options{}))
}

func checkLatency(t *testing.T, what string, got eval.Result, cycles float64) {
	t.Helper()
	if got.Status != model.OK {
		t.Fatalf("%s is %s: %s", what, got.Status, got.Reason)
	}
	latency := got.Metrics["latency_ns"]
	t.Logf("%s: BookSim %.2f, netdse %.2f: %+.1f%%", what, cycles, latency, 100*(latency/cycles-1))
	testkit.Near(t, what+": the latency over BookSim's", latency/cycles, 1, agreement)
}

// BookSim ran each file as it is, but for these settings. The fat tree and the dragonfly had sample_period = 1000.
func TestBookSimsExamplesTakeBookSimsLatency(t *testing.T) {
	for _, c := range []struct {
		file, settings string
		cycles         float64
	}{
		{file: "torus88", cycles: 33.66},
		{file: "mesh88_lat", cycles: 62.83},
		{file: "flatflyconfig", cycles: 15.60},
		{file: "fattree_config", cycles: 27.51},
		{file: "dragonflyconfig", settings: "k=2", cycles: 192.21},
	} {
		study := sample(t, c.file, strings.Fields(c.settings)...).Study
		checkLatency(t, c.file, simulate(t, study, 2000), c.cycles)
	}
}

const oneVC = "topology=mesh k=4 routing_function=dor num_vcs=1 wait_for_tail_credit=1 packet_size=4 " +
	"vc_allocator=separable_input_first sw_allocator=separable_input_first "

// BookSim ran each for 2,000 cycles of warm-up and 10,000 of measurement, with its own defaults for all else.
func TestEachModelledSettingTakesBookSimsLatency(t *testing.T) {
	const (
		mesh    = "topology=mesh k=4 routing_function=dor num_vcs=4 "
		tree    = "topology=fattree k=4 routing_function=nca num_vcs=8 injection_rate=0.58 "
		cmesh   = "topology=cmesh k=4 c=4 x=4 y=4 xr=2 yr=2 num_vcs=4 "
		fly     = "topology=fly routing_function=dest_tag num_vcs=4 "
		replies = "num_vcs=16 use_read_write=1 read_reply_size=5 write_request_size=5 "
		anynet  = "topology=anynet routing_function=min num_vcs=4 "
	)
	source := besideNetworks(t)
	for _, c := range []struct {
		settings string
		cycles   float64
	}{
		{settings: anynet + "network_file=pair injection_rate=0.05", cycles: 9.51},
		{settings: anynet + "network_file=weighted injection_rate=0.3", cycles: 12.12},
		{settings: anynet + "network_file=ring injection_rate=0.2", cycles: 18.58},
		{settings: cmesh + "routing_function=dor_no_express injection_rate=0.05", cycles: 22.37},
		{settings: cmesh + "routing_function=dor injection_rate=0.05 traffic=bitcomp", cycles: 29.71},
		{settings: cmesh + "routing_function=xy_yx injection_rate=0.1 traffic=transpose", cycles: 21.22},
		{settings: fly + "k=8 n=1 injection_rate=0.05", cycles: 7.03},
		{settings: fly + "k=2 n=4 packet_size=4 injection_rate=0.1", cycles: 31.21},
		{settings: fly + "k=8 n=1 num_vcs=1 wait_for_tail_credit=1 injection_rate=0.08", cycles: 17.10},
		{settings: mesh + "routing_function=xy_yx injection_rate=0.05", cycles: 19.55},
		{settings: mesh + "routing_function=xy_yx traffic=transpose packet_size=4 injection_rate=0.1", cycles: 25.50},
		{settings: mesh + "num_vcs=1 packet_size=4 injection_rate=0.075", cycles: 29.75},
		{settings: mesh + "buf_size=16 packet_size=8 injection_rate=0.02", cycles: 30.73},
		{settings: mesh + "traffic=diagonal injection_rate=0.5", cycles: 10.44},
		{settings: mesh + "packet_size=4 injection_rate=0.125 internal_speedup=1.7", cycles: 23.07},
		{settings: mesh + "packet_size=4 injection_rate=0.125 output_speedup=2", cycles: 29.28},
		{settings: mesh + "packet_size=4 injection_rate=0.125 speculative=1", cycles: 27.54},
		{settings: mesh + "packet_size=4 injection_rate=0.1 routing_delay=3", cycles: 37.68},
		{settings: mesh + "injection_rate=0.01 st_final_delay=4", cycles: 31.03},
		{settings: mesh + "injection_rate=0.3 st_final_delay=4", cycles: 37.27},
		{settings: mesh + replies + "injection_rate=0.06", cycles: 25.60},
		{settings: oneVC + "injection_rate=0.04", cycles: 41.71},
		{settings: tree + "sw_allocator=islip", cycles: 19.03},
		{settings: tree + "sw_allocator=wavefront", cycles: 17.53},
		{settings: tree + "sw_allocator=max_size", cycles: 17.16},
		{settings: tree + "vc_allocator=max_size", cycles: 24.32},
		{settings: tree + "internal_speedup=2.0", cycles: 10.88},
	} {
		study := testkit.Must(importOf(source, c.settings)).Study
		checkLatency(t, c.settings, simulate(t, study, 4000), c.cycles)
	}
}

// With sample_period = 20000, BookSim's latency passes 500 cycles and it gives up, having accepted 0.1967 flits a
// cycle. Its shorter default run ends at 163 cycles, before the queues have grown.
func TestOneVCThatWaitsForItsTailsCreditSaturatesWhereBookSimsDoes(t *testing.T) {
	study := testkit.Must(importOf("c", oneVC+"injection_rate=0.05")).Study
	got := testkit.Must(reference.Evaluate(t.Context(), study, []string{"workload.load=0.22"}, eval.Options{}))
	if got.Status != model.Saturated {
		t.Errorf("it is %s, want saturated", got.Status)
	}
	testkit.Near(t, "the accepted load over BookSim's", got.Metrics["accepted_load"]/0.1967, 1, agreement)
}

func TestASettingThatIsNotModelledIsRefusedByName(t *testing.T) {
	source := besideNetworks(t)
	for _, settings := range []string{
		"router=event", "subnets=2", "physical_subnetworks=2", "classes=2", "link_failures=1", "include_queuing=0",
		"buffer_policy=shared", "noq=1", "vc_alloc_delay=2", "sw_alloc_delay=2", "vc_busy_when_full=1",
		"vc_prioritize_empty=1", "injection_process=on_off", "priority=age", "sim_type=batch",
		"sw_allocator=pim", "sw_allocator=separable_input_first(matrix)", "vc_allocator=loa", "buf_size=3",
		"internal_speedup=2 output_buffer_size=4", "routing_delay=2 internal_speedup=2",
		"traffic=taper64", "traffic=hotspot({{1,2},{1,3}})", "traffic=tornado use_read_write=1",
		"use_read_write=1 read_request_end_vc=20", "read_request_end_vc=0 use_read_write=1",
		"traffic=transpose routing_function=min_adapt", "routing_function=romm",
		"topology=cmesh c=2", "topology=cmesh c=4 k=5 routing_function=dor",
		"topology=fly wait_for_tail_credit=1", "topology=fly traffic=hotspot",
		"topology=fly packet_size=8 vc_buf_size=2",
		"topology=anynet network_file=absent", "topology=anynet network_file=Uneven",
	} {
		last := settings[strings.LastIndex(settings, " ")+1:]
		key, _, _ := strings.Cut(last, "=")
		want := fmt.Sprintf("argument %q: %s: ", last, key)
		if _, err := importOf(source, "topology=mesh "+settings); !testkit.Refused(t, err) ||
			!strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}

func TestASettingWithoutEffectChangesNothing(t *testing.T) {
	const plain = "topology=mesh routing_function=dim_order wait_for_tail_credit=1 "
	want := testkit.Must(importOf("c", plain)).Study
	for _, settings := range []string{
		"alloc_iters=4", "arb_type=matrix", "output_delay=3", "limit=64", "priority=class", "vc_busy_when_full=1",
		"output_buffer_size=4", "subnets=1", "max_outstanding_requests=4", "sim_power=1", "routing_function=none",
	} {
		if got := testkit.Must(importOf("c", plain+settings)).Study; got != want {
			t.Errorf("%s gives\n%swant\n%s", settings, got, want)
		}
	}
}

func TestAnAnynetGetsMoreVCsOnlyIfItsRoutesCanDeadlock(t *testing.T) {
	source := besideNetworks(t)
	for file, want := range map[string]string{"pair": "vcs: 1\n", "weighted": "vcs: 1\n", "ring": "vcs: 2\n"} {
		study := testkit.Must(importOf(source, "topology=anynet num_vcs=1 network_file="+file)).Study
		if !strings.Contains(study, want) {
			t.Errorf("%s: the study lacks %q:\n%s", file, want, study)
		}
	}
}
