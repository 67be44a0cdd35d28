package packet

import (
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/power"
	"github.com/netdse/netdse/simcore/internal/random"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// sleep is the power state of the links. It needs no timers: what a link did while idle is worked out when the
// next packet wants it.
type sleep struct {
	// partners holds the link that sleeps with each: its other direction, or itself. The lower of the two has their state.
	partners []int32
	sleepers []sleeper
	// brief is an idle time that is of no account to any link.
	brief    unit.Time
	napMarks []power.Times // at the start of the window

	learners   []*power.PerfBound
	routeParts []float32 // by packet: 1 over the links of its route
	lengths    []routeLength
}

type sleeper struct {
	profile           *model.Profile // nil if the link is always on
	threshold         unit.Time
	wakeFrom, awakeAt unit.Time   // the latest wake-up
	times             power.Times // up to its end
}

// routeLength is an entry of a cache, since walking a route costs as much as routing the packet.
type routeLength struct{ from, to, links int32 }

const cachedLengths = 1 << 14

func (e *Engine) addSleepers(tiers []model.Tier, routeLinks float64) {
	if !slices.ContainsFunc(tiers, func(t model.Tier) bool { return t.Power.Sleeps() }) {
		return
	}
	e.partners, e.sleepers, e.napMarks = make([]int32, len(e.links)), make([]sleeper, len(e.links)), make([]power.Times, len(e.links))
	if slices.ContainsFunc(tiers, func(t model.Tier) bool { return t.Power.Learns() }) {
		e.learners, e.lengths = make([]*power.PerfBound, len(e.links)), make([]routeLength, cachedLengths)
	}
	e.brief = workload.Never
	for id := range int32(len(e.links)) {
		l, s := e.fabric.Link(e.logical[id]), &e.sleepers[id]
		p := tiers[l.Tier].Power
		if e.partners[id], s.threshold = id, workload.Never; l.Kind == fabric.Unwired || !p.Sleeps() {
			continue
		}
		if p.Sleep == "cable" {
			e.partners[id] = e.trunks[l.Reverse].first + id - e.trunks[e.logical[id]].first
		}
		if s.profile = p.Profile; !p.Learns() {
			s.threshold, e.brief = *p.Threshold, min(e.brief, *p.Threshold)
		} else if e.brief = 0; id <= e.partners[id] {
			s.threshold, e.learners[id] = power.FirstThreshold(p, routeLinks), power.NewPerfBound(p)
		}
	}
}

// idleFor returns how long a link and its partner have had nothing to do, and the one that has their state.
func (e *Engine) idleFor(id int32, now unit.Time) (idle unit.Time, owner int32) {
	l, partner := &e.links[id], &e.links[e.partners[id]]
	if l.waiting.first == none && partner.waiting.first == none {
		idle = now - max(l.freeAt, partner.freeAt)
	}
	return idle, min(id, e.partners[id])
}

func (e *Engine) asleep(id int32, now unit.Time) bool {
	idle, owner := e.idleFor(id, now)
	return idle > e.sleepers[owner].threshold
}

// rouse is called when a packet wants a link that had no other waiting. If the link is not awake, it stays
// busy until it is. That packet may then wait in the transmitter, as in Ethernet, and rouse returns when it can
// start; otherwise it returns now.
func (e *Engine) rouse(id int32, now unit.Time) (start unit.Time) {
	if now-e.links[id].freeAt <= e.brief { // which spares fetching the partner
		return now
	}
	idle, owner := e.idleFor(id, now)
	s, start := &e.sleepers[owner], now
	if idle > s.threshold {
		unfinished, wake := s.times.Nap(s.profile, idle-s.threshold)
		s.times.Entering, s.times.Waking = s.times.Entering+unfinished, s.times.Waking+wake
		s.wakeFrom, s.awakeAt = now+unfinished, now+unfinished+wake
		e.links[id].freeAt, e.links[e.partners[id]].freeAt, start = s.awakeAt, s.awakeAt, s.awakeAt
		if e.ledger != nil {
			e.ledger.rousedAt[owner] = now
		}
	}
	if e.learners != nil && idle > 0 && e.learners[owner] != nil {
		s.threshold = e.learners[owner].Learn(idle, now, s.threshold)
	}
	return start
}

// napTimes returns how long a link has spent in each state of sleep so far, and when it was last awake again.
func (e *Engine) napTimes(id int32, now unit.Time) (_ power.Times, awakeAt unit.Time) {
	if e.sleepers == nil {
		return power.Times{}, 0
	}
	idle, owner := e.idleFor(id, now)
	s := &e.sleepers[owner]
	times := s.times
	times.Entering -= max(0, s.wakeFrom-now)
	if times.Waking -= max(0, s.awakeAt-max(now, s.wakeFrom)); idle > s.threshold {
		times.Nap(s.profile, idle-s.threshold)
	}
	return times, s.awakeAt
}

// measureRoute notes the length of a new packet's route, among whose links PerfBound shares its bound.
func (e *Engine) measureRoute(handle int32) {
	const endpointLinks = 2
	p, links := &e.packets[handle], int32(endpointLinks)
	if p.via == none {
		links += e.length(p.src, p.dst)
	} else {
		links += e.length(p.src, p.via) + e.length(p.via, p.dst)
	}
	if int(handle) >= len(e.routeParts) {
		e.routeParts = append(e.routeParts, make([]float32, int(handle)+1)...)
	}
	e.routeParts[handle] = 1 / float32(links)
}

func (e *Engine) length(src, dst int32) int32 {
	from, to := e.fabric.Home(src), e.fabric.Home(dst)
	cached := &e.lengths[random.Mix(uint64(from)<<32|uint64(to))%cachedLengths]
	if cached.from != from || cached.to != to {
		*cached = routeLength{from, to, e.plan.Length(e.hops, src, dst)}
	}
	return cached.links
}

func (e *Engine) count(out, handle int32) {
	if learner := e.learners[min(out, e.partners[out])]; learner != nil {
		learner.Count(e.routeParts[handle])
	}
}
