package reports

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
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
	shown.Study, shown.Designs, shown.NearestMisses = "", brief(shown.Designs), brief(shown.NearestMisses)
	rows := func() grid {
		if len(shown.Designs) == 0 {
			return resultRows(shown.NearestMisses)
		}
		return resultRows(shown.Designs)
	}
	type explained struct {
		Why string `json:"recommendation,omitempty"`
		dse.Ranking
	}
	whole := explained{Why: unglued(whyNotTheRunnerUp(ranking)), Ranking: shown}
	return write(w, o.Format, whole, rows, func(p *page) { readRanking(p, ranking, o) })
}

// Designs writes results as CSV, one row each.
func Designs(w io.Writer, results []eval.Result) error { return writeCSV(w, resultRows(results)) }

// brief returns results without the detail that only the web page shows.
func brief(results []eval.Result) []eval.Result {
	results = slices.Clone(results)
	for i := range results {
		results[i].Parts = nil
		results[i].Hosts = nil
		results[i].Busiest = nil
		results[i].Table = nil
	}
	return results
}

func readRanking(p *page, r *dse.Ranking, o Options) {
	const fewestShown, mostShown = 10, 100
	ranked := working(r)
	others := slices.Concat(r.Designs[len(ranked):], r.Dismissed)
	p.narrow = true
	p.paragraph(r.Name + ": " + headline(r))
	p.paragraph(modelFinding(r.Designs...))
	if paragraphs := advice(r); paragraphs != nil {
		p.paragraph(paragraphs[0])
		p.list(paragraphs[1:])
	}
	count := min(max(len(r.Front()), fewestShown), mostShown)
	if o.Top > 0 {
		count = o.Top
	} else if o.All {
		count = len(ranked)
	}
	shown := slices.Clone(ranked[:min(count, len(ranked))])
	if b := r.Baseline(); b != nil && b.Simulated && len(shown) > 0 && (b.Rank == 0 || b.Rank > len(shown)) {
		shown = append(shown, *b)
	}
	rankedTable(p, r, shown)
	if len(r.Front()) > count {
		p.paragraph(fmt.Sprintf("The front has %d more; see --top, or --format csv.", len(r.Front())-count))
	}
	p.paragraph(checkFinding(r))
	p.table(checkTable(r))
	p.paragraph(priceFinding(r))
	if classes := classTable(shown); classes.rows != nil {
		p.paragraph("Each class's share of the bytes and, if it has one, its mean / 99th-percentile latency in ns:")
		p.table(classes)
	}
	if len(ranked) == 0 {
		p.paragraph("No design is feasible. These came nearest:")
		p.table(missTable(r.NearestMisses))
	}
	if o.All && len(ranked) > 0 {
		p.table(missTable(others))
	}
	p.list(countsOf(r))
	p.list(rankingNotes(r, shown))
}

// columnsOf returns the objectives, and then what helps to judge them.
func columnsOf(r *dse.Ranking) []eval.Metric {
	columns := decisiveMetrics(r)
	context := []string{"throughput_bound"}
	if slices.ContainsFunc(r.Designs, func(d eval.Result) bool { return d.Metrics["runtime_ns"] > 0 }) {
		context = []string{"slowdown", "energy_saving", "usd_per_run"}
	}
	for _, name := range context {
		differs := slices.ContainsFunc(working(r), func(d eval.Result) bool { return d.Metrics[name] != r.Designs[0].Metrics[name] })
		if differs && !slices.Contains(r.Objectives, name) {
			columns = append(columns, eval.Describe(name))
		}
	}
	return columns
}

func rankedTable(p *page, r *dse.Ranking, designs []eval.Result) {
	const mostColumns = 4
	columns, prices := columnsOf(r), pricesMatter(r)
	decisive := len(decisiveMetrics(r))
	columns = columns[:min(len(columns), decisive+max(0, mostColumns-len(r.Objectives)))]
	shared, own := distinctions(designs)
	g := grid{header: []string{"rank", "front", "design"}}
	for i, d := range designs {
		g.add(positive(d.Rank), positive(d.Front), own[i])
		if len(designs) <= len(r.Front()) {
			g.rows[i][1] = ""
		}
		if list := remarks(d, prices); list != nil {
			g.rows[i][2] = strings.TrimSpace(own[i] + " (" + strings.Join(list, ", ") + ")")
		}
	}
	for _, m := range columns {
		s := scaleAmong(m, designs)
		g.header = append(g.header, s.heading(m))
		for i, d := range designs {
			text := unbroken(s.figure(d, m.Name))
			if fraction, ok := d.VsBaseline[m.Name]; ok && !d.Baseline {
				text += " (" + change(m, fraction) + ")"
			}
			g.rows[i] = append(g.rows[i], text)
		}
	}
	if shared != "" {
		p.paragraph("All of these are: " + shared)
	}
	p.table(g)
}

