package reports

import (
	"cmp"
	"slices"
	"strings"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/spaces/catalogue"
)

// resultRows returns a row for each result, with every figure in full. Columns that no result fills are left out.
func resultRows(results []eval.Result) grid {
	settings := make([]map[string]eval.Setting, len(results))
	paths := []string{"topology.family"}
	var parts []string
	outcomes := make([]map[string]eval.Values, len(results))
	for i, r := range results {
		settings[i] = eval.Settings(r.Design)
		for path, value := range r.Choices {
			if _, isKey := settings[i][path]; !isKey && !strings.Contains(path, ".") && path != "variant" {
				path = "variables." + path
			}
			settings[i][path] = (eval.Setting{Words: []string{value}})
			if !slices.Contains(paths, path) && path != "endpoints" {
				paths = append(paths, path)
			}
		}
		outcomes[i] = map[string]eval.Values{}
		for _, o := range r.Outcomes() {
			outcomes[i][o.Name] = o.Metrics
			if !slices.Contains(parts, o.Name) {
				parts = append(parts, o.Name)
			}
		}
	}
	slices.Sort(paths[1:])
	g := grid{rows: make([][]string, len(results))}
	column := func(name string, value func(i int, r *eval.Result) string) {
		g.header = append(g.header, name)
		for i := range results {
			g.rows[i] = append(g.rows[i], value(i, &results[i]))
		}
	}
	column("rank", func(_ int, r *eval.Result) string { return positive(r.Rank) })
	column("front", func(_ int, r *eval.Result) string { return positive(r.Front) })
	column("id", func(_ int, r *eval.Result) string { return r.ID })
	column("label", func(_ int, r *eval.Result) string { return r.Label })
	column("status", func(_ int, r *eval.Result) string { return string(r.Status) })
	for _, m := range eval.Metrics() {
		column(m.Name, func(_ int, r *eval.Result) string { return cell(r.Metrics, m.Name) })
	}
	for _, m := range eval.Metrics() {
		column(m.Name+"_ci95", func(_ int, r *eval.Result) string { return cell(r.Intervals, m.Name) })
		column(m.Name+"_vs_baseline", func(_ int, r *eval.Result) string { return cell(r.VsBaseline, m.Name) })
	}
	for _, name := range parts {
		for _, m := range eval.Metrics() {
			column(name+"."+m.Name, func(i int, _ *eval.Result) string { return cell(outcomes[i][name], m.Name) })
		}
	}
	for _, path := range paths {
		column(path, func(i int, _ *eval.Result) string { return settings[i][path].String() })
	}
	column("baseline", func(_ int, r *eval.Result) string { return map[bool]string{true: "true"}[r.Baseline] })
	for _, level := range catalogue.PriceLevels() {
		column("front_at_"+level+"_prices", func(_ int, r *eval.Result) string { return positive(r.Prices[level].Front) })
		column("cost_usd_at_"+level+"_prices", func(_ int, r *eval.Result) string { return cell(r.Prices[level].Metrics, "cost_usd") })
	}
	column("stage", func(_ int, r *eval.Result) string { return string(r.Stage) })
	column("confirmed", func(_ int, r *eval.Result) string { return map[bool]string{true: "true"}[r.Confirmed] })
	column("replicates", func(_ int, r *eval.Result) string { return positive(seedsOf(*r)) })
	column("model", func(_ int, r *eval.Result) string { return r.Model })
	second := func(r *eval.Result) *eval.Check { return cmp.Or(r.Check, new(eval.Check)) }
	column("check_model", func(_ int, r *eval.Result) string { return second(r).Model })
	column("check_status", func(_ int, r *eval.Result) string { return string(second(r).Status) })
	column("check_rank", func(_ int, r *eval.Result) string { return positive(second(r).Rank) })
	for _, m := range eval.Metrics() {
		if slices.ContainsFunc(results, func(r eval.Result) bool { return differsInCheck(r, m.Name) }) {
			column("check_"+m.Name, func(_ int, r *eval.Result) string { return cell(second(r).Metrics, m.Name) })
		}
	}
	column("tied_with", func(_ int, r *eval.Result) string { return positive(r.TiedWith) })
	column("estimates", func(_ int, r *eval.Result) string { return strings.Join(r.Estimates, " ") })
	column("reason", func(_ int, r *eval.Result) string { return r.Reason })
	column("notes", func(_ int, r *eval.Result) string { return strings.Join(r.Notes, "; ") })
	if len(results) == 0 {
		const always = 5
		return grid{header: g.header[:always]}
	}
	return g.withoutEmptyColumns()
}
