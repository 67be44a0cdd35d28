package simcore

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/host"
	"github.com/netdse/netdse/simcore/internal/measure"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// seating is where a job's ranks are, if the hosts are simulated beside the fabric.
type seating struct {
	hosts           []int32 // by rank
	outward, inward traffic.Pattern
}

// plug turns a job's places into xPUs of hosts, and endpoints of the fabric.
func (h hosting) plug(job *placedJob) {
	if !h.apart {
		return
	}
	s := &seating{hosts: make([]int32, len(job.Endpoint))}
	job.XPU, job.Endpoint, job.seating = job.Endpoint, make([]int32, len(job.Endpoint)), s
	for rank, xpu := range job.XPU {
		job.Endpoint[rank], s.hosts[rank] = xpu/int32(h.perNIC), xpu/int32(h.xpus)
	}
	s.outward, s.inward = host.Split(job.Pattern, s.hosts)
}

// onFabric returns the job's traffic that leaves its hosts.
func (p *placedJob) onFabric() traffic.Demand {
	demand := p.Demand
	if p.seating != nil {
		demand.Pattern = p.seating.outward
	}
	return demand
}

func (m *Machine) hostLinks() host.Links {
	const syncBytes = 1000
	h, planes := m.hosting(m.Shape), m.Planes()
	return host.Links{
		Rate: h.bandwidth / unit.Rate(planes), Latency: h.latency, SwitchLatency: m.Network.Switch.Latency,
		RingShare: h.ringShare, SyncBytes: unit.Bytes((syncBytes + planes - 1) / planes),
	}
}

// addHostRoutes adds what stays inside hosts to the jobs' paths and to the bound.
func (m *Machine) addHostRoutes(r *Routes, jobs []placedJob) {
	if jobs[0].seating == nil {
		return
	}
	links, xpus := m.hostLinks(), m.inRanks(m.Shape).Endpoints
	loads := make([]float64, 2*xpus) // from each xPU, then to each
	var flows []traffic.Flow
	for i, job := range jobs {
		var inside float64
		for rank, xpu := range job.XPU {
			flows = job.seating.inward.Into(flows[:0], int32(rank))
			for _, flow := range flows {
				loads[job.XPU[flow.First]] += float64(flow.Weight * r.weights[i])
				loads[xpus+int(xpu)] += float64(flow.Weight * r.weights[i])
				inside += flow.Weight / float64(r.Jobs[i].Senders)
			}
		}
		path := &r.Jobs[i]
		path.HeadLatency += unit.Time(math.Round(inside * float64(2*links.Latency)))
		path.PicosecondsPerByte += float64(inside * (links.Rate.PicosecondsPerByte() - path.PicosecondsPerByte))
	}
	busiest := slices.Max(loads)
	bound := float64(links.Rate/m.planeRate()) / busiest
	// Under ring-share an application's transfers take no notice of each other.
	limits := !links.RingShare || !slices.ContainsFunc(jobs, func(job placedJob) bool { return job.Job.Ends() })
	if bound < r.Bound && (limits || math.IsInf(r.Bound, 1)) {
		const asBusy = 0.99
		busy := slices.DeleteFunc(loads, func(load float64) bool { return load < asBusy*busiest })
		r.Bound, r.Bottleneck = bound, model.Bottleneck{Tier: fabric.HostTier, Links: len(busy), Examples: []string{}}
		r.EstimatedBound = r.EstimatedBound || !limits
	}
	if limits || math.IsInf(r.evenBound, 1) {
		r.evenBound = min(r.evenBound, bound)
	}
	if limits || math.IsInf(r.Limit, 1) {
		r.Limit = min(r.Limit, bound)
	}
}

// newEngineWithHosts returns the engine of the named model, which is given only what leaves the hosts. The configuration's
// applications are replaced by those that it runs.
func (m *Machine) newEngineWithHosts(name string, config measure.Config, placed []placedJob) (_ measure.Engine, notes []string, err error) {
	if placed[0].seating == nil {
		return m.newEngine(name, config), nil, nil
	}
	links, outside, inside := m.hostLinks(), slices.Clone(config.Jobs), make([]measure.Job, len(placed))
	links.Unshared = name == model.Ideal
	for i, job := range config.Jobs {
		s, seed := placed[i].seating, jobSeed(config.Seed, i)
		if job.Job.Ends() {
			config.Jobs[i].Cursor = host.Carry(job, s.hosts, links, config.Explain)
			outside[i] = config.Jobs[i]
			continue
		}
		out, in := *job.Plan, *job.Plan
		out.Pattern, in.Pattern, in.Endpoint, in.Class = s.outward, s.inward, job.XPU, 0
		outside[i].Plan, outside[i].Cursor = &out, out.Start(seed)
		switch {
		case in.Senders() == 0:
		case job.Job.Load.Saturate && out.Senders() > 0:
			notes = append(notes, "with load: saturate, what stays inside a host is left out, so the throughput is that of the fabric")
		default:
			inside[i] = measure.Job{Plan: &in, Meter: job.Meter, Cursor: in.Start(^seed)}
		}
	}
	config.Jobs = outside
	engine, err := host.Beside(m.newEngine(name, config), config, inside, m.hosting(m.Shape).xpus, links)
	return engine, notes, err
}
