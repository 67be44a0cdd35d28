package reports

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/simcore/model"
)

// Ranking writes the outcome of an exploration.
func Ranking(w io.Writer, ranking *dse.Ranking, o Options) error {
	shown := *ranking
	if o.All {
		shown.Designs = slices.Concat(ranking.Designs, ranking.Dismissed)
	}
	if o.Top > 0 {
		shown.Designs = shown.Designs[:min(o.Top, len(shown.Designs))]
	}
	rows := func() grid {
		if len(shown.Designs) == 0 {
			return resultRows(shown.NearestMisses)
		}
		return resultRows(shown.Designs)
	}
	return write(w, o.Format, shown, rows, func(p *page) { readRanking(p, ranking, o) })
}

// Designs writes results as CSV, one row each.
func Designs(w io.Writer, results []eval.Result) error { return writeCSV(w, resultRows(results)) }

func readRanking(p *page, r *dse.Ranking, o Options) {
	const fewestShown = 10
	working := slices.DeleteFunc(slices.Clone(r.Designs), func(d eval.Result) bool { return d.Status != model.OK })
	others := slices.Concat(r.Designs[len(working):], r.Dismissed)
	extent := fmt.Sprintf("%s search of a space of %s", r.Method, rounded(r.SpaceSize))
	if r.Complete {
		extent = "the whole space"
	}
	p.paragraph(fmt.Sprintf("%s: %d distinct designs (%s), %d feasible, %d on the Pareto front.",
		r.Name, len(working)+len(others), extent, len(working), len(r.Front())))
	count := max(len(r.Front()), fewestShown)
	if o.Top > 0 {
		count = o.Top
	} else if o.All {
		count = len(working)
	}
	shown := slices.Clone(working[:min(count, len(working))])
	if b := r.Baseline(); b != nil && b.Simulated && len(shown) > 0 && (b.Rank == 0 || b.Rank > len(shown)) {
		shown = append(shown, *b)
	}
	rankedTable(p, shown, r.Objectives)
	if classes := classTable(shown); classes.rows != nil {
		p.paragraph("Each class's share of the bytes and, if it has one, its mean / 99th-percentile latency in ns:")
		p.table(classes)
	}
	if len(working) == 0 {
		p.paragraph("No design is feasible. These came nearest:")
		p.table(missTable(r.NearestMisses))
	}
	if o.All && len(working) > 0 {
		p.table(missTable(others))
	} else {
		p.list(countsOf(others))
	}
	p.list(mapped(r.Notes, func(note string) string { return "Note: " + note }))
}

func rankedTable(p *page, designs []eval.Result, objectives []string) {
	columns := slices.Clone(objectives)
	context := []string{"throughput_bound"}
	if slices.ContainsFunc(designs, func(d eval.Result) bool { return d.Metrics["runtime_ns"] > 0 }) {
		context = []string{"slowdown", "energy_saving"}
	}
	columns = append(columns, slices.DeleteFunc(context, func(name string) bool { return slices.Contains(objectives, name) })...)
	g := grid{header: slices.Concat([]string{"rank", "front", "design"}, columns, []string{"note"})}
	var notes footnotes
	for _, d := range designs {
		row := []string{positive(d.Rank), positive(d.Front), d.Label}
		for _, name := range columns {
			row = append(row, figureOf(d, name))
		}
		var remarks []string
		if d.Baseline {
			remarks = append(remarks, "baseline")
		}
		if d.TiedWith > 0 {
			remarks = append(remarks, fmt.Sprint("tie with ", d.TiedWith))
		}
		if g.add(append(row, strings.Join(remarks, ", "))...); d.Rank > 0 {
			notes.add(positive(d.Rank), d.Notes)
		}
	}
	p.table(g)
	p.list(notes.list("Rank"))
}

// classTable has a row for each design and scenario, and a column for each class.
func classTable(designs []eval.Result) grid {
	g := grid{header: []string{"rank", "scenario"}}
	for _, d := range designs {
		scenarios := d.Scenarios
		if scenarios == nil && d.Classes != nil {
			scenarios = []eval.Outcome{{Breakdown: d.Breakdown}}
		}
		for _, s := range scenarios {
			cells := map[string]string{}
			for _, class := range s.Classes {
				if !slices.Contains(g.header[2:], class.Name) {
					g.header = append(g.header, class.Name)
				}
				if cells[class.Name] = fmt.Sprintf("%.1f%%", 100*class.Metrics["delivered_share"]); class.Metrics["latency_ns"] > 0 {
					cells[class.Name] += fmt.Sprintf(" %s / %s", fixed(class.Metrics["latency_ns"], 0), fixed(class.Metrics["latency_p99_ns"], 0))
				}
			}
			if len(cells) > 0 {
				g.add(append([]string{positive(d.Rank), s.Name}, mapped(g.header[2:], func(name string) string { return cells[name] })...)...)
			}
		}
	}
	for i, row := range g.rows {
		g.rows[i] = append(row, make([]string, len(g.header)-len(row))...)
	}
	return g
}

func missTable(designs []eval.Result) grid {
	g := grid{header: []string{"design", "status", "reason"}}
	for _, d := range designs {
		g.add(d.Label, string(d.Status), d.Reason)
	}
	return g
}

func countsOf(designs []eval.Result) (lines []string) {
	counts := map[string]int{}
	for _, d := range designs {
		counts[fmt.Sprintf("%s: %s", d.Status, d.Cause)]++
	}
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		lines = append(lines, fmt.Sprintf("%d %s", counts[kind], kind))
	}
	return lines
}

// Plan writes what exploring a study would do.
func Plan(w io.Writer, plan dse.Plan, o Options) error {
	limit := "all that are feasible"
	if plan.Evaluations > 0 {
		limit = fmt.Sprint("at most ", plan.Evaluations)
	}
	g := grid{header: []string{"name", "space_size", "method", "simulations", "objectives"}}
	g.add(plan.Name, exact(plan.SpaceSize), plan.Method, limit, strings.Join(plan.Objectives, " "))
	return write(w, o.Format, plan, func() grid { return g }, func(p *page) {
		p.table(g)
		p.list(plan.Warnings)
	})
}
