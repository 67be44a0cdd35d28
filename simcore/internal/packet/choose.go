package packet

import (
	"math"

	"github.com/netdse/netdse/simcore/internal/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// route returns the link by which a packet leaves a chip, and notes in the packet what it may use there.
// It returns none if an adaptive packet has no way with room.
func (e *Engine) route(p *packet, chip int32, now unit.Time) int32 {
	target := p.dst
	if p.via != none {
		if e.fabric.Home(p.via) == chip {
			p.via, p.state = none, 0
		} else {
			target = p.via
		}
	}
	if e.fabric.Home(target) == chip {
		return e.cable(e.fabric.Ejection(target), now)
	}
	e.hops = e.plan.Router.Next(e.hops[:0], chip, target, p.state)
	if e.groups != nil {
		return e.spare(p, chip, now)
	}
	hop := &e.hops[0]
	if len(e.hops) > 1 || hop.Ports > 1 {
		switch e.plan.Choice {
		case routing.AtRandom:
			*hop = routing.Pick(e.hops, e.streams[chip].Uint64())
		case routing.PerFlow:
			*hop = routing.Pick(e.hops, routing.FlowBits(p.src, p.dst, chip))
		case routing.LeastLoaded:
			return e.leastLoaded(p, chip, now)
		}
	}
	out := e.cable(e.fabric.Out(chip, hop.Port), now)
	e.take(p, hop, out)
	return out
}

func (e *Engine) take(p *packet, hop *route.Hop, out int32) {
	w, class := &e.wires[e.links[out].wire], hop.Class&^route.Adaptive
	if p.via == none {
		class += w.lastLeg
	}
	p.vcs, p.nextState, p.adaptive = w.ranges[int(class)+int(p.class)*int(w.classes)], hop.State, false
}

// leastLoaded picks the port with the shortest queue. Where hops are adaptive it takes only one with room,
// in the order of routing.Preference.
func (e *Engine) leastLoaded(p *packet, chip int32, now unit.Time) int32 {
	needsRoom := e.hops[0].IsAdaptive()
	var best *route.Hop
	bestOut, bestTier, bestLoad, ties := int32(none), 0, math.Inf(1), int32(0)
	for i := range e.hops {
		hop := &e.hops[i]
		tier := routing.Preference(*hop)
		if best != nil && tier > bestTier {
			continue
		}
		for port := hop.Port; port < hop.Port+hop.Width(); port++ {
			out := e.cable(e.fabric.Out(chip, port), now)
			if e.take(p, hop, out); needsRoom && !e.hasRoom(out, p, now) {
				continue
			}
			switch load := e.load(out, now); {
			case best == nil || tier < bestTier || tier == bestTier && load < bestLoad:
				best, bestOut, bestTier, bestLoad, ties = hop, out, tier, load, 1
			case tier == bestTier && load == bestLoad:
				if ties++; random.Below(e.streams[chip].Uint64(), ties) == 0 {
					best, bestOut = hop, out
				}
			}
		}
	}
	if best != nil {
		e.take(p, best, bestOut)
		p.adaptive = best.IsAdaptive()
	}
	return bestOut
}

func (e *Engine) hasRoom(out int32, p *packet, now unit.Time) bool {
	for _, q := range e.lanesOf(out)[p.vcs.first:p.vcs.end] {
		if q.held(now) <= e.buffer-p.bytes {
			return true
		}
	}
	return false
}

// load returns the bytes ahead of a packet that joins a link now: waiting, being sent, or in the next buffers.
func (e *Engine) load(out int32, now unit.Time) float64 {
	o := &e.links[out]
	load := float64(o.backlog) + float64(max(0, o.freeAt-now))/e.wires[o.wire].psPerByte
	if !o.ejects {
		for _, q := range e.lanesOf(out) {
			load += float64(q.held(now))
		}
	}
	return load
}

// cable returns the cable of a trunk that has the least to send. Ties go to the first, so that the others can sleep.
func (e *Engine) cable(logical int32, now unit.Time) int32 {
	if !e.trunked {
		return logical
	}
	return e.leastLoadedCable(e.trunks[logical], now)
}

func (e *Engine) leastLoadedCable(t trunk, now unit.Time) int32 {
	best, least := t.first, math.Inf(1)
	for id := t.first; t.count > 1 && id < t.first+t.count; id++ {
		l := &e.links[id]
		wait := float64(max(0, l.freeAt-now)) + float64(float64(l.backlog)*e.wires[l.wire].psPerByte)
		if wait < least {
			best, least = id, wait
		}
	}
	return best
}

// detour returns the intermediate of a new packet, or none. UGAL (Singh, 2005) compares the queue at the first
// port of each route, times the route's length.
func (e *Engine) detour(p *packet, now unit.Time) int32 {
	chip := e.fabric.Home(p.src)
	drawn := random.Below(e.streams[chip].Uint64(), int32(e.fabric.Endpoints()))
	if e.plan.Detour == routing.Always {
		return drawn
	}
	if e.fabric.Home(p.dst) == chip {
		return none
	}
	directQueue := e.firstQueue(chip, p.dst, now)
	if directQueue == 0 {
		return none
	}
	via, direct, around := e.plan.Weigh(e.hops, p.src, p.dst, drawn)
	if e.fabric.Home(via) == chip || e.fabric.Home(via) == e.fabric.Home(p.dst) ||
		int64(direct)*directQueue <= int64(around)*e.firstQueue(chip, via, now)+int64(e.bias) {
		return none
	}
	return via
}

// firstQueue returns the bytes that the first link towards dst has sent and not been credited for. It counts
// them as a real port does, byte by byte as they leave and as their credits return.
func (e *Engine) firstQueue(chip, dst int32, now unit.Time) int64 {
	e.hops = e.plan.Router.Next(e.hops[:0], chip, dst, 0)
	out := e.cable(e.fabric.Out(chip, e.hops[0].Port), now)
	o := &e.links[out]
	w := &e.wires[o.wire]
	bytes := -w.bytesIn(o.freeAt - now)
	lanes := e.lanesOf(out)
	for i := range lanes {
		q := &lanes[i]
		bytes += int64(q.used) - min(int64(q.creditBytes), w.bytesIn(now-q.creditAt))
	}
	return max(bytes, 0)
}
