package trial

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/network"
	"github.com/netdse/netdse/simcore/model"
)

// cableUse returns the mean states of the cables of each tier and length.
func cableUse(m *network.Machine, usage []model.States) (uses []model.CableUse) {
	for _, group := range m.Inventory.CableGroups() {
		use := model.CableUse{Tier: group.Tier, Metres: group.Metres}
		for _, link := range group.Links {
			u := &usage[link]
			part := float64(m.Working().Link(link).Parallel) / float64(2*group.Count)
			// A failed cable stays plugged in and awake.
			use.Idle += float64(m.Fabric.Link(link).Parallel)/float64(2*group.Count) - part
			use.Utilisation += float64(part * u.Utilisation)
			use.Idle += float64(part * u.Idle)
			use.Entering += float64(part * u.Entering)
			use.Waking += float64(part * u.Waking)
			use.LowPower += float64(part * u.LowPower)
			use.Deep += float64(part * u.Deep)
		}
		uses = append(uses, use)
	}
	return uses
}

// linkUse returns the use of the busiest links, or of all.
func linkUse(m *network.Machine, usage []model.States, all bool) []model.LinkUse {
	const busiestKept = 5
	f := m.Working()
	busierFirst := func(a, b int32) int { return cmp.Compare(usage[b].Utilisation, usage[a].Utilisation) }
	var links []int32
	for link := range int32(len(usage)) {
		if f.Link(link).Kind == fabric.Unwired || f.InsideAdapter(link) || !m.Inventory.Bought(link) {
			continue
		}
		if all {
			links = append(links, link)
		} else if len(links) < busiestKept || usage[link].Utilisation > usage[links[busiestKept-1]].Utilisation {
			links = append(links, link)
			slices.SortStableFunc(links, busierFirst)
			links = links[:min(len(links), busiestKept)]
		}
	}
	uses := make([]model.LinkUse, len(links))
	tiers := f.Tiers()
	for i, link := range links {
		l := f.Link(link)
		uses[i] = model.LinkUse{Tier: tiers[l.Tier], Kind: f.CableKind(link).String(), States: usage[link]}
		uses[i].From, uses[i].To = f.Ends(link)
	}
	return uses
}
