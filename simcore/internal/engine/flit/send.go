package flit

import "github.com/netdse/netdse/simcore/unit"

// duration returns the time that the next so many flits of a lane's packet take on a wire. The tail has what is left of
// the packet's time, so that a packet of any size takes exactly that of its bytes.
func (w *wire) duration(q *lane, p *packet, flits int32) unit.Time {
	if flits < q.left {
		return unit.Time(flits) * w.flitTime
	}
	return max(1, w.Serialisation(p.bytes)-unit.Time(p.flits-flits)*w.flitTime)
}

// trainBytes returns the size of the next so many flits of a lane's packet.
func (e *Engine) trainBytes(q *lane, flits int32) int32 {
	if flits < q.left {
		return flits * e.flitBytes
	}
	p := e.headOf(q)
	return p.bytes - (p.flits-flits)*e.flitBytes
}

// lag returns how long a lane's next flit must wait so that a faster output does not overtake its end.
func (e *Engine) lag(q *lane, in, o *link) unit.Time {
	p := e.headOf(q)
	return max(0, e.wires[in.wire].duration(q, p, 1)-e.wires[o.wire].duration(q, p, 1))
}

// trainLength returns how many flits a lane that has bid can send without a gap.
func (e *Engine) trainLength(id int32, now unit.Time) int32 {
	q := &e.lanes[id]
	flits := min(q.left, e.longestTrain)
	if flits == 1 {
		return 1
	}
	t := &e.lanes[q.out]
	o := &e.links[e.linkOf(q.out)]
	step := e.wires[o.wire].flitTime
	start := now
	if e.uneven {
		start -= e.lag(q, &e.links[e.linkOf(id)], o)
	}
	flits = e.trains.inTime(q.flits, start, step, flits)
	if counted := e.buffer - t.used; counted < flits && !o.ejects {
		flits = counted + e.trains.inTime(t.credits, now+unit.Time(counted)*step, step, flits-counted)
	}
	return flits
}

// send moves a train from a lane through the crossbar and over its output.
func (e *Engine) send(id, flits int32, now unit.Time) {
	q := &e.lanes[id]
	target := q.out
	input, out := e.linkOf(id), e.linkOf(target)
	handle := e.trains.records[q.flits.first].packet
	p := &e.packets[handle]
	in := &e.links[input]
	o := &e.links[out]
	w := &e.wires[o.wire]
	sending := w.duration(q, p, flits)
	feeding, draining := sending, sending
	if e.uneven && !o.injects {
		feeding = unit.Time(float64(min(sending, e.wires[in.wire].duration(q, p, flits))) / e.speedup)
		draining = faster(sending, e.speedup)
	}
	leavesAt := now // by the link
	crossedAt := now + sending
	if e.hasQueue(o) {
		leavesAt = max(now, o.freeAt)
		draining = faster(sending, min(e.speedup, e.outputSpeedup))
		crossedAt = now + draining
		e.enqueue(out, leavesAt+sending, now+faster(sending, e.outputSpeedup))
	}
	port := e.portOf(input, q.class)
	port.inputFreeAt = now + feeding
	port.lastOutput = out
	port.lastLane = id
	e.portOf(out, q.class).lastInput = input
	o.freeAt = leavesAt + sending
	o.busy += sending
	o.backlog -= int64(e.trainBytes(q, flits))
	e.trains.drop(&q.flits, flits)
	if !o.injects {
		e.returnCredits(q, in, flits, now+w.flitTime, w.flitTime)
	}
	if !o.ejects {
		e.store(target, o, handle, flits, leavesAt, now)
	}
	q.left -= flits
	if q.left > 0 {
		q.nextAt = crossedAt
		q.holds = !e.interleaves
		e.proceed(id, now)
		return
	}
	q.holds = false
	q.state = empty
	if o.injects {
		e.finishInjection(q, p, o.freeAt)
		return
	}
	q.nextAt = now + draining + e.rest
	if q.flits.first != 0 {
		e.awaitHead(id, in.to)
	}
	e.lanes[target].freeAt = crossedAt + e.rest
	if o.ejects {
		e.deliver(handle, w, o.freeAt+w.Latency)
	}
	if e.atomic {
		e.releaseByCredit(id, target, now+unit.Time(flits)*w.flitTime)
	} else {
		e.release(target, o, now)
	}
}

