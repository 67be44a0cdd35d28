package reports

import (
	"slices"
	"strings"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/reports/internal/insight"
)

// pageData is all that the web page shows. It is by column, so that thousands of designs stay small.
type pageData struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Headline    string   `json:"headline"`
	Advice      []string `json:"advice"`
	Notes       []string `json:"notes"`
	Study       string   `json:"study"`
	// Shared is what the labels of all designs have in common.
	Shared string `json:"shared"`
	// Designs holds the Ranked ones, and then the baseline if it has no rank.
	Designs []pageDesign `json:"designs"`
	Ranked  int          `json:"ranked"`
	// Metrics starts with the objectives, which have Weights. The table shows the first Columns.
	Metrics        []pageMetric        `json:"metrics"`
	Weights        []float64           `json:"weights"`
	ScoreStep      float64             `json:"scoreStep"`
	Columns        int                 `json:"columns"`
	Parameters     []insight.Parameter `json:"parameters"`
	Effects        []pageEffects       `json:"effects"`
	Families       []string            `json:"families"`
	History        [][2]float64        `json:"history"`
	BaselineVolume float64             `json:"baselineVolume"`
	Counts         []string            `json:"counts"`
	Misses         section             `json:"misses"`
	// Details holds those of detailsPerChunk designs each, compressed.
	Details  [][]byte `json:"details"`
	PerChunk int      `json:"perChunk"`
}

type pageDesign struct {
	ID       string `json:"id"`
	Label    string `json:"label"`
	Short    string `json:"short"`
	Family   int    `json:"family"`
	Front    int    `json:"front"`
	Baseline bool   `json:"baseline,omitempty"`
	// Remarks names a tie by the other design's rank.
	Remarks string `json:"remarks,omitempty"`
	// Logs holds what each objective adds to the score, and InTie the design's place among those of an equal score.
	Logs  []float64 `json:"logs,omitempty"`
	InTie int       `json:"inTie"`
}

type pageMetric struct {
	eval.Metric
	scale
	// By design. A value is nil where the design lacks it, and the others are nil if no design has one.
	Values     []*float64 `json:"values"`
	HalfWidths []float64  `json:"halfWidths,omitempty"`
	Changes    []*float64 `json:"changes,omitempty"`
	Estimated  []int      `json:"estimated,omitempty"` // the designs for which it is not exact
}

type pageEffects struct {
	Name    string           `json:"name"`
	Levels  []string         `json:"levels"`
	Effects []insight.Effect `json:"effects"` // by objective
}

func newPageData(r *dse.Ranking) (p pageData, err error) {
	const mostMisses = 200
	ranked := working(r)
	shown := slices.Clone(ranked)
	others := slices.Concat(r.Designs[len(ranked):], r.Dismissed)
	if b := r.Baseline(); b != nil && b.Rank == 0 && b.Simulated && len(ranked) > 0 {
		shown = append(shown, *b)
	}
	p = pageData{
		Name: r.Name, Description: r.Description, Headline: headline(r), Study: r.Study, Ranked: len(ranked), Columns: len(columnsOf(r)),
		Advice: advice(r), Notes: rankingNotes(r, shown), Weights: r.Weights, Counts: countsOf(r), PerChunk: detailsPerChunk,
		Misses: tabled("The nearest misses", missTable(others[:min(len(others), mostMisses)])),
	}
	for _, finding := range []string{modelFinding(r.Designs...), checkFinding(r), priceFinding(r)} {
		if finding != "" {
			p.Notes = append(p.Notes, finding)
		}
	}
	if p.Weights == nil {
		p.Weights = slices.Repeat([]float64{1}, len(r.Objectives))
	}
	p.addDesigns(shown, pricesMatter(r))
	p.addScores(ranked, r.Metrics())
	p.addMetrics(shown, columnsOf(r))
	p.addHistory(r)
	p.addEffects(r)
	p.Parameters = parametersOf(shown)
	p.Details, err = compressedDetails(shown)
	return p, err
}

func familyOf(d eval.Result) string { return d.Choices["topology.family"] }

// familiesOf lists the families in a fixed order, which gives each its colour.
func familiesOf(designs []eval.Result) []string {
	return slices.Compact(slices.Sorted(slices.Values(mapped(designs, familyOf))))
}

func (p *pageData) addDesigns(designs []eval.Result, prices bool) {
	shared, own := distinctions(designs)
	p.Shared, p.Families, p.Designs = shared, familiesOf(designs), []pageDesign{}
	for i, d := range designs {
		p.Designs = append(p.Designs, pageDesign{
			ID: d.ID, Label: d.Label, Short: unglued(own[i]), Family: slices.Index(p.Families, familyOf(d)), Front: d.Front,
			Baseline: d.Baseline, Remarks: unglued(strings.Join(remarks(d, prices), ", ")),
		})
	}
}

// addScores gives the page's sliders all that the order depends on but the weights.
func (p *pageData) addScores(ranked []eval.Result, objectives []eval.Metric) {
	p.ScoreStep = dse.ScoreStep
	inTie := make([]int, len(ranked))
	for i, d := range ranked {
		inTie[i] = i
		p.Designs[i].Logs = dse.Logs(d, objectives)
	}
	slices.SortFunc(inTie, func(a, b int) int { return dse.BreakTie(ranked[a], ranked[b], objectives) })
	for place, i := range inTie {
		p.Designs[i].InTie = place
	}
}

// addMetrics adds the given ones, and then every other that tells two designs apart.
func (p *pageData) addMetrics(designs []eval.Result, metrics []eval.Metric) {
	for _, m := range eval.Metrics() {
		differs := slices.ContainsFunc(designs, func(d eval.Result) bool { return d.Metrics[m.Name] != designs[0].Metrics[m.Name] })
		if differs && !slices.ContainsFunc(metrics, func(known eval.Metric) bool { return known.Name == m.Name }) {
			metrics = append(metrics, eval.Describe(m.Name))
		}
	}
	for _, m := range metrics {
		column := pageMetric{Metric: m, scale: scaleAmong(m, designs), Values: make([]*float64, len(designs))}
		halfWidths := make([]float64, len(designs))
		changes := make([]*float64, len(designs))
		for i, d := range designs {
			values, intervals, name := d.Find(m.Name)
			if value, ok := values[name]; ok {
				column.Values[i] = &value
			}
			halfWidths[i] = intervals[name]
			if halfWidths[i] > 0 {
				column.HalfWidths = halfWidths
			}
			if fraction, ok := d.VsBaseline[m.Name]; ok && !d.Baseline {
				changes[i], column.Changes = &fraction, changes
			}
			if slices.Contains(d.Estimates, m.Name) {
				column.Estimated = append(column.Estimated, i)
			}
		}
		p.Metrics = append(p.Metrics, column)
	}
}
