// Package flit simulates wormhole switching, with credits for each flit, the allocation of virtual channels and of the
// crossbar, and links that sleep.
//
// Flits that follow each other without a gap move as one train, which costs one event however long it is. A sender
// puts a train straight into the next buffer, stamped with the time at which it is there, and leaves its credits
// likewise. So a switch knows of flits and credits before they are due, and sends at once all that will be in time.
package flit

import (
	"context"
	"unsafe"

	"github.com/netdse/netdse/simcore/internal/engine/calendar"
	"github.com/netdse/netdse/simcore/internal/engine/links"
	"github.com/netdse/netdse/simcore/internal/engine/nic"
	"github.com/netdse/netdse/simcore/internal/policy/qos"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

const none = links.None

// The kinds of event. At one chip and instant they run in the order of their numbers, after those of the endpoints.
// Their id is a lane, which has at most one pending for its buffer, and one for its sender.
const (
	headDue  calendar.Kind = 3 // its first flit is a head that has no virtual channel; value is the packet
	claimDue calendar.Kind = 4 // likewise, but it is routed
	flitDue  calendar.Kind = 5 // it may be able to send
	// Only some kinds of switch have these.
	routingDue calendar.Kind = 6 // as headDue, but the head has yet to spend the time of routing
	releaseDue calendar.Kind = 7 // its sender has all credits back for the packet that holds it
)

// Engine is one simulation. It implements engine.Engine, and links.Outputs for its own cables.
type Engine struct {
	events    calendar.Calendar
	endpoints nic.Endpoints
	cables    links.Set
	trains    trainStore

	links     []link // by cable
	wires     []wire
	ports     []port // by link, then by traffic class
	lanes     []lane // lane v of link l is l<<laneShift | v
	laneShift uint8
	batches   []batch // by chip; nil unless routing takes time
	// queueOpenAt holds, by link, when the output's queue takes its next flit. It is nil unless outputs have queues.
	queueOpenAt []unit.Time

	packets    []packet
	freePacket int32
	// The requests of the running chip in this instant.
	claims []claim
	bids   []bid
	inputs []bidRange

	classes   int32
	scheduler *qos.Ports             // nil without classes
	ledger    *links.Ledger[float64] // nil unless the latency is to be explained
	// Scratch space, by traffic class.
	turns   nic.Turns
	heads   qos.Heads
	winners [model.MaxClasses]winner

	flitBytes            int32
	buffer, longestTrain int32 // in flits
	// Only heads spend these parts of a switch's latency: routeTime before they ask for a virtual channel, and stage
	// once they have one. rest is what remains of the turnaround.
	routeTime, stage, rest unit.Time
	// bodyLatency is the part that all flits spend.
	bodyLatency unit.Time
	// headKind is the event with which a head starts through a switch.
	headKind calendar.Kind
	// match is the crossbar's allocator. It sends the bids that win, and marks them as settled.
	match                  func(e *Engine, bids []bid, now unit.Time)
	speedup, outputSpeedup float64
	atomic                 bool // a lane is held until its tail's credit is back
	takesLowest            bool // a head does not take lanes in turn
	interleaves            bool
	uneven                 bool // rates differ, or the crossbar is faster than the links
	watched                bool // links sleep, or there is a ledger
	heldRecords            int  // packets and trains, of which the budget knows
}

// RunUntil runs every event before limit.
func (e *Engine) RunUntil(ctx context.Context, limit unit.Time) error {
	for slots := 0; e.events.Open(limit); slots++ {
		e.runSlot()
		if records := len(e.packets) + len(e.trains.records); records > e.heldRecords {
			e.endpoints.Hold(unit.Bytes(records-e.heldRecords) * unit.Bytes(unsafe.Sizeof(packet{})))
			e.heldRecords = records
		}
		if err := e.endpoints.Stop(ctx, slots); err != nil {
			return err
		}
	}
	return nil
}

// runSlot runs the events of the open slot. The allocators follow the last event of each chip and instant.
func (e *Engine) runSlot() {
	for e.events.Left() > 0 {
		now, event := e.events.Take()
		switch kind, id, value := event.About(); kind {
		case flitDue:
			e.proceed(id, now)
		case headDue:
			e.routeHead(id, value, now)
		case claimDue:
			e.ask(id, value, now)
		case routingDue:
			e.startRouting(id, value, now)
		case releaseDue:
			e.release(id, &e.links[e.linkOf(id)], now)
		case nic.SourceDue:
			e.inject(id, now)
		case nic.RankDue:
			e.endpoints.AdvanceRank(id, now)
		}
		if e.events.Shares(event) {
			continue
		}
		if len(e.claims) > 0 {
			e.allocateChannels(now)
		}
		if len(e.bids) > 0 {
			e.allocateCrossbar(now)
		}
	}
}

// Reached implements engine.Engine.
func (e *Engine) Reached() unit.Time { return e.events.Reached() }

// Oldest implements engine.Engine.
func (e *Engine) Oldest(job int, rank int32) unit.Time { return e.endpoints.Oldest(job, rank) }

// LowTime implements engine.Engine.
func (e *Engine) LowTime(now unit.Time) float64 { return e.cables.LowTime(now) }

// Mark implements engine.Engine.
func (e *Engine) Mark(now unit.Time) { e.cables.Mark(now) }

// Usage implements engine.Engine.
func (e *Engine) Usage(now unit.Time) []model.States { return e.cables.Usage(now) }
