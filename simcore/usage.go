package simcore

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
)

func (m *Machine) cableUse(usage []model.States) (uses []model.CableUse) {
	for _, group := range m.cableGroups() {
		use := model.CableUse{Tier: group.Tier, Metres: group.Metres}
		for _, link := range group.links {
			u := &usage[link]
			part := float64(m.plan.Fabric.Link(link).Parallel) / float64(2*group.Count)
			use.Idle += float64(m.Fabric.Link(link).Parallel)/float64(2*group.Count) - part // a failed cable stays plugged in and awake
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

func (m *Machine) linkUse(usage []model.States, all bool) []model.LinkUse {
	const busiestKept = 5
	var links []int32
	for link := range int32(len(usage)) {
		if m.Fabric.Link(link).Kind == fabric.Unwired || m.Fabric.InsideAdapter(link) || !m.Bought(link) {
			continue
		}
		if all {
			links = append(links, link)
		} else if len(links) < busiestKept || usage[link].Utilisation > usage[links[busiestKept-1]].Utilisation {
			links = append(links, link)
			slices.SortStableFunc(links, func(a, b int32) int { return cmp.Compare(usage[b].Utilisation, usage[a].Utilisation) })
			links = links[:min(len(links), busiestKept)]
		}
	}
	uses := make([]model.LinkUse, len(links))
	tiers := m.Fabric.Tiers()
	for i, link := range links {
		l := m.Fabric.Link(link)
		uses[i] = model.LinkUse{Tier: tiers[l.Tier], Kind: m.Fabric.CableKind(link).String(), States: usage[link]}
		uses[i].From, uses[i].To = m.Fabric.Ends(link)
	}
	return uses
}
