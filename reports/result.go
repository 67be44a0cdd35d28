package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/simcore/model"
)

// Result writes one design in depth. As CSV it is one row or, if the result lists every link, a row for each link.
func Result(w io.Writer, r eval.Result, o Options) error {
	rows := func() grid {
		if r.Links != nil {
			return linkTable(r.Links, exact)
		}
		return resultRows([]eval.Result{r})
	}
	return write(w, o.Format, r, rows, func(p *page) { readResult(p, r) })
}

func readResult(p *page, r eval.Result) {
	heading := fmt.Sprintf("%s (id %s): %s", r.Label, r.ID, r.Status)
	if r.Reason != "" {
		heading += ": " + r.Reason
	}
	p.paragraph(heading)
	p.narrow = true
	p.paragraph(modelFinding(r) + sampleOf(r))
	p.paragraph(collectivesOf(r))
	for _, text := range bottlenecks(r) {
		p.paragraph(text)
	}
	p.table(latencyTable(r))
	p.narrow = false
	p.table(metricTable(r))
	p.table(outcomeTable(r))
	p.table(workTable(r))
	for _, s := range scenariosOf(r) {
		p.table(energyTable(s))
	}
	if r.Table != nil {
		p.paragraph("The arbitration table, in credits of 64 B: " + strings.Join(mapped(r.Table, model.Entry.String), " "))
	}
	p.table(partsTable(r))
	p.narrow = true
	p.table(hostsTable(r))
	p.narrow = false
	if r.Busiest != nil {
		p.paragraph("The busiest links:")
	}
	p.table(linkTable(slices.Concat(r.Busiest, r.Links), rounded))
	p.list(mapped(r.Notes, asNote))
}

func metricTable(r eval.Result) grid {
	g := grid{header: []string{"metric", "value"}}
	for _, s := range r.Scenarios {
		g.header = append(g.header, s.Name)
	}
	for _, m := range eval.Metrics() {
		row := []string{m.Name, figureOf(r, m.Name)}
		for _, s := range r.Scenarios {
			row = append(row, figure(s.Metrics, s.Intervals, m.Name))
		}
		if slices.ContainsFunc(row[1:], func(cell string) bool { return cell != "" }) {
			g.add(row...)
		}
	}
	return g
}

func partsTable(r eval.Result) grid {
	parts := grid{header: []string{"part", "for", "count", "usd", "watts"}}
	for _, part := range r.Parts {
		parts.add(part.Part, part.Use, rounded(float64(part.Count)), rounded(part.USD), rounded(part.Watts))
	}
	return parts
}

// hostsTable stands apart from the parts, which add up to the network's cost.
func hostsTable(r eval.Result) grid {
	g := grid{header: []string{"hosts, in system_cost_usd", "count", "usd", "watts when busy", "source"}}
	if h := r.Hosts; h != nil {
		g.add(h.Part, rounded(float64(h.Count)), rounded(h.USD), rounded(h.Watts), h.Source)
	}
	return g
}

// outcomeTable has a row for each class and job.
func outcomeTable(r eval.Result) grid {
	names := []string{"runtime_ns", "slowdown", "delivered_share", "accepted_gbps", "latency_ns", "latency_p99_ns"}
	g := grid{header: append([]string{"part", "status"}, names...)}
	for _, o := range r.Outcomes() {
		if _, isPart := o.Metrics["delivered_share"]; isPart {
			g.add(append([]string{o.Name, string(o.Status)}, mapped(names, func(name string) string { return figure(o.Metrics, o.Intervals, name) })...)...)
		}
	}
	return g
}

// workTable has a row for each of several jobs that end.
func workTable(r eval.Result) grid {
	names := []string{"compute_ns", "exposed_communication_ns", "runtime_bound_ns", "bytes_moved", "bus_bandwidth_gbps"}
	g := grid{header: append([]string{"job"}, names...)}
	for _, o := range r.Jobs {
		if _, ends := o.Metrics["bytes_moved"]; ends && len(r.Jobs) > 1 {
			g.add(append([]string{o.Name}, mapped(names, func(name string) string { return figure(o.Metrics, o.Intervals, name) })...)...)
		}
	}
	return g
}

// energyTable has a row for each part and a column for each state.
func energyTable(scenario eval.Outcome) grid {
	draws := scenario.Energy
	g := grid{header: []string{"watts", "fixed", "sending", "busy", "idle", "entering", "low-power", "deep", "waking", "all"}}
	amount := func(d eval.Draw) float64 { return d.Watts }
	if slices.ContainsFunc(draws, func(d eval.Draw) bool { return d.Joules > 0 }) {
		g.header[0], amount = "joules", func(d eval.Draw) float64 { return d.Joules }
	}
	if scenario.Name != "" {
		g.header[0] += " in " + scenario.Name
	}
	var total float64
	for i, d := range draws {
		if i == 0 || d.Part != draws[i-1].Part {
			total = 0
			g.add(append([]string{d.Part}, make([]string, len(g.header)-1)...)...)
		}
		row := g.rows[len(g.rows)-1]
		total += amount(d)
		row[slices.Index(g.header, d.State)], row[len(row)-1] = rounded(amount(d)), rounded(total)
	}
	return g
}

func linkTable(links []model.LinkUse, number func(float64) string) grid {
	g := grid{header: []string{"from", "to", "tier", "kind", "utilisation", "low_power", "idle", "entering", "waking"}}
	for _, l := range links {
		g.add(l.From, l.To, l.Tier, l.Kind, number(l.Utilisation), number(l.LowPower), number(l.Idle), number(l.Entering), number(l.Waking))
	}
	return g
}

func sampleOf(r eval.Result) string {
	if r.Packets == 0 {
		return ""
	}
	return fmt.Sprintf(" Seed %d; packets or messages measured: %s.", r.Design.Simulation.Seed, fixed(float64(r.Packets), 0))
}

// collectivesOf returns a sentence on what algorithm: auto picked; "" if it had nothing to pick.
func collectivesOf(r eval.Result) string {
	const mostNamed = 4
	if len(r.Collectives) == 0 {
		return ""
	}
	named := strings.Join(r.Collectives[:min(len(r.Collectives), mostNamed)], "; ")
	if more := len(r.Collectives) - mostNamed; more > 0 {
		named += fmt.Sprintf("; and %d more", more)
	}
	return "Collectives, picked by auto: " + named + "."
}
