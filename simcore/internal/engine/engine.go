// Package engine is the contract between a simulation and the driver that measures it. An engine is made from a
// Config, is run in stretches of simulated time, and tells each job's Meter what it sends and delivers.
//
// The packages below this one hold the engines (packet, flit and flow), what they share (calendar, links and nic), and
// the driver (measure).
package engine

import (
	"context"
	"errors"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// The ways in which an engine stops before its limit.
var (
	// ErrFull says that the traffic needs more memory than Config.Budget gives. The run is over.
	ErrFull = errors.New("the packets in flight exceed the memory limit")
	// ErrEnded is returned once, and the engine can run on after it.
	ErrEnded = errors.New("the last application has ended")
)

// Engine is one simulation, which starts at time 0. Where a method takes the time now, that is the time up to which
// the engine has run.
type Engine interface {
	// RunUntil runs every event before the limit. It stops sooner with ErrEnded, ErrFull or the error of ctx.
	RunUntil(ctx context.Context, limit unit.Time) error
	// Reached returns the time before which all events have run, after ErrEnded.
	Reached() unit.Time
	// Oldest returns when the oldest message that is still at a rank of a job was created. That time may lie ahead,
	// and is unit.Never if the rank has nothing to send.
	Oldest(job int, rank int32) unit.Time
	// Buffered counts the packets inside the network. The driver checks it against the meters' InNetwork.
	Buffered() int64
	// Deadlock describes a circular wait, or returns "" if there is none.
	Deadlock() string
	// LowTime returns the mean time that the links able to sleep have spent in low power, in picoseconds.
	LowTime(now unit.Time) float64
	// Mark starts the window that Usage reports on.
	Mark(now unit.Time)
	// Usage returns how each link of the fabric has spent the time since Mark, averaged over a trunk's cables.
	Usage(now unit.Time) []model.States
}
