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

	"github.com/netdse/netdse/simcore/internal/engine/links"
	"github.com/netdse/netdse/simcore/internal/engine/nic"
	"github.com/netdse/netdse/simcore/internal/policy/qos"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

const none = links.None

// The kinds of event, after those of the endpoints. Their id is a lane, which has at most one pending.
const (
	headDue  = nic.SourceDue + 1 + iota // its first flit is a head that has no virtual channel; value is the packet
	claimDue                            // likewise, but it is routed
	flitDue                             // it may be able to send
)

// link is one direction of one cable: an output of one chip and an input of the next.
type link struct {
	freeAt          unit.Time // when the output has sent its train, or woken
	busy            unit.Time // spent sending, in all
	backlog         int64     // the bytes that packets routed to it have yet to send
	owned           uint64    // its virtual channels that a packet holds
	waiters         int32     // the first of the lanes whose heads queue for one of those
	requests        int32     // during an allocation, the first of the claims or bids for this output
	from, to        int32     // chips; an endpoint counts as its own chip
	wire            uint16
	ejects, injects bool
	_               [8]byte // fills the cache line
}

// wire is what many links have in common.
type wire struct {
	links.Wire
	flitTime     unit.Time
	untilThere   unit.Time // from sending a flit until it can leave the next switch, if it is no head
	creditReturn unit.Time
}

// port is the crossbar's state for one traffic class of one link. Each class of an input has its own way into the
// crossbar, or an input that knows nothing of classes would decide between them, and not the scheduler.
type port struct {
	inputFreeAt unit.Time
	// The round-robin positions of the link as an input, and as an output.
	lastOutput, lastLane, lastInput int32
}

type laneState uint8

const (
	empty   laneState = iota // it waits for a flit that has not been sent
	active                   // it has an event or a bid, or the lane that it holds starves it
	queued                   // its head waits for a virtual channel
	looking                  // its head is adaptive, has found no way, and will look again
	barred                   // the scheduler never serves its class
)

// lane is one virtual channel of one link, in one cache line. An endpoint takes whatever its link delivers, so the
// buffers of an ejection link are spare, and hold the packets that the endpoint is sending: one for each traffic class.
type lane struct {
	// The buffer at the far end.
	flits      trains
	nextAt     unit.Time // before which it sends nothing more
	wants      uint64    // the virtual channels that its head may take
	out        int32     // the lane that its packet holds, or last held
	left       int32     // the flits that this packet has yet to send there
	nextWaiter int32
	state      laneState
	class      uint8 // of traffic
	holds      bool  // it keeps the crossbar if it can go on at nextAt

	// The sender's account of it.
	starves bool      // its owner waits for a credit that has not been sent
	freeAt  unit.Time // when it may be given to another packet
	credits trains    // on their way back, or not yet counted
	used    int32     // flits that were sent and whose credits are not counted
	owner   int32     // the lane that holds it, or last held it
}

type packet struct {
	created       unit.Time
	message       nic.Record
	src, dst, via int32
	bytes, flits  int32
	hops          int32
	nextFree      int32
	state         route.State
	output        int32 // the link to which it was last routed
	class         uint8 // of traffic
	adaptive      bool  // that hop is
	closes        bool  // it is the last of an application's message
}

// Engine is one simulation. It implements measure.Engine.
type Engine struct {
	nic.Endpoints
	links.Set
	yard

	links     []link
	wires     []wire
	ports     []port // by link, then by traffic class
	lanes     []lane // lane v of link l is l<<laneShift | v
	laneShift uint8

	packets    []packet
	freePacket int32
	// The requests of the running chip in this instant.
	claims []claim
	bids   []bid

	classes   int32
	scheduler *qos.Ports // nil without classes
	// These are by packet, and nil unless the latency is to be explained, or links run PerfBound.
	accounts   []account
	routeParts []float32
	// Scratch space, by traffic class.
	turns   nic.Turns
	heads   qos.Heads
	winners [model.MaxClasses]winner

	flitBytes, buffer int32 // the latter in flits
	longestTrain      int32
	// stage is the part of a switch's latency that only heads spend, on routing and on getting a virtual channel, and rest is
	// what remains of the turnaround.
	stage, rest, switchLatency unit.Time
	speedup                    float64
	uneven                     bool // rates differ, or the crossbar is faster than the links
	watched                    bool // links sleep, or there are accounts
	heldRecords                int  // packets and trains, of which the budget knows
}

// RunUntil runs every event before limit.
func (e *Engine) RunUntil(ctx context.Context, limit unit.Time) error {
	for slots := 0; e.Open(limit); slots++ {
		e.runSlot()
		if records := len(e.packets) + len(e.records); records > e.heldRecords {
			e.Hold(unit.Bytes(records-e.heldRecords) * unit.Bytes(unsafe.Sizeof(packet{})))
			e.heldRecords = records
		}
		if err := e.Stop(ctx, slots); err != nil {
			return err
		}
	}
	return nil
}

func (e *Engine) runSlot() {
	for e.Left() > 0 {
		now, event := e.Take()
		switch kind, id, value := event.About(); kind {
		case flitDue:
			e.proceed(id, now)
		case headDue:
			e.routeHead(id, value, now)
		case claimDue:
			e.ask(id, value, now)
		case nic.SourceDue:
			e.inject(id, now)
		default:
			e.AdvanceRank(id, now)
		}
		if e.Shares(event) {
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

func (e *Engine) linkOf(lane int32) int32 { return lane >> (e.laneShift & 31) }

func (e *Engine) laneOf(link int32, vc int) int32 { return link<<(e.laneShift&31) | int32(vc) }

func (e *Engine) vcOf(lane int32) int { return int(lane&(1<<(e.laneShift&31)-1)) & 63 }

func (e *Engine) portOf(link int32, class uint8) *port { return &e.ports[link*e.classes+int32(class)] }

func (e *Engine) headOf(q *lane) *packet { return &e.packets[e.records[q.flits.first].packet] }
