package reports

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/simcore/model"
)

// checkFinding says what became of the front in the model of search.check.
func checkFinding(r *dse.Ranking) string {
	const mostReasons = 3
	checked := r.Checked()
	if checked == nil {
		return ""
	}
	var failures, dominated []string
	for _, d := range checked {
		other := checkOf(d)
		if other.Status != model.OK {
			failures = append(failures, fmt.Sprintf(" Rank %d is %s there: %s.", d.Rank, other.Status, other.Reason))
		} else if other.Rank > 0 && other.Front > 1 && d.Front == 1 {
			dominated = append(dominated, positive(d.Rank))
		}
	}
	text := fmt.Sprintf("Checked in the %s model", checked[0].Check.Model)
	if before := checked[0].Check.Before; before != nil {
		text += fmt.Sprintf(", whose figures rank these designs. In the first run, in %s", before.Model)
	}
	switch {
	case len(failures) == len(checked):
		text += ", none of these designs has a rank."
	case r.OrderChanges == nil:
		text += ", which has no figures for these objectives."
	case *r.OrderChanges:
		text += ", the order differs: rank " + strings.Join(otherOrder(checked), ", ") + "."
	default:
		text += ", the order is the same."
	}
	if dominated != nil {
		text += " Off the front there: rank " + listed(dominated) + "."
	}
	text += largestChange(checked, r.Metrics())
	return text + strings.Join(failures[:min(len(failures), mostReasons)], "")
}

// otherOrder returns the ranks of the checked designs, in the order that the other model gives them.
func otherOrder(checked []eval.Result) []string {
	order := make([]string, len(checked))
	for _, d := range checked {
		if other := checkOf(d); other.Status == model.OK && other.Rank > 0 {
			order[other.Rank-1] = positive(d.Rank)
		}
	}
	return nonEmpty(order)
}

// largestChange returns a sentence on the objective that differs most between the two models, if any does.
func largestChange(checked []eval.Result, objectives []metric.Metric) (sentence string) {
	var largest float64
	for _, d := range checked {
		for _, m := range objectives {
			again := checkOf(d).Metrics[m.Name]
			gap := math.Abs(again/d.Metrics[m.Name] - 1)
			if differsInCheck(d, m.Name) && gap > largest {
				largest = gap
				sentence = fmt.Sprintf(" The largest difference is in the %s of rank %d: %s, against %s there.",
					m.Title, d.Rank, quantity(d, m), quantityOf(again, m))
			}
		}
	}
	return sentence
}

// checkTable sets the figures of the two models side by side, for the objectives in which they differ.
func checkTable(r *dse.Ranking) grid {
	checked := r.Checked()
	if checked == nil {
		return grid{}
	}
	second := checked[0].Check.Other().Model
	g := grid{header: []string{"rank", "rank in " + second}}
	for _, d := range checked {
		if other := checkOf(d); other.Status == model.OK {
			g.add(positive(d.Rank), positive(other.Rank))
		} else {
			g.add(positive(d.Rank), string(other.Status))
		}
	}
	for _, m := range r.Metrics() {
		if !someDifferInCheck(checked, m.Name) {
			continue
		}
		s := scaleAmong(m, checked)
		g.addColumn(s.heading(m), func(row int) string { return s.figure(checked[row], m.Name) })
		g.addColumn("in "+second, func(row int) string {
			if value, measured := checkOf(checked[row]).Metrics[m.Name]; measured {
				return rounded(value / s.factor)
			}
			return ""
		})
	}
	return g
}

func differsInCheck(d eval.Result, name string) bool {
	value, ok := checkOf(d).Metrics[name]
	return ok && value != d.Metrics[name]
}

func someDifferInCheck(designs []eval.Result, name string) bool {
	return slices.ContainsFunc(designs, func(d eval.Result) bool { return differsInCheck(d, name) })
}

// checkOf returns the figures of a checked design that do not rank it, and a zero Check for any other.
func checkOf(d eval.Result) eval.Check {
	if d.Check == nil {
		return eval.Check{}
	}
	return *d.Check.Other()
}

// checkSection is checkTable for one design, with every metric that differs.
func checkSection(d eval.Result) section {
	c := checkOf(d)
	g := grid{header: []string{"metric", d.Model, c.Model}}
	for _, m := range metric.All() {
		if differsInCheck(d, m.Name) {
			g.add(m.Name, figureOf(d, m.Name), figure(c.Metrics, nil, m.Name))
		}
	}
	s := tabled("In the "+c.Model+" model", g)
	if c.Reason != "" {
		s.Text = []string{fmt.Sprintf("It is %s: %s", c.Status, c.Reason)}
	}
	return s
}
