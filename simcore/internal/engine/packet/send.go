package packet

import "github.com/netdse/netdse/simcore/unit"

// forward starts the packet at the head of a lane through the crossbar and onto its output.
func (e *Engine) forward(id, out, vc int32, now unit.Time) {
	input := e.linkOf(id)
	in := &e.links[input]
	q := &e.lanes[id]
	handle := q.head
	p := &e.packets[handle]
	sending := e.wires[e.links[out].wire].Serialisation(p.bytes)
	feeding := sending
	draining := sending
	creditAt := now + e.wires[in.wire].creditReturn
	if e.uneven {
		var late unit.Time
		feeding, draining, late = e.unevenTimes(handle, input, out, sending, now)
		creditAt += late
	}
	fromVC := uint8(id - e.laneOf(input, 0))
	if e.classes == nil {
		in.inputFreeAt = now + feeding
		in.input.lastVC = fromVC
	} else {
		e.classes.feed(in, input, p.class, fromVC, now+feeding, now)
	}
	q.nextAt = now + draining + e.turnaround
	q.head = p.next
	if q.head != 0 {
		e.events.Schedule(max(q.nextAt, e.packets[q.head].ready), in.to, headReady, id, q.head)
	}
	// Credits stream back as the buffer drains, so the sender may start as soon as it cannot catch up. The lane has
	// room for one credit on its way, and a second needs an event.
	if q.creditAt <= e.events.SlotStart() {
		q.used -= q.creditBytes
		q.creditBytes = p.bytes
		q.creditAt = creditAt
		if in.flags&starved != 0 {
			e.retry(input, creditAt)
		}
	} else {
		e.events.Schedule(creditAt, in.from, creditArrives, id, p.bytes)
	}
	p.journey.State = p.nextState
	p.hops += e.wires[in.wire].Switches
	e.send(handle, out, vc, sending, now)
}

// unevenTimes returns, where rates differ, how long a packet takes its input and its buffer, and by how much its credit
// is late.
//
//go:noinline
func (e *Engine) unevenTimes(handle, input, out int32, sending, now unit.Time) (feeding, draining, late unit.Time) {
	p := &e.packets[handle]
	in := &e.wires[e.links[input].wire]
	if e.ledger != nil {
		e.ledger.NoteRates(handle, &in.Wire, &e.wires[e.links[out].wire].Wire)
	}
	arriving := in.Serialisation(p.bytes)
	feeding = unit.Time(float64(min(arriving, sending)) / e.speedup)
	draining = max(unit.Time(float64(sending)/e.speedup), p.ready+arriving-now)
	return feeding, draining, max(0, draining-arriving)
}

// send occupies a link from when it is awake, and puts the packet where it will be when it arrives.
func (e *Engine) send(handle, out, vc int32, sending, now unit.Time) {
	p := &e.packets[handle]
	o := &e.links[out]
	w := &e.wires[o.wire]
	start := now
	if e.watched {
		start = e.watch(handle, out, now)
	}
	o.freeAt = start + sending
	o.lastVC = uint8(vc)
	o.busy += sending
	if o.ejects {
		if p.record.IsWhole() {
			e.endpoints.Meter(p.record).Deliver(p.created, o.freeAt+w.Latency, p.bytes, p.hops)
		} else {
			e.endpoints.DeliverPiece(p.record, p.created, o.freeAt+w.Latency, p.bytes, p.hops)
		}
		p.next = e.freePacket
		e.freePacket = handle
		return
	}
	id := e.laneOf(out, vc)
	q := &e.lanes[id]
	p.next = 0
	p.ready = start + w.untilReady
	q.used += p.bytes
	if q.head == 0 {
		q.head = handle
		e.events.Schedule(max(q.nextAt, p.ready), o.to, headReady, id, handle)
	} else {
		e.packets[q.tail].next = handle
	}
	q.tail = handle
}

// watch tells those who keep count of a packet that is about to be sent, and returns when its link is awake. It stands
// apart, as does unevenTimes, to keep the plain path small enough for the compiler to inline.
//
//go:noinline
func (e *Engine) watch(handle, out int32, now unit.Time) (start unit.Time) {
	o := &e.links[out]
	start = max(now, o.freeAt)
	if e.cables.Learns() {
		e.cables.Count(out, handle)
	}
	if e.ledger == nil {
		return start
	}
	p := &e.packets[handle]
	w := &e.wires[o.wire].Wire
	e.ledger.NoteWire(handle, w)
	if e.cables.Sleeps() && start > p.ready {
		e.ledger.NoteWake(handle, e.cables.Waking(out, p.ready, start))
	}
	if o.ejects {
		delays, pace := e.ledger.Close(handle, p.hops, w)
		delays.Serialisation = w.Serialisation(p.bytes) + unit.Time(float64(p.bytes)*pace.Steps)
		e.endpoints.Explain(p.record, p.created, delays, p.bytes, pace.Slowest)
	}
	return start
}
