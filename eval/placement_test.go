package eval_test

import (
	"strings"
	"sync/atomic"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/spaces"
)

func TestAnEvaluationPlacesItsWorkloadOnce(t *testing.T) {
	// It is inspected with and without faults, and run under three seeds, with and without sleep, at three prices.
	const text = `
topology: {family: torus, dims: [3, 3]}
switch: {vcs: 8}
faults: 0.1
power: {policy: pdt, profile: 400g-fast-wake, threshold: 1us}
workload: {application: stencil, size: 4KiB, repeat: 2, jitter: 10%}
simulation: {replicates: 3}`
	var builds atomic.Int64
	registry := simcore.Builtin()
	for i, app := range registry.Apps {
		registry.Apps[i].Build = func(r program.Request) (*program.Graph, error) {
			builds.Add(1)
			return app.Build(r)
		}
	}
	study := testkit.Must(spaces.Read(strings.NewReader(text), "study", spaces.Options{Registry: registry}))
	e := testkit.Must(eval.New(study, eval.Options{Prices: true}))
	c := e.Resolve(testkit.Must(study.Only()))
	builds.Store(0)
	r := testkit.Must(e.Evaluate(t.Context(), c))
	if r.Status != model.OK || len(r.Prices) != 2 || builds.Load() != 1 {
		t.Errorf("it is %s (%s) at %d other prices, and its steps were built %d times",
			r.Status, r.Reason, len(r.Prices), builds.Load())
	}
}
