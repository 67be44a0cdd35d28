package simcore

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/walk"
	"github.com/netdse/netdse/simcore/unit"
)

// Structure is what a machine is made of, whatever its traffic.
type Structure struct {
	Endpoints, Chips, Racks int
	// Links counts the cables between chips.
	Links int
	// Radix is the ports bought on each chip, and NetworkPorts the most that one uses for other chips.
	Radix, NetworkPorts int
	VCsNeeded           int
	// Diameter and MeanDistance are of the shortest paths between endpoints, in links between chips.
	Diameter     int
	MeanDistance float64
	// SampledDistances says that those two come from a sample of the chips.
	SampledDistances bool
	Cables           []Cables
	// Splits lists, for twin switches, the ports on chip 0 at each stage, as switch.split takes them.
	Splits string
	// Notes lists what building the network had to do other than was asked.
	Notes []string
}

// Cables counts the cables of one tier and length.
type Cables struct {
	Tier   string
	Metres float64
	Rate   unit.Rate
	Count  int
}

// Structure counts the machine's parts and measures its distances.
func (m *Machine) Structure() Structure {
	f, distances := m.Fabric, walk.Measure(m.Fabric)
	s := Structure{
		Endpoints: f.Endpoints(), Chips: f.Chips(), Racks: m.Racks, VCsNeeded: m.vcsNeeded, Notes: m.notes,
		Diameter: distances.Diameter(), MeanDistance: distances.Mean(), SampledDistances: distances.Sampled,
	}
	s.Radix, s.NetworkPorts = m.Ports()
	s.Radix, s.Splits = max(s.Radix, m.portsAskedFor()), m.splits
	for _, group := range m.cableGroups() {
		if s.Cables = append(s.Cables, group.Cables); group.Tier != fabric.EndpointTier {
			s.Links += group.Count
		}
	}
	return s
}

type cableGroup struct {
	Cables
	tier  uint8
	links []int32 // both directions
}

func (m *Machine) groupCables() []cableGroup {
	var groups []cableGroup
	names := m.Fabric.Tiers()
	for link := range int32(m.Fabric.Links()) {
		l := m.Fabric.Link(link)
		if l.Kind == fabric.Unwired || link > l.Reverse {
			continue
		}
		i, found := slices.BinarySearchFunc(groups, l, func(g cableGroup, l fabric.Link) int {
			return cmp.Or(cmp.Compare(g.tier, l.Tier), cmp.Compare(g.Metres, float64(l.Metres)))
		})
		if !found {
			groups = slices.Insert(groups, i, cableGroup{Cables: Cables{Tier: names[l.Tier], Metres: float64(l.Metres), Rate: l.Rate}, tier: l.Tier})
		}
		groups[i].Count += int(l.Parallel)
		groups[i].links = append(groups[i].links, link, l.Reverse)
	}
	return groups
}
