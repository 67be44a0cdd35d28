package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/unit"
)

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
	for w := range wires(f) {
		pair := [2]device{w.from, w.to}
		i, seen := index[pair]
		if !seen {
			i = len(list)
			list = append(list, bundle{from: w.from, to: w.to})
			index[pair] = i
		}
		b := &list[i]
		b.cables += int(w.link.Parallel)
		b.capacity += unit.Rate(w.link.Parallel) * w.link.Rate
		b.latency = max(b.latency, w.link.Latency)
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
	return fmt.Sprintf("%d pairs of devices are joined by parallel cables, such as %s and %s by %d",
		len(several), b.from, b.to, b.cables)
}

// plainRate returns the rate of all links, and refuses what BookSim has no way to say: trunks and unequal rates.
func plainRate(f *file, m *simcore.Machine) (unit.Rate, error) {
	if found := parallel(bundles(m.Fabric)); found != "" {
		return 0, f.refusef("%s, and BookSim would keep one of each; ns3 and graphml can hold this design", found)
	}
	var rates []string
	equal := true
	tiers := m.Fabric.Tiers()
	const mostNamed = 20
	for _, l := range links(m.Fabric) {
		equal = equal && l.Rate == m.EndpointRate()
		if rate := tiers[l.Tier] + " " + l.Rate.String(); len(rates) < mostNamed && !slices.Contains(rates, rate) {
			rates = append(rates, rate)
		}
	}
	if !equal {
		return 0, f.refusef("the links have unequal rates (%s), and all of BookSim's carry one flit a cycle; "+
			"ns3 and graphml can hold this design", strings.Join(rates, ", "))
	}
	return m.EndpointRate(), nil
}
