package flit

import (
	"math/bits"

	"github.com/netdse/netdse/simcore/internal/engine/links"
	"github.com/netdse/netdse/simcore/unit"
)

// inject starts a packet of each class that has one, on each cable of an endpoint where that class has none on its way
// out.
func (e *Engine) inject(endpoint int32, now unit.Time) {
	s := &e.endpoints.Sources[endpoint]
	if s.DueAt != now { // the event is stale
		return
	}
	s.DueAt = unit.Never
	for {
		classes, next := e.endpoints.Ready(endpoint, now, &e.turns)
		started := false
		for ; classes != 0; classes &= classes - 1 {
			class := bits.TrailingZeros32(classes)
			out, id, at := e.freeCable(endpoint, class, now)
			if at > now {
				next = min(next, at)
				continue
			}
			e.start(endpoint, e.turns[class], id, out, now)
			started = true
		}
		if !started {
			e.endpoints.Renew(endpoint, next)
			return
		}
	}
}

// freeCable returns the least loaded cable on which an endpoint can start a packet of a class, and the lane that holds
// it meanwhile. If there is none, the time is when there will be, as far as is known.
func (e *Engine) freeCable(endpoint int32, class int, now unit.Time) (out, id int32, at unit.Time) {
	t := e.cables.Trunk(e.cables.Fabric.Injection(endpoint))
	at = unit.Never
	for cable := t.First; cable < t.End(); cable++ {
		holder := e.laneOf(cable+t.Count, class) // the ejection cables follow
		q := &e.lanes[holder]
		if q.left > 0 {
			continue
		}
		if free := max(now, q.nextAt); free < at || free == at && e.Wait(cable, now) < e.Wait(out, now) {
			out = cable
			id = holder
			at = free
		}
	}
	return out, id, at
}

// start cuts a packet from a queue, and puts all its flits into a lane that sends them on a cable.
func (e *Engine) start(endpoint, queue, id, out int32, now unit.Time) {
	handle := e.newPacket()
	from := &e.endpoints.Queues[queue]
	p := &e.packets[handle]
	q := &e.lanes[id]
	o := &e.links[out]
	*p = packet{created: from.Created, bytes: from.NextBytes(), class: from.Class}
	p.journey = links.Journey{Src: endpoint, Dst: from.Dst, Via: none}
	p.flits = (p.bytes-1)/e.flitBytes + 1
	p.record, p.closes = e.endpoints.Cut(from, now)
	e.cables.Begin(&p.journey, handle, now)
	if e.watched {
		e.watch(handle, &e.wires[o.wire], out, p.created, now)
	}
	o.backlog += int64(p.bytes)
	e.trains.push(&q.flits, now, 0, p.flits, handle)
	q.left = p.flits
	q.class = p.class
	if e.atomic {
		p.output = out
		q.wants = e.wires[o.wire].Ranges[p.class].Bits()
		e.ask(id, handle, now)
		return
	}
	q.out = e.pickEntry(q, out, p.class, now)
	e.lanes[q.out].owner = id
	e.proceed(id, now)
}

// pickEntry returns the next lane in turn of an injection cable that has a credit, or else the first to get one.
func (e *Engine) pickEntry(q *lane, out int32, class uint8, now unit.Time) int32 {
	vcs := e.wires[e.links[out].wire].Ranges[class]
	vc := uint8(e.vcOf(q.out))
	best := e.laneOf(out, int(vcs.After(vc)))
	soonest := unit.Never
	for range vcs.End - vcs.First {
		vc = vcs.After(vc)
		id := e.laneOf(out, int(vc))
		t := &e.lanes[id]
		if t.used < e.buffer {
			return id
		}
		if at := max(now, e.trains.records[t.credits.first].at); t.credits.first != 0 && at < soonest {
			best = id
			soonest = at
		}
		if soonest == now {
			break
		}
	}
	return best
}

// finishInjection frees an endpoint's lane for the next packet, once the last byte of this one has left.
func (e *Engine) finishInjection(q *lane, p *packet, leftAt unit.Time) {
	q.nextAt = leftAt
	if p.closes {
		e.endpoints.Sent(p.record, leftAt)
	}
	e.endpoints.Remind(p.journey.Src, max(leftAt, e.endpoints.Sources[p.journey.Src].Created))
}

func (e *Engine) newPacket() (handle int32) {
	handle = e.freePacket
	if handle != 0 {
		e.freePacket = e.packets[handle].nextFree
		return handle
	}
	e.packets = append(e.packets, packet{})
	if e.ledger != nil {
		e.ledger.AddPacket()
	}
	return int32(len(e.packets) - 1)
}
