package simcore

import (
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
)

// plain reports whether the parts of the latency follow from a run's counters, which spares the engine a ledger that
// would slow it by a tenth: all packets are alike, and so are all switches and rates.
func (m *Machine) plain(w traffic.Workload) bool {
	n, jobs := &m.Network, w.All()
	return len(jobs) == 1 && m.Hosts().Count == 0 && !w.Ends() && len(jobs[0].Packet.Sizes) == 1 && n.QoS == nil && n.Switch.Architecture != model.Hierarchical &&
		!slices.ContainsFunc(m.tiers, func(t model.Tier) bool { return t.Power.Sleeps() }) && m.evenLinks()
}

// evenLinks reports whether all links are cables of the endpoint tier's rate.
func (m *Machine) evenLinks() bool {
	for link := range int32(m.Fabric.Links()) {
		if l := m.Fabric.Link(link); l.Kind != fabric.Unwired && (l.Rate != m.tiers[0].Rate || m.Fabric.InsideEndpoint(link)) {
			return false
		}
	}
	return true
}

// plainParts weighs the latency of each link by its use, among the links of endpoints and among the others.
func (m *Machine) plainParts(t model.Traffic, job traffic.Job, usage []model.States) *model.LatencyParts {
	meanWire := func(kinds ...fabric.Kind) float64 {
		var sum, weights float64
		for link, use := range usage {
			if l := m.Fabric.Link(int32(link)); slices.Contains(kinds, l.Kind) {
				weight := float64(use.Utilisation * float64(l.Parallel))
				sum += float64(weight * l.Latency.Nanoseconds())
				weights += weight
			}
		}
		return sum / max(weights, 1e-300)
	}
	p := &model.LatencyParts{
		Wire:          meanWire(fabric.Injection) + meanWire(fabric.Ejection) + float64(t.Hops.Mean*meanWire(fabric.Network, fabric.Internal)),
		Switch:        (t.Hops.Mean + 1) * m.Network.Switch.Latency.Nanoseconds(),
		Serialisation: job.Packet.Average() * m.tiers[0].Rate.PicosecondsPerByte() / 1000,
	}
	p.Wire = max(0, min(p.Wire, t.Latency.Mean-p.Switch-p.Serialisation)) // the links' window is not quite the packets'
	p.Queueing = max(0, t.Latency.Mean-p.Wire-p.Switch-p.Serialisation)
	return p
}
