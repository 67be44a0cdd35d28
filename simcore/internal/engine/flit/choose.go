package flit

import (
	"math"
	"math/bits"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// route returns the link by which a packet leaves a chip, and the virtual channels that it may take there. It returns
// none if an adaptive packet has no way open.
func (e *Engine) route(p *packet, chip int32, now unit.Time) (out int32, usable uint64) {
	if p.via != none && e.Fabric.Home(p.via) == chip {
		p.via = none
		p.state = 0
	}
	target := p.target()
	if e.Fabric.Home(target) == chip {
		out = e.cable(e.Fabric.Ejection(target), now)
		p.adaptive = false
		return out, e.wires[e.links[out].wire].Ranges[p.class].Bits()
	}
	e.Hops = e.Plan.Router.Next(e.Hops[:0], chip, target, p.state)
	hop := &e.Hops[0]
	switch {
	case e.Plan.Choice == route.Sparing:
		hop, out = e.Spare(chip, now)
		return out, e.take(p, hop, out)
	case len(e.Hops) == 1 && hop.Ports <= 1:
	case e.Plan.Choice == route.LeastLoaded:
		return e.leastLoaded(p, chip, now)
	case e.Plan.Choice == route.PerFlow:
		*hop = routing.Pick(e.Hops, routing.FlowBits(e.Fabric.Owner(p.src), p.dst, chip))
	default:
		*hop = routing.Pick(e.Hops, e.Plan.Draw(&e.Streams[chip]))
	}
	out = e.cable(e.Fabric.Out(chip, hop.Port), now)
	return out, e.take(p, hop, out)
}

func (p *packet) target() int32 {
	if p.via != none {
		return p.via
	}
	return p.dst
}

func (e *Engine) take(p *packet, hop *route.Hop, out int32) (usable uint64) {
	p.state = hop.State
	p.adaptive = false
	return e.wires[e.links[out].wire].Channels(hop, p.class, p.via).Bits()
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

// leastLoaded picks the port with the shortest queue. Where hops are adaptive it takes only one that is open, in the
// order of routing.Preference.
func (e *Engine) leastLoaded(p *packet, chip int32, now unit.Time) (bestOut int32, bestVCs uint64) {
	confined := e.confined(p)
	var best *route.Hop
	bestTier := routing.Escape
	bestLoad := math.Inf(1)
	ties := int32(0)
	for i := range e.Hops {
		hop := &e.Hops[i]
		tier := routing.Preference(*hop)
		if tier > bestTier || confined && hop.IsAdaptive() {
			continue
		}
		for port := hop.Port; port < hop.Port+hop.Width(); port++ {
			out := e.cable(e.Fabric.Out(chip, port), now)
			vcs := e.wires[e.links[out].wire].Channels(hop, p.class, p.via).Bits()
			if e.Hops[0].IsAdaptive() && !confined {
				vcs = e.open(out, vcs, e.room(p, hop), now)
			}
			if vcs == 0 {
				continue
			}
			load := e.Load(out, now)
			if tier < bestTier || load < bestLoad {
				bestTier = tier
				bestLoad = load
				ties = 0
			}
			if load != bestLoad {
				continue
			}
			ties++
			if ties == 1 || random.Below(e.Streams[chip].Uint64(), ties) == 0 {
				best = hop
				bestOut = out
				bestVCs = vcs
			}
		}
	}
	if best == nil {
		return none, 0
	}
	p.state, p.adaptive = best.State, best.IsAdaptive()
	return bestOut, bestVCs
}

// open returns those of some virtual channels that no packet holds, and that have room for so many flits.
func (e *Engine) open(out int32, vcs uint64, flits int32, now unit.Time) (open uint64) {
	for vcs &^= e.links[out].owned; vcs != 0; vcs &= vcs - 1 {
		if e.held(&e.lanes[e.laneOf(out, bits.TrailingZeros64(vcs))], now)+flits <= e.buffer {
			open |= vcs & -vcs
		}
	}
	return open
}

// wait returns how long a cable needs for all that it has to send, in picoseconds.
func (e *Engine) wait(id int32, now unit.Time) float64 {
	o := &e.links[id]
	return float64(max(0, o.freeAt-now)) + float64(float64(o.backlog)*e.wires[o.wire].PsPerByte)
}

// cable returns the cable of a trunk that has the least to send. Ties go to the first, so that the others can sleep.
func (e *Engine) cable(link int32, now unit.Time) int32 {
	if !e.Trunked {
		return link
	}
	t := e.Trunks[link]
	best := t.First
	for id := best + 1; id < t.First+t.Count; id++ {
		if e.wait(id, now) < e.wait(best, now) {
			best = id
		}
	}
	return best
}

// Load implements cables.Outputs.
func (e *Engine) Load(out int32, now unit.Time) float64 {
	return e.wait(out, now)/e.wires[e.links[out].wire].PsPerByte + float64(e.heldBytes(out, now))
}

// Queue implements cables.Outputs. It leaves out what the present train has yet to send.
func (e *Engine) Queue(link int32, now unit.Time) int64 {
	out := e.cable(link, now)
	o := &e.links[out]
	return o.backlog + max(0, e.heldBytes(out, now)-int64(float64(max(0, o.freeAt-now))/e.wires[o.wire].PsPerByte))
}

func (e *Engine) heldBytes(out int32, now unit.Time) (bytes int64) {
	for vc := range int(e.wires[e.links[out].wire].VCs) {
		bytes += int64(e.held(&e.lanes[e.laneOf(out, vc)], now)) * int64(e.flitBytes)
	}
	return bytes
}
