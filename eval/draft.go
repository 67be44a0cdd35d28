package eval

import (
	"maps"
	"slices"

	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces"
)

// draft is a result in the making. The steps write to the outcomes of its scenarios, and combine carries those over.
type draft struct {
	result    Result
	design    *spaces.Design
	scenarios []traffic.Scenario
	// outcomes holds that of each scenario, also of a study's only workload.
	outcomes []Outcome
}

// clone returns a draft whose figures can be changed without changing this one's.
func (d *draft) clone() *draft {
	other := *d
	other.result.Metrics = maps.Clone(d.result.Metrics)
	other.result.Intervals = maps.Clone(d.result.Intervals)
	other.outcomes = slices.Clone(d.outcomes)
	for i := range other.outcomes {
		o := &other.outcomes[i]
		o.Metrics = maps.Clone(o.Metrics)
		o.Intervals = maps.Clone(o.Intervals)
	}
	return &other
}

var (
	// severity orders the statuses of a simulation, the mildest first.
	severity = []model.Status{model.OK, model.Saturated, model.Deadlocked, model.Failed}
	causes   = map[model.Status]string{
		model.Saturated: "it cannot carry the load", model.Deadlocked: "it deadlocked", model.Failed: failedCause,
	}
)

func worstOf(outcomes []Outcome) Outcome {
	return slices.MaxFunc(outcomes, func(a, b Outcome) int {
		return slices.Index(severity, a.Status) - slices.Index(severity, b.Status)
	})
}

// combine gives the result the status of its worst scenario, and the mean or the worst of their metrics.
func (d *draft) combine() {
	r := &d.result
	r.Breakdown = d.outcomes[0].Breakdown
	if d.design.Scenarios != nil {
		r.Scenarios = d.outcomes
		r.Breakdown = Breakdown{Classes: d.combineParts(classesOf), Jobs: d.combineParts(jobsOf)}
	}
	if worst := worstOf(d.outcomes); worst.Status != model.OK {
		r.Status = worst.Status
		r.Cause = causes[worst.Status]
		r.Miss = missOfScenario(worst)
		r.Reason = worst.Reason
		if worst.Name != "" {
			r.Reason = "in scenario " + worst.Name + ", " + worst.Reason
		}
	}
	d.combineInto(r.figures(), d.outcomes, d.scenarios)
}

// missOfScenario returns the share of its load that a saturated scenario does not get, and 1 for any other failure.
func missOfScenario(o Outcome) float64 {
	const leastMiss = 0.01
	offered := o.Metrics[metric.OfferedLoad]
	if o.Status != model.Saturated || offered == 0 {
		return 1
	}
	carried, measured := o.Metrics[metric.AcceptedLoad]
	if !measured {
		carried = o.Metrics[metric.ThroughputBound]
	}
	return max(leastMiss, 1-carried/offered)
}

func classesOf(o Outcome) []Outcome { return o.Classes }

func jobsOf(o Outcome) []Outcome { return o.Jobs }

// combineParts combines the classes, or the jobs, of one name over the scenarios that have it.
func (d *draft) combineParts(partsOf func(Outcome) []Outcome) (combined []Outcome) {
	var names []string
	for _, o := range d.outcomes {
		for _, part := range partsOf(o) {
			names = appendNew(names, part.Name)
		}
	}
	for _, name := range names {
		var parts []Outcome
		var scenarios []traffic.Scenario
		for i, o := range d.outcomes {
			if n := slices.IndexFunc(partsOf(o), func(part Outcome) bool { return part.Name == name }); n >= 0 {
				parts = append(parts, partsOf(o)[n])
				scenarios = append(scenarios, d.scenarios[i])
			}
		}
		o := newOutcome(name)
		o.Status = worstOf(parts).Status
		d.combineInto(o.figures(), parts, scenarios)
		combined = append(combined, o)
	}
	return combined
}

// workloadMetrics holds those that may differ between scenarios.
var workloadMetrics = slices.DeleteFunc(metric.All(), func(m metric.Metric) bool { return !m.FollowsWorkload() })

// combineInto combines each metric of some outcomes, which belong to the scenarios at the same indices.
func (d *draft) combineInto(into figures, outcomes []Outcome, scenarios []traffic.Scenario) {
	join := weightedMean
	if d.design.Combine == "worst" {
		join = worstValue
	}
	var room [4]weighted
	for i := range workloadMetrics {
		m := &workloadMetrics[i]
		values := valuesThatCount(room[:0], m, outcomes, scenarios)
		if len(values) == 0 {
			continue
		}
		joined := join(m, values)
		into.means[m.Name] = joined.Mean
		if someHasInterval(outcomes, m.Name) {
			into.intervals[m.Name] = joined.HalfWidth
		}
	}
}

func someHasInterval(outcomes []Outcome, name string) bool {
	for i := range outcomes {
		if _, has := outcomes[i].Intervals[name]; has {
			return true
		}
	}
	return false
}

// weighted is a scenario's figure, with the scenario's weight.
type weighted struct {
	value  model.Estimate
	weight float64
}

// valuesThatCount appends the scenarios' figures to an empty list. It passes over a scenario that is meant to lack the
// metric, but returns none if one lacks it by failing.
func valuesThatCount(values []weighted, m *metric.Metric, outcomes []Outcome, scenarios []traffic.Scenario) []weighted {
	preferred := func(s traffic.Scenario) bool { return m.Prefer(s.Workload) }
	onlyPreferred := m.Prefer != nil && slices.ContainsFunc(scenarios, preferred)
	for i := range outcomes {
		o := &outcomes[i]
		mean, has := o.Metrics[m.Name]
		if !has && o.Status != model.OK {
			return nil
		}
		if has && (!onlyPreferred || preferred(scenarios[i])) {
			value := model.Estimate{Mean: mean, HalfWidth: o.Intervals[m.Name]}
			values = append(values, weighted{value: value, weight: scenarios[i].Weight})
		}
	}
	return values
}

// weightedMean adds the half-widths up in full, since scenarios share their seed.
func weightedMean(_ *metric.Metric, values []weighted) (mean model.Estimate) {
	var weights float64
	for _, v := range values {
		weights += v.weight
		share := v.weight / weights
		mean.Mean += float64(share * (v.value.Mean - mean.Mean))
		mean.HalfWidth += float64(share * (v.value.HalfWidth - mean.HalfWidth))
	}
	return mean
}

func worstValue(m *metric.Metric, values []weighted) model.Estimate {
	worst := values[0].value
	for _, v := range values[1:] {
		if m.Minimised(v.value.Mean) > m.Minimised(worst.Mean) {
			worst = v.value
		}
	}
	return worst
}

// markEstimates lists what the analytic model gave as estimates, which have no intervals.
func (d *draft) markEstimates() {
	r := &d.result
	r.Estimates = append(r.Estimates, slices.Sorted(maps.Keys(r.Intervals))...)
	clear(r.Intervals)
	for _, o := range r.Outcomes() {
		clear(o.Intervals)
	}
}
