// Package sleep holds the mechanisms of link power management, for any engine: the states that an idle link passes
// through, the policies that set its threshold, and POWAR's count of links. None of them needs a timer.
package sleep

import (
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Times is how long a link has spent in each of the states in which it is not awake.
type Times struct{ Entering, Low, Deep, Waking unit.Time }

// Nap adds the states of a link that began to sleep the given time ago. It returns how much longer the link needs
// to finish entering a mode, which cannot be cut short, and the time to wake from that mode.
func (t *Times) Nap(p *model.Profile, length unit.Time) (unfinished, wake unit.Time) {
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

// Doze returns about how long a link takes to settle, on routes of so many links: to learn its threshold, if it does, and
// to reach its deepest mode when idle.
func Doze(p *model.Power, links float64) unit.Time {
	if p.Learns() {
		return descent(p.Profile) + wakeUpsToLearnFrom*FirstThreshold(p, links)
	}
	return descent(p.Profile) + *p.Threshold
}
