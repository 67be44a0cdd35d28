package dse_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/spaces"
)

// shortestQueue is a routing that the analytic model knows nothing of.
var shortestQueue = route.Algorithm{
	Name: "shortest-queue", Help: "the minimal route with the least load", Paths: route.MinimalRoutes,
	Choice: route.BySelector,
	Selector: func(param.Values) route.Selector {
		return func(loads []float64, _ uint64) int { return slices.Index(loads, slices.Min(loads)) }
	},
}

func TestADesignWithoutAnEstimateIsNeverSetAside(t *testing.T) {
	const text = `
endpoints: 8
topology: {family: fattree, radix: 4, levels: 2}
routing: {choose: [random, shortest-queue]}
switch: {vcs: {choose: [2, 8, 16]}, latency: {choose: [100ns, 300ns, 900ns, 2700ns]}}
link: {rate: {choose: [100Gbps, 200Gbps, 400Gbps]}}
workload: {load: 10Gbps}
objectives: [latency, cost]
constraints: [latency_ns < 5000]
simulation: {warmup: 20us, duration: 40us, replicates: 1}`
	const ofEachRouting = 3 * 4 * 3
	registry := simcore.Builtin()
	registry.Routings = append(registry.Routings, shortestQueue)
	study := testkit.Must(spaces.Read(strings.NewReader(text), "study", spaces.Options{Registry: registry}))
	r := testkit.Must(dse.Run(t.Context(), study, dse.Options{}))
	simulated := 0
	for _, d := range r.Designs {
		if d.Design.Routing.Algorithm == shortestQueue.Name && d.Stage == eval.Full {
			simulated++
		}
	}
	if simulated != ofEachRouting || !r.Complete {
		t.Errorf("%d of its %d designs were simulated, and the counts are %v", simulated, ofEachRouting, r.Counts)
	}
	if r.Counts[model.Screened] == nil {
		t.Error("no design with an estimate was set aside, so this tests nothing")
	}
}
