// Package steady drives an engine under open traffic: it finds the warm-up, measures to a precision by batch
// means, and tells a steady network from a saturated or a deadlocked one. All decisions fall at fixed simulated
// times.
package steady

import (
	"context"
	"errors"
	"fmt"

	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// ErrFull is how an engine says that its buffers hold more packets than memory allows.
var ErrFull = errors.New("the packets in flight exceed the memory limit")

// Engine is a simulation that reports to a Meter.
type Engine interface {
	RunUntil(ctx context.Context, limit unit.Time) error
	// Oldest returns when the oldest message still at an endpoint was created.
	Oldest(endpoint int32) unit.Time
	// Buffered counts the packets inside the network.
	Buffered() int64
	// Deadlock describes a circular wait, or returns "".
	Deadlock() string
	// LowTime returns the mean time that links have spent in low power.
	LowTime(now unit.Time) float64
	// Mark starts the window that Usage reports on.
	Mark(now unit.Time)
	Usage(now unit.Time) []Usage
}

// Usage is the fractions of a window that a link spent sending and in low power.
type Usage struct{ Busy, Low float64 }

// Settings is what the driver knows in advance.
type Settings struct {
	Plan       *workload.Open
	Simulation model.Simulation
	// Transit is the mean latency of the empty network with every link asleep.
	Transit unit.Time
	// Doze is how long an idle link takes to reach low power.
	Doze unit.Time
	// Overloaded says that some link is certain to be offered more than it can carry.
	Overloaded bool
}

// Run simulates and measures. The usage is by link of the fabric. The error is that of ctx, or a fault in the
// engine.
func Run(ctx context.Context, engine Engine, meter *Meter, settings Settings) (model.Counters, []Usage, error) {
	r := newRun(ctx, engine, meter, settings)
	err := r.measure()
	var ended *verdict
	switch {
	case errors.Is(err, ErrFull):
		r.result.Status, r.result.Reason = model.Saturated, "the backlog outgrew simulation.memory"
	case errors.As(err, &ended):
		r.result.Status, r.result.Reason = ended.status, ended.reason
	case err != nil:
		return model.Counters{}, nil, err
	}
	if r.usage == nil && len(r.batches) > 0 {
		r.close()
	}
	if held := engine.Buffered(); meter.injected != meter.delivered+held {
		return model.Counters{}, nil, fmt.Errorf("%d packets were sent, but %d arrived and %d are in buffers",
			meter.injected, meter.delivered, held)
	}
	r.result.Traversals = meter.traversals
	return r.result, r.usage, nil
}

// verdict ends a run that is not OK.
type verdict struct {
	status model.Status
	reason string
}

func (v *verdict) Error() string { return v.reason }

func saturated(reason string) error { return &verdict{model.Saturated, reason} }
