package simcore

import (
	"context"
	"fmt"

	"github.com/netdse/netdse/simcore/internal/analysis/queueing"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

func checkAnalytic(w traffic.Workload) error {
	if w.Ends() {
		return model.Refusef("the model does not suit the workload", 1,
			"the analytic model is for steady traffic; for a lower bound on the run time of a job that ends, use simulation.model: ideal")
	}
	return nil
}

// estimate is Run for the analytic model.
func (m *Machine) estimate(ctx context.Context, t Trial) (model.Counters, error) {
	if t.Routes.links == nil {
		var err error
		if t.Routes, err = m.routesWithLoads(ctx, t.Workload); err != nil {
			return model.Counters{}, err
		}
	}
	counters, _ := m.Estimate(t, false)
	return counters, nil
}

// Estimate returns the analytic model's counters for a trial of steady traffic whose routes come from a Survey, and the load
// as a multiple of what the model takes the network to carry. With atAnyLoad nothing counts as saturated, and a network that
// is has the figures of one at the brink.
func (b *Blueprint) Estimate(t Trial, atAnyLoad bool) (_ model.Counters, strain float64) {
	d, jobs := b.analyticDesign(t), t.Workload.All()
	d.AtAnyLoad = atAnyLoad
	found := d.Estimate()
	// The groups hold means, and know nothing of the links inside hosts, whereas the bound is that of the busiest link of all.
	var beyond float64
	if t.Workload.Paced() {
		beyond = t.Routes.Offered(t.Workload, b.EndpointRate()) / t.Routes.Bound
	}
	c := model.Counters{Status: model.OK, Duration: int64(unit.Second), Cables: t.Routes.links.cableUse(found.States)}
	for j := range found.Jobs {
		o := &found.Jobs[j]
		o.Saturated = o.Saturated || beyond >= 1 && b.qos == nil && jobs[j].Arrivals != "periodic"
		if o.Saturated && !atAnyLoad {
			c.Status = model.Saturated
			c.Reason = fmt.Sprintf("by the analytic model the load is %.3g times what the busiest link can carry", max(found.Strain, beyond))
		}
		if most := t.Routes.Jobs[j].Limit * float64(b.planeRate()) / bitsPerByte / float64(unit.Second); o.Rate > most {
			o.Rate = most
		}
		o.Saturated = o.Saturated && !atAnyLoad
	}
	c.Traffic = b.estimatedTraffic(t, found, func(int) bool { return true })
	for j := 0; len(jobs) > 1 && j < len(jobs); j++ {
		c.Jobs = append(c.Jobs, b.estimatedTraffic(t, found, func(job int) bool { return job == j }))
	}
	for class := 0; b.qos != nil && class < b.Network.QoS.Count(); class++ {
		c.Classes = append(c.Classes, b.estimatedTraffic(t, found, func(job int) bool { return d.Jobs[job].Class == class }))
	}
	return c, max(found.Strain, beyond)
}

const bitsPerByte = 8

func (b *Blueprint) analyticDesign(t Trial) *queueing.Design {
	links, n := t.Routes.links, &b.Network
	d := &queueing.Design{
		Groups: links.groups, Switch: n.Switch, Speed: links.speed, RouteLinks: t.Routes.Hops + endpointLinks,
		Adapts: b.algorithm.Detour == route.DetourIfCongested || b.algorithm.Choice == route.LeastLoaded, Pools: b.algorithm.Choice == route.LeastLoaded,
	}
	if b.algorithm.Choice == route.Sparing {
		d.Sparing = *n.Routing.ThresholdOn
	}
	for _, name := range links.tiers {
		d.Tiers = append(d.Tiers, n.Tier(name))
	}
	for j, job := range t.Workload.All() {
		plan, _ := b.unplaced(job) // CheckJob reports a missing class
		d.Jobs = append(d.Jobs, analyticJob(&plan, b.Planes(), t.Routes.Jobs[j].Senders))
	}
	if b.qos != nil {
		d.Scheduler = queueing.NewScheduler(n.QoS, b.Table(), b.PacketWeights(), d.Jobs)
	}
	return d
}

func analyticJob(plan *workload.Plan, planes, senders int) queueing.Job {
	sizes := plan.Job.Packet
	payload := sizes.Average()
	pieces := plan.Pieces(payload)
	bytes := payload + float64((pieces-1)*float64(plan.Header))
	return queueing.Job{
		Rate: 1 / plan.Rate.PicosecondsPerByte() / float64(planes), Backlogged: plan.Job.Load.Saturate, Periodic: plan.Job.Arrivals == "periodic",
		Senders: float64(max(1, senders)), Class: plan.Class, Burst: plan.Job.Burst,
		Bytes: bytes, Squares: meanSquare(sizes) * (bytes / payload) * (bytes / payload), Overhead: bytes / payload, Piece: bytes / pieces,
	}
}

// meanSquare returns the mean of the square of a size.
func meanSquare(s traffic.Sizes) float64 {
	switch mean := s.Average(); s.Distribution {
	case "uniform":
		return float64(mean*mean) + float64(s.Max-s.Min)*float64(s.Max-s.Min)/12
	case "exponential":
		return min(2*mean, float64(s.Largest())) * mean
	}
	return meanOver(s, func(bytes float64) float64 { return bytes * bytes })
}

// estimatedTraffic returns the counters of some of the jobs together.
func (b *Blueprint) estimatedTraffic(t Trial, found queueing.Result, member func(job int) bool) (sum model.Traffic) {
	const nanosecond = float64(unit.Nanosecond)
	var parts model.LatencyParts
	var bytes, packets, timed float64 // in a picosecond
	for j, job := range t.Workload.All() {
		if !member(j) {
			continue
		}
		o := found.Jobs[j]
		path := t.Routes.Jobs[j]
		far := t.Routes.links.farthest[j]
		sent := o.Rate * float64(path.Senders)
		count := sent / job.Packet.Average()
		sum.Senders = min(sum.Senders+path.Senders, t.Routes.Senders)
		sum.Saturated = sum.Saturated || o.Saturated
		bytes += sent
		packets += count
		sum.Hops.Mean += float64(count * o.Hops)
		if job.Load.Saturate || count == 0 {
			continue
		}
		timed += count
		blend := func(mean *float64, value float64) { *mean += float64(count / timed * (value/nanosecond - *mean)) }
		sending := float64(path.ZeroLoadLatency(job) - path.HeadLatency)
		head := float64(path.HeadLatency) + o.Detour
		switching := float64((o.Hops+1)*float64(b.Network.Switch.Latency)) - float64(path.inGroups*float64(path.centre))
		blend(&parts.Switch, min(switching, head))
		blend(&parts.Wire, max(0, head-switching))
		blend(&parts.Serialisation, sending)
		blend(&parts.Wake, o.Wake)
		blend(&parts.Queueing, o.Queueing)
		longest := max(head, far.wires+float64((far.hops+1)*float64(b.Network.Switch.Latency))) + float64(sending*float64(job.Packet.Largest())/job.Packet.Average())
		sum.LatencyP99.Mean = max(sum.LatencyP99.Mean, max(longest+o.Wake+o.Queueing, head+sending+o.Tail)/nanosecond)
	}
	if packets == 0 {
		return sum
	}
	sum.Packets = max(1, int64(packets*float64(unit.Second)))
	sum.Hops.Mean /= packets
	sum.Accepted.Mean = bytes * float64(b.Planes()) * bitsPerByte * float64(unit.Second) / float64(sum.Senders)
	if sum.Saturated || timed == 0 {
		sum.LatencyP99.Mean = 0
		return sum
	}
	sum.Latency.Mean = parts.Wire + parts.Switch + parts.Serialisation + parts.Wake + parts.Queueing
	if t.Explain {
		sum.LatencyParts = &parts
	}
	return sum
}

func (s *linkLoads) cableUse(states []model.States) []model.CableUse {
	uses := make([]model.CableUse, len(s.cables))
	for i, c := range s.cables {
		use := model.States{Idle: 1} // as a failed cable is
		for n, group := range c.groups {
			u, part := states[group], c.shares[n]
			use.Utilisation += float64(part * u.Utilisation)
			use.Idle += float64(part * (u.Idle - 1))
			use.Entering += float64(part * u.Entering)
			use.Waking += float64(part * u.Waking)
			use.LowPower += float64(part * u.LowPower)
			use.Deep += float64(part * u.Deep)
		}
		uses[i] = model.CableUse{Tier: c.tier, Metres: c.metres, States: use}
	}
	return uses
}
