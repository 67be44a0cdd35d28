package eval

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// measure turns the counters of one run of a scenario into metrics. Those with links always on matter only if it ends.
func (v *evaluation) measure(scenario int, c, alwaysOn model.Counters) Outcome {
	o, w := newOutcome(""), v.jobs[scenario].Workload
	o.Status = c.Status
	o.Reason = c.Reason
	if c.Status != model.OK && c.Status != model.Saturated || c.Duration == 0 {
		return o
	}
	v.addTraffic(o, c.Traffic, alwaysOn.Traffic)
	v.addWork(o, c.Work, scenario, c, func(int) bool { return true })
	v.noteIdleNetwork(scenario, c)
	v.addParts(&o, scenario, c, alwaysOn)
	o.LatencyParts = c.LatencyParts
	delivered := c.Accepted
	if link := v.blueprint.EndpointRate(); c.Status == model.OK && w.Paced() {
		// A steady network delivers what it is offered, and that figure is free of the sample's noise.
		delivered = model.Estimate{Mean: v.routes[scenario].Offered(w, link) * float64(link)}
	}
	power := v.bill.power(c)
	v.addPower(o, power)
	if delivered.Mean > 0 {
		const picojoules = 1e12
		relative := math.Hypot(power.HalfWidth/max(power.Mean, math.SmallestNonzeroFloat64), delivered.HalfWidth/delivered.Mean)
		o.set("energy_pj_per_bit", model.Estimate{Mean: 1, HalfWidth: relative}, picojoules*power.Mean/delivered.Mean/float64(c.Senders))
		if relative == 0 {
			delete(o.Intervals, "energy_pj_per_bit")
		}
	}
	o.Energy = v.bill.draws(c)
	if w.Ends() {
		v.addEnergy(&o, c, alwaysOn)
		for _, part := range slices.Concat(o.Classes, o.Jobs, []Outcome{o}) {
			clear(part.Intervals) // one run to the end has no batches to compare
		}
	}
	return o
}

func (v *evaluation) addTraffic(o Outcome, t, alwaysOn model.Traffic) {
	o.set("accepted_load", t.Accepted, 1/float64(v.blueprint.EndpointRate()))
	o.set("accepted_gbps", t.Accepted, 1/float64(unit.Gbps))
	if t.Packets > 0 {
		o.set("hops", t.Hops, 1)
	}
	if t.Latency.Mean > 0 {
		o.set("latency_ns", t.Latency, 1)
		o.set("latency_p99_ns", t.LatencyP99, 1)
	}
	if t.Runtime > 0 {
		o.Metrics["runtime_ns"] = unit.Time(t.Runtime).Nanoseconds()
		o.Metrics["slowdown"] = float64(t.Runtime-alwaysOn.Runtime) / float64(alwaysOn.Runtime)
	}
}

// addParts adds an outcome for each class, and for each job that has a name.
func (v *evaluation) addParts(o *Outcome, scenario int, c, alwaysOn model.Counters) {
	// volume is in bits for each second of the whole run.
	volume := func(t model.Traffic, jobs []traffic.Job) float64 {
		if t.Runtime > 0 && !slices.ContainsFunc(jobs, func(j traffic.Job) bool { return !j.Ends() }) {
			return float64(t.Senders) * float64(t.Runtime) / float64(c.Duration)
		}
		return float64(t.Senders)
	}
	w := v.jobs[scenario].Workload
	link := v.blueprint.EndpointRate()
	part := func(name string, t, awake model.Traffic, member func(job int) bool) Outcome {
		p, offered := newOutcome(name), 0.0
		p.LatencyParts = t.LatencyParts
		var jobs []traffic.Job
		for i, job := range w.All() {
			if member(i) {
				jobs, offered = append(jobs, job), offered+float64(float64(job.Load.Of(link)/link)*float64(v.routes[scenario].Jobs[i].Senders))
			}
		}
		v.addWork(p, t.Work, scenario, c, member)
		v.addTraffic(p, t, awake)
		if t.Saturated {
			p.Status = model.Saturated
		}
		if jobs != nil && (traffic.Workload{Jobs: jobs}).Paced() {
			p.Metrics["offered_load"] = offered / float64(t.Senders)
		}
		p.set("delivered_share", t.Accepted, volume(t, jobs)/max(c.Accepted.Mean*volume(c.Traffic, w.All()), 1e-300))
		return p
	}
	for class, t := range c.Classes {
		o.Classes = append(o.Classes, part(v.Design.QoS.Classes[class].Name, t, alwaysOn.Classes[class], func(job int) bool {
			found, _ := v.Design.QoS.Find(w.All()[job].Class)
			return found == class
		}))
	}
	for i, job := range w.All() {
		if job.Name != "" {
			o.Jobs = append(o.Jobs, part(job.Name, byJob(c)[i], byJob(alwaysOn)[i], func(job int) bool { return job == i }))
		}
	}
}
