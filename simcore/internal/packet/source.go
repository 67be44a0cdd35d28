package packet

import (
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

// source is an endpoint's sending side. It holds only its oldest message.
type source struct {
	workload.Message
	dueAt unit.Time // its next event; others for it are stale
	link  int32     // the cable that the message waits for, or none
}

// fetch takes an endpoint's next message, which cannot leave before the given time.
func (e *Engine) fetch(endpoint int32, earliest unit.Time) {
	s := &e.sources[endpoint]
	s.Message = e.cursor.Next(endpoint)
	e.remind(endpoint, max(s.Created, earliest))
}

func (e *Engine) remind(endpoint int32, at unit.Time) {
	if s := &e.sources[endpoint]; at < s.dueAt && at >= s.Created {
		s.dueAt = at
		e.schedule(at, e.fabric.Home(endpoint), sourceDue, endpoint)
	}
}

func (e *Engine) inject(endpoint int32, now unit.Time) {
	s := &e.sources[endpoint]
	if s.dueAt != now {
		return
	}
	s.dueAt = workload.Never
	if s.link == none {
		s.link = e.cable(e.fabric.Injection(endpoint), now)
		if e.sleepers != nil {
			e.rouse(s.link, now)
		}
	}
	o := &e.links[s.link]
	o.firstWaiter = 0 // keeps the cable awake
	if o.freeAt > now {
		e.remind(endpoint, o.freeAt)
		return
	}
	if e.freePacket == 0 {
		e.freePacket, e.packets = int32(len(e.packets)), append(e.packets, packet{})
	}
	handle, w := e.freePacket, &e.wires[o.wire]
	p := &e.packets[handle]
	p.bytes, p.vcs = s.Bytes, vcRange{end: w.vcs}
	vc := e.pickVC(s.link, p, now)
	if vc == none {
		e.awaitRoom(s.link, now)
		return
	}
	e.freePacket = p.next
	p.created, p.src, p.dst, p.via, p.hops, p.state = s.Created, endpoint, s.Dst, none, 0, 0
	if e.plan.Detour != routing.Never {
		p.via = e.detour(p, now)
	}
	e.meter.Inject(s.Created)
	e.send(handle, s.link, vc, w.serialisation(s.Bytes), now)
	o.firstWaiter, s.link = none, none
	if e.trunked {
		e.fetch(endpoint, now)
	} else {
		e.fetch(endpoint, o.freeAt)
	}
}

// Oldest returns when the oldest message still at an endpoint was created, which may be in the future.
func (e *Engine) Oldest(endpoint int32) unit.Time { return e.sources[endpoint].Created }
