package export

import (
	"cmp"
	"iter"
	"strconv"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/fabric"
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
}

// wires yields the links as links does, but takes an adapter for the endpoint that it is part of.
func wires(f *fabric.Fabric) iter.Seq[wire] {
	return func(yield func(wire) bool) {
		adapters := map[int32]device{}
		deviceOf := func(chip int32) device { return cmp.Or(adapters[chip], device{index: chip}) }
		for link, l := range links(f) {
			w := wire{link: l, index: link, from: device{host: true, index: l.From}, to: deviceOf(l.To)}
			if l.Kind != fabric.Injection {
				w.from = deviceOf(l.From)
				if w.to.host {
					w.from, w.to = w.to, w.from
				}
			} else if f.Chip(l.To).Role == fabric.Adapter {
				adapters[l.To] = w.from
				continue
			}
			if !yield(w) {
				return
			}
		}
	}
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
	if w.to.index != w.link.To {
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
func cables(m *simcore.Machine, count func(tier string, w wire) int) (list []cable) {
	tiers := m.Fabric.Tiers()
	used := map[device]int{}
	plug := func(d device, rack int) end {
		used[d]++
		return end{device: d, port: used[d] - 1, rack: rack}
	}
	for w := range wires(m.Fabric) {
		fromRack, toRack := racksOf(m, w)
		tier := tiers[w.link.Tier]
		for range count(tier, w) {
			list = append(list, cable{from: plug(w.from, fromRack), to: plug(w.to, toRack), tier: tier, link: w.link})
		}
	}
	return list
}

// designed counts the cables of the design itself, whatever parts are bought for them.
func designed(_ string, w wire) int { return int(w.link.Parallel) }

// devices returns the endpoints and then the chips, each in its rack.
func devices(m *simcore.Machine) []end {
	f := m.Fabric
	list := make([]end, f.Endpoints()+switchCount(f))
	for chip := range switchCount(f) { // faults may leave one without a link
		list[f.Endpoints()+chip].device.index = int32(chip)
	}
	for w := range wires(f) {
		fromRack, toRack := racksOf(m, w)
		list[w.from.number(f)] = end{device: w.from, rack: fromRack}
		list[w.to.number(f)] = end{device: w.to, rack: toRack}
	}
	return list
}

// number counts the endpoints first, and then the chips.
func (d device) number(f *fabric.Fabric) int {
	if d.host {
		return int(d.index)
	}
	return f.Endpoints() + int(d.index)
}
