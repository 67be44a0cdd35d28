package simcore

import (
	"context"
	"reflect"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// Routes is what a machine's routing does with a workload, found without simulating. The load of several jobs is their
// mean over the endpoints that send, in the proportions given.
type Routes struct {
	// Senders is the number of endpoints that send.
	Senders int
	// Bound is the load at which the busiest link is full, as a fraction of the endpoint's link.
	Bound float64
	// Limit is a load that certainly cannot be exceeded. It is Bound, unless that is an estimate.
	Limit float64
	// EstimatedBound says that Bound comes from a sample, or from the best spread that was found for adaptive traffic.
	EstimatedBound bool
	// RoughBound says that the sample was too small to be sure of finding the busiest link.
	RoughBound bool
	Bottleneck model.Bottleneck
	// Hops is the mean links between chips that a byte crosses in an empty network.
	Hops float64
	Jobs []Path
	// SampledRoutes says that only the routes to some destinations were checked for deadlock.
	SampledRoutes bool
	// Unsafe, if not nil, says that the routing can deadlock, or lacks virtual channels, and shows a cycle.
	Unsafe *model.Refusal

	weights []float64 // each job's load, as a multiple of the mean

	links *linkLoads // only in a Survey
	// unspreadBound is the bound before adaptive traffic is spread, and spread says that the routes were few enough for that.
	unspreadBound float64
	spread        bool
}

// Offered returns the load of a workload's steady jobs as a fraction of the endpoint's link, and at most 1 if some saturate.
func (r Routes) Offered(w traffic.Workload, link unit.Rate) (load float64) {
	for i, job := range w.All() {
		load += float64(float64(job.Load.Of(link)/link) * (float64(r.Jobs[i].Senders) / float64(r.Senders)))
	}
	if w.Saturates() {
		return min(load, 1)
	}
	return load
}

// survey walks the routes of each job, and adds up their loads so that the mean is 1.
func (m *Machine) survey(ctx context.Context, jobs []placedJob) (r Routes, sum routewalk.Survey, each []routewalk.Loads, err error) {
	var plans []*workload.Plan
	var total float64
	for i := range jobs {
		plans, total = append(plans, &jobs[i].Plan), total+float64(float64(jobs[i].Rate)*float64(jobs[i].Senders()))
	}
	r.Senders = workload.Senders(plans)
	var survey routewalk.Survey
	for i, job := range jobs {
		if i == 0 || !sameTraffic(job, jobs[i-1]) {
			if survey, err = routewalk.Run(ctx, &m.plan, job.onFabric()); err != nil {
				return r, sum, nil, err
			}
		}
		each = append(each, m.usual(survey))
		path := m.path(&job, m.usual(survey))
		weight := float64(job.Rate) * float64(r.Senders) / total
		r.Jobs = append(r.Jobs, path)
		r.weights = append(r.weights, weight)
		if len(jobs) == 1 {
			r.Hops = path.Hops
			return r, survey, each, nil
		}
		r.Hops += path.Hops * weight * float64(path.Senders) / float64(r.Senders)
		sum.Dependencies = survey.Dependencies
		sum.Sampled = survey.Sampled
		sum.Direct.Add(survey.Direct, weight)
		sum.Around.Add(survey.Around, weight)
	}
	return r, sum, each, nil
}

func sameTraffic(a, b placedJob) bool {
	return a.graph == nil && b.graph == nil && a.Job.Pattern == b.Job.Pattern && a.Job.Matrix == b.Job.Matrix && a.Job.Self == b.Job.Self &&
		reflect.DeepEqual(a.Job.Params, b.Job.Params) && slices.Equal(a.Endpoint, b.Endpoint) && slices.Equal(a.XPU, b.XPU)
}

// usual returns the loads of an empty network.
func (m *Machine) usual(survey routewalk.Survey) routewalk.Loads {
	if m.plan.Detour == route.DetourAlways {
		return survey.Around
	}
	return survey.Direct
}

// Routes walks the routing. The error is a *model.Refusal if the workload does not suit the machine.
func (m *Machine) Routes(ctx context.Context, w traffic.Workload) (Routes, error) {
	r, _, err := m.walkRoutes(ctx, w)
	return r, err
}

func (m *Machine) walkRoutes(ctx context.Context, w traffic.Workload) (Routes, walked, error) {
	jobs, err := m.place(m.Shape, w)
	if err != nil {
		return Routes{}, walked{}, err
	}
	r, survey, each, err := m.survey(ctx, jobs)
	if err != nil {
		return Routes{}, walked{}, err
	}
	loads := m.usual(survey)
	r.SampledRoutes, r.Unsafe = survey.Sampled, m.checkDeadlock(survey.Dependencies)
	strain := m.strain(loads)
	if m.plan.Detour == route.DetourIfCongested {
		strain = bestMix(strain, m.strain(survey.Around))
	}
	r.unspreadBound = 1 / slices.Max(strain)
	strain, r.spread = m.bestSpread(ctx, jobs, r.weights, strain, loads.Sampled)
	busiest := m.busiest(strain)
	r.Bound, r.Bottleneck = 1/slices.Max(strain), m.bottleneck(strain, busiest)
	r.Limit, r.EstimatedBound, r.RoughBound = r.Bound, m.adapts() || loads.Sampled, loads.Rough
	if r.EstimatedBound {
		r.Limit = 1 / slices.Max(strain[m.Fabric.Ports():])
	}
	m.addCentres(&r, jobs, strain)
	m.addHostRoutes(&r, jobs)
	if q := m.Network.QoS; q != nil && q.Header > 0 {
		r.Bound *= payloadShare(jobs)
		r.EstimatedBound = true
	}
	return r, walked{jobs, each, strain}, ctx.Err()
}

// adapts reports whether routes depend on the queues.
func (m *Machine) adapts() bool {
	return m.plan.Detour == route.DetourIfCongested || m.plan.Choice.SeesQueues()
}

// payloadShare returns about the share of the bytes on the links that is not the headers of cut packets.
func payloadShare(jobs []placedJob) float64 {
	var payload, sent float64
	for _, job := range jobs {
		rate := float64(float64(job.Rate) * float64(job.Senders()))
		size := job.Job.Packet.Average()
		if job.graph != nil {
			size = job.messageBytes()
		}
		payload, sent = payload+rate, sent+float64(rate*(1+(job.Pieces(size)-1)*float64(job.Header)/size))
	}
	return payload / sent
}

// busiest returns the first link with the highest strain. An adapter is never busier than the busiest of its cables.
func (m *Machine) busiest(strain []float64) (busiest int32) {
	for link := range int32(len(strain)) {
		if strain[link] > strain[busiest] && !m.Fabric.InsideAdapter(link) {
			busiest = link
		}
	}
	return busiest
}

// A bottleneck holds the links that are nearly as busy as the busiest, and names a few.
const asBusy, mostExamples = 0.99, 3

func (m *Machine) bottleneck(strain []float64, busiest int32) model.Bottleneck {
	f, tiers := m.plan.Fabric, m.Fabric.Tiers()
	b := model.Bottleneck{Tier: tiers[f.Link(busiest).Tier]}
	for link := range int32(len(strain)) {
		switch tier := tiers[f.Link(link).Tier]; {
		case strain[link] < asBusy*strain[busiest] || f.InsideAdapter(link) || slices.Contains(b.Also, tier):
		case tier != b.Tier:
			b.Also = append(b.Also, tier)
		default:
			b.Links++
			if b.Links <= mostExamples {
				from, to := f.Ends(link)
				b.Examples = append(b.Examples, from+">"+to)
			}
		}
	}
	return b
}

// strain returns each link's utilisation when the load equals the endpoint's link.
func (m *Machine) strain(loads routewalk.Loads) []float64 {
	f, endpointRate := m.plan.Fabric, m.planeRate()
	strain := make([]float64, f.Links())
	for link, load := range loads.Links {
		if l := f.Link(int32(link)); l.Kind != fabric.Unwired {
			strain[link] = load / widthOf(l, endpointRate)
		}
	}
	return strain
}

// widthOf returns how many endpoints a link can carry at their full rate.
func widthOf(l fabric.Link, endpointRate unit.Rate) float64 {
	return float64(l.Parallel) * float64(l.Rate/endpointRate)
}

// bestMix returns the blend of two spreads whose busiest link is least busy. That peak is convex in the blend.
func bestMix(a, b []float64) []float64 {
	mixed := make([]float64, len(a))
	slopeAt := func(share float64) (slope float64) {
		var busiest float64
		for i := range mixed {
			mixed[i] = a[i] + float64(share*(b[i]-a[i]))
			if mixed[i] > busiest {
				busiest = mixed[i]
				slope = b[i] - a[i]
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
