package nic

import (
	"cmp"
	"context"
	"unsafe"

	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/internal/memory"
	"github.com/netdse/netdse/simcore/unit"
)

// Hold tells of memory that the traffic has come to need. The run stops soon after that exceeds its budget.
func (e *Endpoints) Hold(bytes unit.Bytes) {
	e.held += memory.Growth * bytes
	e.short = !e.budget.Covers(e.held)
}

// holdForMessages follows the records of messages, here and in a job's application.
func (e *Endpoints) holdForMessages(j *job, inApplication unit.Bytes) {
	const perMessage = unit.Bytes(unsafe.Sizeof(message{}) + unsafe.Sizeof(messageAccount{}))
	const perEntry = unit.Bytes(unsafe.Sizeof(entry{}))
	own := unit.Bytes(len(e.messages))*perMessage + unit.Bytes(len(e.flows.entries))*perEntry
	e.Hold(own - e.heldByMessages + inApplication - j.held)
	e.heldByMessages = own
	j.held = inApplication
}

// extendBudget returns engine.ErrFull if the run can have no more memory.
func (e *Endpoints) extendBudget(ctx context.Context) error {
	extended, err := e.budget.Extend(ctx, e.held)
	e.short = !extended
	if e.short {
		return cmp.Or(err, engine.ErrFull)
	}
	return nil
}
