package reports

import (
	"fmt"
	"io"
	"slices"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
)

// Curves writes the outcome of a sweep. As CSV it has a row for each design and point.
func Curves(w io.Writer, curves *dse.Curves, o Options) error {
	return write(w, o.Format, curves, func() grid { return curveRows(curves) }, func(p *page) {
		for _, curve := range curves.Curves {
			readCurve(p, curve, curves.Over)
		}
		p.list(sweepNotes(curves))
	})
}

func curveRows(curves *dse.Curves) grid {
	var results []eval.Result
	var leading [][]string
	for i, curve := range curves.Curves {
		for _, point := range curve.Points {
			results, leading = append(results, point.Result), append(leading, []string{positive(i + 1), point.Value})
		}
	}
	g := resultRows(results)
	repeated := slices.Index(g.header, curves.Over)
	lead := func(row, first []string) []string {
		if repeated >= 0 {
			row = slices.Delete(row, repeated, repeated+1)
		}
		return slices.Concat(first, row)
	}
	g.header = lead(g.header, []string{"curve", curves.Over})
	for i, row := range g.rows {
		g.rows[i] = lead(row, leading[i])
	}
	return g
}

func readCurve(p *page, curve dse.Curve, over string) {
	heading := curve.Label
	if curve.Baseline {
		heading += " (baseline)"
	}
	columns := []string{"latency_ns", "latency_p99_ns", "accepted_load", "hops", "energy_pj_per_bit"}
	if slices.ContainsFunc(curve.Points, func(p dse.Point) bool { return p.Metrics["runtime_ns"] > 0 }) {
		columns = []string{"runtime_ns", "slowdown", "system_energy_j", "energy_saving", "network_energy_saving"}
	}
	if len(curve.Points) > 0 {
		for _, o := range curve.Points[0].Classes {
			columns = append(columns, "class."+o.Name+".delivered_share", "class."+o.Name+".latency_ns")
		}
	}
	if slices.ContainsFunc(curve.Points, func(p dse.Point) bool { return p.Metrics["failed_links"] > 0 }) {
		columns = append(columns, "failed_links", "throughput_kept")
	}
	if over != dse.LoadPath {
		columns = append(columns, "power_w", "cost_usd")
	} else if curve.SaturationLoad > 0 {
		heading += fmt.Sprintf(": saturates at a load of %.3g", curve.SaturationLoad)
	}
	p.paragraph(heading)
	g := grid{header: slices.Concat([]string{over, "status"}, columns)}
	var reasons footnotes
	for _, point := range curve.Points {
		row := []string{point.Value, string(point.Status)}
		for _, name := range columns {
			row = append(row, figureOf(point.Result, name))
		}
		g.add(row...)
		if point.Reason != "" {
			reasons.add(point.Value, []string{point.Reason})
		}
	}
	p.table(g)
	p.list(reasons.list("At"))
}
