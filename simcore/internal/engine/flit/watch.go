package flit

import (
	"github.com/netdse/netdse/simcore/internal/engine/measure"
	"github.com/netdse/netdse/simcore/unit"
)

// account notes what delays a packet, in a run that is to explain its latency.
type account struct {
	wire, wake unit.Time
	// In picoseconds for each byte: the slowest link so far, and the sum of the steps down between links. Ahead of a faster
	// link a flit waits that difference for its own end.
	slowest, steps float64
}

// Activity implements cables.Outputs. A link stays awake from the routing of a head until its tail has left.
func (e *Engine) Activity(id int32) (freeAt, busy unit.Time, wanted bool) {
	l := &e.links[id]
	return l.freeAt, l.busy, l.backlog > 0
}

// watch wakes the link to which a packet has been routed, and tells those who keep count. The packet came by the given
// wire, and has wanted the link since the given time.
func (e *Engine) watch(handle int32, in *wire, out int32, since, now unit.Time) {
	o := &e.links[out]
	if e.Sleeps() && o.backlog == 0 && now-o.freeAt > e.Brief {
		e.rouse(out, now)
	}
	if e.Learns() {
		e.Count(out, e.routeParts[handle])
	}
	if e.accounts == nil {
		return
	}
	a, w := &e.accounts[handle], &e.wires[o.wire]
	a.wire += w.Latency
	a.slowest = max(a.slowest, w.PsPerByte)
	a.steps += max(0, in.PsPerByte-w.PsPerByte)
	if e.Sleeps() {
		a.wake += e.Waking(out, since, o.freeAt)
	}
}

func (e *Engine) rouse(id int32, now unit.Time) {
	l := &e.links[id]
	partner := &e.links[e.Partners[id]]
	if partner.backlog > 0 {
		return
	}
	if awakeAt, slept := e.Rouse(id, now-max(l.freeAt, partner.freeAt), now); slept {
		l.freeAt = awakeAt
		partner.freeAt = awakeAt
	}
}

// explain reports a packet whose tail leaves by its last link. Its waits for credits count as queueing.
func (e *Engine) explain(handle int32, last *wire) {
	p, a := &e.packets[handle], &e.accounts[handle]
	flit := min(p.bytes, e.flitBytes)
	d := measure.Delays{
		Wire: a.wire, Switch: unit.Time(p.hops) * e.switchLatency, Wake: a.wake,
		Serialisation: unit.Time(float64(float64(p.bytes-flit)*a.slowest) + float64(float64(flit)*(last.PsPerByte+a.steps))),
	}
	e.Explain(p.message, p.created, d, p.bytes, a.slowest)
	*a = account{}
}
