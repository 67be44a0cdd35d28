package eval_test

import (
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/reference"
	"github.com/netdse/netdse/simcore/model"
)

// One rack: 4 switches of 4 ports, 8 NICs, and 12 cables of 2 m.
const priced = `
topology: {family: torus, dims: [4], p: 2}
link: {rate: 100Gbps}
workload: {load: 10Gbps}
catalogue:
  switches:
    - {name: slow, rate: 50Gbps, ports: 8, usd: 1, watts: 1}
    - {name: small, rate: 100Gbps, ports: 3, usd: 1, watts: 1}
    - {name: right, rate: 100Gbps, ports: 8, usd: 1000, watts: 0, usd_per_port: 100, watts_per_port: 5}
  nics: [{name: nic, rate: 100Gbps, usd: 200, watts: 10}]
  cables:
    - {name: short, rate: 100Gbps, reach: 1, usd: 1, watts: 0}
    - {name: long, rate: 100Gbps, reach: 10, usd: 30, usd_per_metre: 5, watts: 2}
  port_share: 0.5
  usd_per_kwh: 0.1
  years: 2
`

func evaluate(t *testing.T, study string, set ...string) eval.Result {
	t.Helper()
	result, err := reference.Evaluate(t.Context(), study, set, eval.Options{Screen: true})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestCostAndEnergyFollowFromTheParts(t *testing.T) {
	const usd, watts = 4*1400 + 8*200 + 12*40, 4*20 + 8*10 + 12*2
	got := evaluate(t, priced).Metrics
	for name, want := range map[string]float64{
		"cost_usd": usd, "power_w": watts, "tco_usd": usd + watts*2*8766*0.1/1000, "energy_pj_per_bit": watts / 80e9 * 1e12,
	} {
		testkit.Near(t, name, figure(t, got, name), want, 1e-6)
	}
	asleep := evaluate(t, priced, "workload.load=1Mbps",
		"power={policy: pdt, threshold: 1ns, profile: {sleep: 1ns, wake: 1ns, ratio: 0.25}}").Metrics
	testkit.Near(t, "the draw of an idle network", figure(t, asleep, "power_w"), watts-0.75*(0.5*(4*20+8*10)+12*2), 0.1)
}

func TestNoKnobIsFree(t *testing.T) {
	const study = "topology: {family: torus, dims: [4, 4]}\nworkload: {load: 10Gbps}"
	plain := evaluate(t, study).Metrics
	for _, set := range []string{
		"link.rate=800Gbps", "topology.radix=16", "switch.vcs=16", "switch.buffer=1MiB", "switch.speedup=2",
		"link.tiers.dim0.parallel=2",
	} {
		got := evaluate(t, study, set).Metrics
		if figure(t, got, "cost_usd") <= figure(t, plain, "cost_usd") ||
			figure(t, got, "power_w") <= figure(t, plain, "power_w") {
			t.Errorf("%s costs %v and draws %v, no more than %v and %v",
				set, got["cost_usd"], got["power_w"], plain["cost_usd"], plain["power_w"])
		}
	}
}

func TestSpellingsOfOneDesignShareAStableID(t *testing.T) {
	const want = "1e544f04e453"
	for _, study := range []string{
		"topology: {family: torus, dims: [4, 4]}",
		"endpoints: 16\ntopology: {family: torus, n: 2, p: 1}\nrouting: {algorithm: dor, bias: 1KiB}",
		"topology: {family: torus, dims: 4x4, radix: 5}\nlink: {rate: 50GB/s, tiers: {dim0: {parallel: 1}}}\n" +
			"power: {policy: always-on, threshold: 3us}",
	} {
		if got := evaluate(t, study).ID; got != want {
			t.Errorf("%q has the id %s, want %s", study, got, want)
		}
	}
	if got := evaluate(t, "topology: {family: mesh, dims: [4, 4]}").ID; got == want {
		t.Error("a mesh has the id of the torus")
	}
}

func TestStatusSaysWhatIsWrong(t *testing.T) {
	for _, c := range []struct {
		set       string
		status    model.Status
		simulated bool
		reason    string
	}{
		{"constraints=[cost_usd == 7680, topology.p < 3, routing.algorithm == 'minimal']", model.OK, true, ""},
		{"constraints=[topology.dims == [4]]", model.OK, true, ""},
		{"constraints=[cost_usd < 7000]", model.Infeasible, false, "(7680 against 7000)"},
		{"constraints=[latency_ns < 10]", model.Infeasible, true, "latency_ns < 10"},
		{"switch.vcs=1", model.Infeasible, false, "needs 2 VCs"},
		{"topology.radix=3", model.Infeasible, false, "needs 4 ports"},
		{"topology.radix=9", model.Infeasible, false, "no switch with 9 ports"},
		{"endpoints=9", model.Infeasible, false, "9 are needed"},
		{"workload.load=95Gbps", model.Saturated, false, "above the bound of 0.875"},
		{"workload.load=saturate", model.OK, true, ""},
	} {
		set := []string{c.set, "simulation.precision=20%"}
		if inner, ok := strings.CutPrefix(c.set, "constraints=["); ok {
			set[0] = `constraints=["` + strings.ReplaceAll(inner[:len(inner)-1], ", ", `", "`) + `"]`
		}
		got := evaluate(t, priced, set...)
		if got.Status != c.status || got.Simulated != c.simulated || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("%s: %s, simulated %v, %q; want %v", c.set, got.Status, got.Simulated, got.Reason, c)
		}
	}
}

func TestAGoalThatCannotBeJudgedIsBadInput(t *testing.T) {
	for set, want := range map[string]string{
		"objectives=[latncy]":                        `"latency"`,
		"objectives=[cost, cost_usd]":                "twice",
		"constraints=[cost_us < 1]":                  `"cost_usd"`,
		"constraints=[cost_usd]":                     "not true or false",
		"constraints=[routing.algorithm == 'ugall']": `"ugal"`,
	} {
		_, err := reference.Evaluate(t.Context(), priced, []string{set}, eval.Options{})
		if !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", set, err, want)
		}
	}
}

func TestScenariosCombineByWeightOrByTheWorst(t *testing.T) {
	const study = `
topology: {family: torus, dims: [8]}
simulation: {precision: 20%}
scenarios:
  - {name: near, weight: 3, workload: {pattern: neighbour, load: 0.1}}
  - {name: far, workload: {pattern: tornado, load: 0.1}}`
	testkit.Near(t, "mean hops", figure(t, evaluate(t, study).Metrics, "hops"), (3*1+3)/4.0, 1e-9)
	testkit.Near(t, "worst hops", figure(t, evaluate(t, study, "combine=worst").Metrics, "hops"), 3, 1e-9)
	// A scenario with a set load has no say in the throughput, and a backlogged one none in the latency.
	mixed := evaluate(t, study, "scenarios.1.workload.load=saturate", "objectives=[latency, throughput]")
	testkit.Near(t, "the accepted load", figure(t, mixed.Metrics, "accepted_load"),
		figure(t, mixed.Scenarios[1].Metrics, "accepted_load"), 1e-12)
	testkit.Near(t, "the latency", figure(t, mixed.Metrics, "latency_ns"),
		figure(t, mixed.Scenarios[0].Metrics, "latency_ns"), 1e-9)
	got := evaluate(t, study, "constraints=[scenario.near.hops < 2, scenario.far.hops < 2]")
	if got.Cause != "it breaks scenario.far.hops < 2" {
		t.Errorf("got %s: %s, want the far scenario to break its constraint", got.Status, got.Reason)
	}
}
