package simcore

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// chipPorts returns the cables at a chip: those to other chips, and all of them.
func (m *Machine) chipPorts(chip int32) (network, all int) {
	f := m.Fabric
	for link := f.Out(chip, 0); link < f.Out(chip+1, 0); link++ {
		network += int(f.Link(link).Parallel)
	}
	return network, network + f.Chip(chip).Endpoints*m.tiers[0].Parallel
}

// Ports returns the most ports that any switch uses, and the most that any uses for other chips.
func (m *Machine) Ports() (radix, network int) {
	for chip := range int32(m.Fabric.Chips()) {
		if m.Fabric.Chip(chip).Role == fabric.Switch {
			toChips, all := m.chipPorts(chip)
			radix = max(radix, all)
			network = max(network, toChips)
		}
	}
	return radix, network
}

// packs reports whether small switches share a box.
func (b *Blueprint) packs() bool {
	return *cmp.Or(b.Network.Topology.Pack, &b.Shape.Packs) && b.Network.Topology.Radix > 0 && b.twins == nil
}

// resolvePacking makes packing part of the shape's identity, where it has an effect.
func (b *Blueprint) resolvePacking() {
	if !b.packs() {
		return
	}
	b.Shape.Identity += " packed"
	if !b.Shape.Packs {
		b.Shape.Label += " packed"
	}
}

// fastestPorts returns the rate of each chip's fastest cable.
func (m *Machine) fastestPorts() []unit.Rate {
	rates := make([]unit.Rate, m.Fabric.Chips())
	for link := range int32(m.Fabric.Links()) {
		if l := m.Fabric.Link(link); l.Kind != fabric.Unwired && l.Kind != fabric.Injection {
			rates[l.From] = max(rates[l.From], l.Rate)
		}
	}
	return rates
}

// boxKinds returns the ports and the rate of each switch, by chip; zero for other chips. A network is built of one model,
// except that switches which exist already, and those between accelerators, are each what they need to be.
func (m *Machine) boxKinds() []model.Boxes {
	f, rates := m.Fabric, m.fastestPorts()
	radix, _ := m.Ports()
	usual := model.Boxes{Ports: max(radix, m.portsAskedFor()), Rate: slices.Max(rates)}
	kinds := make([]model.Boxes, f.Chips())
	for chip := range int32(f.Chips()) {
		c := f.Chip(chip)
		if c.Role != fabric.Switch {
			continue
		}
		_, used := m.chipPorts(chip)
		switch ownRate := cmp.Or(rates[chip], usual.Rate); {
		case c.Bought > 0:
			kinds[chip] = model.Boxes{Ports: max(c.Bought, used), Rate: ownRate}
		case m.accelerated:
			kinds[chip] = model.Boxes{Ports: cmp.Or(m.Network.Topology.Radix, used), Rate: ownRate}
		default:
			kinds[chip] = usual
		}
	}
	return kinds
}

// boxes returns the switches of one plane.
func (m *Machine) boxes() (boxes []model.Boxes) {
	type shelf struct {
		rack int
		model.Boxes
	}
	f, kinds := m.Fabric, m.boxKinds()
	free := map[shelf]int{} // the ports left in the box that is being filled
	for chip := range int32(f.Chips()) {
		c, kind := f.Chip(chip), kinds[chip]
		if c.Role != fabric.Switch {
			continue
		}
		if m.packs() && c.Bought == 0 {
			at := shelf{m.floor.Rack(chip), kind}
			_, used := m.chipPorts(chip)
			free[at] -= used
			if free[at] >= 0 {
				continue
			}
			free[at] = kind.Ports - used
		}
		i := slices.IndexFunc(boxes, func(b model.Boxes) bool { return b.Ports == kind.Ports && b.Rate == kind.Rate })
		if i < 0 {
			i = len(boxes)
			boxes = append(boxes, kind)
		}
		boxes[i].Count++
	}
	return boxes
}
