package eval

import (
	"slices"
	"strings"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
)

// perPart lists the metrics of a class or a job, and perScenario all that depend on the workload.
var (
	perPart = []string{
		"latency_ns", "latency_p99_ns", "hops", "offered_load", "accepted_load", "accepted_gbps", "delivered_share", "runtime_ns", "slowdown",
		"compute_ns", "exposed_communication_ns", "runtime_bound_ns", "bytes_moved", "algorithm_bandwidth_gbps", "bus_bandwidth_gbps",
	}
	perScenario = append([]string{
		"zero_load_latency_ns", "throughput_bound", "throughput_kept", "saturation_load", "saturation_gbps", "energy_pj_per_bit", "power_w", "energy_saving", "tco_usd",
		"network_energy_j", "network_energy_saving", "system_energy_j", "system_power_w", "system_tco_usd", "usd_per_run",
	}, perPart...)
)

var (
	// severity orders the statuses of a simulation, the mildest first.
	severity = []model.Status{model.OK, model.Saturated, model.Deadlocked, model.Failed}
	causes   = []string{"", saturatedCause, "it deadlocked", "the evaluation failed"}
)

func worstOf(outcomes []Outcome) Outcome {
	return slices.MaxFunc(outcomes, func(a, b Outcome) int { return slices.Index(severity, a.Status) - slices.Index(severity, b.Status) })
}

// combine gives the result the status of its worst scenario, and the mean or the worst of their metrics.
func (v *evaluation) combine() {
	r := &v.result
	r.Breakdown = v.scenarios[0].Breakdown
	if v.Design.Scenarios != nil {
		r.Scenarios = v.scenarios
		r.Breakdown = Breakdown{
			Classes: v.combineParts(func(o Outcome) []Outcome { return o.Classes }), Jobs: v.combineParts(func(o Outcome) []Outcome { return o.Jobs }),
		}
	}
	worst := worstOf(v.scenarios)
	if worst.Status != model.OK {
		r.Status, r.Reason, r.Cause, r.Miss = worst.Status, worst.Reason, causes[slices.Index(severity, worst.Status)], 1
		if worst.Name != "" {
			r.Reason = "in scenario " + worst.Name + ", " + r.Reason
		}
	}
	if offered := worst.Metrics["offered_load"]; worst.Status == model.Saturated && offered > 0 {
		const leastMiss = 0.01
		carried, measured := worst.Metrics["accepted_load"]
		if !measured {
			carried = worst.Metrics["throughput_bound"]
		}
		r.Miss = max(leastMiss, 1-carried/offered)
	}
	v.combineInto(Outcome{Metrics: r.Metrics, Intervals: r.Intervals}, v.scenarios, v.jobs)
}

// combineParts combines the classes, or the jobs, of one name over the scenarios that have it.
func (v *evaluation) combineParts(of func(Outcome) []Outcome) (combined []Outcome) {
	for _, s := range v.scenarios {
		for _, part := range of(s) {
			named := func(o Outcome) bool { return o.Name == part.Name }
			if slices.ContainsFunc(combined, named) {
				continue
			}
			var outcomes []Outcome
			var scenarios []traffic.Scenario
			for i, other := range v.scenarios {
				if n := slices.IndexFunc(of(other), named); n >= 0 {
					outcomes = append(outcomes, of(other)[n])
					scenarios = append(scenarios, v.jobs[i])
				}
			}
			o := newOutcome(part.Name)
			o.Status = worstOf(outcomes).Status
			v.combineInto(o, outcomes, scenarios)
			combined = append(combined, o)
		}
	}
	return combined
}

func (v *evaluation) combineInto(into Outcome, outcomes []Outcome, scenarios []traffic.Scenario) {
	for _, name := range perScenario {
		value, ok := v.combined(declared(name), outcomes, scenarios)
		if !ok {
			continue
		}
		into.Metrics[name] = value.Mean
		if slices.ContainsFunc(outcomes, func(o Outcome) bool { _, ok := o.Intervals[name]; return ok }) {
			into.Intervals[name] = value.HalfWidth
		}
	}
}

// combined passes over a scenario that is meant to lack the metric, but has no value if one lacks it by failing.
// Half-widths add up in full, since scenarios share their seed.
func (v *evaluation) combined(metric Metric, outcomes []Outcome, scenarios []traffic.Scenario) (value model.Estimate, ok bool) {
	// Beside a scenario that measures throughput, one with a set load would only add that load to the mean.
	onlySaturating := strings.HasPrefix(metric.Name, "accepted_") && slices.ContainsFunc(scenarios, saturates)
	// The saving of an application is that of the whole system, and does not mix with one of the network's power.
	onlyEnding := metric.Name == "energy_saving" && slices.ContainsFunc(scenarios, ends)
	var weights float64
	for i, o := range outcomes {
		mean, has := o.Metrics[metric.Name]
		if !has && o.Status != model.OK {
			return value, false
		}
		if !has || onlySaturating && !saturates(scenarios[i]) || onlyEnding && !ends(scenarios[i]) {
			continue
		}
		weights += scenarios[i].Weight
		share := scenarios[i].Weight / weights
		if v.Design.Combine == "worst" {
			share = 0
			if !ok || metric.Minimised(mean) > metric.Minimised(value.Mean) {
				value = model.Estimate{Mean: mean, HalfWidth: o.Intervals[metric.Name]}
			}
		}
		value.Mean += float64(share * (mean - value.Mean))
		value.HalfWidth += float64(share * (o.Intervals[metric.Name] - value.HalfWidth))
		ok = true
	}
	return value, ok
}

func ends(s traffic.Scenario) bool { return s.Workload.Ends() }

func saturates(s traffic.Scenario) bool { return s.Workload.Saturates() }
