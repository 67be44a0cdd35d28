package eval

import (
	"slices"
	"strings"

	"github.com/netdse/netdse/simcore/model"
)

// perScenario lists the metrics that depend on the job.
var perScenario = []string{
	"latency_ns", "latency_p99_ns", "zero_load_latency_ns", "hops", "offered_load", "accepted_load", "accepted_gbps",
	"throughput_bound", "saturation_load", "saturation_gbps", "energy_pj_per_bit", "power_w", "energy_saving", "tco_usd",
}

var (
	// severity orders the statuses of a simulation, the mildest first.
	severity = []model.Status{model.OK, model.Saturated, model.Deadlocked, model.Failed}
	causes   = []string{"", saturatedCause, "it deadlocked", "the evaluation failed"}
)

// combine gives the result the status of its worst scenario, and the mean or the worst of their metrics.
func (v *evaluation) combine() {
	r := &v.result
	if v.Design.Scenarios != nil {
		r.Scenarios = v.scenarios
	}
	worst := slices.MaxFunc(v.scenarios, func(a, b Scenario) int { return slices.Index(severity, a.Status) - slices.Index(severity, b.Status) })
	if worst.Status != model.OK {
		r.Status, r.Reason, r.Cause, r.Miss = worst.Status, worst.Reason, causes[slices.Index(severity, worst.Status)], 1
		if worst.Name != "" {
			r.Reason = "in scenario " + worst.Name + ", " + r.Reason
		}
	}
	if worst.Status == model.Saturated {
		const leastMiss = 0.01
		carried, measured := worst.Metrics["accepted_load"]
		if !measured {
			carried = worst.Metrics["throughput_bound"]
		}
		r.Miss = max(leastMiss, 1-carried/worst.Metrics["offered_load"])
	}
	for _, name := range perScenario {
		metric, _ := FindMetric(name)
		value, ok := v.combined(metric)
		if !ok {
			continue
		}
		if r.Metrics[name] = value.Mean; slices.ContainsFunc(v.scenarios, func(s Scenario) bool { _, ok := s.Intervals[name]; return ok }) {
			if r.Intervals == nil {
				r.Intervals = Values{}
			}
			r.Intervals[name] = value.HalfWidth
		}
	}
}

// combined passes over a job that is meant to lack the metric, but has no value if one lacks it by failing.
// Half-widths add up in full, since scenarios share their seed.
func (v *evaluation) combined(metric Metric) (value model.Estimate, ok bool) {
	var weights float64
	for i, s := range v.scenarios {
		mean, has := s.Metrics[metric.Name]
		if !has && s.Status != model.OK {
			return value, false
		}
		// Beside a job that measures throughput, one with a set load would only add that load to the mean.
		if !has || strings.HasPrefix(metric.Name, "accepted_") && saturates(v.Design) && !v.jobs[i].Workload.Load.Saturate {
			continue
		}
		weights += v.jobs[i].Weight
		share := v.jobs[i].Weight / weights
		if v.Design.Combine == "worst" {
			if share = 0; !ok || metric.Minimised(mean) > metric.Minimised(value.Mean) {
				value = model.Estimate{Mean: mean, HalfWidth: s.Intervals[metric.Name]}
			}
		}
		value.Mean += float64(share * (mean - value.Mean))
		value.HalfWidth += float64(share * (s.Intervals[metric.Name] - value.HalfWidth))
		ok = true
	}
	return value, ok
}
