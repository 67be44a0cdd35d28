package reports

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/simcore/model"
)

// modelFinding says which model simulated some designs.
func modelFinding(designs ...eval.Result) string {
	var names []string
	picked := ""
	for _, d := range designs {
		if d.Model != "" {
			names = append(names, strings.Split(d.Model, ", ")...)
			if d.Design != nil && d.Design.Simulation.Model == model.Auto {
				picked = ", picked by auto"
			}
		}
	}
	if names == nil {
		return ""
	}
	return "Model: " + listed(slices.Compact(slices.Sorted(slices.Values(names)))) + picked + "." + seedsFinding(designs)
}

// seedsOf returns the number of seeds of which a result is the mean; 0 if it was not simulated.
func seedsOf(d eval.Result) int {
	if !d.Simulated || d.Design == nil {
		return 0
	}
	return d.Design.Simulation.Replicates
}

func seedsFinding(designs []eval.Result) string {
	fewest, most := math.MaxInt, 0
	for _, d := range designs {
		if seeds := seedsOf(d); seeds > 0 {
			fewest = min(fewest, seeds)
			most = max(most, seeds)
		}
	}
	switch {
	case most <= 1:
		return ""
	case fewest == most:
		return fmt.Sprintf(" Means of %d seeds.", most)
	}
	return fmt.Sprintf(" Means of %d to %d seeds.", fewest, most)
}

// checkFinding says what became of the front in the model of search.check.
func checkFinding(r *dse.Ranking) string {
	checked := r.Checked()
	if checked == nil {
		return ""
	}
	lead := fmt.Sprintf("Checked in the %s model", checked[0].Check.Model)
	if before := checked[0].Check.Before; before != nil {
		lead += fmt.Sprintf(", whose figures rank these designs. In the first run, in %s", before.Model)
	}
	var failed, dominated []string
	order := make([]string, len(checked))
	for _, d := range checked {
		switch c := d.Check.Other(); {
		case c.Status != model.OK:
			failed = append(failed, fmt.Sprintf(" Rank %d is %s there: %s.", d.Rank, c.Status, c.Reason))
		case c.Rank > 0:
			order[c.Rank-1] = positive(d.Rank)
			if c.Front > 1 && d.Front == 1 {
				dominated = append(dominated, positive(d.Rank))
			}
		}
	}
	order = slices.DeleteFunc(order, func(rank string) bool { return rank == "" })
	switch {
	case len(failed) == len(checked):
		lead += ", none of these designs has a rank."
	case r.OrderChanges == nil:
		lead += ", which has no figures for these objectives."
	case *r.OrderChanges:
		lead += ", the order differs: rank " + strings.Join(order, ", ") + "."
	default:
		lead += ", the order is the same."
	}
	if dominated != nil {
		lead += " Off the front there: rank " + listed(dominated) + "."
	}
	const mostReasons = 3
	return lead + largestChange(checked, r.Metrics()) + strings.Join(failed[:min(len(failed), mostReasons)], "")
}

// largestChange returns a sentence on the objective that differs most between the two models, if any does.
func largestChange(checked []eval.Result, objectives []eval.Metric) (sentence string) {
	var largest float64
	for _, d := range checked {
		for _, m := range objectives {
			again := d.Check.Other().Metrics[m.Name]
			if gap := math.Abs(again/d.Metrics[m.Name] - 1); differsInCheck(d, m.Name) && gap > largest {
				largest = gap
				sentence = fmt.Sprintf(" The largest difference is in the %s of rank %d: %s, against %s there.", m.Title, d.Rank, quantity(d, m), quantityOf(again, m))
			}
		}
	}
	return sentence
}

// quantityOf is quantity for a value whose metric may be named by a path.
func quantityOf(value float64, m eval.Metric) string {
	m.Name = "value"
	return quantity(eval.Result{Metrics: eval.Values{m.Name: value}}, m)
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
		if !slices.ContainsFunc(checked, func(d eval.Result) bool { return differsInCheck(d, m.Name) }) {
			continue
		}
		s := scaleAmong(m, checked)
		g.header = append(g.header, s.heading(m), "in "+second)
		for i, d := range checked {
			again := ""
			if value, measured := checkOf(d).Metrics[m.Name]; measured {
				again = withInterval(value/s.Factor, 0)
			}
			g.rows[i] = append(g.rows[i], s.figure(d, m.Name), again)
		}
	}
	return g
}

func differsInCheck(d eval.Result, name string) bool {
	value, ok := checkOf(d).Metrics[name]
	return ok && value != d.Metrics[name]
}

// checkOf returns the figures of a checked design that do not rank it, and a zero Check for any other.
func checkOf(d eval.Result) eval.Check {
	if d.Check == nil {
		return eval.Check{}
	}
	return *d.Check.Other()
}

// checkSection is the same for one design, with every metric that differs.
func checkSection(d eval.Result) section {
	c := checkOf(d)
	g := grid{header: []string{"metric", d.Model, c.Model}}
	for _, m := range eval.Metrics() {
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
