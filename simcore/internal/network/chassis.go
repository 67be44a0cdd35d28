package network

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// A switch with more ports than any chip on sale is a chassis: several stages of chips in one box. It is one chip of
// the fabric, and a packet takes switch.latency for each of its stages.

// Chassis returns the sizes of switch on which the network's timing may depend; nil if one chip is large enough.
func (b *Blueprint) Chassis() model.SwitchSizes {
	n := &b.Network
	isChassis := func(s model.SwitchSize) bool { return s.Stages > 1 }
	if n.Switch.OneChip || !slices.ContainsFunc(n.SwitchSizes, isChassis) {
		return nil
	}
	if b.Shape.Names != nil { // a file states its own ports and rates, which only building shows
		return n.SwitchSizes
	}
	rate := n.Link.Rate
	parallel := n.Tier(fabric.EndpointTier).Parallel
	for name, tier := range n.Link.Tiers {
		if name != fabric.HostTier {
			rate = max(rate, tier.Rate)
			parallel = max(parallel, tier.Parallel)
		}
	}
	mostPorts := max(n.Topology.Radix, b.Shape.Radix*parallel)
	if b.twins != nil {
		mostPorts = max(mostPorts, portsAskedFor(b))
	}
	oneChip := func(s model.SwitchSize) bool { return s.Stages == 1 && s.Ports >= mostPorts && s.Rate >= rate }
	if slices.ContainsFunc(n.SwitchSizes, oneChip) {
		return nil
	}
	return n.SwitchSizes
}

// ChipLatency returns the time of one chip, which is the study's switch.latency.
func (b *Blueprint) ChipLatency() unit.Time { return b.Network.Switch.Latency - b.chassisLatency }

// timeChassis gives the machine the time of the stages. The models know one latency for all switches, which takes the
// stages that all have. Where some have more, each of their cables takes half of the rest, as a packet crosses two.
func timeChassis(m *Machine) {
	sizes := m.Blueprint.Chassis()
	if sizes == nil {
		return
	}
	f := m.Fabric
	stages := make([]int, f.Chips())
	common := math.MaxInt
	for chip, kind := range m.Inventory.boxKinds() {
		if f.Chip(int32(chip)).Role != fabric.Adapter { // which takes no time
			stages[chip] = sizes.Stages(kind.Ports, kind.Rate)
			common = min(common, stages[chip])
		}
	}
	if slices.Max(stages) <= 1 {
		return
	}
	timed := *m.Blueprint
	perChip := timed.ChipLatency()
	timed.Network.Switch.Latency = unit.Time(common) * perChip
	timed.chassisLatency = timed.Network.Switch.Latency - perChip
	m.Blueprint = &timed

	further := func(chip int32) unit.Time { return unit.Time(max(0, stages[chip]-common)) * perChip / 2 }
	m.Fabric = f.WithCables(func(link int32) fabric.Cable {
		l := f.Link(link)
		if l.Kind != fabric.Injection {
			l.Latency += further(l.From)
		}
		if l.Kind != fabric.Ejection {
			l.Latency += further(l.To)
		}
		return l.Cable
	})
}
