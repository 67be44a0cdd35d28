package export_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/reference"
	"github.com/netdse/netdse/spaces/importers/booksim"
)

func imported(config string, overrides ...string) string {
	return testkit.Must(booksim.Import(strings.NewReader(config), "config", overrides)).Study
}

func TestAnImportedConfigComesBackAsTheSameDesign(t *testing.T) {
	cases := map[string][]string{}
	for _, run := range reference.Runs() {
		if run.Use == "latency" && run.Endpoints <= 64 && !strings.Contains(run.Case, "wormhole") {
			cases[run.Case] = run.Settings
		}
	}
	cases["dragonfly"] = strings.Fields("topology=dragonflynew k=2 n=1 routing_function=ugal num_vcs=3 " +
		"vc_buf_size=256 packet_size=16 traffic=bad_dragon")
	cases["hotspots"] = strings.Fields("topology=mesh k=4 routing_function=valiant routing_delay=1 input_speedup=2 " +
		"packet_size={{2,8}} traffic=hotspot({{3,5}})")
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		source := inspected(t, imported(reference.Common, cases[name]...))
		config, warnings := exported(t, "booksim", source)
		got := inspected(t, imported(config)).Result
		want := source.Result
		if got.ID != want.ID || !strings.Contains(config, "one cycle is 1 ns, and one flit is 64 bytes") ||
			warnings != "" && name != "dragonfly" {
			t.Errorf("%s gives\n%s\n%s\nwhich is\n%s\nwant\n%s",
				name, config, warnings, got.Design.Text(), want.Design.Text())
		}
		testkit.Near(t, name+": the load", got.Design.Workload.Load.Fraction, want.Design.Workload.Load.Fraction, 1e-9)
	}
}

// The importer is given the router's delay as the file's comment has it, which TestBookSimAgrees holds to BookSim
// itself.
func TestAnOrdinaryStudyKeepsItsLatencyThroughTheImporter(t *testing.T) {
	for _, study := range []string{
		"topology: {family: torus, dims: [4, 4]}\nworkload: {load: 0.3}",
		"topology: {family: torus, dims: [2, 2, 2]}\nlink: {rate: 10Gbps}\nworkload: {packet: 1500B}",
		"topology: {family: mesh, dims: [4, 4]}\nworkload: {pattern: transpose}",
		"topology: {family: fattree, radix: 16, levels: 1}\nworkload: {packet: {distribution: uniform, min: 4KiB, " +
			"max: 8KiB}}",
		"topology: {family: xgft, m: [4, 4]}\nrouting: random",
		"topology: {family: hyperx, dims: [3, 3], p: 4}",
		"topology: {family: dragonfly, h: 2}",
	} {
		source := simulated(t, study, "simulation={warmup: 5us, duration: 100us}")
		config, _ := exported(t, "booksim", source)
		comment := regexp.MustCompile(`A router takes (\S+) cycles`).FindStringSubmatch(config)
		delay := testkit.Must(strconv.ParseFloat(comment[1], 64))
		back := simulated(t, imported(config), fmt.Sprintf("switch.latency=%gns", delay))
		got := back.Result.Metrics["latency_ns"] * cycleOf(config)
		testkit.Near(t, study+": the latency over the design's", got/source.Result.Metrics["latency_ns"], 1, 0.05)
	}
}

func TestTimesAndSizesBecomeCyclesAndFlits(t *testing.T) {
	// A cycle is 2 ns. The design takes 2*22.5 + 100 ns to the first byte: 72.5 cycles, of which BookSim's links take
	// 2, its allocators 2, and its crossbar 2*35 - 1.
	config, _ := exported(t, "booksim", inspected(t, "topology: {family: xgft, m: [4]}\n"+
		"link: {rate: 256Gbps, latency: 22.5ns}\nworkload: {load: 64Gbps}"))
	contains(t, config, "one cycle is 2 ns", "topology = fattree;\nk = 4;\nn = 1;", "num_vcs = 8;\nvc_buf_size = 512;",
		"st_final_delay = 35;", "packet_size = 64;", "injection_rate = 0.25;")
}

func TestWhatBookSimLacksIsNamedAndItsEffectIsGiven(t *testing.T) {
	const tree = "topology: {family: xgft, m: [4, 4]}\n"
	for study, want := range map[string][]string{
		torus + "power: {policy: pdt, threshold: 0ns}\nworkload: {load: 0.01}": {"link sleep is left out", disowned},
		torus + "workload: {load: 0.1, burst: {active: 1us, idle: 8us}}":       {"bursts are left out", disowned},
		tree + "workload: {pattern: complement, load: 0.6}":                    {"no minimal routing: nca", disowned},
		torus + "switch: {architecture: hierarchical, speedup: 1.5}": {"groups are left out",
			"rounded from 1.5 to 2"},
		torus + "routing: {ties: positive}\nlink: {tiers: {dim0: {vcs: 4}}}": {"ties: positive is left out",
			"every link has 4 VCs"},
		"topology: {family: hyperx, dims: [4], p: 1}\nrouting: valiant": {"its routes are shorter", disowned},
		torus + "workload: {packet: 4100B}": {"4096 B in place of 4100 B", "1.28 ns",
			"sends to itself"},
	} {
		_, warnings := exported(t, "booksim", simulated(t, study, "simulation={warmup: 9us, duration: 90us}"))
		contains(t, warnings, want...)
	}
}
