package simcore_test

import (
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
)

// flitSwitches holds the keys of a switch that only the flit model has.
var flitSwitches = []string{
	"atomic_vcs: true", "lowest_vc: true", "turnaround: 80ns, route_time: 70ns", "speedup: 2, output_speedup: 2",
	"allocator: output-first", "allocator: maximal", "allocator: maximum",
}

func TestNoKindOfSwitchDelaysALonePacket(t *testing.T) {
	// A byte takes 1 ns, and the head 3 links and 2 switches: 3*10 + 2*100 ns.
	const study = `{topology: {family: mesh, dims: [2]}, link: {rate: 8Gbps, latency: 10ns}, switch: {%s},
		workload: {packet: 1000B, load: 0.001, arrivals: periodic}, simulation: {warmup: 0us, duration: 20ms}}`
	for _, keys := range flitSwitches {
		testkit.Near(t, keys, build(t, study, keys).run(t).Latency.Mean, 230+1000, 1e-6)
	}
}

func TestAnAdapterTakesNoTurnaround(t *testing.T) {
	const study = `{topology: {family: butterfly, k: 2, n: 2}, link: {rate: 8Gbps, latency: 10ns}, switch: {%s},
		workload: {packet: 64B, load: 0.0001}, simulation: {model: flit, warmup: 0us, duration: 5ms}}`
	want := build(t, study, "").run(t).Latency.Mean
	testkit.Near(t, "latency", build(t, study, "turnaround: 50ns").run(t).Latency.Mean, want, 1e-6)
}

func TestOnlyTheFlitModelTakesItsKindsOfSwitch(t *testing.T) {
	for _, keys := range flitSwitches {
		m := build(t, "{topology: {family: mesh, dims: [2]}, switch: {%s}}", keys)
		placement := m.Place(m.Workload)
		if picked := placement.Model(model.Simulation{Model: model.Auto}).Name; picked != model.Flit {
			t.Errorf("%s: auto picks %s", keys, picked)
		}
		for _, name := range []string{model.Packet, model.Analytic} {
			err := placement.CheckModel(model.Simulation{Model: name})
			if err == nil || !strings.Contains(err.Error(), "use simulation.model: flit") {
				t.Errorf("%s: the %s model answers %v", keys, name, err)
			}
		}
	}
}
