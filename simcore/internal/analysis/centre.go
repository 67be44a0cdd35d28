package analysis

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/network"
	"github.com/netdse/netdse/simcore/internal/routing/routedraw"
	"github.com/netdse/netdse/simcore/model"
)

// centralTier is what a bottleneck calls the links from the groups of hierarchical switches to their centres.
const centralTier = "central"

// portGroups places the cables of hierarchical switches in groups: in order, those of endpoints first.
type portGroups struct {
	size int32
	// place holds, for each link that leaves a chip, the number of its first cable among those of the chip.
	place []int32
}

// groupPorts returns nil unless the switches are hierarchical.
func groupPorts(m *network.Machine) *portGroups {
	if !m.Blueprint.Network.Switch.HasCentre() {
		return nil
	}
	f := m.Working()
	g := &portGroups{size: int32(m.Blueprint.Network.Switch.GroupPorts), place: make([]int32, f.Links())}
	used := make([]int32, f.Chips())
	plug := func(link int32) {
		l := f.Link(link)
		g.place[link] = used[l.From]
		used[l.From] += l.Parallel
	}
	for endpoint := range int32(f.Endpoints()) {
		plug(f.Ejection(endpoint))
	}
	for link := range int32(f.Ports()) {
		plug(link)
	}
	return g
}

// first returns the group, within its chip, of the cable that a lone packet takes on a link.
func (g *portGroups) first(link int32) int32 { return g.place[link] / g.size }

// together returns the chance that any one cable of a link is in the same group as any one of another.
func (g *portGroups) together(f *fabric.Fabric, a, b int32) float64 {
	cablesA := f.Link(a).Parallel
	cablesB := f.Link(b).Parallel
	var pairs int32
	for cable := range cablesA {
		start := (g.place[a] + cable) / g.size * g.size
		pairs += max(0, min(start+g.size, g.place[b]+cablesB)-max(start, g.place[b]))
	}
	return float64(pairs) / float64(cablesA*cablesB)
}

// addCentres lowers the bounds to what the central links of hierarchical switches carry.
func (w *walk) addCentres() {
	m, r := w.machine, &w.routes
	sw := m.Blueprint.Network.Switch
	if !sw.CentreLimits() {
		return
	}
	groups := groupPorts(m)
	crossing, exact := w.crossingShares(groups)
	loads, order := w.centralLoads(groups, crossing)
	var busiest float64
	for _, load := range loads {
		busiest = max(busiest, load)
	}
	r.UnspreadBound = min(r.UnspreadBound, 1/busiest)
	if 1/busiest >= r.Bound {
		return
	}
	r.Bound = 1 / busiest
	r.Bottleneck = model.Bottleneck{Tier: centralTier}
	r.EstimatedBound = r.EstimatedBound || !exact
	if !r.EstimatedBound {
		r.Limit = r.Bound
	}
	for _, at := range order {
		if loads[at] < asBusy*busiest {
			continue
		}
		r.Bottleneck.Links += sw.CentralLinks
		if len(r.Bottleneck.Examples) < mostExamples {
			name := fmt.Sprintf("%s group %d", m.Fabric.Name(at.chip), at.index)
			r.Bottleneck.Examples = append(r.Bottleneck.Examples, name)
		}
	}
}

// portGroup names one group of ports of one chip.
type portGroup struct{ chip, index int32 }

// centralLoads returns the strain on the central links of each group, and the groups in the order of their links.
func (w *walk) centralLoads(groups *portGroups, crossing []float64) (loads map[portGroup]float64, order []portGroup) {
	f := w.machine.Working()
	sw := w.machine.Blueprint.Network.Switch
	width := float64(sw.CentralLinks) * sw.CentralSpeedup
	loads = map[portGroup]float64{}
	for link := range int32(f.Links()) {
		l := f.Link(link)
		if l.Kind == fabric.Unwired || l.Kind == fabric.Ejection || !f.Switched(link) {
			continue
		}
		for cable := range l.Parallel {
			at := portGroup{chip: l.To, index: (groups.place[l.Reverse] + cable) / groups.size}
			if _, known := loads[at]; !known {
				order = append(order, at)
			}
			loads[at] += w.strain[link] * crossing[link] / width
		}
	}
	return loads, order
}

// crossingShares returns, for each link into a chip, the share of its traffic that leaves by another group. Where a
// sample has few routes on a link, the links that enter other chips at the same place stand in for it.
func (w *walk) crossingShares(groups *portGroups) (shares []float64, exact bool) {
	const routes, trusted = 1 << 18, 1024
	type flows struct{ all, crossing, routes float64 }
	type place struct {
		tier  uint8
		cable int32
	}
	m := w.machine
	f := m.Working()
	drawer := routedraw.New(&m.Routing.Plan)
	byLink := make([]flows, f.Links())
	complete := true
	for j, job := range w.jobs {
		allRoutes := drawer.Sample(job.OnFabric(), routes, func(r *routedraw.Route) {
			weight := float64(r.Weight * w.routes.Weights[j])
			for i, in := range r.Links[:len(r.Links)-1] {
				byLink[in].routes++
				byLink[in].all += weight
				byLink[in].crossing += float64(weight * (1 - groups.together(f, f.Link(in).Reverse, r.Links[i+1])))
			}
		})
		complete = complete && allRoutes
	}
	placeOf := func(link int) place {
		l := f.Link(int32(link))
		return place{tier: l.Tier, cable: groups.place[l.Reverse]}
	}
	byPlace := map[place]flows{}
	for link, own := range byLink {
		sum := byPlace[placeOf(link)]
		byPlace[placeOf(link)] = flows{all: sum.all + own.all, crossing: sum.crossing + own.crossing}
	}
	shares = make([]float64, len(byLink))
	for link, own := range byLink {
		if !complete && own.routes < trusted {
			own = byPlace[placeOf(link)]
		}
		shares[link] = 1
		if own.all > 0 {
			shares[link] = own.crossing / own.all
		}
	}
	trunked := slices.ContainsFunc(m.Tiers, func(t model.Tier) bool { return t.Parallel > 1 })
	return shares, complete && !trunked
}
