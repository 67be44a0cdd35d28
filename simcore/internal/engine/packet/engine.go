// Package packet simulates virtual cut-through switching one packet at a time, with credits, virtual channels,
// contention at inputs and outputs, and links that sleep.
//
// A hop through an idle switch costs one event. The sender puts the packet straight into the next switch's
// buffer, stamped with the time at which it can leave again, and a credit is left where the sender will look
// for it. Further events arise only while something waits.
package packet

import (
	"context"

	"github.com/netdse/netdse/simcore/internal/engine/calendar"
	"github.com/netdse/netdse/simcore/internal/engine/links"
	"github.com/netdse/netdse/simcore/internal/engine/nic"
	"github.com/netdse/netdse/simcore/internal/policy/qos"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

const none = links.None

// The kinds of event, around those of the endpoints.
const (
	creditArrives = nic.RankDue - 1 // id is a lane, and value its bytes

	inputFree   = nic.SourceDue + iota // id is a link, and value a traffic class
	outputFree                         // id is a link
	outputRetry                        // id is a link
	headReady                          // id is a lane, and value its packet, so that the two are fetched at once
	headCrossed                        // likewise
	outputTurn                         // id is a link
)

// link is one direction of one cable: an output of one chip and an input of the next.
type link struct {
	freeAt      unit.Time // when the output has sent its packet, or woken
	inputFreeAt unit.Time // when the input can feed the crossbar again
	busy        unit.Time // spent sending, in all
	waitingVCs  uint64    // the input's lanes that wait for an output
	// waiting lists the lanes that wait for the output. Where another list does, its first is only none or not.
	waiting    waiters
	backlog    int64 // their packets' bytes
	from, to   int32 // chips; an endpoint counts as its own chip
	wire       uint16
	input      inputTurn
	lastVC     uint8 // the round-robin position of the output
	outputWake bool  // that event is scheduled
	starved    bool  // the output waits for a credit not yet sent
	ejects     bool
}

type inputTurn struct {
	lastServed uint8 // its round-robin position
	wake       bool  // that event is scheduled
}

// waiters is a list of lanes, in order of arrival.
type waiters struct{ first, last int32 }

// wire is what many links have in common.
type wire struct {
	links.Wire
	bytesPerPs   float64
	untilReady   unit.Time // from sending a packet until it can leave the next switch
	creditReturn unit.Time
}

// bytesIn returns the whole bytes that the wire carries in a time, which counts as 0 if it is negative.
func (w *wire) bytesIn(t unit.Time) int64 { return int64(float64(t&^(t>>63)) * w.bytesPerPs) }

// lane is one virtual channel of one link: the buffer at the far end, and the sender's account of it. Two fill a
// cache line, as does one link or one packet.
type lane struct {
	nextAt      unit.Time // when the next packet may start to leave
	creditAt    unit.Time // when the latest credit reaches the sender
	creditBytes int32
	used        int32 // bytes not yet credited, creditBytes included
	head, tail  int32 // packets; 0 is none
}

type packet struct {
	created, ready   unit.Time
	next             int32
	message          nic.Record
	src, dst, via    int32
	bytes, hops      int32
	state, nextState route.State
	vcs              links.Range // that it may use on its next link
	course           course
	class            uint8 // of traffic
	// While it waits at the head of a lane: the link that it waits for, and the next lane in that link's list.
	output, nextWaiter int32
}

// course says how far a packet's next link is settled.
type course uint8

const (
	fixed    course = iota
	adaptive        // it must choose again if its channels have no room
	foreseen        // its output is a link of the fabric that prepare has found, and it has yet to ask for it
)

// Engine is one simulation. It implements measure.Engine.
type Engine struct {
	nic.Endpoints
	links.Set

	links     []link
	wires     []wire
	lanes     []lane // lane v of link l is l<<laneShift | v
	laneShift uint8

	// Each of these is nil unless the design has the feature.
	classes    *classes
	centre     *centre
	ledger     *ledger
	routeParts []float32 // by packet, for PerfBound

	packets    []packet
	freePacket int32
	// Scratch space, by traffic class.
	grants [model.MaxClasses]grant
	heads  qos.Heads
	turns  nic.Turns
	batch  batch

	buffer        int32
	turnaround    unit.Time
	speedup       float64
	uneven        bool // rates differ, or the crossbar is faster than the links
	delays        bool // that, or switches are hierarchical
	featured      bool // links sleep, or there are classes
	watched       bool // links sleep, or there is a ledger
	outgrowsCache bool
}

// RunUntil runs every event before limit.
func (e *Engine) RunUntil(ctx context.Context, limit unit.Time) error {
	for slots := 0; e.Open(limit); slots++ {
		for e.Left() > 0 {
			e.runAllBut(e.Left() - e.prepare())
		}
		if err := e.Stop(ctx, slots); err != nil {
			return err
		}
	}
	return nil
}

// runAllBut runs events until so many are left of the slot.
func (e *Engine) runAllBut(left int) {
	for e.Left() > left {
		now, event := e.Take()
		// The usual kinds are tested first: a switch over all would jump through a table, which predicts worse.
		if k, id, value := event.About(); k == headReady {
			e.request(id, value, false, now)
		} else if k == nic.SourceDue {
			e.inject(id, now)
		} else {
			e.runWait(k, id, value, now)
		}
	}
}

// runWait runs an event that something has waited for.
func (e *Engine) runWait(k calendar.Kind, id, value int32, now unit.Time) {
	switch k {
	case outputFree:
		e.links[id].outputWake = false
		e.arbitrate(id, now)
	case inputFree:
		e.offerInput(id, uint8(value), now)
	case outputRetry:
		e.arbitrate(id, now)
	case outputTurn:
		e.links[id].outputWake = false
		e.schedulePort(id, now)
	case headCrossed:
		e.request(id, value, true, now)
	case nic.RankDue:
		e.AdvanceRank(id, now)
	case creditArrives:
		e.lanes[id].used -= value
		if out := id >> e.laneShift; e.links[out].starved {
			e.retry(out, now)
		}
	}
}
