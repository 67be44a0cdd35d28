package packet

import (
	"unsafe"

	"github.com/netdse/netdse/simcore/internal/policy/qos"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

func (e *Engine) inject(endpoint int32, now unit.Time) {
	s := &e.Sources[endpoint]
	if s.DueAt != now {
		return
	}
	s.DueAt = workload.Never
	start := now
	if s.Link == none {
		s.Link = e.cable(e.Fabric.Injection(endpoint), now)
		if e.Sleeps() {
			start = e.rouse(s.Link, now)
		}
	}
	o := &e.links[s.Link]
	o.waiting.first = 0 // keeps the cable awake
	if o.freeAt > start {
		e.Remind(endpoint, o.freeAt)
		return
	}
	id := s.Oldest
	vc := int32(none)
	w := &e.wires[o.wire]
	if q := &e.Queues[id]; s.Another > now { // it has no rival
		vc = e.pickVC(s.Link, w.Ranges[q.Class], q.NextBytes(), start)
		if vc != none && e.classes != nil && !e.admit(s.Link, q.Class, q.NextBytes(), true, now) {
			vc = none
		}
	}
	if vc == none {
		id, vc = e.pickQueue(endpoint, start, now)
	}
	if vc == none {
		e.awaitRoom(s.Link, now)
		if start > now {
			e.Remind(endpoint, start)
		}
		return
	}
	if e.freePacket == 0 {
		e.addPacket()
	}
	handle, q := e.freePacket, &e.Queues[id]
	p := &e.packets[handle]
	e.freePacket = p.next
	p.created = q.Created
	p.ready = q.Created
	p.src = endpoint
	p.dst = q.Dst
	p.via = none
	p.hops = 0
	p.state = 0
	p.bytes = q.NextBytes()
	p.class = q.Class
	if e.Plan.Detour != route.NoDetour {
		p.via = e.Detour(endpoint, p.dst, now)
	}
	if e.Learns() {
		e.routeParts[handle] = e.RoutePart(endpoint, p.via, p.dst)
	}
	e.send(handle, s.Link, vc, w.Serialisation(p.bytes), now)
	var closes bool
	p.message, closes = e.Cut(q, now)
	if closes {
		e.Sent(p.message, o.freeAt)
	}
	o.waiting.first = none
	s.Link = none
	if e.Trunked {
		e.Renew(endpoint, now)
	} else {
		e.Renew(endpoint, o.freeAt)
	}
}

func (e *Engine) addPacket() {
	e.freePacket = int32(len(e.packets))
	e.packets = append(e.packets, packet{})
	e.Hold(unit.Bytes(unsafe.Sizeof(packet{})))
	if e.ledger != nil {
		e.ledger.addPacket()
	}
	for e.Learns() && len(e.routeParts) < len(e.packets) {
		e.routeParts = append(e.routeParts, 0)
	}
}

// pickQueue returns the queue that a NIC serves now, and its packet's virtual channel or none. The scheduler picks the
// class, and the jobs of a class take turns.
func (e *Engine) pickQueue(endpoint int32, start, now unit.Time) (id, vc int32) {
	s := &e.Sources[endpoint]
	o := &e.links[s.Link]
	ready, next := e.Ready(endpoint, now, &e.turns)
	var active uint32
	for class, ranges := 0, e.wires[o.wire].Ranges; ready>>class != 0; class++ {
		if g := &e.grants[class]; ready>>class&1 != 0 {
			e.heads[class] = e.Queues[e.turns[class]].NextBytes()
			g.vc = e.pickVC(s.Link, ranges[class], e.heads[class], start)
			if g.vc != none {
				active |= 1 << class
			}
		}
	}
	class := 0
	if active != 0 && e.classes != nil {
		class = e.pick(s.Link, active, o.freeAt != now, true)
	}
	if active == 0 || class == qos.None {
		e.Remind(endpoint, next)
		return none, none
	}
	return e.turns[class], e.grants[class].vc
}
