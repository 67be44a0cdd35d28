package export

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/unit"
)

// Every format gives a device the same name. A job's placement reads these host names back.
const hostPrefix, switchPrefix = "node", "s"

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
	device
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
	fabric.Link
	index    int32
	from, to device
}

// wires yields the links as links does, but takes an adapter for the endpoint that it is part of.
func wires(f *fabric.Fabric) iter.Seq[wire] {
	return func(yield func(wire) bool) {
		adapters := map[int32]device{}
		deviceOf := func(chip int32) device { return cmp.Or(adapters[chip], device{false, chip}) }
		for link, l := range links(f) {
			w := wire{l, link, device{true, l.From}, deviceOf(l.To)}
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
	if w.to.index != w.To {
		return m.RacksOf(w.Reverse)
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
	tiers, used := m.Fabric.Tiers(), map[device]int{}
	plug := func(d device, rack int) end {
		used[d]++
		return end{d, used[d] - 1, rack}
	}
	for w := range wires(m.Fabric) {
		fromRack, toRack := racksOf(m, w)
		for range count(tiers[w.Tier], w) {
			list = append(list, cable{plug(w.from, fromRack), plug(w.to, toRack), tiers[w.Tier], w.Link})
		}
	}
	return list
}

// designed counts the cables of the design itself, whatever parts are bought for them.
func designed(_ string, w wire) int { return int(w.Parallel) }

// devices returns the endpoints and then the chips, each in its rack.
func devices(m *simcore.Machine) []end {
	f := m.Fabric
	list := make([]end, f.Endpoints()+switchCount(f))
	for chip := range switchCount(f) { // faults may leave one without a link
		list[f.Endpoints()+chip].index = int32(chip)
	}
	for w := range wires(f) {
		fromRack, toRack := racksOf(m, w)
		list[w.from.number(f)], list[w.to.number(f)] = end{device: w.from, rack: fromRack}, end{device: w.to, rack: toRack}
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

// bundle is all the cables between two devices.
type bundle struct {
	from, to device
	cables   int
	capacity unit.Rate
	// latency is that of the slowest cable.
	latency unit.Time
}

func bundles(f *fabric.Fabric) (list []bundle) {
	index := map[[2]device]int{}
	for l := range wires(f) {
		i, seen := index[[2]device{l.from, l.to}]
		if !seen {
			i = len(list)
			list = append(list, bundle{from: l.from, to: l.to})
			index[[2]device{l.from, l.to}] = i
		}
		b := &list[i]
		b.cables += int(l.Parallel)
		b.capacity += unit.Rate(l.Parallel) * l.Rate
		b.latency = max(b.latency, l.Latency)
	}
	return list
}

// parallel describes the bundles of more than one cable; it is empty if there is none.
func parallel(all []bundle) string {
	several := slices.DeleteFunc(slices.Clone(all), func(b bundle) bool { return b.cables == 1 })
	if len(several) == 0 {
		return ""
	}
	b := several[0]
	return fmt.Sprintf("%d pairs of devices are joined by parallel cables, such as %s and %s by %d", len(several), b.from, b.to, b.cables)
}

// plainRate returns the rate of all links, and refuses what BookSim has no way to say: trunks and unequal rates.
func plainRate(f *file, m *simcore.Machine) (unit.Rate, error) {
	if found := parallel(bundles(m.Fabric)); found != "" {
		return 0, f.refusef("%s, and BookSim would keep one of each; ns3 and graphml can hold this design", found)
	}
	var rates []string
	equal, tiers := true, m.Fabric.Tiers()
	const mostNamed = 20
	for _, l := range links(m.Fabric) {
		equal = equal && l.Rate == m.EndpointRate()
		if rate := tiers[l.Tier] + " " + l.Rate.String(); len(rates) < mostNamed && !slices.Contains(rates, rate) {
			rates = append(rates, rate)
		}
	}
	if !equal {
		return 0, f.refusef("the links have unequal rates (%s), and all of BookSim's carry one flit a cycle; ns3 and graphml can hold this design", strings.Join(rates, ", "))
	}
	return m.EndpointRate(), nil
}
