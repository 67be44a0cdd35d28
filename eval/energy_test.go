package eval_test

import (
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
)

// Two nodes on one switch compute for 50 us and swap 1000 B, twice. Only the two cables can save.
const swap = `
topology: {family: mesh, dims: [1], p: 2}
link: {rate: 8Gbps, latency: 0ns}
power: {policy: pdt, threshold: 1us, sleep: direction, profile: {sleep: 2us, wake: 4us, ratio: 0.25}}
workload: {application: all-to-all, size: 1000B, compute: 50us, repeat: 2}
catalogue:
  switches: [{name: switch, rate: 8Gbps, ports: 2, usd: 1, watts: 30}]
  nics: [{name: nic, rate: 8Gbps, usd: 1, watts: 0}]
  cables: [{name: cable, rate: 8Gbps, reach: 10, usd: 1, watts: 20}]
  port_share: 0
  node: {idle_watts: 100, busy_watts: 300}
`

func TestSystemEnergyEqualsASumByHand(t *testing.T) {
	const awakeUS, asleepUS = 2 * (50 + 1.1), 2 * (50 + 2*4 + 1.1)
	// In microseconds. A link into the switch ends 4.1 before the round does, and one out of it wakes 4.1 after the
	// computing.
	const lowIn, lowOut = (50 - 3) + (54.1 - 3) + (4.1 - 3), 2 * (54.1 - 3)
	const computing = 2 * 100 * (300 - 100)
	const network, networkAwake = 70*asleepUS - 0.75*20*(lowIn+lowOut), 70 * awakeUS
	const system, systemAwake = network + 200*asleepUS + computing, networkAwake + 200*awakeUS + computing
	got := evaluate(t, swap)
	for name, want := range map[string]float64{
		"runtime_ns": asleepUS * 1e3, "slowdown": asleepUS/awakeUS - 1, "system_power_w": system / asleepUS,
		"network_energy_j": network / 1e6, "network_energy_saving": 1 - network/networkAwake,
		"system_energy_j": system / 1e6, "energy_saving": 1 - system/systemAwake,
	} {
		testkit.Near(t, name, figure(t, got.Metrics, name)/want, 1, 1e-9)
	}
	if figure(t, got.Metrics, "network_energy_saving") <= 0 || figure(t, got.Metrics, "energy_saving") >= 0 {
		t.Errorf("the network should gain and the system lose: %v", got.Metrics)
	}
	if got := evaluate(t, swap, `constraints=["slowdown <= 0.01"]`); got.Status != model.Infeasible {
		t.Errorf("a slowdown of %v is %s", got.Metrics["slowdown"], got.Status)
	}
	awake := evaluate(t, swap, "power=always-on").Metrics
	testkit.Near(t, "joules when always on", figure(t, awake, "system_energy_j"), systemAwake/1e6, 1e-12)
	if figure(t, awake, "slowdown") != 0 || figure(t, awake, "energy_saving") != 0 {
		t.Errorf("always on differs from itself: %v", awake)
	}
}

func TestTheEnergyBreakdownAddsUp(t *testing.T) {
	const study = "topology: {family: fattree, radix: 4, levels: 3}\npower: {policy: pdt, profile: 400g-dual, " +
		"threshold: 1us}"
	sum := func(r eval.Result) (watts, joules float64) {
		states := map[string]bool{}
		for _, d := range r.Energy {
			watts += d.Watts
			joules += d.Joules
			states[d.State] = true
		}
		if len(states) < 7 {
			t.Errorf("only these states draw: %v", states)
		}
		return watts, joules
	}
	steady := evaluate(t, study, "workload={load: 0.01}")
	watts, _ := sum(steady)
	testkit.Near(t, "watts", watts/figure(t, steady.Metrics, "power_w"), 1, 1e-9)
	ending := evaluate(t, study, "workload={application: stencil, jitter: 20%}", "simulation.replicates=3")
	_, joules := sum(ending)
	testkit.Near(t, "joules", joules/figure(t, ending.Metrics, "system_energy_j"), 1, 1e-9)
	if ending.Intervals["runtime_ns"] <= 0 {
		t.Errorf("replicates give no interval: %v", ending.Intervals)
	}
}
