package reports

import (
	"fmt"
	"math"
	"slices"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
)

// rankedMetrics returns the metrics by which the objectives rank the designs.
func rankedMetrics(r *dse.Ranking) []eval.Metric {
	metrics := r.Metrics()
	if len(r.Designs) > 0 {
		for i, m := range metrics {
			metrics[i] = eval.Describe(m.RankedBy(r.Designs[0].Metrics))
		}
	}
	var distinct []eval.Metric // cost and system_cost_usd may both be objectives
	for _, m := range metrics {
		if !slices.ContainsFunc(distinct, func(o eval.Metric) bool { return o.Name == m.Name }) {
			distinct = append(distinct, m)
		}
	}
	return distinct
}

// decisiveMetrics returns the objectives, and then any others that rank the designs in their place.
func decisiveMetrics(r *dse.Ranking) []eval.Metric {
	metrics := r.Metrics()
	for _, m := range rankedMetrics(r) {
		if !slices.ContainsFunc(metrics, func(o eval.Metric) bool { return o.Name == m.Name }) {
			metrics = append(metrics, m)
		}
	}
	return metrics
}

// whyNotTheRunnerUp returns one sentence on what puts the first design ahead of the second; "" if there is no second.
func whyNotTheRunnerUp(r *dse.Ranking) string {
	ranked := working(r)
	if len(ranked) < 2 {
		return ""
	}
	first, second := ranked[0], ranked[1]
	var better, worse []eval.Metric
	for _, m := range rankedMetrics(r) {
		own := m.Minimised(first.Metrics[m.Name])
		other := m.Minimised(second.Metrics[m.Name])
		if own < other {
			better = append(better, m)
		} else if own > other {
			worse = append(worse, m)
		}
	}
	lead := fmt.Sprintf("Rank 1 is ahead of the runner-up, %s, because ", second.Label)
	switch {
	case second.Front == 1 && r.ScoresTie(first, second):
		return lead + tieBreaker(first, second)
	case worse == nil:
		return lead + fmt.Sprintf("it has %s and is worse in no objective.", gaps(first, second, better))
	}
	objectives := r.Metrics()
	margin := math.Expm1(dse.Score(first, objectives, r.Weights) - dse.Score(second, objectives, r.Weights))
	if margin >= 0 || better == nil {
		return lead + "that one is not on the front."
	}
	verb := "outweighs"
	if len(better) > 1 {
		verb = "outweigh"
	}
	return lead + fmt.Sprintf("%s %s %s: on balance it is %s better.",
		gaps(first, second, better), verb, gaps(first, second, worse), percent(margin))
}

func tieBreaker(first, second eval.Result) string {
	price := eval.Describe(eval.Describe("cost_usd").RankedBy(first.Metrics))
	if first.Metrics[price.Name] < second.Metrics[price.Name] {
		return fmt.Sprintf("their scores tie and it has %s.", gap(first, second, price))
	}
	return "one must come first: their scores tie and they cost the same, so either will do."
}

func gaps(d, other eval.Result, metrics []eval.Metric) string {
	return listed(mapped(metrics, func(m eval.Metric) string { return gap(d, other, m) }))
}
