package flow

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/engine/measure"
	"github.com/netdse/netdse/simcore/internal/policy/sleep"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// sleepState is the power state of the links. A transfer keeps the links of its route awake while it runs, and what a cable did
// while idle is worked out when the next one wants it.
type sleepState struct {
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
	finished  unit.Time // its last message
}

type cable struct {
	profile             *model.Profile
	learner             *sleep.PerfBound
	threshold           unit.Time
	idleSince, awakeAt  unit.Time
	waking              unit.Time   // the length of its last wake-up, which ends at awakeAt
	times, timesAtStart sleep.Times // up to its last wake-up, and at the start of the window
}

// newSleep returns nil if no link sleeps.
func newSleep(c measure.Config) *sleepState {
	f := c.Plan.Fabric
	var policies []*model.Power
	for _, name := range f.Tiers() {
		policies = append(policies, c.Network.Tier(name).Power)
	}
	if !slices.ContainsFunc(policies, (*model.Power).Sleeps) {
		return nil
	}
	s := &sleepState{trunks: make([]trunk, f.Links())}
	for id := range int32(f.Links()) {
		l, t := f.Link(id), &s.trunks[id]
		p := policies[l.Tier]
		if l.Kind == fabric.Unwired || f.InsideEndpoint(id) || !p.Sleeps() {
			continue
		}
		t.partner, t.fill = id, 1/l.Rate.PicosecondsPerByte()
		if c.Plan.Choice == route.Sparing && id < int32(f.Ports()) {
			t.fill *= *c.Network.Routing.ThresholdOn
		}
		if p.Sleep == "cable" {
			t.partner = l.Reverse
		}
		t.cables = s.trunks[t.partner].cables
		if t.cables == nil {
			t.cables = newCables(p, l.Parallel, c)
		}
	}
	return s
}

func newCables(p *model.Power, count int32, config measure.Config) []cable {
	cables := make([]cable, count)
	for i := range cables {
		c := &cables[i]
		c.profile = p.Profile
		if p.Learns() {
			c.learner, c.threshold = config.Lessons.Link(p, config.RouteLinks, c.idleFor)
		} else {
			c.threshold = *p.Threshold
		}
	}
	return cables
}

// advance takes the head of a transfer's message along its route from the given time, until it is past now or has arrived.
// It returns the time that it has reached, and how much of that it waited for links to wake.
func (s *sleepState) advance(t *transfer, from, now unit.Time) (reached, waited unit.Time) {
	const endpointLinks = 2
	ofRoute := float32(1 / (t.hops + endpointLinks))
	links := len(t.path.parts) + endpointLinks
	for reached = from; reached <= now && len(t.passed) < links; {
		first := len(t.passed)
		end := first + 1
		for end < links && t.link(end).stage == t.link(first).stage && t.link(first).stage != none {
			end++
		}
		var free, awake unit.Time
		for i := first; i < end; i++ {
			linkFree, linkAwake := s.hold(t.link(i).link, t.link(i).share*t.peak, ofRoute, reached)
			free = max(free, linkFree)
			awake = max(awake, linkAwake)
		}
		reached = max(reached, free)
		waited += max(0, awake-reached)
		reached = max(reached, awake)
		for range end - first {
			t.passed = append(t.passed, reached)
		}
	}
	return reached, waited
}

// hold keeps a link from sleeping. It returns when the link last finished a message, and when it is awake.
func (s *sleepState) hold(id int32, load float64, ofRoute float32, at unit.Time) (free, awake unit.Time) {
	t := &s.trunks[id]
	if t.cables == nil {
		return t.finished, 0
	}
	inUse := s.inUse(t)
	t.change(1, load)
	for i := range t.wanted {
		c := &t.cables[i]
		if i >= inUse {
			c.rouse(at)
		}
		if c.learner != nil {
			c.learner.Count(ofRoute)
		}
		awake = max(awake, c.awakeAt)
	}
	return t.finished, awake
}

// release frees the links of a transfer. A link has gone on sending into the next buffer while later ones woke, so it has
// finished that much sooner.
func (s *sleepState) release(t *transfer, now unit.Time) {
	for i, passed := range t.passed {
		part := t.link(i)
		trunk := &s.trunks[part.link]
		finished := now - (t.passed[len(t.passed)-1] - passed)
		trunk.finished = max(trunk.finished, finished)
		if trunk.cables == nil {
			continue
		}
		for i := range trunk.wanted {
			c := &trunk.cables[i]
			c.idleSince = max(c.idleSince, c.awakeAt, finished)
		}
		trunk.change(-1, -part.share*t.peak)
	}
	t.passed = t.passed[:0]
}

func (s *sleepState) inUse(t *trunk) int { return max(t.wanted, s.trunks[t.partner].wanted) }

func (t *trunk) change(transfers int32, load float64) {
	t.transfers += transfers
	t.load += load
	switch {
	case t.transfers == 0:
		t.load = 0
		t.wanted = 0
	case len(t.cables) == 1:
		t.wanted = 1
	default:
		t.wanted = int(max(1, min(math.Ceil(t.load/t.fill-tolerance), float64(len(t.cables)))))
	}
}

// idleFor holds for a cable that no transfer uses.
func (c *cable) idleFor(now unit.Time) unit.Time { return now - c.idleSince }

func (c *cable) rouse(now unit.Time) {
	idle := c.idleFor(now)
	slept := idle > c.threshold // which is negative for a cable that began the run asleep
	if slept {
		unfinished, wake := c.times.Nap(c.profile, idle-c.threshold)
		c.times.Entering += unfinished
		c.times.Waking += wake
		c.awakeAt = now + unfinished + wake
		c.waking = wake
	}
	if c.learner != nil && (idle > 0 || slept) {
		c.threshold = c.learner.Learn(idle, now, c.threshold)
	}
}

// timesOf returns how long one cable of a trunk has spent in each state of sleep so far.
func (s *sleepState) timesOf(t *trunk, index int, now unit.Time) sleep.Times {
	c := &t.cables[index]
	times := c.times
	if ahead := c.awakeAt - now; ahead > 0 { // rouse has booked the whole wake-up, and this much is still to come
		times.Waking -= min(ahead, c.waking)
		times.Entering -= max(0, ahead-c.waking)
	}
	if idle := now - c.idleSince; index >= s.inUse(t) && idle > c.threshold {
		times.Nap(c.profile, idle-c.threshold)
	}
	return times
}
