// Package measure drives an engine. Under steady traffic it finds the warm-up, measures to a precision by batch
// means, and tells a steady network from a saturated or a deadlocked one, with all decisions at fixed simulated
// times. Applications it runs to their end.
package measure

import (
	"context"
	"errors"
	"fmt"

	"github.com/netdse/netdse/simcore/internal/policy/sleep"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// The ways in which an engine stops before its limit.
var (
	ErrFull = errors.New("the packets in flight exceed the memory limit")
	// ErrEnded is returned once, and the engine can run on after it.
	ErrEnded = errors.New("the last application has ended")
)

// ErrTooLong is the error of a run that would outlast the simulator's clock, or anyone's patience.
var ErrTooLong = errors.New("it is too long to simulate")

// Job is one job's part in one run.
type Job struct {
	*workload.Plan
	// Cursor is a workload.Application if the job ends.
	Cursor workload.Cursor
	Meter  *Meter
}

// Engine is a simulation that reports to its jobs' meters.
type Engine interface {
	RunUntil(ctx context.Context, limit unit.Time) error
	// Reached returns the time before which all events have run, after ErrEnded.
	Reached() unit.Time
	// Oldest returns when the oldest message still at a rank was created.
	Oldest(job int, rank int32) unit.Time
	// Buffered counts the packets inside the network.
	Buffered() int64
	// Deadlock describes a circular wait, or returns "".
	Deadlock() string
	// LowTime returns the mean time that links have spent in low power.
	LowTime(now unit.Time) float64
	// Mark starts the window that Usage reports on.
	Mark(now unit.Time)
	Usage(now unit.Time) []model.States
}

// Settings is what the driver knows in advance.
type Settings struct {
	Jobs []Job
	// Classes is 0 without a qos section.
	Classes    int
	Simulation model.Simulation
	// Transit is the mean latency of the empty network with every link asleep.
	Transit unit.Time
	// Doze is how long an idle link takes to settle in low power.
	Doze unit.Time
	// Sparing is how long POWAR takes to find how many links the load needs.
	Sparing unit.Time
	// Lessons is that of the engine's Config, and Routing that of its network.
	Lessons *sleep.Lessons
	Routing *model.Routing
	// Overloaded says that some link is certain to be offered more than it can carry.
	Overloaded bool
}

// Run simulates and measures. The usage is by link of the fabric. The error is that of ctx, ErrFull, ErrTooLong,
// or a fault in the engine.
func Run(ctx context.Context, engine Engine, settings Settings) (model.Counters, []model.States, error) {
	r := newRun(ctx, engine, settings)
	measure := r.measureSteady
	if r.any((*stream).ends) {
		measure = r.measureToEnd
	}
	err := measure()
	var ended *verdict
	switch {
	case errors.Is(err, ErrFull) && r.Overloaded: // no amount of memory would change that verdict
		r.result.Status = model.Saturated
		r.result.Reason = overloadReason
	case errors.As(err, &ended):
		r.result.Status = ended.status
		r.result.Reason = ended.reason
	case err != nil:
		return model.Counters{}, nil, err
	}
	if r.usage == nil && len(r.streams[0].batches) > 0 {
		r.close()
	}
	var missing int64
	for _, s := range r.streams {
		missing += s.Meter.injected - s.Meter.delivered + s.Meter.pieces
		r.result.Traversals += s.Meter.traversals
	}
	if held := engine.Buffered(); missing != held {
		return model.Counters{}, nil, fmt.Errorf("%d packets were sent and have not arrived, but %d are in buffers", missing, held)
	}
	if r.usage != nil {
		r.report()
	}
	if r.Lessons != nil {
		r.Lessons.EndRun(r.Routing, r.now)
	}
	return r.result, r.usage, nil
}

// verdict ends a run that is not OK.
type verdict struct {
	status model.Status
	reason string
}

func (v *verdict) Error() string { return v.reason }

func saturated(reason string) error { return &verdict{model.Saturated, reason} }
