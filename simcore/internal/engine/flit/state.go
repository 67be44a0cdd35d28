package flit

import (
	"github.com/netdse/netdse/simcore/internal/engine/links"
	"github.com/netdse/netdse/simcore/internal/engine/nic"
	"github.com/netdse/netdse/simcore/unit"
)

// link is one direction of one cable: an output of one chip and an input of the next.
type link struct {
	freeAt          unit.Time // when the output has sent its train, or woken
	busy            unit.Time // spent sending, in all
	backlog         int64     // the bytes that packets routed to it have yet to send
	owned           uint64    // its virtual channels that a packet holds
	waiters         int32     // the first of the lanes whose heads queue for one of those
	claims          int32     // the first of this instant's claims on those
	bids            int32     // the first of the bids that inputs have put forward for the output in this instant
	from, to        int32     // chips; an endpoint counts as its own chip
	wire            uint16
	ejects, injects bool
	_               [4]byte // fills the cache line
}

// wanted reports whether any packet is routed to the output and has flits left to send.
func (l *link) wanted() bool { return l.backlog > 0 }

// wire is what many links have in common.
type wire struct {
	links.Wire
	flitTime     unit.Time
	cycle        unit.Time // of the allocators, which is less than flitTime if the whole crossbar is faster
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

// batch is the latest of the times for which a chip routes heads.
type batch struct{ start, end unit.Time }

// laneState says what a lane waits for.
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
	flits      trainQueue
	nextAt     unit.Time // before which it sends nothing more
	wants      uint64    // the virtual channels that its head may take
	out        int32     // the lane that its packet holds, or last held
	left       int32     // the flits that this packet has yet to send there
	nextWaiter int32
	state      laneState
	class      uint8 // of traffic
	holds      bool  // it keeps the crossbar if it can go on at nextAt

	// The sender's account of it.
	starves bool       // its owner waits for a credit that has not been sent
	freeAt  unit.Time  // when it may be given to another packet
	credits trainQueue // on their way back, or not yet counted
	used    int32      // flits that were sent and whose credits are not counted
	owner   int32      // the lane that holds it, or last held it
}

// packet is known by a handle, which is its index in Engine.packets.
type packet struct {
	created      unit.Time
	record       nic.Record
	journey      links.Journey
	bytes, flits int32
	hops         int32 // switches so far
	nextFree     int32
	output       int32 // the link to which it was last routed
	class        uint8 // of traffic
	adaptive     bool  // whether that hop is
	closes       bool  // it is the last of an application's message
}

func (e *Engine) linkOf(lane int32) int32 { return lane >> (e.laneShift & 31) }

func (e *Engine) laneOf(link int32, vc int) int32 { return link<<(e.laneShift&31) | int32(vc) }

func (e *Engine) vcOf(lane int32) int { return int(lane&(1<<(e.laneShift&31)-1)) & 63 }

func (e *Engine) portOf(link int32, class uint8) *port { return &e.ports[link*e.classes+int32(class)] }

func (e *Engine) headOf(q *lane) *packet { return &e.packets[e.trains.records[q.flits.first].packet] }