// labelWord matches a word of a label, or a list in brackets.
var labelWord = input.Pattern(`\S*\[[^\]]*\]\S*|\S+`)

// distinctions returns the words that the labels of all designs have, and what is left of each: if nothing, all of it.
func distinctions(designs []eval.Result) (shared string, own []string) {
	counts := map[string]int{}
	labels := make([][]string, len(designs))
	for i, d := range designs {
		labels[i] = labelWord().FindAllString(d.Label, -1)
		for _, word := range slices.Compact(slices.Sorted(slices.Values(labels[i]))) {
			counts[word]++
		}
	}
	common := func(word string) bool { return len(designs) > 1 && counts[word] == len(designs) }
	for i, label := range labels {
		shared = strings.Join(slices.DeleteFunc(slices.Clone(label), func(word string) bool { return !common(word) }), " ")
		rest := strings.Join(mapped(slices.DeleteFunc(label, common), unbroken), " ")
		own = append(own, cmp.Or(rest, designs[i].Label))
	}
	return shared, own
}

// classTable has a row for each design and scenario, and a column for each class.
func classTable(designs []eval.Result) grid {
	g := grid{header: []string{"rank", "scenario"}}
	for _, d := range designs {
		for _, s := range scenariosOf(d) {
			cells := map[string]string{}
			for _, class := range s.Classes {
				if !slices.Contains(g.header[2:], class.Name) {
					g.header = append(g.header, class.Name)
				}
				cells[class.Name] = fmt.Sprintf("%.1f%%", 100*class.Metrics["delivered_share"])
				if class.Metrics["latency_ns"] > 0 {
					cells[class.Name] += " " + unbroken(fixed(class.Metrics["latency_ns"], 0)+" / "+fixed(class.Metrics["latency_p99_ns"], 0))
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
	g := grid{header: []string{"design", "status", "stage", "reason"}}
	for _, d := range designs {
		g.add(d.Label, string(d.Status), string(d.Stage), d.Reason)
	}
	return g
}

// countsOf tells of the designs without a rank.
func countsOf(r *dse.Ranking) (lines []string) {
	counts := map[string]int{}
	for _, d := range r.Designs[len(working(r)):] {
		counts[fmt.Sprintf("%s: %s", d.Status, d.Cause)]++
	}
	for status, causes := range r.Counts {
		for cause, count := range causes {
			counts[fmt.Sprintf("%s: %s", status, cause)] += count
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		lines = append(lines, fixed(float64(counts[kind]), 0)+" "+kind)
	}
	return lines
}

// Plan writes what exploring a study would do.
func Plan(w io.Writer, plan dse.Plan, o Options) error {
	limit := "all that are feasible"
	if plan.Evaluations > 0 {
		limit = fmt.Sprint("at most ", plan.Evaluations)
	}
	g := grid{header: []string{"name", "space_size", "method", "simulations", "time", "objectives"}}
	g.add(plan.Name, exact(plan.SpaceSize), plan.Method, limit, expected(plan), strings.Join(plan.Objectives, " "))
	return write(w, o.Format, plan, func() grid { return g }, func(p *page) {
		p.table(g)
		p.list(plan.Warnings)
	})
}

func expected(plan dse.Plan) string {
	if plan.Seconds == 0 {
		return ""
	}
	amount, unit := max(1, plan.Seconds), "s"
	for _, larger := range []struct {
		times float64
		unit  string
	}{{60, "min"}, {60, "h"}, {24, "days"}} {
		if amount < 2*larger.times {
			break
		}
		amount /= larger.times
		unit = larger.unit
	}
	return fmt.Sprintf("%s %s %s", map[bool]string{false: "up to about", true: "very roughly"}[plan.Rough], fixed(amount, 0), unit)
}
