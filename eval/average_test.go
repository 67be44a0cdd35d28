package eval

import (
	"testing"

	"github.com/netdse/netdse/eval/cost"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
)

func TestAnAverageAddsUpWhereAReplicateLacksAMetric(t *testing.T) {
	replicate := func(metrics Values, parts *model.LatencyParts, rows ...cost.Draw) Outcome {
		return Outcome{Status: model.OK, Metrics: metrics, Breakdown: Breakdown{LatencyParts: parts, Energy: rows}}
	}
	mean := newOutcome("")
	average(&mean, []Outcome{
		replicate(Values{"power_w": 10}, nil, cost.Draw{Part: "cables", State: "idle", Watts: 10}),
		replicate(Values{"power_w": 20, "latency_ns": 100}, &model.LatencyParts{Wire: 60, Queueing: 40},
			cost.Draw{Part: "cables", State: "waking", Watts: 6}, cost.Draw{Part: "cables", State: "idle", Watts: 14}),
		replicate(Values{"power_w": 30, "latency_ns": 200}, &model.LatencyParts{Wire: 60, Queueing: 140},
			cost.Draw{Part: "cables", State: "idle", Watts: 30}),
	})
	testkit.Near(t, "the latency", mean.Metrics["latency_ns"], 150, 1e-9)
	testkit.Near(t, "its parts", mean.LatencyParts.Wire+mean.LatencyParts.Queueing, 150, 1e-9)
	testkit.Near(t, "its interval", mean.Intervals["latency_ns"], 12.706*50, 0.05) // from the table of Student's t
	testkit.Near(t, "the power", mean.Metrics["power_w"], 20, 1e-9)
	testkit.Near(t, "the idle row", mean.Energy[0].Watts, 18, 1e-9)
	testkit.Near(t, "the waking row", mean.Energy[1].Watts, 2, 1e-9)
}
