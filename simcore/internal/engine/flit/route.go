package flit

import (
	"math/bits"

	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// route returns the link by which a packet leaves a chip, and the virtual channels that it may take there. It returns
// none if an adaptive packet has no way open.
func (e *Engine) route(p *packet, handle, chip int32, now unit.Time) (out int32, usable uint64) {
	way := e.cables.Choose(&p.journey, handle, chip, now)
	out = way.Cable
	if out == none {
		return none, 0
	}
	w := &e.wires[e.links[out].wire]
	if way.Hop == nil {
		p.adaptive = false
		return out, w.Ranges[p.class].Bits()
	}
	usable = w.Channels(way.Hop, p.class, p.journey.Via).Bits()
	if way.HasRoom && !e.confined(p) {
		usable = e.open(out, usable, e.room(p, way.Hop), now)
	}
	p.journey.State = way.Hop.State
	p.adaptive = way.IsAdaptive()
	return out, usable
}

// Two rules let the check of the escapes alone prove adaptive routing free of deadlock, as it does under cut-through.
// A packet enters an adaptive channel only if that is empty or has room for all of it, so no head that holds other
// channels waits behind another packet, out of reach of the escape. And a packet that exceeds a buffer never leaves the
// escapes again, since it would hold one across adaptive channels: those are Duato's indirect dependencies.

// confined reports whether a packet must keep to the escapes.
func (e *Engine) confined(p *packet) bool { return p.hops > 0 && !p.adaptive && p.flits > e.buffer }

// room returns the flits that a buffer must have free for a packet that could still go another way.
func (e *Engine) room(p *packet, hop *route.Hop) int32 {
	if hop.IsAdaptive() {
		return min(p.flits, e.buffer)
	}
	return 1
}

// HasRoom implements links.Outputs. A packet that is confined waits for its escape, whether that is open or not.
func (e *Engine) HasRoom(handle int32, hop *route.Hop, out int32, now unit.Time) bool {
	p := &e.packets[handle]
	if e.confined(p) {
		return !hop.IsAdaptive()
	}
	vcs := e.wires[e.links[out].wire].Channels(hop, p.class, p.journey.Via).Bits()
	flits := e.room(p, hop)
	for vcs &^= e.links[out].owned; vcs != 0; vcs &= vcs - 1 {
		if e.fits(flits, e.laneOf(out, bits.TrailingZeros64(vcs)), now) {
			return true
		}
	}
	return false
}

func (e *Engine) fits(flits, lane int32, now unit.Time) bool {
	return e.trains.held(&e.lanes[lane], now)+flits <= e.buffer
}

// open returns those of some virtual channels that no packet holds, and that have room for so many flits.
func (e *Engine) open(out int32, vcs uint64, flits int32, now unit.Time) (open uint64) {
	for vcs &^= e.links[out].owned; vcs != 0; vcs &= vcs - 1 {
		if e.fits(flits, e.laneOf(out, bits.TrailingZeros64(vcs)), now) {
			open |= vcs & -vcs
		}
	}
	return open
}

// Activity implements links.Outputs. A link stays awake from the routing of a head until its tail has left.
func (e *Engine) Activity(out int32) (freeAt, busy unit.Time, wanted bool) {
	o := &e.links[out]
	return o.freeAt, o.busy, o.wanted()
}

// Wait implements links.Outputs.
func (e *Engine) Wait(out int32, now unit.Time) float64 {
	o := &e.links[out]
	return float64(max(0, o.freeAt-now)) + float64(float64(o.backlog)*e.wires[o.wire].PsPerByte)
}

// Load implements links.Outputs.
func (e *Engine) Load(out int32, now unit.Time) float64 {
	return e.Wait(out, now)/e.wires[e.links[out].wire].PsPerByte + float64(e.heldBytes(out, now))
}

// Queue implements links.Outputs. It leaves out what the present train has yet to send.
func (e *Engine) Queue(out int32, now unit.Time) int64 {
	o := &e.links[out]
	unsent := int64(float64(max(0, e.outputFreeAt(out)-now)) / e.wires[o.wire].PsPerByte)
	return o.backlog + max(0, e.heldBytes(out, now)-unsent)
}

func (e *Engine) heldBytes(out int32, now unit.Time) (bytes int64) {
	for vc := range int(e.wires[e.links[out].wire].VCs) {
		bytes += int64(e.trains.held(&e.lanes[e.laneOf(out, vc)], now)) * int64(e.flitBytes)
	}
	return bytes
}
