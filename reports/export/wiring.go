package export

import (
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

func devicesOf(l fabric.Link) (from, to device) {
	return device{l.Kind == fabric.Injection, l.From}, device{false, l.To}
}

// cables gives every cable its own port at each end, counted from 0. The function says how many cables a link has.
func cables(m *simcore.Machine, count func(tier string, l fabric.Link) int) (list []cable) {
	tiers, used := m.Fabric.Tiers(), map[device]int{}
	plug := func(d device, rack int) end {
		used[d]++
		return end{d, used[d] - 1, rack}
	}
	for link, l := range links(m.Fabric) {
		from, to := devicesOf(l)
		fromRack, toRack := m.RacksOf(link)
		for range count(tiers[l.Tier], l) {
			list = append(list, cable{plug(from, fromRack), plug(to, toRack), tiers[l.Tier], l})
		}
	}
	return list
}

// designed counts the cables of the design itself, whatever parts are bought for them.
func designed(_ string, l fabric.Link) int { return int(l.Parallel) }

// devices returns the endpoints and then the chips, each in its rack.
func devices(m *simcore.Machine) []end {
	f := m.Fabric
	list := make([]end, f.Endpoints()+f.Chips())
	for link, l := range links(f) {
		from, to := devicesOf(l)
		fromRack, toRack := m.RacksOf(link)
		list[from.number(f)], list[to.number(f)] = end{device: from, rack: fromRack}, end{device: to, rack: toRack}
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
	for _, l := range links(f) {
		from, to := devicesOf(l)
		i, seen := index[[2]device{from, to}]
		if !seen {
			i, list = len(list), append(list, bundle{from: from, to: to})
			index[[2]device{from, to}] = i
		}
		b := &list[i]
		b.cables, b.capacity, b.latency = b.cables+int(l.Parallel), b.capacity+unit.Rate(l.Parallel)*l.Rate, max(b.latency, l.Latency)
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
	equal := true
	for _, name := range m.Fabric.Tiers() {
		rate := m.Network.Tier(name).Rate
		rates, equal = append(rates, name+" "+rate.String()), equal && rate == m.EndpointRate()
	}
	if !equal {
		return 0, f.refusef("the links have unequal rates (%s), and all of BookSim's carry one flit a cycle; ns3 and graphml can hold this design", strings.Join(rates, ", "))
	}
	return m.EndpointRate(), nil
}
