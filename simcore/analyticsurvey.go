package simcore

import (
	"context"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// Particulars names the settings that a generic network keeps of a design's own.
type Particulars struct{ VCs, Rate bool }

// The settings of a generic network. No file states its rate, so links that have it take the study's.
const (
	genericVCs    = 64
	genericRate   = 123456789 * unit.Rate(1000)
	genericBuffer = 1 << 30
)

// Generic returns the network and the scenarios whose Survey serves this design, and all that differ from it only in their
// rate, buffers, virtual channels, switch timing, link sleep or schedulers, or in the load, sizes and timing of steady packets.
func (b *Blueprint) Generic(scenarios []traffic.Scenario, own Particulars) (*Blueprint, []traffic.Scenario) {
	g, stalls := b.AlwaysOn(), b.stalls(scenarios)
	keepsTiming := stalls || b.Chassis() != nil
	n := &g.Network
	n.Routing.Bias = nil
	if !keepsTiming {
		sw := n.Switch
		n.Switch = model.Switch{VCs: sw.VCs, Buffer: genericBuffer, Speedup: 1, Architecture: sw.Architecture, Split: sw.Split, OneChip: sw.OneChip}
		if sw.Architecture == model.Hierarchical {
			n.Switch.GroupPorts = sw.GroupPorts
			n.Switch.GroupLatency = new(unit.Time(0))
			n.Switch.CentralLinks = sw.CentralLinks
			n.Switch.CentralSpeedup = sw.CentralSpeedup
		}
	}
	if n.QoS != nil {
		n.QoS = &model.QoS{Classes: make([]model.Class, n.QoS.Count())}
		g.qos = nil
		for i := range n.QoS.Classes {
			n.QoS.Classes[i].MTU = genericBuffer
		}
	}
	for _, tier := range n.Link.Tiers {
		own.VCs = own.VCs || tier.VCs > 0
		own.Rate = own.Rate || tier.Rate > 0
	}
	if !own.VCs && n.Faults == nil {
		n.Switch.VCs = genericVCs
	}
	if !own.Rate && !keepsTiming && b.Shape.EndpointRate == 0 && b.Hosts().Count == 0 {
		n.Link.Rate = genericRate
	}
	scenarios = slices.Clone(scenarios)
	for i := range scenarios {
		scenarios[i].Workload = b.genericWorkload(scenarios[i].Workload, stalls)
	}
	return g, scenarios
}

// genericWorkload keeps of steady jobs who sends to whom, and in what proportions.
func (b *Blueprint) genericWorkload(w traffic.Workload, stalls bool) traffic.Workload {
	var most unit.Rate
	for _, job := range w.All() {
		plan, _ := b.unplaced(job) // CheckJob reports a missing class
		most = max(most, plan.Rate)
	}
	return w.With(func(job *traffic.Job) {
		if job.Ends() {
			job.Class = ""
			return
		}
		if !stalls {
			job.Packet = traffic.Sizes{Sizes: []unit.Bytes{unit.KiB}}
		} else if largest := b.largestPacket(*job); largest < job.Packet.Largest() {
			job.Packet = traffic.Sizes{Sizes: []unit.Bytes{largest}}
		}
		job.Load = traffic.Load{Fraction: float64(job.Load.Of(b.EndpointRate()) / most)}
		job.Class = ""
		job.Arrivals = ""
		job.Slot = 0
		job.Burst = nil
		job.Start = 0
	})
}

// stalls reports whether a lone packet can wait for credits, which ties its route's time to all the switch's settings.
func (b *Blueprint) stalls(scenarios []traffic.Scenario) bool {
	return slices.ContainsFunc(scenarios, func(s traffic.Scenario) bool { return slices.ContainsFunc(s.Workload.All(), b.exceedsBuffer) })
}

// Survey is the structure of a generic network, and its routes with the loads that the analytic model needs. It is plain
// data, and immutable.
type Survey struct {
	structure model.Structure
	routes    []Routes

	vcs, vcsUsed int
	rate         unit.Rate
	even         bool // every cable has that rate
	latency      unit.Time
}

// Survey walks the routes of each scenario.
func (m *Machine) Survey(ctx context.Context, scenarios []traffic.Scenario) (*Survey, error) {
	n := &m.Network
	s := &Survey{structure: m.Structure(), vcs: n.Switch.VCs, vcsUsed: m.classes(&m.plan).most, rate: n.Link.Rate, even: !m.accelerated, latency: m.chipLatency()}
	for link := range int32(m.Fabric.Links()) {
		l := m.Fabric.Link(link)
		s.even = s.even && (l.Kind == fabric.Unwired || l.Rate == s.rate)
	}
	for _, scenario := range scenarios {
		routes, err := m.routesWithLoads(ctx, scenario.Workload)
		if err != nil {
			return nil, err
		}
		s.routes = append(s.routes, routes)
	}
	return s, nil
}

func (m *Machine) routesWithLoads(ctx context.Context, w traffic.Workload) (Routes, error) {
	r, found, err := m.walkRoutes(ctx, w)
	if err == nil && !w.Ends() {
		r.links = m.summarise(found, r)
	}
	return r, err
}

// Lacks returns the settings of a network in which the survey of its generic one cannot stand for it.
func (s *Survey) Lacks(b *Blueprint) Particulars {
	vcs := b.Network.Switch.VCs
	return Particulars{VCs: vcs != s.vcs && vcs < s.vcsUsed, Rate: b.Network.Link.Rate != s.rate && !s.even}
}

// For returns the structure and the routes of a network for which the survey lacks nothing.
func (s *Survey) For(b *Blueprint, scenarios []traffic.Scenario) (model.Structure, []Routes) {
	structure := s.structure
	all := slices.Clone(s.routes)
	n := &b.Network
	if n.Link.Rate != s.rate {
		structure.Cables = slices.Clone(structure.Cables)
		structure.Boxes = slices.Clone(structure.Boxes)
		for i := range structure.Cables {
			structure.Cables[i].Rate = n.Link.Rate
		}
		for i := range structure.Boxes {
			structure.Boxes[i].Rate = n.Link.Rate
		}
	}
	for i := range all {
		r := &all[i]
		speed := float64(n.Link.Rate / s.rate)
		r.Jobs = slices.Clone(r.Jobs)
		if r.links != nil {
			r.links = new(*r.links)
			r.links.speed = speed
		}
		for j := range r.Jobs {
			s.retime(&r.Jobs[j], b, scenarios[i].Workload.All()[j], speed)
		}
		if n.QoS != nil && n.QoS.Header > 0 && r.links != nil {
			r.Bound *= b.payloadOf(scenarios[i].Workload, r.Jobs)
			r.EstimatedBound = true
		}
	}
	return structure, all
}

// retime turns a path of the generic network into that of a design whose links are so many times as fast.
func (s *Survey) retime(path *Path, b *Blueprint, job traffic.Job, speed float64) {
	sw := b.Network.Switch
	slower := float64((path.Hops + 1) * float64(sw.Latency-s.latency))
	if b.Chassis() == nil { // or else it has kept its own timing
		slower -= float64(path.inGroups * float64(centreLatency(sw)-path.centre))
		path.centre = centreLatency(sw)
	}
	path.HeadLatency += unit.Time(slower + 0.5)
	path.PicosecondsPerByte /= speed
	path.striping /= speed
	plan, _ := b.unplaced(job) // CheckJob reports a missing class
	path.mtu = plan.MTU
	path.header = plan.Header
}

// payloadOf is payloadShare for steady jobs that have not been placed.
func (b *Blueprint) payloadOf(w traffic.Workload, paths []Path) float64 {
	var payload, sent float64
	for j, job := range w.All() {
		plan, _ := b.unplaced(job) // CheckJob reports a missing class
		rate := float64(float64(plan.Rate) * float64(paths[j].Senders))
		payload, sent = payload+rate, sent+float64(rate*analyticJob(&plan, 1, 1).Overhead)
	}
	return payload / sent
}
