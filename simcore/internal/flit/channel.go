package flit

import (
	"math/bits"

	"github.com/netdse/netdse/simcore/unit"
)

// routeHead routes the packet at the front of a lane, and gives it a virtual channel or makes it wait for one.
func (e *Engine) routeHead(id, handle int32, now unit.Time) {
	q, p, in := &e.lanes[id], &e.packets[handle], &e.links[e.linkOf(id)]
	out, usable := e.route(p, in.to, now)
	if out == none { // look again when a buffer's worth may have moved
		q.state = looking
		e.Schedule(now+unit.Time(min(p.flits, e.buffer))*e.wires[in.wire].flitTime, in.to, headDue, id).Value = handle
		return
	}
	if p.hops++; e.watched {
		e.watch(handle, &e.wires[in.wire], out, now, now)
	}
	o := &e.links[out]
	o.backlog += int64(p.bytes)
	if usable &^= o.owned; usable != 0 {
		e.assign(id, e.pickLane(q, out, usable, now), p, now)
		return
	}
	if o.firstWaiter == none {
		o.firstWaiter = id
	} else {
		e.lanes[o.lastWaiter].nextWaiter = id
	}
	o.lastWaiter, q.nextWaiter, q.state, p.output = id, none, queued, out
}

// pickLane is the round-robin arbiter that each lane has over all the chip's virtual channels. Like a real allocator it
// does not look at credits. It passes over one that the last packet is still leaving, unless all are so.
func (e *Engine) pickLane(q *lane, out int32, usable uint64, now unit.Time) int32 {
	turn := 0
	if e.linkOf(q.out) == out {
		turn = e.vcOf(q.out) + 1
	}
	soonest := int32(none)
	for vcs := bits.RotateLeft64(usable, -turn); vcs != 0; vcs &= vcs - 1 {
		id := e.laneOf(out, (bits.TrailingZeros64(vcs)+turn)&63)
		if e.lanes[id].freeAt <= now {
			return id
		}
		if soonest == none || e.lanes[id].freeAt < e.lanes[soonest].freeAt {
			soonest = id
		}
	}
	return soonest
}

// assign gives a lane of an output to the packet at the front of another.
func (e *Engine) assign(id, target int32, p *packet, now unit.Time) {
	q, t := &e.lanes[id], &e.lanes[target]
	e.links[e.linkOf(target)].owned |= 1 << e.vcOf(target)
	q.out, q.left, q.class, q.nextAt = target, p.flits, p.class, max(now, t.freeAt)+e.stage
	e.proceed(id, now)
}

// release frees a lane whose packet's tail is on its way, for the head that has waited longest for it. The next packet
// may thus follow that tail into the buffer.
func (e *Engine) release(target int32, o *link, now unit.Time) {
	bit := uint64(1) << e.vcOf(target)
	o.owned &^= bit
	previous := int32(none)
	for link := &o.firstWaiter; *link != none; {
		id := *link
		q := &e.lanes[id]
		if p := e.headOf(q); p.vcs.Bits()&bit != 0 {
			if *link = q.nextWaiter; o.lastWaiter == id {
				o.lastWaiter = previous
			}
			e.assign(id, target, p, now)
			return
		}
		previous, link = id, &q.nextWaiter
	}
}
