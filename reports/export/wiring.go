package export

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/fabric/fabricfile"
	"github.com/netdse/netdse/simcore/unit"
)

// Every format gives a device the same name. A job's placement reads these host names back.
const (
	hostPrefix   = "node"
	switchPrefix = "s"
)

// device is an endpoint or a chip.
type device struct {
	host  bool
	index int32
}

func (d device) String() string {
	if d.host {
		return hostPrefix + strconv.Itoa(int(d.index))
	}
	return switchPrefix + strconv.Itoa(int(d.index))
}

// end is where a cable is plugged in.
type end struct {
	device     device
	port, rack int
}

// cable is one cable of a link, which has several if it is a trunk.
type cable struct {
	from, to end
	tier     string
	link     fabric.Link
}

// links yields each two-way link once, those of the endpoints first.
func links(f *fabric.Fabric) iter.Seq2[int32, fabric.Link] {
	return func(yield func(int32, fabric.Link) bool) {
		for i := range int32(f.Links()) {
			link := (i + int32(f.Ports())) % int32(f.Links())
			if l := f.Link(link); l.Kind != fabric.Unwired && link < l.Reverse && !yield(link, l) {
				return
			}
		}
	}
}

// wire is a two-way link between two devices.
type wire struct {
	link     fabric.Link
	index    int32
	from, to device
	// reversed says that the link runs from the second device to the first.
	reversed bool
}

// wires yields the links as links does, but takes an adapter for the endpoint that it is part of.
func wires(f *fabric.Fabric) iter.Seq[wire] { return wiresOf(f, isAdapter) }

// folding says which chips are part of their endpoints, as opposed to devices of their own.
type folding func(fabric.Role) bool

// isAdapter is the folding of the formats whose hosts cannot forward. An accelerator is a switch with one host there.
func isAdapter(role fabric.Role) bool { return role == fabric.Adapter }

// asBuilt is the folding of the formats that can show every device as it is.
func asBuilt(role fabric.Role) bool { return role.IsEndpoint() }

func wiresOf(f *fabric.Fabric, folded folding) iter.Seq[wire] {
	return func(yield func(wire) bool) {
		owners := map[int32]device{}
		deviceOf := func(chip int32) device { return cmp.Or(owners[chip], device{index: chip}) }
		for link, l := range links(f) {
			w := wire{link: l, index: link, from: device{host: true, index: l.From}, to: deviceOf(l.To)}
			if l.Kind != fabric.Injection {
				w.from = deviceOf(l.From)
				w.reversed = w.to.host && (!w.from.host || w.to.index < w.from.index)
				if w.reversed {
					w.from, w.to = w.to, w.from
				}
			} else if folded(f.Chip(l.To).Role) {
				owners[l.To] = w.from
				continue
			}
			if !yield(w) {
				return
			}
		}
	}
}

// kindOf returns what a device is, in the words that a fabric file reads back.
func kindOf(f *fabric.Fabric, d device) string {
	switch {
	case d.host && f.Chip(f.Home(d.index)).Role == fabric.Accelerator:
		return fabricfile.KindForwarder
	case d.host:
		return fabricfile.KindEndpoint
	case f.Chip(d.index).Role == fabric.HostSwitch:
		return fabricfile.KindHostSwitch
	}
	return fabricfile.KindSwitch
}

// hasAccelerators reports whether some endpoints pass on the packets of others.
func hasAccelerators(f *fabric.Fabric) bool {
	for chip := range int32(f.Chips()) {
		if f.Chip(chip).Role == fabric.Accelerator {
			return true
		}
	}
	return false
}

// switchCount returns the number of chips that are devices. Adapters are the last chips.
func switchCount(f *fabric.Fabric) int {
	count := f.Chips()
	for count > 0 && f.Chip(int32(count-1)).Role == fabric.Adapter {
		count--
	}
	return count
}

// racksOf returns the racks of a wire's two devices.
func racksOf(m *simcore.Machine, w wire) (from, to int) {
	if w.reversed {
		return m.RacksOf(w.link.Reverse)
	}
	return m.RacksOf(w.index)
}

// nameOf returns what the file of a network calls a device, which must have names.
func nameOf(m *simcore.Machine, d device) string {
	if d.host {
		return m.Shape.Names.Endpoints[d.index]
	}
	return m.Shape.Names.Chips[d.index]
}

// cables gives every cable its own port at each end, counted from 0. The function says how many cables a link has.
func cables(m *simcore.Machine, folded folding, count func(tier string, w wire) int) (list []cable) {
	tiers := m.Fabric.Tiers()
	used := map[device]int{}
	plug := func(d device, rack int) end {
		used[d]++
		return end{device: d, port: used[d] - 1, rack: rack}
	}
	for w := range wiresOf(m.Fabric, folded) {
		fromRack, toRack := racksOf(m, w)
		tier := tiers[w.link.Tier]
		if tier == fabric.HostTier {
			w.link.Rate *= unit.Rate(m.Planes()) // each plane is simulated with a share of it
		}
		for range count(tier, w) {
			list = append(list, cable{from: plug(w.from, fromRack), to: plug(w.to, toRack), tier: tier, link: w.link})
		}
	}
	return list
}

// designed counts the cables of the design itself, whatever parts are bought for them.
func designed(_ string, w wire) int { return int(w.link.Parallel) }

// devices returns the endpoints and then the chips, each in its rack.
func devices(m *simcore.Machine, folded folding) []end {
	f := m.Fabric
	list := make([]end, f.Endpoints()+switchCount(f))
	for chip := range switchCount(f) { // faults may leave one without a link
		list[f.Endpoints()+chip].device.index = int32(chip)
	}
	for endpoint := range int32(f.Endpoints()) {
		list[endpoint].device = device{host: true, index: endpoint}
	}
	for w := range wiresOf(f, folded) {
		fromRack, toRack := racksOf(m, w)
		list[w.from.number(f)] = end{device: w.from, rack: fromRack}
		list[w.to.number(f)] = end{device: w.to, rack: toRack}
	}
	return slices.DeleteFunc(list, func(at end) bool { return !at.device.host && folded(f.Chip(at.device.index).Role) })
}

// number counts the endpoints first, and then the chips.
func (d device) number(f *fabric.Fabric) int {
	if d.host {
		return int(d.index)
	}
	return f.Endpoints() + int(d.index)
}
