package queueing

import (
	"math"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/policy/sleep"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
)

// nap is what sleep does to a link: its states, the mean time that it adds for a packet, and the chance that it adds any.
type nap struct {
	model.States
	wait, chance float64
}

// arrivals is the traffic that keeps a cable awake.
type arrivals struct {
	// rate is in messages a picosecond, and busy the share of the time in which either direction sends.
	rate, busy float64
	burst      *traffic.Burst
}

// sleep treats a cable as an M/G/1 queue whose first packet after an idle gap waits for it to wake.
func (e *estimator) sleep(g *Group) nap {
	p := e.Tiers[g.Tier].Power
	var a arrivals
	var out, back, steady float64
	for j := range e.Jobs {
		job := &e.Jobs[j]
		own, other := e.rates[j]*e.use(g, g.Out, j), 0.0
		if p.SleepsInPairs() {
			other = e.rates[j] * e.use(g, g.Back, j)
		}
		out += own
		back += other
		rate := (own + other) * e.Speed / (job.Bytes * g.PsPerByte)
		a.rate += rate
		if burst := burstOn(g, job); burst == nil || burst.Phase == "random" && other > 0 {
			steady += rate
		} else if rate > 0 {
			a.burst = burst
		}
	}
	out = min(out, 1)
	if !p.Sleeps() || g.Inside {
		return nap{States: model.States{Utilisation: out, Idle: 1 - out}}
	}
	if steady > 0 { // it fills the silences
		a.burst = nil
	}
	used := e.inUse(g, out)
	peak := a.burst.Peak()
	a.rate /= used
	a.busy = (1 - float64((1-min(1, peak*out/used))*(1-min(1, peak*back/used)))) / peak
	n := a.nap(p, e.RouteLinks)
	spare := arrivals{}.nap(p, e.RouteLinks)
	n.Entering = used * n.Entering
	n.Waking = used * n.Waking
	n.LowPower = float64(used*n.LowPower) + 1 - used
	n.Deep = float64(used*n.Deep) + float64((1-used)*spare.Deep)
	n.Utilisation = out
	n.Idle = max(0, 1-out-n.Entering-n.Waking-n.LowPower)
	return n
}

// inUse returns the share of a group's cables to which POWAR keeps the traffic.
func (e *estimator) inUse(g *Group, busy float64) float64 {
	cables := g.Cables * max(1, math.Round(g.Ports))
	if e.Sparing == 0 || g.Kind != fabric.Network {
		return 1
	}
	return min(cables, max(1, math.Ceil(busy*cables/e.Sparing))) / cables
}

func (a arrivals) nap(p *model.Power, routeLinks float64) (n nap) {
	if a.rate == 0 {
		n.LowPower = 1
		if p.Profile.Deep != nil {
			n.Deep = 1
		}
		return n
	}
	// Within a burst the gaps are exponential. A silence makes one long gap, unless the bursts around it bring no packet.
	rate := a.rate
	busy := a.busy
	span := 1.0
	var long gap
	var silences float64 // in a picosecond
	if b := a.burst; b != nil {
		period := float64(b.Period())
		packets := a.rate * float64(b.Period())
		some := -math.Expm1(-packets)
		span = max(0, float64(b.Active)*(2-some-2*some/packets)/period) // from the first packet to the last
		silences = some / period
		long = gap{float64(b.Idle), max(1, (1-span)*period/some-float64(b.Idle))}
		rate, busy = a.rate*b.Peak(), a.busy*b.Peak()
	}
	short := gap{0, 1 / rate}
	threshold := sleep.SteadyThreshold(p, routeLinks, sleep.Gaps{
		ShortRate: span * (1 - busy) * rate, ShortMean: short.mean,
		LongRate: silences, LongLeast: long.least, LongMean: long.mean,
	})
	inBurst := short.spend(p.Profile, threshold)
	cycles := (1 - busy) / (short.mean + inBurst.setUp)
	n.wait = (2*inBurst.setUp + float64(rate*inBurst.squares)) / (2 * (1 + float64(rate*inBurst.setUp)))
	n.chance = rate * inBurst.setUp / (1 + float64(rate*inBurst.setUp))
	if silences > 0 {
		s := long.spend(p.Profile, threshold)
		// A burst's first packet waits for the wake-up, and so do those that come meanwhile.
		first := silences / a.rate
		window := min(s.setUp, float64(a.burst.Active))
		caught := min(1, first*(s.slept+float64(rate*window)))
		behind := max(0, caught-float64(first*s.slept)) * (s.setUp - window/2*(1-busy))
		n.wait = float64(first*s.setUp) + behind + float64((1-max(caught, first))*n.wait)
		n.chance = caught + float64((1-max(caught, first))*n.chance)
		n.add(s, silences)
		n.LowPower = max(0, n.LowPower-float64(silences*max(0, s.setUp-window)*min(1, s.slept))) // a late wake-up eats into the next silence
		n.Deep = min(n.Deep, n.LowPower)
		span = max(0, span-float64(silences*s.setUp))
	}
	n.add(inBurst, span*cycles)
	if asleep := n.Entering + n.Waking + n.LowPower; asleep > 1-a.busy {
		fit := (1 - a.busy) / asleep
		n.Entering = fit * n.Entering
		n.Waking = fit * n.Waking
		n.LowPower = fit * n.LowPower
		n.Deep = fit * n.Deep
	}
	return n
}

