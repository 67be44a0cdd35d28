package flit

import (
	"cmp"
	"math/bits"

	"github.com/netdse/netdse/simcore/unit"
)

// claim is a head's request for one free lane of its output.
type claim struct {
	lane, target int32
	packet       int32
	next         int32 // another claim on that output
}

// turnOf returns how far a candidate is from its turn at a round-robin arbiter.
func turnOf(candidate, last int32) uint32 { return uint32(candidate - last - 1) }

// startRouting makes a head wait for the time that routing takes. If that is more than a cycle, a chip routes
// together all the heads that wait, and takes no others meanwhile.
func (e *Engine) startRouting(id, handle int32, now unit.Time) {
	in := &e.links[e.linkOf(id)]
	w := &e.wires[in.wire]
	if w.Switches == 0 {
		e.routeHead(id, handle, now)
		return
	}
	if e.routeTime <= w.cycle {
		e.events.Schedule(now+e.routeTime, in.to, headDue, id, handle)
		return
	}
	b := &e.batches[in.to]
	if now > b.start || b.end == 0 {
		b.start = max(now, b.end)
		b.end = b.start + e.routeTime
	}
	e.events.Schedule(b.end, in.to, headDue, id, handle)
}

// routeHead routes the packet at the front of a lane, and asks for a virtual channel.
func (e *Engine) routeHead(id, handle int32, now unit.Time) {
	q := &e.lanes[id]
	p := &e.packets[handle]
	in := &e.links[e.linkOf(id)]
	p.output, q.wants = e.route(p, handle, in.to, now)
	if p.output == none { // look again when a buffer's worth may have moved
		q.state = looking
		e.events.Schedule(now+unit.Time(min(p.flits, e.buffer))*e.wires[in.wire].flitTime, in.to, headDue, id, handle)
		return
	}
	p.hops += e.wires[in.wire].Switches
	if e.watched {
		e.watch(handle, &e.wires[in.wire], p.output, e.trains.records[q.flits.first].at, now)
	}
	e.links[p.output].backlog += int64(p.bytes)
	if p.adaptive { // it must not wait, so it goes ahead of this instant's claims
		e.assign(id, e.pickLane(q, p.output, q.wants, now), p, now)
	} else {
		e.ask(id, handle, now)
	}
}

// ask makes a routed head claim a virtual channel, or queue for one.
func (e *Engine) ask(id, handle int32, now unit.Time) {
	q := &e.lanes[id]
	out := e.packets[handle].output
	o := &e.links[out]
	if free := q.wants &^ o.owned; free != 0 {
		if e.takesLowest {
			free = e.unclaimed(o, free)
		}
		target := e.pickLane(q, out, free, now)
		e.claims = append(e.claims, claim{lane: id, target: target, packet: handle, next: o.claims})
		q.state = active
		o.claims = int32(len(e.claims) - 1)
		return
	}
	q.state = queued
	q.nextWaiter = o.waiters
	o.waiters = id
}

// unclaimed returns those of an output's free virtual channels that no head has claimed in this instant, or else all.
func (e *Engine) unclaimed(o *link, free uint64) uint64 {
	left := free
	for i := o.claims; i != none; i = e.claims[i].next {
		left &^= 1 << e.vcOf(e.claims[i].target)
	}
	return cmp.Or(left, free)
}

// pickLane is the round-robin arbiter that each lane has over all the chip's virtual channels. Like a real allocator it
// does not look at credits. It passes over one that the last packet is still leaving, unless all are so.
func (e *Engine) pickLane(q *lane, out int32, free uint64, now unit.Time) int32 {
	turn := 0
	if e.linkOf(q.out) == out && !e.takesLowest {
		turn = e.vcOf(q.out) + 1
	}
	soonest := int32(none)
	for vcs := bits.RotateLeft64(free, -turn); vcs != 0; vcs &= vcs - 1 {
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

// allocateChannels is a separable allocator with one iteration, over the claims of one instant: each claimed lane takes
// one of its heads in turn, and the others ask again a cycle later.
func (e *Engine) allocateChannels(now unit.Time) {
	for i := range e.claims {
		c := &e.claims[i]
		o := &e.links[e.linkOf(c.target)]
		if o.owned>>e.vcOf(c.target)&1 == 0 && e.wins(c, o) {
			e.assign(c.lane, c.target, &e.packets[c.packet], now)
		} else {
			e.events.Schedule(now+e.wires[o.wire].cycle, o.from, claimDue, c.lane, c.packet)
		}
		if o.claims == int32(i) { // the last claim on it
			o.claims = none
		}
	}
	e.claims = e.claims[:0]
}

// wins reports whether a claim is the next in turn of those for its lane.
func (e *Engine) wins(c *claim, o *link) bool {
	last := e.lanes[c.target].owner
	for i := o.claims; i != none; i = e.claims[i].next {
		if rival := &e.claims[i]; rival.target == c.target && turnOf(rival.lane, last) < turnOf(c.lane, last) {
			return false
		}
	}
	return true
}

// assign gives a lane of an output to the packet at the front of another.
func (e *Engine) assign(id, target int32, p *packet, now unit.Time) {
	q, t := &e.lanes[id], &e.lanes[target]
	o := &e.links[e.linkOf(target)]
	o.owned |= 1 << e.vcOf(target)
	t.owner = id
	q.out = target
	q.left = p.flits
	q.class = p.class
	q.nextAt = max(now, t.freeAt)
	if !o.injects && e.wires[e.links[e.linkOf(id)].wire].Switches > 0 { // an endpoint or an adapter takes no time
		q.nextAt += e.stage
	}
	e.proceed(id, now)
}

// release frees a lane whose packet is done with it, for the next in turn of the heads that queue for it. Unless lanes
// are atomic, that is when the tail is on its way, and the next packet may follow it into the buffer.
func (e *Engine) release(target int32, o *link, now unit.Time) {
	bit := uint64(1) << e.vcOf(target)
	o.owned &^= bit
	last := e.lanes[target].owner
	var best *int32 // the reference to it in the list
	for at := &o.waiters; *at != none; at = &e.lanes[*at].nextWaiter {
		if e.lanes[*at].wants&bit != 0 && (best == nil || turnOf(*at, last) < turnOf(*best, last)) {
			best = at
		}
	}
	if best != nil {
		id := *best
		*best = e.lanes[id].nextWaiter
		e.assign(id, target, e.headOf(&e.lanes[id]), now)
	}
}
