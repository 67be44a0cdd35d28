package export

import (
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

var ns3Features = features{
	architectures: support{known: []string{model.Crossbar, model.Twin}, others: warnedOf},
	routings:      anyValue, // the writer says that it is left out
	schedulers:    support{others: warnedOf},
	policies:      anyValue, // likewise
}

// writeNS3 writes the topology file of ASTRA-sim's ns-3 back end, which has no comments.
func writeNS3(f *file, _ *design, m *simcore.Machine) error {
	graph := m.Fabric
	all := bundles(graph)
	switches := make([]string, switchCount(graph))
	for chip := range switches {
		switches[chip] = strconv.Itoa(graph.Endpoints() + chip)
	}
	f.linef("%d %d %d\n%s", graph.Endpoints()+len(switches), len(switches), len(all), strings.Join(switches, " "))
	var rates []string
	for _, b := range all {
		milliseconds := decimal(float64(b.latency) / float64(unit.Millisecond))
		f.linef("%d %d %s %sms 0", b.from.number(graph), b.to.number(graph), b.capacity, milliseconds)
		if rate := b.capacity.String(); !slices.Contains(rates, rate) {
			rates = append(rates, rate)
		}
	}
	if found := parallel(all); found != "" {
		f.warnf("%s. ASTRA-sim routes over one link for each pair, so each pair has one link of their summed rate",
			found)
	}
	f.warnf("the file holds only the links: the switches' latency of %s, their buffers, the routing, link sleep and "+
		"the workload are left out. KMAX_MAP, KMIN_MAP and PMAX_MAP in ASTRA-sim's config need an entry for %s",
		m.Network.Switch.Latency, strings.Join(rates, " and "))
	return nil
}