// add counts so many gaps in each picosecond.
func (n *nap) add(s spent, gaps float64) {
	n.Entering += float64(gaps * s.entering)
	n.Waking += float64(gaps * s.waking)
	n.LowPower += float64(gaps * (s.low + s.deep))
	n.Deep += float64(gaps * s.deep)
}

// gap is an idle time: the least, and an exponential time on top.
type gap struct{ least, mean float64 }

// beyond returns the chance that the gap outlasts a time, and the first two moments of what is then left of it.
func (g gap) beyond(time float64) (chance, left, squares float64) {
	if sure := g.least - time; sure > 0 {
		return 1, sure + g.mean, float64((sure+g.mean)*(sure+g.mean)) + float64(g.mean*g.mean)
	}
	chance = math.Exp((g.least - time) / g.mean)
	return chance, chance * g.mean, 2 * chance * g.mean * g.mean
}

// spent is the mean time in each state for one gap. slept is the chance that the link began to sleep, and setUp and squares
// are the first two moments of the next packet's wait.
type spent struct{ entering, low, deep, waking, slept, setUp, squares float64 }

func (g gap) spend(p *model.Profile, threshold float64) (s spent) {
	// mode adds one that the link starts to enter at a time, and returns the chance that it does and the time in it or beyond.
	mode := func(from, entering, wake, until float64) (chance, within float64) {
		chance, left, squares := g.beyond(from)
		_, within, beyondSquares := g.beyond(from + entering)
		ended, _, _ := g.beyond(until)
		// The moments of what is unfinished of entering, when a packet cuts in.
		unfinished := max(0, float64(chance*entering)-left+within)
		unfinishedSquares := max(0, float64(chance*entering*entering)-float64(2*entering*left)+squares-beyondSquares)
		s.entering += float64(chance * entering)
		s.waking += float64((chance - ended) * wake)
		s.setUp += unfinished + float64((chance-ended)*wake)
		s.squares += float64((chance-ended)*wake*wake) + float64(2*wake*unfinished) + min(unfinishedSquares, entering*unfinished)
		return chance, within
	}
	deeper := math.Inf(1)
	if p.Deep != nil {
		deeper = threshold + float64(p.Sleep+p.Deep.After)
	}
	s.slept, s.low = mode(threshold, float64(p.Sleep), float64(p.Wake), deeper)
	if p.Deep != nil {
		_, later, _ := g.beyond(deeper)
		s.low -= later
		_, s.deep = mode(deeper, float64(p.Deep.Sleep), float64(p.Deep.Wake), math.Inf(1))
	}
	return s
}
