package measure

import (
	"slices"

	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// report turns the closed window into counters.
func (r *run) report() {
	c := &r.result
	if c.Status != model.OK && !r.any(func(s *stream) bool { return s.saturated }) {
		for _, s := range r.streams { // none can be told from the others
			s.saturated = !s.backlogged
		}
	}
	for _, s := range r.streams {
		if s.ends() {
			c.Notes = append(c.Notes, s.report().Notes...)
		}
	}
	c.LowPower, _ = r.streams[0].closed.estimate(lowOf)
	c.Traffic = traffic(r.streams)
	for i := 0; len(r.streams) > 1 && i < len(r.streams); i++ {
		c.Jobs = append(c.Jobs, traffic(r.streams[i:i+1]))
	}
	for class := range r.Classes {
		c.Classes = append(c.Classes, traffic(slices.DeleteFunc(slices.Clone(r.streams), func(s *stream) bool { return s.Class != class })))
	}
}

// traffic adds up some jobs.
func traffic(streams []*stream) (t model.Traffic) {
	if len(streams) == 0 {
		return t
	}
	var all, timed batches
	var plans []*workload.Plan
	var p99Error float64 // relative, of the least certain job
	window := new(tally)
	first := workload.Never
	last := unit.Time(0)
	allEnd := true
	for _, s := range streams {
		all, plans, t.Saturated, allEnd = all.plus(s.closed), append(plans, s.Plan), t.Saturated || s.saturated, allEnd && s.ends()
		if !s.backlogged {
			timed = timed.plus(s.closed)
			window.merge(&s.Meter.window)
			if p99, _ := s.closed.estimate(p99Of); p99.Mean > 0 {
				p99Error = max(p99Error, p99.HalfWidth/p99.Mean)
			}
		}
		if s.ends() {
			first, last = min(first, s.Job.Job.Start), max(last, s.progress().End)
			t.Runtime, t.Computing = int64(last-first), t.Computing+s.progress().Computing
			t.Work = addWork(t.Work, s.report().Work)
		}
	}
	if allEnd {
		all[0].length = float64(t.Runtime)
	}
	t.Senders = workload.Senders(plans)
	t.Hops, _ = all.estimate(hopsOf)
	t.Accepted, _ = all.estimate(bytesOf)
	t.Accepted = scaled(t.Accepted, 8*float64(unit.Second)/float64(t.Senders))
	for _, b := range all {
		t.Packets += int64(b.packets)
	}
	if t.Saturated || window.packets == 0 {
		return t
	}
	latency, _ := timed.estimate(latencyOf)
	latency.Mean = window.latency / window.packets
	t.Latency = scaled(latency, 1/float64(unit.Nanosecond))
	t.LatencyParts = window.meanParts(t.Latency.Mean)
	t.LatencyP99 = scaled(model.Estimate{Mean: 1, HalfWidth: p99Error}, window.p99()/float64(unit.Nanosecond))
	if !slices.ContainsFunc(streams, func(s *stream) bool { return s.backlogged }) {
		t.Packets = int64(window.packets)
		t.Hops.Mean = window.hops / window.packets
	}
	return t
}

func addWork(sum *model.Work, w model.Work) *model.Work {
	if sum != nil {
		w.Compute = max(w.Compute, sum.Compute)
		w.Exposed = max(w.Exposed, sum.Exposed)
		w.Communicating = max(w.Communicating, sum.Communicating)
		w.Bytes += sum.Bytes
		w.InCollectives += sum.InCollectives
		w.AlgorithmBytes += sum.AlgorithmBytes
		w.BusBytes += sum.BusBytes
		w.Collectives = slices.Concat(sum.Collectives, w.Collectives)
	}
	return &w
}

func scaled(e model.Estimate, factor float64) model.Estimate {
	return model.Estimate{Mean: e.Mean * factor, HalfWidth: e.HalfWidth * factor}
}
