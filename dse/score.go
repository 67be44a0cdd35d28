package dse

import (
	"cmp"
	"math"
	"slices"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/eval/metric"
)

// ScoreStep is the grid to which scores are cut before they are compared, so that rounding decides nothing. Two designs
// tie if their scores fall in one step. A tolerance, or overlapping intervals, would not do as a tie: A could then tie
// with B and B with C, but not A with C, and offering C would move the pick from A to B.
const ScoreStep = 1e-9

// Logs returns what each objective adds to the score of a result.
func Logs(r eval.Result, objectives []metric.Metric) []float64 {
	logs := make([]float64, len(objectives))
	for i, m := range objectives {
		logs[i] = m.Log(r.Metrics[m.RankedBy(r.Metrics)])
	}
	return logs
}

// Score returns the weighted mean of the logarithms of a result's objectives, which depends on no other result. Less is
// better, and a gap of 0.01 is about 1% in every objective. Nil weights are equal.
func Score(r eval.Result, objectives []metric.Metric, weights []float64) float64 {
	return weightedMean(Logs(r, objectives), weights)
}

// weightedMean is repeated by the report's page, for its sliders.
func weightedMean(values, weights []float64) float64 {
	var sum, total float64
	for i, value := range values {
		weight := 1.0
		if weights != nil {
			weight = weights[i]
		}
		sum += float64(weight * value)
		total += weight
	}
	return sum / total
}

func scoreSteps(r eval.Result, objectives []metric.Metric, weights []float64) float64 {
	return math.Floor(Score(r, objectives, weights) / ScoreStep)
}

// ScoresTie reports whether the order of two ranked designs of one front was left to BreakTie.
func (r *Ranking) ScoresTie(a, b eval.Result) bool {
	objectives := r.Metrics()
	return scoreSteps(a, objectives, r.Weights) == scoreSteps(b, objectives, r.Weights)
}

// TiePrice returns the price by which a design wins a tie of scores.
func TiePrice(r eval.Result) metric.Metric {
	return metric.Describe(metric.Find(metric.Cost).RankedBy(r.Metrics))
}

// BreakTie orders two designs of equal score: the cheaper by TiePrice first, then by their objectives in turn, then by
// id.
func BreakTie(a, b eval.Result, objectives []metric.Metric) int {
	price := TiePrice(a).Name
	if byPrice := cmp.Compare(a.Metrics[price], b.Metrics[price]); byPrice != 0 {
		return byPrice
	}
	return cmp.Or(slices.Compare(point(a, objectives), point(b, objectives)), cmp.Compare(a.ID, b.ID))
}
