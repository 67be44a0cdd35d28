package reports

import (
	"slices"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/simcore/model"
)

// working returns the ranked designs.
func working(r *dse.Ranking) []eval.Result {
	if end := slices.IndexFunc(r.Designs, func(d eval.Result) bool { return d.Status != model.OK }); end >= 0 {
		return r.Designs[:end]
	}
	return r.Designs
}

// unranked returns the other designs, simulated or not.
func unranked(r *dse.Ranking) []eval.Result {
	return slices.Concat(r.Designs[len(working(r)):], r.Dismissed)
}

// withBaseline returns the first of a ranking's designs, and after them its baseline, if that has figures and is not
// among them.
func withBaseline(r *dse.Ranking, first []eval.Result) []eval.Result {
	b := r.Baseline()
	if b == nil || !b.Simulated || len(first) == 0 || b.Rank > 0 && b.Rank <= len(first) {
		return first
	}
	return append(slices.Clip(first), *b)
}

// someAbove0 reports whether any of the results has a metric, and above 0.
func someAbove0(results []eval.Result, name string) bool {
	return slices.ContainsFunc(results, func(r eval.Result) bool { return r.Metrics[name] > 0 })
}

// someJobEnds reports whether any of the results is that of a job that ends.
func someJobEnds(results []eval.Result) bool { return someAbove0(results, metric.Runtime) }

// tellsApart reports whether a metric is not the same in all of some designs.
func tellsApart(m metric.Metric, designs []eval.Result) bool {
	return slices.ContainsFunc(designs, func(d eval.Result) bool {
		return d.Metrics[m.Name] != designs[0].Metrics[m.Name]
	})
}

// appendNew appends the metrics that a list lacks.
func appendNew(list []metric.Metric, more ...metric.Metric) []metric.Metric {
	for _, m := range more {
		if !slices.ContainsFunc(list, func(known metric.Metric) bool { return known.Name == m.Name }) {
			list = append(list, m)
		}
	}
	return list
}

// namesIn returns the names of the metrics that a short table shows.
func namesIn(table metric.Table) []string {
	return mapped(metric.In(table), func(m metric.Metric) string { return m.Name })
}

// rankedMetrics returns the metrics by which the objectives rank the designs. Two objectives may rank by the same.
func rankedMetrics(r *dse.Ranking) (metrics []metric.Metric) {
	for _, m := range r.Metrics() {
		if len(r.Designs) > 0 {
			m = metric.Describe(m.RankedBy(r.Designs[0].Metrics))
		}
		metrics = appendNew(metrics, m)
	}
	return metrics
}

// decisiveMetrics returns the objectives, and then any others that rank the designs in their place.
func decisiveMetrics(r *dse.Ranking) []metric.Metric {
	return appendNew(r.Metrics(), rankedMetrics(r)...)
}

// columnsOf returns the decisive metrics, and then what helps to judge them.
func columnsOf(r *dse.Ranking) []metric.Metric {
	table := metric.SteadyRanking
	if someJobEnds(r.Designs) {
		table = metric.JobRanking
	}
	columns := decisiveMetrics(r)
	for _, m := range metric.In(table) {
		if tellsApart(m, working(r)) {
			columns = appendNew(columns, metric.Describe(m.Name))
		}
	}
	return columns
}
