package simcore

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
	"github.com/netdse/netdse/simcore/model"
)

// Structure counts the machine's parts, in all planes, and measures its distances.
func (m *Machine) Structure() model.Structure {
	f := m.Fabric
	distances := routewalk.Measure(m.plan.Fabric)
	planes := m.Planes()
	s := model.Structure{
		Endpoints: m.inRanks(m.Shape).Endpoints, Racks: m.racksInUse(), VCsNeeded: m.vcsNeeded, Notes: m.notes, Splits: m.splits,
		Diameter: distances.Diameter(), MeanDistance: distances.Mean(), SampledDistances: distances.Sampled,
	}
	for chip := range int32(f.Chips()) {
		if role := f.Chip(chip).Role; role == fabric.Switch {
			s.Chips += planes
		} else if role != fabric.Adapter { // which switches nothing
			s.Chips++
		}
	}
	s.Radix, s.NetworkPorts = m.Ports()
	s.Boxes = m.boxes()
	for i := range s.Boxes {
		s.Radix = max(s.Radix, s.Boxes[i].Ports)
		s.Boxes[i].Count *= planes
	}
	for _, group := range m.cableGroups() {
		for _, c := range group.byRate {
			if c.Tier != fabric.HostTier { // those are bought with the hosts
				c.Count *= planes
				c.NICs *= planes
				s.Cables = append(s.Cables, c)
			}
			if c.Tier != fabric.EndpointTier {
				s.Links += c.Count
			}
		}
	}
	return s
}

// cableGroup is the cables of one tier and length.
type cableGroup struct {
	model.Cables
	byRate []model.Cables
	tier   uint8
	links  []int32 // both directions
}

func (m *Machine) groupCables() []cableGroup {
	var groups []cableGroup
	f, names := m.Fabric, m.Fabric.Tiers()
	for link := range int32(f.Links()) {
		l := f.Link(link)
		if l.Kind == fabric.Unwired || link > l.Reverse || f.InsideEndpoint(link) || !m.Bought(link) {
			continue
		}
		i, found := slices.BinarySearchFunc(groups, l, func(g cableGroup, l fabric.Link) int {
			return cmp.Or(cmp.Compare(g.tier, l.Tier), cmp.Compare(g.Metres, float64(l.Metres)))
		})
		if !found {
			groups = slices.Insert(groups, i, cableGroup{Cables: model.Cables{Tier: names[l.Tier], Metres: float64(l.Metres)}, tier: l.Tier})
		}
		groups[i].add(l, m.endsAtEndpoints(l))
		groups[i].links = append(groups[i].links, link, l.Reverse)
	}
	return groups
}

func (m *Machine) endsAtEndpoints(l fabric.Link) (ends int) {
	if l.Kind == fabric.Injection {
		return 1
	}
	for _, chip := range [...]int32{l.From, l.To} {
		if m.Fabric.Chip(chip).Role.IsEndpoint() {
			ends++
		}
	}
	return ends
}

func (g *cableGroup) add(l fabric.Link, endsAtEndpoints int) {
	onBoard := l.Kind == fabric.Internal && endsAtEndpoints > 0
	i := slices.IndexFunc(g.byRate, func(c model.Cables) bool { return c.Rate == l.Rate && c.OnBoard == onBoard })
	if i < 0 {
		i = len(g.byRate)
		g.byRate = append(g.byRate, model.Cables{Tier: g.Tier, Metres: g.Metres, Rate: l.Rate, OnBoard: onBoard})
	}
	g.Count += int(l.Parallel)
	g.byRate[i].Count += int(l.Parallel)
	if !onBoard {
		g.byRate[i].NICs += endsAtEndpoints * int(l.Parallel)
	}
}
