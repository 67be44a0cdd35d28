package flit

import (
	"math"
	"math/bits"

	"github.com/netdse/netdse/simcore/internal/policy/qos"
	"github.com/netdse/netdse/simcore/unit"
)

// bid is a lane that has a flit and a credit, and finds its input and its output free.
type bid struct {
	lane, out int32
	next      int32 // another bid for that output
	holds     bool  // it has the crossbar from its last train
	settled   bool  // it has been sent, or barred
}

// winner is the bid that an output prefers among those of one traffic class.
type winner struct {
	bid   int32
	place uint32
}

// proceed makes a lane that has a virtual channel bid for the crossbar, now or as soon as it can.
func (e *Engine) proceed(id int32, now unit.Time) {
	q := &e.lanes[id]
	if q.flits.first == 0 {
		q.state = empty
		return
	}
	q.state = active
	input, out := e.linkOf(id), e.linkOf(q.out)
	in, o := &e.links[input], &e.links[out]
	at := e.trains.records[q.flits.first].at
	if e.uneven {
		at += e.lag(q, in, o)
	}
	if t := &e.lanes[q.out]; t.used == e.buffer {
		if t.credits.first == 0 {
			t.starves = true
			return
		}
		at = max(at, e.trains.records[t.credits.first].at)
	}
	at = max(at, q.nextAt, e.outputFreeAt(out), e.portOf(input, q.class).inputFreeAt)
	if at > now {
		e.events.Schedule(at, in.to, flitDue, id, 0)
		return
	}
	e.bids = append(e.bids, bid{})
	// It is filled in place, since copying a struct that was just written stalls the processor.
	b := &e.bids[len(e.bids)-1]
	b.lane = id
	b.out = out
	b.holds = q.holds && q.nextAt == now
}

// outputFreeAt returns when an output can take a flit from the crossbar.
func (e *Engine) outputFreeAt(out int32) unit.Time {
	if e.hasQueue(&e.links[out]) {
		return e.queueOpenAt[out]
	}
	return e.links[out].freeAt
}

func (e *Engine) hasQueue(o *link) bool { return e.queueOpenAt != nil && !o.injects }

// allocateCrossbar settles the bids of one instant. Lanes that hold the crossbar go first.
func (e *Engine) allocateCrossbar(now unit.Time) {
	bids := e.bids
	e.bids = bids[:0]
	if len(bids) == 1 && e.scheduler == nil {
		e.send(bids[0].lane, e.trainLength(bids[0].lane, now), now)
		return
	}
	for i := range bids {
		if b := &bids[i]; b.holds && e.scheduler == nil && e.isFree(b, now) {
			b.settled = true
			e.send(b.lane, e.trainLength(b.lane, now), now)
		}
	}
	// Those of one input become neighbours. Most are in order already.
	for i := 1; i < len(bids); i++ {
		for j := i; j > 0 && bids[j].lane < bids[j-1].lane; j-- {
			bids[j], bids[j-1] = bids[j-1], bids[j]
		}
	}
	e.match(e, bids, now)
	for i := range bids {
		b := &bids[i]
		if b.settled {
			continue
		}
		// An input whose choice has lost stands idle for a cycle.
		if e.isFree(b, now) {
			q := &e.lanes[b.lane]
			q.nextAt = now + e.wires[e.links[e.linkOf(b.lane)].wire].cycle
			q.holds = false
		}
		e.proceed(b.lane, now)
	}
}

func (e *Engine) inputOf(b *bid) *port { return e.portOf(e.linkOf(b.lane), e.lanes[b.lane].class) }

func (e *Engine) isFree(b *bid, now unit.Time) bool {
	return e.outputFreeAt(b.out) <= now && e.inputOf(b).inputFreeAt <= now
}

// place is turnOf, with a bid that holds the crossbar ahead of all others.
func (b *bid) place(candidate, last int32) uint32 {
	if b.holds {
		return 0
	}
	return turnOf(candidate, last)&math.MaxInt32 + 1
}

// matchInputsFirst is a separable allocator with one iteration: each input puts forward one of the outputs that it
// wants, in turn, and each output takes one of its inputs in turn.
func (e *Engine) matchInputsFirst(bids []bid, now unit.Time) {
	e.nominate(bids, now)
	for i := range bids {
		if o := &e.links[bids[i].out]; o.bids != none {
			e.arbitrate(bids, bids[i].out, now)
			o.bids = none
		}
	}
}

// nominate lists with each output the bids that inputs put forward for it.
func (e *Engine) nominate(bids []bid, now unit.Time) {
	for i := 0; i < len(bids); {
		input := e.inputOf(&bids[i])
		best := none
		nearest := uint64(math.MaxUint64)
		for ; i < len(bids) && e.inputOf(&bids[i]) == input; i++ {
			b := &bids[i]
			place := uint64(b.place(b.out, input.lastOutput))<<32 | uint64(b.place(b.lane, input.lastLane))
			if place < nearest && max(e.outputFreeAt(b.out), input.inputFreeAt) <= now {
				best = i
				nearest = place
			}
		}
		if best != none {
			o := &e.links[bids[best].out]
			bids[best].next = o.bids
			o.bids = int32(best)
		}
	}
}

// arbitrate gives an output to one of the bids listed with it. A scheduler sees each class's next train as a packet.
func (e *Engine) arbitrate(bids []bid, out int32, now unit.Time) {
	o := &e.links[out]
	var active uint32
	var class int
	for i := o.bids; i != none; i = bids[i].next {
		b := &bids[i]
		class = int(e.lanes[b.lane].class)
		last := e.portOf(out, uint8(class)).lastInput
		winner := &e.winners[class]
		if place := b.place(e.linkOf(b.lane), last); active>>class&1 == 0 || place < winner.place {
			winner.bid = i
			winner.place = place
			active |= 1 << class
		}
	}
	if e.scheduler != nil {
		class = e.pickClass(bids, out, active, now)
	}
	if class == qos.None {
		for i := o.bids; i != none; i = bids[i].next {
			bids[i].settled = true
			e.lanes[bids[i].lane].state = barred
		}
		return
	}
	b := &bids[e.winners[class].bid]
	b.settled = true
	e.send(b.lane, e.trainLength(b.lane, now), now)
}

// pickClass lets the scheduler of an output pick among the winners of the active classes.
func (e *Engine) pickClass(bids []bid, out int32, active uint32, now unit.Time) int {
	for left := active; left != 0; left &= left - 1 {
		class := bits.TrailingZeros32(left)
		id := bids[e.winners[class].bid].lane
		e.heads[class] = e.trainBytes(&e.lanes[id], e.trainLength(id, now))
	}
	o := &e.links[out]
	return e.scheduler.Pick(out, active, &e.heads, o.freeAt < now, o.injects)
}
