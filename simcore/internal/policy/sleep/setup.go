package sleep

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Setup makes the power states of the cables of one run, for any engine.
type Setup struct {
	fabric     *fabric.Fabric
	tiers      []tier
	lessons    *Lessons
	routeLinks float64
}

// tier is what the cables of one tier have in common.
type tier struct {
	power  *model.Power
	learns bool
	// threshold is 0 unless it is fixed.
	threshold unit.Time
}

// NewSetup returns nil if no tier of the fabric sleeps. The lessons may be nil, and routeLinks is the mean number of
// links on a route.
func NewSetup(f *fabric.Fabric, n *model.Network, lessons *Lessons, routeLinks float64) *Setup {
	s := &Setup{fabric: f, lessons: lessons, routeLinks: routeLinks}
	sleeps := false
	for _, name := range f.Tiers() {
		p := n.Tier(name).Power
		threshold, _ := FixedThreshold(p)
		s.tiers = append(s.tiers, tier{power: p, learns: Learns(p), threshold: threshold})
		sleeps = sleeps || p.Sleeps()
	}
	if !sleeps {
		return nil
	}
	return s
}

// Learns reports whether any tier does, and so needs its packets counted.
func (s *Setup) Learns() bool {
	for _, t := range s.tiers {
		if t.learns {
			return true
		}
	}
	return false
}

func (s *Setup) tierOf(link int32) *tier { return &s.tiers[s.fabric.Link(link).Tier] }

// Sleeps reports whether the cables of a link of the fabric can.
func (s *Setup) Sleeps(link int32) bool {
	isCable := s.fabric.Link(link).Kind != fabric.Unwired && !s.fabric.InsideEndpoint(link)
	return isCable && s.tierOf(link).power.Sleeps()
}

// Paired reports whether the two directions of a link that sleeps do so together. Each of its cables then has one
// state for both.
func (s *Setup) Paired(link int32) bool { return s.tierOf(link).power.SleepsInPairs() }

// NewCable returns the state of one more cable of a link that sleeps. The function returns for how long that cable has
// had nothing to do, and is called when the run ends.
func (s *Setup) NewCable(link int32, idleFor func(now unit.Time) unit.Time) Cable {
	t := s.tierOf(link)
	if !t.learns {
		return Cable{tier: t, threshold: t.threshold}
	}
	l := s.lessons.next(t.power, s.routeLinks)
	l.idleFor = idleFor
	return Cable{tier: t, lesson: l, threshold: l.firstThreshold(t.power.Profile)}
}