// releaseByCredit frees the atomic lane that a tail has left, once the tail's credit is back. The tail goes on to
// a target.
func (e *Engine) releaseByCredit(id, target int32, leftAt unit.Time) {
	in := &e.links[e.linkOf(id)]
	back := e.wires[in.wire].creditReturn
	if in.injects { // an endpoint has neither a switch's delay for credits, nor its cycle of allocation
		back = max(0, e.wires[in.wire].Latency-e.wires[in.wire].flitTime)
	}
	e.events.Schedule(leftAt+back, in.from, releaseDue, id, 0)
	if o := &e.links[e.linkOf(target)]; o.ejects {
		// An endpoint returns a credit as soon as a switch would in which the flit meets no other.
		w := &e.wires[o.wire]
		e.events.Schedule(o.freeAt+w.Latency+e.bodyLatency+w.creditReturn, o.from, releaseDue, target, 0)
	}
}

// enqueue notes when an output's queue has taken a flit, and when that will have left it. Credits keep the queue within
// the buffers at the far end. An endpoint has none, so the same limit is kept by the time.
func (e *Engine) enqueue(out int32, leftAt, takenAt unit.Time) {
	w := &e.wires[e.links[out].wire]
	full := unit.Time(w.VCs) * unit.Time(e.buffer) * w.flitTime
	e.queueOpenAt[out] = max(takenAt, leftAt-full)
}

// returnCredits sends a credit back for each flit, once it has left the buffer.
func (e *Engine) returnCredits(q *lane, in *link, flits int32, leftAt, step unit.Time) {
	at := leftAt + e.wires[in.wire].creditReturn
	if q.starves {
		q.starves = false
		e.events.Schedule(at, in.from, flitDue, q.owner, 0)
	}
	e.trains.push(&q.credits, at, step, flits, 0)
}

// store spends the credits for a train, and puts it where it will be when it arrives.
func (e *Engine) store(target int32, o *link, handle, flits int32, leavesAt, now unit.Time) {
	t := &e.lanes[target]
	w := &e.wires[o.wire]
	e.trains.countCredits(t, now)
	t.used += flits
	if t.used > e.buffer {
		e.trains.drop(&t.credits, t.used-e.buffer)
		t.used = e.buffer
	}
	e.trains.push(&t.flits, leavesAt+w.untilThere, w.flitTime, flits, handle)
	switch {
	case t.state != empty: // it will come to these flits by itself
	case t.left == 0:
		e.awaitHead(target, o.to)
	default:
		t.state = active
		e.events.Schedule(max(t.nextAt, leavesAt+w.untilThere), o.to, flitDue, target, 0)
	}
}

// awaitHead schedules the routing of the packet at the front of a lane.
func (e *Engine) awaitHead(id, chip int32) {
	q := &e.lanes[id]
	head := &e.trains.records[q.flits.first]
	q.state = active
	e.events.Schedule(max(q.nextAt, head.at), chip, e.headKind, id, head.packet)
}

// deliver books a packet whose last byte arrives at the given time, and frees it.
func (e *Engine) deliver(handle int32, last *wire, at unit.Time) {
	p := &e.packets[handle]
	if e.ledger != nil {
		e.explain(handle, last)
	}
	if p.record.IsWhole() {
		e.endpoints.Meter(p.record).Deliver(p.created, at, p.bytes, p.hops)
	} else {
		e.endpoints.DeliverPiece(p.record, p.created, at, p.bytes, p.hops)
	}
	p.nextFree = e.freePacket
	e.freePacket = handle
}
