package sleep

import (
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Cable is the power state of a cable, or of one direction if that sleeps by itself. It needs no timer: what it did
// while idle is worked out when it is next wanted. Setup makes one.
type Cable struct {
	tier   *tier   // nil if it is always on
	lesson *lesson // nil unless it learns
	// threshold holds for the current gap. It is negative for a cable that began the run asleep.
	threshold         unit.Time
	wakeFrom, awakeAt unit.Time // the latest wake-up
	times             Times     // up to its end
}

// AlwaysOn returns a cable that never sleeps.
func AlwaysOn() Cable { return Cable{threshold: unit.Never} }

// CanSleep reports whether the cable ever does.
func (c *Cable) CanSleep() bool { return c.tier != nil }

// Asleep reports whether the cable has begun to sleep, if it has been idle for so long.
func (c *Cable) Asleep(idle unit.Time) bool { return idle > c.threshold }

// AwakeAt returns the end of the latest wake-up, which may lie ahead.
func (c *Cable) AwakeAt() unit.Time { return c.awakeAt }

// Brief returns an idle time that is of no account to the cable, so that Wake need not be told of it. It holds for the
// rest of the run, unless the cable is retired.
func (c *Cable) Brief() unit.Time {
	switch {
	case c.threshold < 0: // even a packet at time 0 must wake it
		return -1
	case c.lesson != nil:
		return 0
	}
	return c.threshold
}

// Wake ends an idle gap of the given length, because something wants the cable now. It reports whether the cable
// slept, in which case it cannot send before AwakeAt.
func (c *Cable) Wake(idle, now unit.Time) (slept bool) {
	slept = c.Asleep(idle)
	if slept {
		unfinished, wake := c.times.addSleep(c.tier.power.Profile, idle-c.threshold)
		c.times.Entering += unfinished
		c.times.Waking += wake
		c.wakeFrom = now + unfinished
		c.awakeAt = c.wakeFrom + wake
		c.threshold = c.tier.threshold
	}
	if l := c.lesson; l != nil && (idle > 0 || slept) {
		l.past.Threshold = l.learner.Learn(l.past, l.wholeGap(idle, now), now)
		c.threshold = l.past.Threshold
	}
	return slept
}

// Count tells a cable that learns of a packet that it sends, given 1 over the links of the packet's route.
func (c *Cable) Count(routeShare float32) {
	if l := c.lesson; l != nil {
		l.past.Packets++
		l.past.RouteShares += float64(routeShare)
	}
}

// Retire puts a cable that nothing has used since time 0 into its deepest mode, as if it had been idle for ever.
func (c *Cable) Retire(now unit.Time) {
	c.threshold = min(c.threshold, now-descent(c.tier.power.Profile))
}

// Spent returns how long a cable that is in use has spent in each state of sleep so far.
func (c *Cable) Spent(now unit.Time) Times {
	times := c.times
	// Wake has booked a whole wake-up, of which some may be still to come.
	times.Entering -= max(0, c.wakeFrom-now)
	times.Waking -= max(0, c.awakeAt-max(now, c.wakeFrom))
	return times
}

// SpentIdle is Spent for a cable that has been idle for the given time.
func (c *Cable) SpentIdle(idle, now unit.Time) Times {
	times := c.Spent(now)
	if c.Asleep(idle) {
		times.addSleep(c.tier.power.Profile, idle-c.threshold)
	}
	return times
}

// Times is how long a link has spent in each of the states in which it is not awake.
type Times struct{ Entering, Low, Deep, Waking unit.Time }

// Plus returns the sums of two.
func (t Times) Plus(u Times) Times {
	t.Entering += u.Entering
	t.Low += u.Low
	t.Deep += u.Deep
	t.Waking += u.Waking
	return t
}

// Minus returns what has been added since an earlier count.
func (t Times) Minus(u Times) Times {
	t.Entering -= u.Entering
	t.Low -= u.Low
	t.Deep -= u.Deep
	t.Waking -= u.Waking
	return t
}

// LowPower returns the time in either mode.
func (t Times) LowPower() unit.Time { return t.Low + t.Deep }

// addSleep adds the states of a link that began to sleep the given time ago. It returns how much longer the link needs
// to finish entering a mode, which cannot be cut short, and the time to wake from that mode.
func (t *Times) addSleep(p *model.Profile, length unit.Time) (unfinished, wake unit.Time) {
	t.Entering += min(length, p.Sleep)
	length -= p.Sleep
	if length <= 0 {
		return -length, p.Wake
	}
	deep := p.Deep
	if deep == nil || length <= deep.After {
		t.Low += length
		return 0, p.Wake
	}
	t.Low += deep.After
	length -= deep.After
	t.Entering += min(length, deep.Sleep)
	t.Deep += max(0, length-deep.Sleep)
	return max(0, deep.Sleep-length), deep.Wake
}

// descent returns the time from the end of the threshold until a link is in its deepest mode.
func descent(p *model.Profile) unit.Time {
	if p.Deep != nil {
		return p.Sleep + p.Deep.After + p.Deep.Sleep
	}
	return p.Sleep
}
