package simcore

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/engine/host"
	"github.com/netdse/netdse/simcore/internal/engine/measure"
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
	job.XPU = job.Endpoint
	job.Endpoint = make([]int32, len(job.Endpoint))
	job.seating = s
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
		Rate: h.bandwidth / unit.Rate(planes), Latency: h.latency, SwitchLatency: m.chipLatency(),
		RingShare: h.ringShare, SyncBytes: unit.Bytes((syncBytes + planes - 1) / planes),
	}
}

// addHostRoutes adds what stays inside hosts to the jobs' paths and to the bounds.
func (m *Machine) addHostRoutes(r *Routes, jobs []placedJob) {
	if jobs[0].seating == nil {
		return
	}
	links := m.hostLinks()
	xpus := m.inRanks(m.Shape).Endpoints
	width := float64(links.Rate / m.planeRate())
	// Under ring-share an application's transfers take no notice of each other.
	limits := !links.RingShare || !slices.ContainsFunc(jobs, func(job placedJob) bool { return job.Job.Ends() })
	loads := make([]float64, 2*xpus)
	for i := range jobs {
		own, path := jobs[i].insideLoads(xpus), &r.Jobs[i]
		floats.AddScaled(loads, r.weights[i], own)
		inside := floats.Sum(own[:xpus]) / float64(max(1, path.Senders))
		path.HeadLatency += unit.Time(math.Round(inside * float64(2*links.Latency-m.chassisLatency)))
		path.PicosecondsPerByte += float64(inside * (links.Rate.PicosecondsPerByte() - path.PicosecondsPerByte))
		if limits {
			path.Limit = min(path.Limit, width/slices.Max(own))
		}
	}
	if !limits && !math.IsInf(r.Bound, 1) {
		return
	}
	busiest := slices.Max(loads)
	r.Limit = min(r.Limit, width/busiest)
	r.unspreadBound = min(r.unspreadBound, width/busiest)
	if width/busiest < r.Bound {
		r.Bound, r.Bottleneck = width/busiest, hostBottleneck(loads, m.hosting(m.Shape).xpus)
		r.EstimatedBound = r.EstimatedBound || !limits
	}
}

// hostBottleneck names the busiest links inside hosts of so many xPUs, from the loads that insideLoads gives.
func hostBottleneck(loads []float64, xpus int) model.Bottleneck {
	const examples, asBusy = 3, 0.99
	b := model.Bottleneck{Tier: fabric.HostTier}
	busiest := slices.Max(loads)
	all := len(loads) / 2
	for link, load := range loads {
		if load < asBusy*busiest {
			continue
		}
		b.Links++
		from := fmt.Sprint("xpu", link%all)
		to := fmt.Sprint("host", link%all/xpus)
		if link >= all {
			from, to = to, from
		}
		if b.Links <= examples {
			b.Examples = append(b.Examples, from+">"+to)
		}
	}
	return b
}

// insideLoads returns the job's load on the link from each of so many xPUs to its host's switch, and then on those back.
func (p *placedJob) insideLoads(xpus int) []float64 {
	loads := make([]float64, 2*xpus)
	var flows []traffic.Flow
	for rank, xpu := range p.XPU {
		flows = p.seating.inward.Into(flows[:0], int32(rank))
		for _, flow := range flows {
			loads[p.XPU[flow.First]] += flow.Weight
			loads[xpus+int(xpu)] += flow.Weight
		}
	}
	return loads
}

// newEngineWithHosts returns the engine of the named model, which is given only what leaves the hosts. The configuration's
// applications are replaced by those that it runs.
func (m *Machine) newEngineWithHosts(t Trial, name string, config measure.Config, placed []placedJob) (_ measure.Engine, notes []string, err error) {
	scaleDown(&config)
	if placed[0].seating == nil {
		return m.newEngine(name, config, t.caution), nil, nil
	}
	links := m.hostLinks()
	outside := slices.Clone(config.Jobs)
	inside := make([]measure.Job, len(placed))
	links.Unshared = name == model.Ideal
	if config.Scale > 1 {
		links.Rate /= unit.Rate(config.Scale)
		links.SyncBytes = max(1, links.SyncBytes/unit.Bytes(config.Scale))
	}
	for i, job := range config.Jobs {
		s := placed[i].seating
		seed := jobSeed(config.Seed, i)
		if job.Job.Ends() {
			config.Jobs[i].Cursor = host.Carry(job, s.hosts, links, config.Explain)
			outside[i] = config.Jobs[i]
			continue
		}
		out, in := *job.Plan, *job.Plan
		out.Pattern = s.outward
		in.Pattern = s.inward
		in.Endpoint = job.XPU
		in.Class = 0
		outside[i].Plan, outside[i].Cursor = &out, out.Start(seed)
		if job.Job.Load.Saturate {
			if carriesMessages(name) && in.Senders() > 0 {
				notes = append(notes, "in the flow model the throughput of load: saturate is that of the fabric, without what stays inside hosts")
			}
			outside[i].Cursor, in.Pattern = host.Backlog(outside[i], s.inward, float64(links.Rate/m.planeRate()))
		}
		if in.Senders() > 0 {
			inside[i] = measure.Job{Plan: &in, Meter: job.Meter, Cursor: in.Start(^seed)}
		}
	}
	config.Jobs = outside
	engine, err := host.Beside(m.newEngine(name, config, t.caution), config, inside, m.hosting(m.Shape).xpus, links)
	return engine, notes, err
}
