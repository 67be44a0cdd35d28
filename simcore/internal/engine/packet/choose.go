package packet

import (
	"math"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/engine/links"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// outputOf returns the link by which a packet leaves a chip, and notes in the packet what it may use there.
// It returns none if an adaptive packet has no way with room.
func (e *Engine) outputOf(p *packet, chip int32, now unit.Time) int32 {
	if p.course != foreseen {
		return e.route(p, chip, now)
	}
	p.course = fixed
	return e.cable(p.output, now)
}

// targetOf returns the endpoint for which a packet makes from a chip. At its intermediate it starts on the last leg.
func (e *Engine) targetOf(p *packet, chip int32) int32 {
	if p.via != none {
		if e.Fabric.Home(p.via) != chip {
			return p.via
		}
		p.via = none
		p.state = 0
	}
	return p.dst
}

func (e *Engine) route(p *packet, chip int32, now unit.Time) int32 {
	target := e.targetOf(p, chip)
	if e.Fabric.Home(target) == chip {
		return e.cable(e.Fabric.Ejection(target), now)
	}
	e.Hops = e.Plan.Router.Next(e.Hops[:0], chip, target, p.state)
	if e.Plan.Choice == route.Sparing {
		hop, out := e.Spare(chip, now)
		e.take(p, hop, out)
		return out
	}
	hop := &e.Hops[0]
	if len(e.Hops) > 1 || hop.Ports > 1 {
		switch e.Plan.Choice {
		case route.AtRandom:
			*hop = routing.Pick(e.Hops, e.Plan.Draw(&e.Streams[chip]))
		case route.PerFlow:
			*hop = routing.Pick(e.Hops, routing.FlowBits(e.Fabric.Owner(p.src), p.dst, chip))
		case route.LeastLoaded:
			return e.leastLoaded(p, chip, now)
		}
	}
	out := e.cable(e.Fabric.Out(chip, hop.Port), now)
	e.take(p, hop, out)
	return out
}

func (e *Engine) take(p *packet, hop *route.Hop, out int32) {
	p.vcs, p.nextState, p.course = e.wires[e.links[out].wire].Channels(hop, p.class, p.via), hop.State, fixed
}

// leastLoaded picks the port with the shortest queue. Where hops are adaptive it takes only one with room,
// in the order of routing.Preference.
func (e *Engine) leastLoaded(p *packet, chip int32, now unit.Time) int32 {
	needsRoom := e.Hops[0].IsAdaptive()
	var best *route.Hop
	bestOut := int32(none)
	bestTier := 0
	bestLoad := math.Inf(1)
	ties := int32(0)
	for i := range e.Hops {
		hop := &e.Hops[i]
		tier := routing.Preference(*hop)
		if best != nil && tier > bestTier {
			continue
		}
		for port := hop.Port; port < hop.Port+hop.Width(); port++ {
			out := e.cable(e.Fabric.Out(chip, port), now)
			e.take(p, hop, out)
			if needsRoom && !e.hasRoom(out, p, now) {
				continue
			}
			switch load := e.Load(out, now); {
			case best == nil || tier < bestTier || tier == bestTier && load < bestLoad:
				best = hop
				bestOut = out
				bestTier = tier
				bestLoad = load
				ties = 1
			case tier == bestTier && load == bestLoad:
				ties++
				if random.Below(e.Streams[chip].Uint64(), ties) == 0 {
					best = hop
					bestOut = out
				}
			}
		}
	}
	if best != nil {
		e.take(p, best, bestOut)
		if best.IsAdaptive() {
			p.course = adaptive
		}
	}
	return bestOut
}

func (e *Engine) hasRoom(out int32, p *packet, now unit.Time) bool {
	for _, q := range e.lanesOf(out)[p.vcs.First:p.vcs.End] {
		if q.held(now) <= e.buffer-p.bytes {
			return true
		}
	}
	return false
}

// Load returns the bytes ahead of a packet that joins a link now: waiting, being sent, or in the next buffers.
func (e *Engine) Load(out int32, now unit.Time) float64 {
	o := &e.links[out]
	load := float64(o.backlog) + float64(max(0, o.freeAt-now))/e.wires[o.wire].PsPerByte
	if !o.ejects {
		for _, q := range e.lanesOf(out) {
			load += float64(q.held(now))
		}
	}
	return load
}

// cable returns the cable of a trunk that has the least to send. Ties go to the first, so that the others can sleep.
func (e *Engine) cable(logical int32, now unit.Time) int32 {
	if !e.Trunked {
		return logical
	}
	return e.leastLoadedCable(e.Trunks[logical], now)
}

func (e *Engine) leastLoadedCable(t links.Trunk, now unit.Time) int32 {
	best, least := t.First, math.Inf(1)
	for id := t.First; t.Count > 1 && id < t.First+t.Count; id++ {
		l := &e.links[id]
		wait := float64(max(0, l.freeAt-now)) + float64(float64(l.backlog)*e.wires[l.wire].PsPerByte)
		if wait < least {
			best = id
			least = wait
		}
	}
	return best
}

// Queue implements cables.Outputs. It counts as a real port does, byte by byte as they leave and as their credits return.
func (e *Engine) Queue(link int32, now unit.Time) int64 {
	out := e.cable(link, now)
	o := &e.links[out]
	w := &e.wires[o.wire]
	bytes := -w.bytesIn(o.freeAt - now)
	lanes := e.lanesOf(out)
	for i := range lanes {
		q := &lanes[i]
		bytes += int64(q.used) - min(int64(q.creditBytes), w.bytesIn(now-q.creditAt))
	}
	return max(bytes, 0) + o.backlog
}
