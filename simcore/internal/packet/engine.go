// Package packet simulates virtual cut-through switching one packet at a time, with credits, virtual channels,
// contention at inputs and outputs, and links that sleep.
//
// A hop through an idle switch costs one event. The sender puts the packet straight into the next switch's
// buffer, stamped with the time at which it can leave again, and a credit is left where the sender will look
// for it. Further events arise only while something waits.
package packet

import (
	"context"
	"math/bits"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/measure"
	"github.com/netdse/netdse/simcore/internal/qos"
	"github.com/netdse/netdse/simcore/internal/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

const none = -1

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
	psPerByte    float64
	bytesPerPs   float64
	latency      unit.Time
	untilReady   unit.Time // from sending a packet until it can leave the next switch
	creditReturn unit.Time
	// ranges holds the channels of each routing class, for one traffic class after another.
	ranges  []vcRange
	classes uint8 // of routing
	lastLeg uint8 // the first class of a route's last leg
	vcs     uint8
}

func (w *wire) serialisation(bytes int32) unit.Time {
	return unit.Time(float64(bytes)*w.psPerByte + 0.5)
}

// bytesIn returns the whole bytes that the wire carries in a time, which counts as 0 if it is negative.
func (w *wire) bytesIn(t unit.Time) int64 { return int64(float64(t&^(t>>63)) * w.bytesPerPs) }

type vcRange struct{ first, end uint8 }

func (r vcRange) bits() uint64 { return 1<<r.end - 1<<r.first }

// after returns the next in turn. It has no branch, which could not be predicted.
func (r vcRange) after(vc uint8) uint8 {
	next := vc + 1 - r.first
	return r.first + next&uint8((int32(next)-int32(r.end-r.first))>>31)
}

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
	message          int32 // that it is part of; or if it needs no record, minus its job
	src, dst, via    int32
	bytes, hops      int32
	state, nextState route.State
	vcs              vcRange // that it may use on its next link
	adaptive         bool    // it must choose again if they have no room
	class            uint8   // of traffic
	// While it waits at the head of a lane: the link that it waits for, and the next lane in that link's list.
	output, nextWaiter int32
}

type trunk struct{ first, count int32 }

// Engine is one simulation. It implements measure.Engine.
type Engine struct {
	calendar
	fabric  *fabric.Fabric
	plan    routing.Plan
	jobs    []job
	unended int  // applications
	ended   bool // the last one has, and RunUntil has yet to say so

	links     []link
	wires     []wire
	trunks    []trunk // by link of the fabric
	logical   []int32 // by link: that of the fabric
	lanes     []lane  // lane v of link l is l<<laneShift | v
	laneShift uint8
	sources   []source
	queues    []queue
	streams   []random.Stream

	// Each of these is nil, or its slices are, unless the design has the feature.
	sleep
	classes *classes
	groups  *groups
	centre  *centre
	ledger  *ledger
	doors   doors

	packets     []packet
	freePacket  int32
	messages    []message
	freeMessage int32
	// Scratch space. The last two are by traffic class.
	hops   []route.Hop
	grants [model.MaxClasses]grant
	heads  qos.Heads

	buffer, bias int32
	turnaround   unit.Time
	speedup      float64
	trunked      bool // some link has parallel cables
	uneven       bool // rates differ, or the crossbar is faster than the links
	delays       bool // that, or switches are hierarchical
	featured     bool // links sleep, or there are classes
	watched      bool // links sleep, or there is a ledger
	mostPackets  int

	marks    []unit.Time // each link's busy time at the start of the window
	markedAt unit.Time
}

// RunUntil runs every event before limit.
func (e *Engine) RunUntil(ctx context.Context, limit unit.Time) error {
	for slots := 0; ; slots++ {
		first, last := e.open(limit)
		if first > last {
			return nil
		}
		for word := first; word <= last; word++ {
			for chips := e.active[word]; chips != 0; chips &= chips - 1 {
				e.runChip(word<<6 | int32(bits.TrailingZeros64(chips)))
			}
			e.active[word] = 0
		}
		if len(e.packets) > e.mostPackets {
			return measure.ErrFull
		}
		if e.ended {
			e.ended = false
			return measure.ErrEnded
		}
		if slots%256 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
}

// Reached returns the end of the slot that ran last.
func (e *Engine) Reached() unit.Time { return e.end }

func (e *Engine) runChip(chip int32) {
	e.running = chip
	list := &e.byChip[chip]
	for node := *list; node != 0; node = *list {
		ev := &e.events[node]
		now, id, value := e.timeOf(ev.key), int32(ev.key&(1<<idBits-1)), ev.value
		*list, ev.next, e.free = ev.next, e.free, node
		// The usual kinds are tested first: a switch over all would jump through a table, which predicts worse.
		if k := kind(ev.key) >> idBits; k == headReady {
			e.request(id, value, false, now)
		} else if k == sourceDue {
			e.inject(id, now)
		} else {
			e.runWait(k, id, value, now)
		}
	}
}

// runWait runs an event that something has waited for.
func (e *Engine) runWait(k kind, id, value int32, now unit.Time) {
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
	case rankDue:
		e.advanceRank(id, now)
	case creditArrives:
		e.lanes[id].used -= value
		if out := id >> e.laneShift; e.links[out].starved {
			e.retry(out, now)
		}
	}
}
