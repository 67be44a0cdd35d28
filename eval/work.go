package eval

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// mayHaveBandwidth reports whether a job may have a collective that carries data.
func mayHaveBandwidth(job traffic.Job) bool {
	return job.Ends() && job.Collective != "barrier" && !slices.Contains([]string{"stencil", "oldi"}, job.Application)
}

// addWork adds the figures of some of a scenario's jobs, if any of them ends.
func (v *evaluation) addWork(o Outcome, w *model.Work, scenario int, c model.Counters, member func(job int) bool) {
	if w == nil {
		return
	}
	o.Metrics["compute_ns"], o.Metrics["exposed_communication_ns"] = unit.Time(w.Compute).Nanoseconds(), unit.Time(w.Exposed).Nanoseconds()
	o.Metrics["bytes_moved"] = w.Bytes
	if w.AlgorithmBytes > 0 && w.InCollectives > 0 {
		perByte := 8 / seconds(w.InCollectives) / float64(unit.Gbps)
		o.Metrics["algorithm_bandwidth_gbps"], o.Metrics["bus_bandwidth_gbps"] = w.AlgorithmBytes*perByte, w.BusBytes*perByte
	}
	routes := v.routes[scenario]
	link := v.blueprint.EndpointRate()
	var bound float64
	for i, job := range byJob(c) {
		if job.Work == nil || !member(i) {
			continue
		}
		limit := routes.Jobs[i].Limit
		if len(routes.Jobs) == 1 {
			limit = routes.Limit
		}
		limit = cmp.Or(job.Work.Limit, limit) // that of the placement which this run drew
		bound = max(bound, job.Work.Bytes/float64(routes.Jobs[i].Senders)*link.PicosecondsPerByte()/limit)
	}
	o.Metrics["runtime_bound_ns"] = bound / float64(unit.Nanosecond)
}

func byJob(c model.Counters) []model.Traffic {
	if c.Jobs == nil {
		return []model.Traffic{c.Traffic}
	}
	return c.Jobs
}

// noteIdleNetwork warns of each job whose run time hardly depends on the network.
func (v *evaluation) noteIdleNetwork(scenario int, c model.Counters) {
	const slight = 0.01
	s := v.jobs[scenario]
	for i, t := range byJob(c) {
		job := "the job"
		if name := cmp.Or(s.Workload.All()[i].Name, s.Name); name != "" {
			job = name
		}
		switch w := t.Work; {
		case w == nil:
		case w.Communicating == 0:
			v.result.note(fmt.Sprintf("the network cannot affect the result: %s sends no message", job))
		case float64(min(w.Exposed, w.Communicating)) < slight*float64(t.Runtime):
			v.result.note(fmt.Sprintf("the network cannot affect the result: %s waits for it for less than 1%% of its run time, so a faster one gains nothing", job))
		}
	}
}
