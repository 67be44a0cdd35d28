package eval

import (
	"maps"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces"
)

func findObjectives(asked []spaces.Phrase, example *spaces.Design, offered offerings) ([]Metric, error) {
	aliases := []string{"latency", "energy", "cost", "throughput"}
	meanings := []string{"latency_ns", "energy_pj_per_bit", "cost_usd", "saturation_gbps"}
	phrases := []spaces.Phrase{{Text: "latency"}, {Text: "energy"}, {Text: "cost"}}
	scenarios := example.Jobs()
	if offered["latency_ns"].lacking != nil {
		phrases[0].Text = "throughput"
	}
	if !slices.ContainsFunc(scenarios, func(s traffic.Scenario) bool { return !s.Workload.Ends() }) {
		meanings[0], meanings[1], meanings[3] = "runtime_ns", "system_energy_j", "accepted_gbps"
	}
	if len(asked) > 0 {
		phrases = asked
	}
	names := offered.names()
	var list []Metric
	for _, phrase := range phrases {
		i, err := input.Match("objective", phrase.Text, slices.Concat(aliases, names))
		if err != nil {
			return nil, phrase.Errorf("%w", err)
		}
		metric := offered[slices.Concat(meanings, names)[i]]
		switch {
		case slices.Contains(list, metric.Metric):
			return nil, phrase.Errorf("the objective %s is given twice", metric.Name)
		case metric.lacking != nil:
			return nil, phrase.Errorf("%s: %w", metric.Name, metric.lacking)
		}
		list = append(list, metric.Metric)
	}
	return list, nil
}

// creditSize adds endpoints to the default objectives of a study whose designs carry different numbers of them, unless a
// constraint says how many are needed. The smallest design would otherwise win for doing least.
func (e *Evaluator) creditSize() {
	if len(e.study.Objectives) == 0 && !e.asksFor("endpoints") && e.study.SizesDiffer() {
		e.objectives = append(e.objectives, declared("endpoints"))
	}
}

// names lists the metrics of a whole result first, so that they are suggested first.
func (o offerings) names() []string { return append(metricNames(), slices.Sorted(maps.Keys(o))...) }

const lacksObjective = "it lacks an objective"

// promote copies the objectives that belong to a part of the result among its own metrics, where a ranking reads them.
func (r *Result) promote(objectives []Metric) {
	for _, objective := range objectives {
		values, intervals, name := r.Find(objective.Name)
		value, ok := values[name]
		if !ok && r.Status == model.OK {
			r.fail(&model.Refusal{Cause: lacksObjective, Reason: "it has no " + objective.Name, Miss: 1})
		} else if ok {
			r.Metrics[objective.Name] = value
		}
		if halfWidth, ok := intervals[name]; ok {
			r.Intervals[objective.Name] = halfWidth
		}
	}
}
