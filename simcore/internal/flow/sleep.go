package flow

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/measure"
	"github.com/netdse/netdse/simcore/internal/power"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// sleep is the power state of the links. A transfer keeps its whole route awake while it runs, and what a cable did
// while idle is worked out when the next one wants it.
type sleep struct {
	trunks []trunk // by link
}

// trunk is the cables of one link. Transfers use the first ones, as many as their peak rates fill.
type trunk struct {
	cables    []cable // shared with the other direction if they sleep together; nil if always on
	partner   int32   // that direction, or itself
	transfers int32
	load      float64
	fill      float64 // the load that calls for one cable
	wanted    int
}

type cable struct {
	profile             *model.Profile
	learner             *power.PerfBound
	threshold           unit.Time
	idleSince, awakeAt  unit.Time
	times, timesAtStart power.Times // up to its last wake-up, and at the start of the window
}

// newSleep returns nil if no link sleeps.
func newSleep(c measure.Config) *sleep {
	f := c.Plan.Fabric
	var policies []*model.Power
	for _, name := range f.Tiers() {
		policies = append(policies, c.Network.Tier(name).Power)
	}
	if !slices.ContainsFunc(policies, (*model.Power).Sleeps) {
		return nil
	}
	s := &sleep{trunks: make([]trunk, f.Links())}
	for id := range int32(f.Links()) {
		l, t := f.Link(id), &s.trunks[id]
		p := policies[l.Tier]
		if l.Kind == fabric.Unwired || f.InsideEndpoint(id) || !p.Sleeps() {
			continue
		}
		t.partner, t.fill = id, 1/l.Rate.PicosecondsPerByte()
		if c.Plan.Choice == routing.Sparing && id < int32(f.Ports()) {
			t.fill *= *c.Network.Routing.ThresholdOn
		}
		if p.Sleep == "cable" {
			t.partner = l.Reverse
		}
		if t.cables = s.trunks[t.partner].cables; t.cables == nil {
			t.cables = newCables(p, l.Parallel, c.RouteLinks)
		}
	}
	return s
}

func newCables(p *model.Power, count int32, routeLinks float64) []cable {
	cables := make([]cable, count)
	for i := range cables {
		c := &cables[i]
		if c.profile = p.Profile; p.Learns() {
			c.threshold, c.learner = power.FirstThreshold(p, routeLinks), power.NewPerfBound(p)
		} else {
			c.threshold = *p.Threshold
		}
	}
	return cables
}

// hold wakes a route and returns how long that takes. A link starts to wake when the message reaches it, so the wake-ups
// of successive stages add up.
func (s *sleep) hold(t *transfer, now unit.Time) unit.Time {
	const endpointLinks = 2
	ofRoute := float32(1 / (t.hops + endpointLinks))
	reached, passed, stage := now, now, int32(none)
	for part := range t.links {
		if part.stage != stage || stage == none {
			reached, stage = passed, part.stage
		}
		passed = max(passed, s.holdLink(part.link, part.share*t.peak, ofRoute, reached))
	}
	return passed - now
}

// holdLink returns when a link that a message reaches at the given time is awake.
func (s *sleep) holdLink(id int32, load float64, ofRoute float32, at unit.Time) (awake unit.Time) {
	t := &s.trunks[id]
	if t.cables == nil {
		return at
	}
	inUse := s.inUse(t)
	t.change(1, load)
	awake = at
	for i := range t.wanted {
		c := &t.cables[i]
		if c.learner != nil {
			c.learner.Count(ofRoute)
		}
		if i >= inUse {
			c.rouse(at)
		}
		awake = max(awake, c.awakeAt)
	}
	return awake
}

func (s *sleep) release(t *transfer, now unit.Time) {
	for part := range t.links {
		s.releaseLink(part.link, part.share*t.peak, now)
	}
}

func (s *sleep) releaseLink(id int32, load float64, now unit.Time) {
	t := &s.trunks[id]
	if t.cables == nil {
		return
	}
	inUse := s.inUse(t)
	t.change(-1, -load)
	for i := s.inUse(t); i < inUse; i++ {
		t.cables[i].idleSince = max(now, t.cables[i].awakeAt)
	}
}

func (s *sleep) inUse(t *trunk) int { return max(t.wanted, s.trunks[t.partner].wanted) }

func (t *trunk) change(transfers int32, load float64) {
	t.transfers, t.load = t.transfers+transfers, t.load+load
	switch {
	case t.transfers == 0:
		t.load, t.wanted = 0, 0
	case len(t.cables) == 1:
		t.wanted = 1
	default:
		t.wanted = int(max(1, min(math.Ceil(t.load/t.fill-tolerance), float64(len(t.cables)))))
	}
}

func (c *cable) rouse(at unit.Time) {
	idle := at - c.idleSince
	if idle > c.threshold {
		unfinished, wake := c.times.Nap(c.profile, idle-c.threshold)
		c.times.Entering += unfinished
		c.times.Waking += wake
		c.awakeAt = at + unfinished + wake
	}
	if c.learner != nil && idle > 0 {
		c.threshold = c.learner.Learn(idle, at, c.threshold)
	}
}

// timesOf returns how long one cable of a trunk has spent in each state of sleep so far.
func (s *sleep) timesOf(t *trunk, index int, now unit.Time) power.Times {
	c := &t.cables[index]
	times := c.times
	if idle := now - c.idleSince; index >= s.inUse(t) && idle > c.threshold {
		times.Nap(c.profile, idle-c.threshold)
	}
	return times
}
