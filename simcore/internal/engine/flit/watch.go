package flit

import "github.com/netdse/netdse/simcore/unit"

// watch wakes the link to which a packet has been routed, and tells those who keep count. The packet came by the given
// wire, and has wanted the link since the given time.
func (e *Engine) watch(handle int32, in *wire, out int32, since, now unit.Time) {
	o := &e.links[out]
	if e.cables.Sleeps() && !o.wanted() && e.cables.MayHaveSlept(o.freeAt, now) {
		if partner := &e.links[e.cables.Partner(out)]; !partner.wanted() {
			e.cables.Wake(out, &o.freeAt, &partner.freeAt, now)
		}
	}
	if e.cables.Learns() {
		e.cables.Count(out, handle)
	}
	if e.ledger == nil {
		return
	}
	w := &e.wires[o.wire].Wire
	e.ledger.NoteWire(handle, w)
	e.ledger.NoteRates(handle, &in.Wire, w)
	if e.cables.Sleeps() {
		e.ledger.NoteWake(handle, e.cables.Waking(out, since, o.freeAt))
	}
}

// explain reports a packet whose tail leaves by its last link. Its waits for credits count as queueing.
func (e *Engine) explain(handle int32, last *wire) {
	p := &e.packets[handle]
	delays, pace := e.ledger.Close(handle, p.hops, &last.Wire)
	headBytes := min(p.bytes, e.flitBytes)
	head := float64(float64(headBytes) * (last.PsPerByte + pace.Steps))
	body := float64(float64(p.bytes-headBytes) * pace.Slowest)
	delays.Serialisation = unit.Time(body + head)
	e.endpoints.Explain(p.record, p.created, delays, p.bytes, pace.Slowest)
}
