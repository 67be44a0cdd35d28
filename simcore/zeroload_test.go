package simcore_test

import (
	"fmt"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/reference"
)

const (
	smallTree  = "topology: {family: fattree, radix: 8, levels: 2}"
	slowHosts  = "link: {tiers: {endpoint: {rate: 100Gbps}}}"
	slowFabric = "link: {tiers: {level1: {rate: 100Gbps}}}"
	smallMTU   = "qos: {header: 64B, classes: [{name: all, mtu: 1KiB}]}"
	grouped    = "switch: {architecture: hierarchical}"
	twins      = "switch: {architecture: twin}, link: {tiers: {internal: {rate: 800Gbps}}}"
	manySizes  = "packet: {distribution: exponential, mean: 1KiB}"

	trunkedTree = "topology: {family: xgft, m: [3, 3]}, link: {tiers: {level1: {parallel: 3}}}"
	trunkedRing = "topology: {family: torus, dims: [4]}, link: {tiers: {endpoint: {parallel: 2}, dim0: {parallel: 2}}}"
)

// Packets hardly ever meet at this load, so the simulation times each alone.
func TestZeroLoadLatencyIsThatOfAnEmptyNetwork(t *testing.T) {
	for name, c := range map[string]struct{ network, job string }{
		"groups":                {network: "endpoints: 16, topology: {family: torus}, " + grouped},
		"groups and trunks":     {network: trunkedTree + ", " + grouped},
		"groups, slow hosts":    {network: smallTree + ", " + slowHosts + ", " + grouped, job: "packet: 256B"},
		"groups, Valiant":       {network: "topology: {family: dragonfly, p: 2}, routing: valiant, " + grouped},
		"groups, adaptive":      {network: "topology: {family: mesh, dims: [4, 4]}, routing: adaptive, " + grouped},
		"groups, faults":        {network: "topology: {family: torus, dims: [5, 5]}, faults: 5%, " + grouped},
		"slow hosts":            {network: smallTree + ", " + slowHosts},
		"slow fabric":           {network: smallTree + ", " + slowFabric},
		"one slow dimension":    {network: "topology: {family: torus, dims: [2, 6]}, link: {tiers: {dim0: {rate: 50Gbps}}}"},
		"headers":               {network: smallTree + ", " + smallMTU},
		"pieces of many sizes":  {network: smallTree + ", " + smallMTU, job: manySizes},
		"pieces, slow hosts":    {network: smallTree + ", " + smallMTU + ", " + slowHosts},
		"pieces, slow fabric":   {network: smallTree + ", " + smallMTU + ", " + slowFabric},
		"pieces on a trunk":     {network: trunkedRing + ", " + smallMTU, job: "packet: 3904B"},
		"hosts":                 {network: smallTree + ", host: {xpus: 8}"},
		"hosts that share NICs": {network: smallTree + ", host: {xpus: 4, nics: 1}, " + grouped + ", " + smallMTU},
		"planes":                {network: "topology: {family: fattree, radix: 8, levels: 2, planes: 4}, host: {xpus: 4}"},
		"twin switches":         {network: smallTree + ", " + twins},
		"hammingmesh":           {network: "topology: {family: hammingmesh, x: 2, y: 2}"},
		"railonly":              {network: "topology: {family: railonly, domains: 4, k: 4}"},
		"two cables":            {network: dualToR(t, 2, 4, 100, false)},
		"worms":                 {network: smallTree + ", switch: {buffer: 1KiB}"},
		"worms, slow hosts":     {network: smallTree + ", switch: {buffer: 2KiB}, " + slowHosts},
		"worms, slow fabric":    {network: smallTree + ", switch: {buffer: 2KiB}, " + slowFabric},
	} {
		for _, model := range []string{"auto", "flit", "analytic"} {
			if model == "flit" && name != "slow hosts" && name != "two cables" {
				continue
			}
			study := fmt.Sprintf("{%s, simulation: {model: %s, precision: 0.3%%}, workload: {load: 0.0001, %s}}",
				c.network, model, c.job)
			result, err := reference.Evaluate(t.Context(), study, nil, eval.Options{})
			if err != nil || result.Metrics["latency_ns"] == 0 {
				t.Fatalf("%s: %v %s", study, err, result.Reason)
			}
			got := result.Metrics["zero_load_latency_ns"]
			want := result.Metrics["latency_ns"]
			testkit.Near(t, name+", "+model, got, want, 2*result.Intervals["latency_ns"]+0.004*want)
		}
	}
}

// A piece may or may not have to wait for the credits of the one before it.
func TestZeroLoadLatencyOfWormsInPiecesIsALowerBound(t *testing.T) {
	for _, job := range []string{"packet: 4KiB", "packet: 3904B"} {
		m := build(t, "{%s, %s, switch: {buffer: 512B}, workload: {load: 0.0001, %s}}", smallTree, smallMTU, job)
		got := m.Routes.ZeroLoadLatency(m.Workload, m.EndpointRate())
		simulated := m.run(t).Latency
		if got > simulated.Mean+simulated.HalfWidth {
			t.Errorf("%s: got %v, and the simulation %v", job, got, simulated)
		}
	}
}

// On one switch of two groups of four, 4 of every 7 packets change group. Each group offers 16/7 to one central link.
func TestTheBoundCountsTheCentralLinksOfAHierarchicalSwitch(t *testing.T) {
	const study = `{topology: {family: xgft, m: [8]}, workload: {load: saturate},
		switch: {architecture: hierarchical, central_links: 1, central_speedup: 1}}`
	m := build(t, study)
	routes := m.Routes
	testkit.Near(t, "the bound", routes.Bound, 7.0/16, 1e-9)
	if routes.Bottleneck.Tier != "central" || routes.Bottleneck.Links != 2 || routes.EstimatedBound {
		t.Errorf("got %+v", routes)
	}
	testkit.Near(t, "the simulated throughput", m.run(t).Accepted.Mean/400e9, 7.0/16, 0.01)
}
