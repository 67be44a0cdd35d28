package reports

import (
	"fmt"
	"math"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/eval/metric"
)

// whyNotTheRunnerUp returns one sentence on what puts the first design ahead of the second; "" if there is no second.
func whyNotTheRunnerUp(r *dse.Ranking) string {
	ranked := working(r)
	if len(ranked) < 2 {
		return ""
	}
	first := ranked[0]
	second := ranked[1]
	var better, worse []metric.Metric
	for _, m := range rankedMetrics(r) {
		switch compareIn(m, first, second) {
		case -1:
			better = append(better, m)
		case 1:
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
	price := dse.TiePrice(first)
	if first.Metrics[price.Name] < second.Metrics[price.Name] {
		return fmt.Sprintf("their scores tie and it has %s.", gap(first, second, price))
	}
	return "one must come first: their scores tie and they cost the same, so either will do."
}
