package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/simcore/model"
)

// working returns the ranked designs.
func working(r *dse.Ranking) []eval.Result {
	if end := slices.IndexFunc(r.Designs, func(d eval.Result) bool { return d.Status != model.OK }); end >= 0 {
		return r.Designs[:end]
	}
	return r.Designs
}

func headline(r *dse.Ranking) string {
	extent := fmt.Sprintf("%s search of a space of %s", r.Method, rounded(r.SpaceSize))
	if r.Complete {
		extent = "the whole space"
	}
	feasible := "feasible"
	if r.Counts[eval.Filtered] != nil {
		feasible = "feasible within the filter"
	}
	distinct := len(r.Designs)
	for status, causes := range r.Counts {
		for _, count := range causes {
			distinct += count
		}
		if status == model.Screened {
			feasible += " in full simulations"
		}
	}
	return fmt.Sprintf("%s (%s), %s %s, %s on the Pareto front.",
		counted(distinct, "distinct design"), extent, rounded(float64(len(working(r)))), feasible, rounded(float64(len(r.Front()))))
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fixed(float64(n), 0) + " " + noun + "s"
}

func listed(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// advice returns a paragraph on the recommended design, and then a sentence on the best in each objective.
func advice(r *dse.Ranking) (paragraphs []string) {
	front, objectives := r.Front(), rankedMetrics(r)
	if len(front) == 0 {
		return nil
	}
	top := front[0]
	figures := mapped(decisiveMetrics(r), func(m eval.Metric) string { return m.Title + " " + quantity(top, m) })
	sentences := []string{fmt.Sprintf("Recommended: rank 1, %s, with %s.", top.Label, listed(figures))}
	if r.Weights != nil {
		sentences = append(sentences, "The objectives weigh "+listed(mapped(r.Weights, rounded))+".")
	}
	if why := whyNotTheRunnerUp(r); why != "" {
		sentences = append(sentences, why)
	}
	var shortfalls, bests []string
	for _, m := range objectives {
		best := slices.MinFunc(front, func(a, b eval.Result) int {
			return cmp.Compare(m.Minimised(a.Metrics[m.Name]), m.Minimised(b.Metrics[m.Name]))
		})
		lead := map[bool]string{false: "Lowest ", true: "Highest "}[m.Maximise] + m.Title
		if best.Rank == 1 {
			bests = append(bests, lead+": the recommended design.")
			continue
		}
		shortfalls = append(shortfalls, difference(top, best, m))
		others := slices.DeleteFunc(slices.Clone(objectives), func(other eval.Metric) bool { return other.Name == m.Name })
		bests = append(bests, fmt.Sprintf("%s: rank %d, %s, at %s; against rank 1 it has %s.", lead, best.Rank, best.Label, quantity(best, m), differences(best, top, others)))
	}
	if len(shortfalls) > 0 {
		sentences = append(sentences, fmt.Sprintf("Against the best in each objective it has %s.", listed(shortfalls)))
	} else if bests = nil; len(working(r)) > 1 {
		sentences = append(sentences, "No design is better in any objective.")
	}
	if b := r.Baseline(); top.Baseline {
		sentences = append(sentences, "It is the baseline.")
	} else if top.VsBaseline != nil {
		sentences = append(sentences, fmt.Sprintf("Against the baseline it has %s.", differences(top, *b, r.Metrics())))
	}
	sentences = append(sentences, certainty(r)...)
	if picked := collectivesOf(top); picked != "" {
		sentences = append(sentences, picked)
	}
	return append([]string{strings.Join(sentences, " ")}, bests...)
}

func differences(d, other eval.Result, metrics []eval.Metric) string {
	return listed(mapped(metrics, func(m eval.Metric) string { return difference(d, other, m) }))
}

// difference compares two designs in a few words, and calls a gap within their intervals none.
func difference(d, other eval.Result, m eval.Metric) string {
	own, _ := d.Value(m.Name)
	base, _ := other.Value(m.Name)
	switch {
	case own == base:
		return "the same " + m.Title
	case !d.Differs(&other, m.Name):
		return "about the same " + m.Title
	}
	return gap(d, other, m)
}

// gap words how far a design is from another. A fraction differs by points, since it may be near 0.
func gap(d, other eval.Result, m eval.Metric) string {
	own, _ := d.Value(m.Name)
	base, _ := other.Value(m.Name)
	direction := "lower " + m.Title
	if own > base {
		direction = "higher " + m.Title
	}
	const leastShown = 1e-5
	switch {
	case m.Unit != eval.Fraction && base == 0:
		return direction
	case m.Unit == eval.Fraction && math.Abs(own-base) >= leastShown:
		return strings.TrimSuffix(percent(own-base), "%") + " points " + direction
	case m.Unit != eval.Fraction && math.Abs(own/base-1) >= leastShown:
		return percent(own/base-1) + " " + direction
	}
	return "barely " + direction
}

// certainty says how firmly the first design leads.
func certainty(r *dse.Ranking) (sentences []string) {
	const mostNamed = 8
	var ties []string
	for _, d := range working(r) {
		if d.TiedWith == 1 {
			ties = append(ties, positive(d.Rank))
		}
	}
	if len(ties) > mostNamed {
		sentences = append(sentences, fmt.Sprintf("The intervals cannot tell it from %d others.", len(ties)))
	} else if len(ties) > 0 {
		sentences = append(sentences, "The intervals cannot tell it from rank "+listed(ties)+".")
	}
	if !pricesMatter(r) {
		return sentences
	}
	if off := offTheFront(r.Designs[0]); off != nil {
		return append(sentences, "It leaves the front at "+listed(off)+" prices.")
	}
	if untried(r) > 0 {
		return append(sentences, "At other prices, designs that were not simulated become feasible, and may beat it.")
	}
	return append(sentences, "It stays on the front at low and high prices.")
}
