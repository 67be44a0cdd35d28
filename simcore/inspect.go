package simcore

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/walk"
	"github.com/netdse/netdse/simcore/traffic"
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
		Endpoints: f.Endpoints(), Chips: f.Chips(), Racks: m.Racks, VCsNeeded: m.vcsNeeded,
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

func (m *Machine) cableGroups() []cableGroup {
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

// Routes is what a machine's routing does with one job's pattern, found without simulating.
type Routes struct {
	// Senders is the number of ranks that send.
	Senders int
	// Bound is the load at which the busiest link is full, as a fraction of the endpoint's link.
	Bound float64
	// Limit is a load that certainly cannot be exceeded. It is Bound, unless that is an estimate.
	Limit float64
	// EstimatedBound says that Bound comes from a sample, or from an even spread of adaptive traffic.
	EstimatedBound bool
	// Bottleneck is the tier of the busiest link.
	Bottleneck string
	// Hops is the mean links between chips on a route, and HeadLatency the mean time that a packet's first byte
	// takes, both in an empty network.
	Hops        float64
	HeadLatency unit.Time
	// PicosecondsPerByte is that of the slowest link on a route, at least.
	PicosecondsPerByte float64
	// SampledRoutes says that only the routes to some destinations were checked for deadlock.
	SampledRoutes bool
	// Unsafe, if not nil, says that the routing can deadlock, or lacks virtual channels, and shows a cycle.
	Unsafe *Infeasible
}

// Routes walks the routing. The error is an *Infeasible if the job does not suit the machine.
func (m *Machine) Routes(ctx context.Context, job traffic.Job) (Routes, error) {
	demand, err := m.Demand(job)
	if err != nil {
		return Routes{}, err
	}
	survey, err := walk.Run(ctx, &m.plan, demand)
	if err != nil {
		return Routes{}, err
	}
	r := Routes{Senders: demand.Senders(), SampledRoutes: survey.Sampled, Unsafe: m.checkDeadlock(survey.Dependencies)}
	loads := survey.Direct
	if m.plan.Detour == routing.Always {
		loads = survey.Around
	}
	m.addMeans(&r, loads)
	adapts := m.plan.Detour == routing.Congested || m.plan.Choice == routing.LeastLoaded
	strain := m.strain(loads)
	if m.plan.Detour == routing.Congested {
		strain = bestMix(strain, m.strain(survey.Around))
	}
	busiest := slices.Index(strain, slices.Max(strain))
	r.Bound, r.Bottleneck = 1/strain[busiest], m.Fabric.Tiers()[m.Fabric.Link(int32(busiest)).Tier]
	r.Limit, r.EstimatedBound = r.Bound, adapts || loads.Sampled
	if r.EstimatedBound {
		r.Limit = 1 / slices.Max(strain[m.Fabric.Ports():])
	}
	return r, nil
}

// strain returns each link's utilisation when the load equals the endpoint's link. From a sample, each link
// between chips gets the mean of its tier.
func (m *Machine) strain(loads walk.Loads) []float64 {
	f := m.Fabric
	strain := make([]float64, f.Links())
	carried, capacity := make([]float64, len(m.tiers)), make([]float64, len(m.tiers))
	endpointRate := m.EndpointRate()
	for link, load := range loads.Links {
		if l := f.Link(int32(link)); l.Kind != fabric.Unwired {
			width := float64(l.Parallel) * float64(l.Rate/endpointRate)
			strain[link] = load / width
			carried[l.Tier], capacity[l.Tier] = carried[l.Tier]+load, capacity[l.Tier]+width
		}
	}
	for link := 0; loads.Sampled && link < f.Ports(); link++ {
		if l := f.Link(int32(link)); l.Kind != fabric.Unwired {
			strain[link] = carried[l.Tier] / capacity[l.Tier]
		}
	}
	return strain
}

// bestMix returns the blend of two spreads whose busiest link is least busy. That peak is convex in the blend.
func bestMix(a, b []float64) []float64 {
	mixed := make([]float64, len(a))
	slopeAt := func(share float64) (slope float64) {
		var busiest float64
		for i := range mixed {
			if mixed[i] = a[i] + float64(share*(b[i]-a[i])); mixed[i] > busiest {
				busiest, slope = mixed[i], b[i]-a[i]
			}
		}
		return slope
	}
	low, high := 0.0, 1.0
	for range 30 {
		if slopeAt((low+high)/2) < 0 {
			low = (low + high) / 2
		} else {
			high = (low + high) / 2
		}
	}
	slopeAt(low) // leaves that blend in mixed
	return mixed
}

func (m *Machine) addMeans(r *Routes, loads walk.Loads) {
	var hops, wires float64
	for link, load := range loads.Links {
		l := m.Fabric.Link(int32(link))
		if wires += float64(load * float64(l.Latency)); link < m.Fabric.Ports() {
			hops += load
		}
		if load > 0 {
			r.PicosecondsPerByte = max(r.PicosecondsPerByte, l.Rate.PicosecondsPerByte())
		}
	}
	r.Hops = hops / float64(r.Senders)
	r.HeadLatency = unit.Time(wires/float64(r.Senders) + float64((r.Hops+1)*float64(m.Network.Switch.Latency)) + 0.5)
}

const tooFewVCs = "too few VCs"

func (m *Machine) checkDeadlock(dependencies *walk.Dependencies) *Infeasible {
	const cause = "it can deadlock"
	if cycle := dependencies.Cycle(func(_ int32, class int) int { return class }); cycle != nil {
		return infeasiblef(cause, 1, "the routing can deadlock with any number of VCs, in the cycle %s", walk.Describe(m.Fabric, cycle))
	}
	classes := m.classes(&m.plan)
	if !classes.short() {
		return nil
	}
	unsafe := infeasiblef(tooFewVCs, float64(classes.needed)/float64(classes.available)-1,
		"%s routing needs %d VCs to be free of deadlock, and has %d", m.algorithm.Name, classes.needed, classes.available)
	cycle := dependencies.Cycle(func(link int32, class int) int {
		first, _ := m.plan.VCs(class, m.plan.Classes(link), m.tiers[m.Fabric.Link(link).Tier].VCs)
		return first
	})
	if cycle != nil {
		unsafe.Reason += fmt.Sprintf("; with these it has the cycle %s", walk.Describe(m.Fabric, cycle))
	}
	return unsafe
}
