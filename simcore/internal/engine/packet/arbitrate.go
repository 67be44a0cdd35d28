package packet

import (
	"math/bits"

	"github.com/netdse/netdse/simcore/internal/engine/links"
	"github.com/netdse/netdse/simcore/unit"
)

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
	if o.waiting.first != none && o.flags&freeScheduled == 0 {
		o.flags |= freeScheduled
		e.events.Schedule(o.freeAt, o.from, outputFree, out, 0)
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
		p := e.headOf(id)
		input := e.linkOf(id)
		in := &e.links[input]
		next := p.nextWaiter
		if unclaimed := p.vcs.Bits() &^ claimed; unclaimed == 0 && !o.ejects {
			previous = id
		} else if freeAt := e.inputFreeAt(input, p.class, now); freeAt > now {
			claimed |= unclaimed & -unclaimed
			if turn := e.inputTurn(input, p.class); !turn.freeScheduled {
				turn.freeScheduled = true
				e.events.Schedule(freeAt, in.to, inputFree, input, int32(p.class))
			}
			previous = id
		} else if vc := e.pickVC(out, p.vcs, p.bytes, now); vc != none {
			return grant{lane: id, previous: previous, vc: vc}, blocked
		} else if p.course == adaptive && !e.fits(p.bytes, out, p.vcs, now) { // else only the turnaround is in its way
			e.unlist(list, o, previous, id)
			e.events.Schedule(now, in.to, headReady, id, e.lanes[id].head)
		} else {
			blocked = true
			previous = id
		}
		id = next
	}
	return grant{lane: none}, blocked
}

// unlist takes a lane off a list of an output's waiters.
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
	e.links[e.linkOf(id)].waitingVCs &^= e.vcBit(id)
}

// offerInput lets the lanes of an input that has come free try their outputs in turn, so that none starves.
func (e *Engine) offerInput(input int32, class uint8, now unit.Time) {
	in := &e.links[input]
	turn := e.inputTurn(input, class)
	turn.freeScheduled = false
	first := int(turn.lastVC) + 1
	for vcs := bits.RotateLeft64(in.waitingVCs, -first); vcs != 0; vcs &= vcs - 1 {
		vc := (bits.TrailingZeros64(vcs) + first) & 63
		if in.waitingVCs>>vc&1 == 0 { // it has gone in this very loop
			continue
		}
		if p := e.headOf(e.laneOf(input, int32(vc))); p.class == class {
			e.arbitrate(p.output, now)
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
		if e.lanes[e.laneOf(out, int32(vc))].held(now) > e.buffer-bytes {
			continue
		}
		if vc != o.lastVC || o.rested(now, e.turnaround) {
			return int32(vc)
		}
	}
	return none
}

// awaitRoom arranges for an output to be tried again when a virtual channel may have become usable.
func (e *Engine) awaitRoom(out int32, now unit.Time) {
	o := &e.links[out]
	at := unit.Never
	if !o.rested(now, e.turnaround) {
		at = o.freeAt + e.turnaround
	}
	for _, q := range e.lanesOf(out) {
		if q.creditAt > now {
			at = min(at, q.creditAt)
		}
	}
	if at != unit.Never {
		e.retry(out, at)
	}
	o.flags |= starved
}

// retry makes whatever waits for an output try again at the given time.
func (e *Engine) retry(out int32, at unit.Time) {
	o := &e.links[out]
	o.flags &^= starved
	if endpoint := e.cables.Injects(out); endpoint != none {
		e.endpoints.Remind(endpoint, at)
	} else {
		e.events.Schedule(at, o.from, outputRetry, out, 0)
	}
}
