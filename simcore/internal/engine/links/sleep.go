package links

import (
	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/internal/policy/sleep"
	"github.com/netdse/netdse/simcore/unit"
)

// power is the sleep of a Set's cables. Its slices are nil if none sleeps.
type power struct {
	// partners holds the cable that sleeps with each: its other direction, or itself. The lower of the two has their
	// state.
	partners []int32
	states   []sleep.Cable
	// brief is an idle time that is of no account to any cable.
	brief   unit.Time
	marks   []sleep.Times // at the start of the window
	endless bool          // as in engine.Config
	// wantedAt holds the time that began each state's latest wake-up, in a run that is to explain its latency.
	wantedAt []unit.Time

	// These serve links that learn. routeShares holds, by packet, 1 over the links of its route.
	learns      bool
	routeShares []float32
	lengths     []routeLength
}

// routeLength is an entry of a cache, since walking a route costs as much as routing the packet.
type routeLength struct{ from, to, links int32 }

const cachedLengths = 1 << 14

func (s *Set) setUpSleep(c engine.Config) {
	setup := sleep.NewSetup(s.Fabric, c.Network, c.Lessons, c.RouteLinks)
	if setup == nil {
		return
	}
	count := len(s.linkOf)
	p := &s.power
	*p = power{
		partners: make([]int32, count), states: make([]sleep.Cable, count), marks: make([]sleep.Times, count),
		brief: unit.Never, endless: c.Endless, learns: setup.Learns(),
	}
	if p.learns {
		p.lengths = make([]routeLength, cachedLengths)
	}
	if c.Explain {
		p.wantedAt = make([]unit.Time, count)
	}
	for cable := range int32(count) {
		link := s.linkOf[cable]
		p.partners[cable] = cable
		p.states[cable] = sleep.AlwaysOn()
		if !setup.Sleeps(link) {
			continue
		}
		if setup.Paired(link) {
			p.partners[cable] = s.Reverse(cable)
		}
		if cable == p.holder(cable) {
			p.states[cable] = setup.NewCable(link, func(now unit.Time) unit.Time { return s.idleFor(cable, now) })
			p.brief = min(p.brief, p.states[cable].Brief())
		}
	}
}

// holder returns the one of a cable and its partner that has their state.
func (p *power) holder(cable int32) int32 { return min(cable, p.partners[cable]) }

func (p *power) stateOf(cable int32) *sleep.Cable { return &p.states[p.holder(cable)] }

// Sleeps reports whether any cable can. Only then may MayHaveSlept, Partner, Wake and Waking be called.
func (s *Set) Sleeps() bool { return s.power.partners != nil }

// Learns reports whether any cable finds its own threshold. The engine must then Count its packets.
func (s *Set) Learns() bool { return s.power.learns }

// MayHaveSlept reports whether a cable that has been free since the given time needs Wake. If it does not, the engine
// is spared fetching its partner.
func (s *Set) MayHaveSlept(freeAt, now unit.Time) bool { return now-freeAt > s.power.brief }

// Partner returns the cable that sleeps with one: its other direction, or itself.
func (s *Set) Partner(cable int32) int32 { return s.power.partners[cable] }

// Wake is called when a packet wants a cable for which none waits, nor for its partner. It is given the engine's
// records of when the two are free. If they have slept, it sets both to the end of the wake-up. It returns that time,
// or else now.
func (s *Set) Wake(cable int32, freeAt, partnerFreeAt *unit.Time, now unit.Time) (awakeAt unit.Time) {
	p := &s.power
	holder := p.holder(cable)
	state := &p.states[holder]
	if !state.Wake(now-max(*freeAt, *partnerFreeAt), now) {
		return now
	}
	if p.wantedAt != nil {
		p.wantedAt[holder] = now
	}
	awakeAt = state.AwakeAt()
	*freeAt = awakeAt
	*partnerFreeAt = awakeAt
	return awakeAt
}

// Waking returns how much of a wait for a cable has overlapped its latest wake-up, in a run that is to explain.
func (s *Set) Waking(cable int32, from, until unit.Time) unit.Time {
	holder := s.power.holder(cable)
	return max(0, min(until, s.power.states[holder].AwakeAt())-max(from, s.power.wantedAt[holder]))
}

// Count tells a cable of a packet that it sends.
func (s *Set) Count(cable, packet int32) { s.power.stateOf(cable).Count(s.power.routeShares[packet]) }

// idleFor returns how long a cable and its partner have had nothing to do.
func (s *Set) idleFor(cable int32, now unit.Time) unit.Time {
	freeAt, _, wanted := s.outputs.Activity(cable)
	partnerFreeAt, _, partnerWanted := s.outputs.Activity(s.Partner(cable))
	if wanted || partnerWanted {
		return 0
	}
	return now - max(freeAt, partnerFreeAt)
}

func (s *Set) asleep(cable int32, freeAt, now unit.Time) bool {
	return s.Sleeps() && s.MayHaveSlept(freeAt, now) && s.power.stateOf(cable).Asleep(s.idleFor(cable, now))
}

// retireUnused puts the cables that nothing has used so far into their deepest mode.
func (s *Set) retireUnused(now unit.Time) {
	p := &s.power
	for cable := range p.states {
		if state := &p.states[cable]; state.CanSleep() && s.idleFor(int32(cable), now) >= now {
			state.Retire(now)
			p.brief = min(p.brief, max(0, state.Brief()))
		}
	}
}

// noteRouteShare keeps a packet's share of its route, by which the links of that route share a bound.
func (s *Set) noteRouteShare(j *Journey, packet int32) {
	const endpointLinks = 2
	links := endpointLinks + s.length(j.Src, j.Target())
	if j.Via != None {
		links += s.length(j.Via, j.Dst)
	}
	p := &s.power
	for int(packet) >= len(p.routeShares) {
		p.routeShares = append(p.routeShares, 0)
	}
	p.routeShares[packet] = 1 / float32(links)
}

// length returns the links between chips on a route from one endpoint to another.
func (s *Set) length(src, dst int32) int32 {
	from, to := s.Fabric.Home(src), s.Fabric.Home(dst)
	cached := &s.power.lengths[random.Mix(uint64(from)<<32|uint64(to))%cachedLengths]
	if cached.from != from || cached.to != to {
		*cached = routeLength{from: from, to: to, links: s.Plan.Length(s.hops, src, dst)}
	}
	return cached.links
}
