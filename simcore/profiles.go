package simcore

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// TierRate returns the rate of one cable of a tier. In a fabric from a file, that of the endpoints' cables stands for all.
func (b *Blueprint) TierRate(name string) unit.Rate {
	n := &b.Network
	if name == fabric.HostTier {
		return n.Tier(name).Rate
	}
	return cmp.Or(n.Link.Tiers[name].Rate, b.Shape.EndpointRate, n.Link.Rate)
}

// SleepingTiers returns the tiers whose links may sleep.
func (b *Blueprint) SleepingTiers() []string {
	tiers := append([]string{fabric.EndpointTier}, b.Shape.Tiers...)
	for name := range b.Network.Link.Tiers { // a family may list "level#" for these
		tiers = append(tiers, name)
	}
	slices.Sort(tiers)
	return slices.DeleteFunc(slices.Compact(tiers), func(name string) bool { return !b.Network.Tier(name).Power.Sleeps() })
}

// resolveProfiles gives links that sleep, and name no profile, the one for their rate. It changes Link.Tiers in place.
func (b *Blueprint) resolveProfiles() {
	n := &b.Network
	usual := model.ProfileFor(b.TierRate(""))
	for name, tier := range n.Link.Tiers {
		power := *n.Tier(name).Power
		own := model.ProfileFor(b.TierRate(name))
		if power.Sleeps() && power.Profile == nil && (tier.Power != nil || own.Name != usual.Name) {
			power.Profile = &own
			tier.Power = &power
			n.Link.Tiers[name] = tier
		}
	}
	if n.Power.Sleeps() && n.Power.Profile == nil {
		n.Power.Profile = &usual
	}
}
