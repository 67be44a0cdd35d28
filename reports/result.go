package reports

import (
	"fmt"
	"io"
	"slices"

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
	p.table(g)
	parts := grid{header: []string{"part", "for", "count", "usd", "watts"}}
	for _, part := range r.Parts {
		parts.add(part.Part, part.Use, rounded(float64(part.Count)), rounded(part.USD), rounded(part.Watts))
	}
	if p.table(parts); r.Busiest != nil {
		p.paragraph("The busiest links:")
	}
	p.table(linkTable(slices.Concat(r.Busiest, r.Links), rounded))
	p.list(mapped(r.Notes, func(note string) string { return "Note: " + note }))
}

func linkTable(links []model.LinkUse, number func(float64) string) grid {
	g := grid{header: []string{"from", "to", "tier", "kind", "utilisation", "low_power"}}
	for _, l := range links {
		g.add(l.From, l.To, l.Tier, l.Kind, number(l.Utilisation), number(l.LowPower))
	}
	return g
}
