package links

import (
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/engine/measure"
	"github.com/netdse/netdse/simcore/internal/policy/sleep"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// sleepState is the power state of the cables. It needs no timers: what a cable did while idle is worked out when the
// next packet wants it.
type sleepState struct {
	// Partners holds the cable that sleeps with each: its other direction, or itself. The lower of the two has their
	// state. It is nil if none sleeps.
	Partners []int32
	// Brief is an idle time that is of no account to any cable.
	Brief    unit.Time
	sleepers []sleeper
	napMarks []sleep.Times // at the start of the window
	endless  bool          // as in measure.Config
	rousedAt []unit.Time   // only in a run that is to explain its latency

	learners []*sleep.PerfBound
	lengths  []routeLength
}

type sleeper struct {
	profile           *model.Profile // nil if the cable is always on
	threshold         unit.Time      // for the current gap
	usual             unit.Time      // the threshold for the next one, unless that is learnt
	wakeFrom, awakeAt unit.Time      // the latest wake-up
	times             sleep.Times    // up to its end
}

// routeLength is an entry of a cache, since walking a route costs as much as routing the packet.
type routeLength struct{ from, to, links int32 }

const cachedLengths = 1 << 14

func (s *Set) addSleepers(tiers []model.Tier, c measure.Config) {
	if !slices.ContainsFunc(tiers, func(t model.Tier) bool { return t.Power.Sleeps() }) {
		return
	}
	count := len(s.Logical)
	s.Partners = make([]int32, count)
	s.sleepers = make([]sleeper, count)
	s.napMarks = make([]sleep.Times, count)
	if slices.ContainsFunc(tiers, func(t model.Tier) bool { return t.Power.Learns() }) {
		s.learners = make([]*sleep.PerfBound, count)
		s.lengths = make([]routeLength, cachedLengths)
	}
	s.endless = c.Endless
	if c.Explain {
		s.rousedAt = make([]unit.Time, count)
	}
	s.Brief = workload.Never
	for id := range int32(count) {
		z := &s.sleepers[id]
		p := tiers[s.Fabric.Link(s.Logical[id]).Tier].Power
		s.Partners[id] = id
		z.threshold = workload.Never
		if !s.Wired(id) || !p.Sleeps() || s.Fabric.InsideEndpoint(s.Logical[id]) {
			continue
		}
		if p.Sleep == "cable" {
			s.Partners[id] = s.Reverse(id)
		}
		z.profile = p.Profile
		if !p.Learns() {
			z.threshold, z.usual = *p.Threshold, *p.Threshold
			s.Brief = min(s.Brief, *p.Threshold)
			continue
		}
		s.Brief = min(s.Brief, 0)
		if id <= s.Partners[id] {
			s.learners[id], z.threshold = c.Lessons.Link(p, c.RouteLinks, func(now unit.Time) unit.Time { return s.idleFor(id, now) })
		}
		if z.threshold < 0 { // even a packet at time 0 must wake it
			s.Brief = -1
		}
	}
}

// retireUnused puts the cables that nothing has used so far into their deepest mode.
func (s *Set) retireUnused(now unit.Time) {
	for id := range int32(len(s.sleepers)) {
		z := &s.sleepers[id]
		if z.profile == nil || id != s.owner(id) || s.idleFor(id, now) < now {
			continue
		}
		if asleep := now + sleep.LongAsleep(z.profile); asleep < z.threshold {
			z.threshold = asleep
			s.Brief = min(s.Brief, max(0, asleep))
		}
	}
}

// Sleeps reports whether any cable can.
func (s *sleepState) Sleeps() bool { return s.Partners != nil }

// Learns reports whether any cable runs PerfBound, and so must Count its packets.
func (s *sleepState) Learns() bool { return s.learners != nil }

func (s *sleepState) owner(id int32) int32 { return min(id, s.Partners[id]) }

// idleFor returns how long a cable and its partner have had nothing to do.
func (s *Set) idleFor(id int32, now unit.Time) unit.Time {
	freeAt, _, wanted := s.outputs.Activity(id)
	partnerFreeAt, _, partnerWanted := s.outputs.Activity(s.Partners[id])
	if wanted || partnerWanted {
		return 0
	}
	return now - max(freeAt, partnerFreeAt)
}

// Rouse is called when a packet wants a cable that, like its partner, has had nothing to do for the given time. It
// reports whether they slept, and if so until when the engine must keep both busy.
func (s *sleepState) Rouse(id int32, idle, now unit.Time) (awakeAt unit.Time, slept bool) {
	owner := s.owner(id)
	z := &s.sleepers[owner]
	slept = idle > z.threshold
	if slept {
		unfinished, wake := z.times.Nap(z.profile, idle-z.threshold)
		z.times.Entering += unfinished
		z.times.Waking += wake
		z.wakeFrom = now + unfinished
		z.awakeAt = now + unfinished + wake
		if s.rousedAt != nil {
			s.rousedAt[owner] = now
		}
	}
	switch learns := s.learners != nil && s.learners[owner] != nil; {
	case learns && (idle > 0 || slept):
		z.threshold = s.learners[owner].Learn(idle, now, z.threshold)
	case slept:
		z.threshold = z.usual
	}
	return z.awakeAt, slept
}

// Waking returns how much of a wait for a cable has overlapped its latest wake-up.
func (s *sleepState) Waking(id int32, from, until unit.Time) unit.Time {
	owner := s.owner(id)
	return max(0, min(until, s.sleepers[owner].awakeAt)-max(from, s.rousedAt[owner]))
}

// napTimes returns how long a cable has spent in each state of sleep so far, and when it was last awake again.
func (s *Set) napTimes(id int32, now unit.Time) (_ sleep.Times, awakeAt unit.Time) {
	if !s.Sleeps() {
		return sleep.Times{}, 0
	}
	idle := s.idleFor(id, now)
	z := &s.sleepers[s.owner(id)]
	times := z.times
	times.Entering -= max(0, z.wakeFrom-now)
	times.Waking -= max(0, z.awakeAt-max(now, z.wakeFrom))
	if idle > z.threshold {
		times.Nap(z.profile, idle-z.threshold)
	}
	return times, z.awakeAt
}

// RoutePart returns 1 over the links of a route, among which PerfBound shares its bound.
func (s *Set) RoutePart(src, via, dst int32) float32 {
	const endpointLinks = 2
	if via == None {
		return 1 / float32(endpointLinks+s.length(src, dst))
	}
	return 1 / float32(endpointLinks+s.length(src, via)+s.length(via, dst))
}

func (s *Set) length(src, dst int32) int32 {
	from, to := s.Fabric.Home(src), s.Fabric.Home(dst)
	cached := &s.lengths[random.Mix(uint64(from)<<32|uint64(to))%cachedLengths]
	if cached.from != from || cached.to != to {
		*cached = routeLength{from, to, s.Plan.Length(s.Hops, src, dst)}
	}
	return cached.links
}

// Count tells PerfBound of a packet that a cable sends, by its RoutePart.
func (s *sleepState) Count(id int32, part float32) {
	if learner := s.learners[s.owner(id)]; learner != nil {
		learner.Count(part)
	}
}
