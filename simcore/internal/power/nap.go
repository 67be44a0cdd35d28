// Package power holds the mechanisms of link power management, for any engine: the states that an idle link passes
// through, the policies that set its threshold, and POWAR's count of links. None of them needs a timer.
package power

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
	if length -= p.Sleep; length <= 0 {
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

// Doze returns about how long an idle link takes to settle into its deepest mode, on routes of so many links.
func Doze(p *model.Power, links float64) unit.Time {
	doze := p.Profile.Sleep
	if deep := p.Profile.Deep; deep != nil {
		doze += deep.After + deep.Sleep
	}
	if p.Learns() {
		const wakeUpsToLearnFrom = 4
		return doze + wakeUpsToLearnFrom*FirstThreshold(p, links)
	}
	return doze + *p.Threshold
}
