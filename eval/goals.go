package eval

import (
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/spaces"
)

// backlogged reports whether every job keeps its sources busy, so that no packet has a latency.
func backlogged(design *spaces.Design) bool {
	return !slices.ContainsFunc(design.Jobs(), func(s simcore.Scenario) bool { return !s.Workload.Load.Saturate })
}

// saturates reports whether some job keeps its sources busy, and so measures throughput.
func saturates(design *spaces.Design) bool {
	return slices.ContainsFunc(design.Jobs(), func(s simcore.Scenario) bool { return s.Workload.Load.Saturate })
}

func isLatency(m Metric) bool { return m.Name == "latency_ns" || m.Name == "latency_p99_ns" }

const noLatency = "with load: saturate the sources are backlogged, so packets have no latency; give a load, or use throughput"

func objectives(study *spaces.Study, design *spaces.Design) ([]Metric, error) {
	aliases := []string{"latency", "energy", "cost", "throughput"}
	meanings := []string{"latency_ns", "energy_pj_per_bit", "cost_usd", "saturation_gbps"}
	phrases := []spaces.Phrase{{Text: "latency"}, {Text: "energy"}, {Text: "cost"}}
	if backlogged(design) {
		phrases[0].Text = "throughput"
	}
	if saturates(design) {
		meanings[3] = "accepted_gbps"
	}
	if len(study.Objectives) > 0 {
		phrases = study.Objectives
	}
	var list []Metric
	for _, phrase := range phrases {
		i, err := input.Match("objective", phrase.Text, slices.Concat(aliases, metricNames()))
		if err != nil {
			return nil, phrase.Errorf("%w", err)
		}
		metric, _ := FindMetric(slices.Concat(meanings, metricNames())[i])
		switch {
		case slices.Contains(list, metric):
			return nil, phrase.Errorf("the objective %s is given twice", metric.Name)
		case isLatency(metric) && backlogged(design):
			return nil, phrase.Errorf(noLatency)
		}
		list = append(list, metric)
	}
	return list, nil
}
