package packet

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// sleeper is the power state of a link. It needs no timers: what the link did while idle is worked out when the
// next packet wants it.
type sleeper struct {
	timing  *sleepTiming // nil if the link is always on
	partner int32        // the link that sleeps with it: the other direction, or itself
	awakeAt unit.Time    // the end of the latest wake-up
	low     unit.Time    // spent in low power before that
}

type sleepTiming struct{ threshold, sleep, wake unit.Time }

func (e *Engine) addSleepers(tiers []model.Tier) {
	timings := make([]*sleepTiming, len(tiers))
	for i, tier := range tiers {
		if p := tier.Power; p.Sleeps() {
			timings[i] = &sleepTiming{threshold: *p.Threshold, sleep: p.Profile.Sleep, wake: p.Profile.Wake}
			if e.sleepers == nil {
				e.sleepers = make([]sleeper, len(e.links))
			}
		}
	}
	for id := range int32(len(e.sleepers)) {
		if l := e.fabric.Link(e.logical[id]); l.Kind != fabric.Unwired {
			e.sleepers[id] = sleeper{timing: timings[l.Tier], partner: id}
			if tiers[l.Tier].Power.Sleep == "cable" {
				e.sleepers[id].partner = e.trunks[l.Reverse].first + id - e.trunks[e.logical[id]].first
			}
		}
	}
}

// idleSince returns when a link and its partner last had anything to do, or now if a packet waits for either.
func (e *Engine) idleSince(id int32, now unit.Time) unit.Time {
	l, partner := &e.links[id], &e.links[e.sleepers[id].partner]
	if l.firstWaiter != none || partner.firstWaiter != none {
		return now
	}
	return max(l.freeAt, partner.freeAt)
}

// rouse is called when a packet wants a link that had no other waiting. If the link is not awake, it stays
// busy until it is.
func (e *Engine) rouse(id int32, now unit.Time) {
	s := &e.sleepers[id]
	if s.timing == nil {
		return
	}
	if sleepFrom := e.idleSince(id, now) + s.timing.threshold; now > sleepFrom {
		lowFrom := sleepFrom + s.timing.sleep
		s.low += max(0, now-lowFrom)
		s.awakeAt = max(now, lowFrom) + s.timing.wake
		partner := &e.sleepers[s.partner]
		partner.low, partner.awakeAt = s.low, s.awakeAt
		e.links[id].freeAt, e.links[s.partner].freeAt = s.awakeAt, s.awakeAt
	}
}

// lowTime returns how long a link has been in low power so far.
func (e *Engine) lowTime(id int32, now unit.Time) unit.Time {
	if e.sleepers == nil || e.sleepers[id].timing == nil {
		return 0
	}
	s := &e.sleepers[id]
	return s.low + max(0, now-e.idleSince(id, now)-s.timing.threshold-s.timing.sleep)
}
