package packet

import (
	"math/bits"

	"github.com/netdse/netdse/simcore/internal/engine/links"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

// request routes the packet at the head of a lane, and sends it on or makes it wait for its output. One that has
// crossed a hierarchical switch's centre is routed already.
func (e *Engine) request(id, handle int32, crossed bool, now unit.Time) {
	input := id >> (e.laneShift & 31)
	p, in := &e.packets[handle], &e.links[input]
	out := p.output
	if crossed {
		e.links[out].backlog -= int64(p.bytes)
	} else if out = e.outputOf(p, in.to, now); out == none { // adaptive, and no way has room: look again when one may have
		e.Schedule(now+max(1, e.wires[in.wire].Serialisation(p.bytes)), in.to, headReady, id, handle)
		return
	} else if e.delays && e.delay(id, out, now) {
		return
	}
	o := &e.links[out]
	if o.waiting.first == none {
		vc := int32(none)
		if e.featured {
			vc = e.claim(p, input, out, now)
		} else if max(o.freeAt, in.inputFreeAt) <= now {
			vc = e.pickVC(out, p.vcs, p.bytes, now)
		}
		if vc != none {
			e.forward(id, out, vc, now)
			return
		}
	}
	list := &o.waiting
	if e.classes != nil {
		list = e.listOfClass(out, p.class)
	}
	if list.first == none {
		list.first = id
	} else {
		e.headOf(list.last).nextWaiter = id
	}
	list.last = id
	p.nextWaiter = none
	p.output = out
	o.backlog += int64(p.bytes)
	in.waitingVCs |= e.vcBit(id)
	e.arbitrate(out, now)
}

// claim returns the virtual channel on which a packet without a rival can go at once, or none, where links sleep or have classes.
//
//go:noinline
func (e *Engine) claim(p *packet, input, out int32, now unit.Time) int32 {
	start := now
	if e.Sleeps() {
		start = e.rouse(out, now)
	}
	if e.links[out].freeAt > start || e.inputFreeAt(input, p.class, now) > now {
		return none
	}
	if vc := e.pickVC(out, p.vcs, p.bytes, start); vc != none && (e.classes == nil || e.admit(out, p.class, p.bytes, false, now)) {
		return vc
	}
	return none
}

// delay reports whether a routed packet cannot ask for its output yet, and if so schedules it.
func (e *Engine) delay(id, out int32, now unit.Time) bool {
	p := e.headOf(id)
	in := &e.links[id>>(e.laneShift&31)]
	// A faster output must not overtake the packet's own tail.
	if at := p.ready + e.wires[in.wire].Serialisation(p.bytes) - e.wires[e.links[out].wire].Serialisation(p.bytes); at > now {
		e.Schedule(at, in.to, headReady, id, e.lanes[id].head)
		return true
	}
	return e.centre != nil && e.cross(id, out, now)
}

func (e *Engine) headOf(lane int32) *packet { return &e.packets[e.lanes[lane].head] }

func (e *Engine) vcBit(lane int32) uint64 { return 1 << (lane & (1<<(e.laneShift&31) - 1) & 63) }

// arbitrate gives a free output to the longest waiter that can use it. It leaves an event scheduled for
// whatever the others wait for.
func (e *Engine) arbitrate(out int32, now unit.Time) {
	if e.classes != nil {
		e.arbitrateClasses(out, now)
		return
	}
	o := &e.links[out]
	if o.freeAt <= now {
		g, blocked := e.firstAble(&o.waiting, out, now)
		if g.lane == none {
			if blocked {
				e.awaitRoom(out, now)
			}
			return
		}
		e.unlist(&o.waiting, o, g.previous, g.lane)
		e.forward(g.lane, out, g.vc, now)
	}
	if o.waiting.first != none && !o.outputWake {
		o.outputWake = true
		e.Schedule(o.freeAt, o.from, outputFree, out, 0)
	}
}

// grant is a waiter that can go now, with the one before it in its list.
type grant struct{ lane, previous, vc int32 }

// firstAble finds the longest waiter of a list that can use a free output, and says whether any lacks room. As in a
// real pipeline, a packet claims a virtual channel before it asks for the crossbar, so one whose input is busy can
// be passed only while its class has another channel.
func (e *Engine) firstAble(list *waiters, out int32, now unit.Time) (_ grant, blocked bool) {
	o := &e.links[out]
	var claimed uint64
	previous := int32(none)
	for id := list.first; id != none; {
		p, input := e.headOf(id), id>>(e.laneShift&31)
		in, next := &e.links[input], p.nextWaiter
		if unclaimed := p.vcs.Bits() &^ claimed; unclaimed == 0 && !o.ejects {
			previous = id
		} else if freeAt := e.inputFreeAt(input, p.class, now); freeAt > now {
			claimed |= unclaimed & -unclaimed
			if turn := e.inputTurn(input, p.class); !turn.wake {
				turn.wake = true
				e.Schedule(freeAt, in.to, inputFree, input, int32(p.class))
			}
			previous = id
		} else if vc := e.pickVC(out, p.vcs, p.bytes, now); vc != none {
			return grant{id, previous, vc}, blocked
		} else if p.course == adaptive && !e.hasRoom(out, p, now) { // with room, only the turnaround is in its way
			e.unlist(list, o, previous, id)
			e.Schedule(now, in.to, headReady, id, e.lanes[id].head)
		} else {
			blocked = true
			previous = id
		}
		id = next
	}
	return grant{lane: none}, blocked
}

func (e *Engine) unlist(list *waiters, o *link, previous, id int32) {
	p := e.headOf(id)
	if previous == none {
		list.first = p.nextWaiter
	} else {
		e.headOf(previous).nextWaiter = p.nextWaiter
	}
	if list.last == id {
		list.last = previous
	}
	o.backlog -= int64(p.bytes)
	e.links[id>>(e.laneShift&31)].waitingVCs &^= e.vcBit(id)
}

// offerInput lets the lanes of an input that has come free try their outputs in turn, so that none starves.
func (e *Engine) offerInput(input int32, class uint8, now unit.Time) {
	in := &e.links[input]
	state := e.inputTurn(input, class)
	state.wake = false
	turn := int(state.lastServed) + 1
	for vcs := bits.RotateLeft64(in.waitingVCs, -turn); vcs != 0; vcs &= vcs - 1 {
		if vc := (bits.TrailingZeros64(vcs) + turn) & 63; in.waitingVCs>>vc&1 != 0 {
			if p := e.headOf(input<<e.laneShift | int32(vc)); p.class == class {
				e.arbitrate(p.output, now)
			}
		}
	}
}

// pickVC returns the next virtual channel in turn that has room for a packet, or none.
func (e *Engine) pickVC(out int32, vcs links.Range, bytes int32, now unit.Time) int32 {
	o := &e.links[out]
	if o.ejects {
		return 0 // an endpoint takes whatever its link delivers
	}
	vc := o.lastVC
	for range vcs.End - vcs.First {
		vc = vcs.After(vc)
		if e.lanes[out<<(e.laneShift&31)|int32(vc)].held(now) <= e.buffer-bytes && (vc != o.lastVC || o.rested(now, e.turnaround)) {
			return int32(vc)
		}
	}
	return none
}

func (l *link) rested(now, turnaround unit.Time) bool {
	return now >= l.freeAt+turnaround || l.busy == 0
}

// held returns the bytes of the buffer that the sender must take to be in use.
func (q *lane) held(now unit.Time) int32 {
	return q.used - q.creditBytes&^int32((now-q.creditAt)>>63) // without a branch, which could not be predicted
}

// awaitRoom arranges for an output to be tried again when a virtual channel may have become usable.
func (e *Engine) awaitRoom(out int32, now unit.Time) {
	o := &e.links[out]
	at := workload.Never
	if !o.rested(now, e.turnaround) {
		at = o.freeAt + e.turnaround
	}
	for _, q := range e.lanesOf(out) {
		if q.creditAt > now {
			at = min(at, q.creditAt)
		}
	}
	if at != workload.Never {
		e.retry(out, at)
	}
	o.starved = true
}

func (e *Engine) lanesOf(id int32) []lane {
	return e.lanes[id<<e.laneShift:][:e.wires[e.links[id].wire].VCs]
}

func (e *Engine) retry(out int32, at unit.Time) {
	o := &e.links[out]
	o.starved = false
	if endpoint := e.Injects(out); endpoint != none {
		e.Remind(endpoint, at)
	} else {
		e.Schedule(at, o.from, outputRetry, out, 0)
	}
}

// forward starts the packet at the head of a lane through the crossbar and onto its output.
func (e *Engine) forward(id, out, vc int32, now unit.Time) {
	input := id >> (e.laneShift & 31)
	q, in := &e.lanes[id], &e.links[input]
	handle := q.head
	p := &e.packets[handle]
	sending := e.wires[e.links[out].wire].Serialisation(p.bytes)
	feeding := sending
	draining := sending
	creditAt := now + e.wires[in.wire].creditReturn
	if e.uneven {
		var held unit.Time
		feeding, draining, held = e.unevenTimes(handle, input, out, sending, now)
		creditAt += held
	}
	if from := uint8(id - input<<(e.laneShift&31)); e.classes == nil {
		in.inputFreeAt = now + feeding
		in.input.lastServed = from
	} else {
		e.classes.feed(in, input, p.class, from, now+feeding, now)
	}
	q.nextAt = now + draining + e.turnaround
	q.head = p.next
	if q.head != 0 {
		e.Schedule(max(q.nextAt, e.packets[q.head].ready), in.to, headReady, id, q.head)
	}
	// Credits stream back as the buffer drains, so the sender may start as soon as it cannot catch up.
	if q.creditAt <= e.SlotStart() {
		q.used -= q.creditBytes
		q.creditBytes = p.bytes
		q.creditAt = creditAt
		if in.starved {
			e.retry(input, creditAt)
		}
	} else {
		e.Schedule(creditAt, in.from, creditArrives, id, p.bytes)
	}
	p.state = p.nextState
	p.hops += e.wires[in.wire].Switches
	e.send(handle, out, vc, sending, now)
}

// unevenTimes returns, where rates differ, how long a packet takes its input and its buffer, and by how much its credit is late.
//
//go:noinline
func (e *Engine) unevenTimes(handle, input, out int32, sending, now unit.Time) (feeding, draining, held unit.Time) {
	p := &e.packets[handle]
	in := &e.wires[e.links[input].wire]
	if e.ledger != nil {
		e.ledger.noteRates(handle, in, &e.wires[e.links[out].wire])
	}
	arriving := in.Serialisation(p.bytes)
	draining = max(unit.Time(float64(sending)/e.speedup), p.ready+arriving-now)
	return unit.Time(float64(min(arriving, sending)) / e.speedup), draining, max(0, draining-arriving)
}

// watch tells those who keep count of a packet that is about to be sent, and returns when its link is awake. It stands apart,
// as does unevenTimes, to keep the plain path small enough for the compiler to inline.
//
//go:noinline
func (e *Engine) watch(handle, out int32, now unit.Time) (start unit.Time) {
	o := &e.links[out]
	start = max(now, o.freeAt)
	if e.Learns() {
		e.Count(out, e.routeParts[handle])
	}
	if l, w := e.ledger, &e.wires[o.wire]; l != nil {
		l.wire[handle] += w.Latency
		if e.Sleeps() && start > e.packets[handle].ready {
			l.accounts[handle].wake += e.Waking(out, e.packets[handle].ready, start)
		}
		if o.ejects {
			e.settle(handle, w)
		}
	}
	return start
}

// send occupies a link from when it is awake, and puts the packet where it will be when it arrives.
func (e *Engine) send(handle, out, vc int32, sending, now unit.Time) {
	p, o := &e.packets[handle], &e.links[out]
	w := &e.wires[o.wire]
	if e.watched {
		now = e.watch(handle, out, now)
	}
	o.freeAt = now + sending
	o.lastVC = uint8(vc)
	o.busy += sending
	if o.ejects {
		if p.message <= 0 {
			e.Meter(p.message).Deliver(p.created, o.freeAt+w.Latency, p.bytes, p.hops)
		} else {
			e.DeliverPiece(p.message, p.created, o.freeAt+w.Latency, p.bytes, p.hops)
		}
		p.next = e.freePacket
		e.freePacket = handle
		return
	}
	id := out<<(e.laneShift&31) | vc
	q := &e.lanes[id]
	p.next = 0
	p.ready = now + w.untilReady
	q.used += p.bytes
	if q.head == 0 {
		q.head = handle
		e.Schedule(max(q.nextAt, p.ready), o.to, headReady, id, handle)
	} else {
		e.packets[q.tail].next = handle
	}
	q.tail = handle
}
