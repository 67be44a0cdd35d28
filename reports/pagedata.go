package reports

import (
	"slices"
	"strings"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/eval/metric"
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
	// Metrics starts with the objectives, which have Weights. The table shows the first Columns. ScoreStep is dse's.
	Metrics    []pageMetric        `json:"metrics"`
	Weights    []float64           `json:"weights"`
	ScoreStep  float64             `json:"scoreStep"`
	Columns    int                 `json:"columns"`
	Parameters []insight.Parameter `json:"parameters"`
	Effects    []pageEffects       `json:"effects"`
	Families   []string            `json:"families"`
	// History and BaselineVolume are what insight.History gives.
	History        [][2]float64 `json:"history"`
	BaselineVolume float64      `json:"baselineVolume"`
	// Counts and Misses tell of the designs without a rank.
	Counts []string `json:"counts"`
	Misses section  `json:"misses"`
	// Details holds those of detailsPerChunk designs each, compressed.
	Details  [][]byte `json:"details"`
	PerChunk int      `json:"perChunk"`
}

// pageDesign is one design. Short is its label without what all share, and Family an index of pageData.Families.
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

// pageMetric is what a metric's declaration says of it, and its figures.
type pageMetric struct {
	Name     string `json:"name"`
	Title    string `json:"title,omitempty"`
	Unit     string `json:"unit,omitempty"`
	Maximise bool   `json:"maximise,omitempty"`
	Help     string `json:"help"`
	// A value over Factor is in Symbol.
	Factor float64 `json:"factor"`
	Symbol string  `json:"symbol"`
	// By design. A value is nil where the design lacks it, and the others are nil if no design has one.
	Values     []*float64 `json:"values"`
	HalfWidths []float64  `json:"halfWidths,omitempty"`
	Changes    []*float64 `json:"changes,omitempty"`
	Estimated  []int      `json:"estimated,omitempty"` // the designs for which it is not exact
}

// pageEffects is what one parameter does.
type pageEffects struct {
	Name    string           `json:"name"`
	Levels  []string         `json:"levels"`
	Effects []insight.Effect `json:"effects"` // by objective
}

func newPageData(r *dse.Ranking) (pageData, error) {
	const mostMisses = 200
	ranked := working(r)
	shown := withBaseline(r, ranked)
	misses := unranked(r)
	misses = misses[:min(len(misses), mostMisses)]
	findings := nonEmpty([]string{modelFinding(r.Designs...), checkFinding(r), priceFinding(r)})
	columns := columnsOf(r)
	details, err := compressedDetails(shown)
	if err != nil {
		return pageData{}, err
	}
	p := pageData{
		Name:        r.Name,
		Description: r.Description,
		Headline:    headline(r),
		Advice:      advice(r),
		Notes:       append(rankingNotes(r, shown), findings...),
		Study:       r.Study,
		Ranked:      len(ranked),
		Metrics:     pageMetrics(shown, columns),
		Weights:     r.Weights,
		ScoreStep:   dse.ScoreStep,
		Columns:     len(columns),
		Parameters:  parametersOf(shown),
		Effects:     effectsOf(r),
		Counts:      countsOf(r),
		Misses:      tabled("The nearest misses", missTable(misses)),
		Details:     details,
		PerChunk:    detailsPerChunk,
	}
	if p.Weights == nil {
		p.Weights = slices.Repeat([]float64{1}, len(r.Objectives))
	}
	p.History, p.BaselineVolume = historyOf(r)
	p.addDesigns(shown, pricesMatter(r))
	p.addScores(ranked, r.Metrics())
	return p, nil
}

// familyPath is the one choice that every design has.
const familyPath = "topology.family"

func familyOf(d eval.Result) string { return d.Choices[familyPath] }

// familiesOf lists the families in a fixed order, which gives each its colour.
func familiesOf(designs []eval.Result) []string { return distinct(mapped(designs, familyOf)) }

func (p *pageData) addDesigns(designs []eval.Result, prices bool) {
	shared, own := distinctions(labelsOf(designs))
	p.Shared = shared
	p.Families = familiesOf(designs)
	p.Designs = make([]pageDesign, len(designs))
	for i, d := range designs {
		p.Designs[i] = pageDesign{
			ID:       d.ID,
			Label:    d.Label,
			Short:    breakable(own[i]),
			Family:   slices.Index(p.Families, familyOf(d)),
			Front:    d.Front,
			Baseline: d.Baseline,
			Remarks:  breakable(strings.Join(remarks(d, prices), ", ")),
		}
	}
}

// addScores gives the page's sliders all that the order depends on but the weights.
func (p *pageData) addScores(ranked []eval.Result, objectives []metric.Metric) {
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

// pageMetrics returns the given ones, and then every other that tells two designs apart.
func pageMetrics(designs []eval.Result, first []metric.Metric) (list []pageMetric) {
	metrics := slices.Clone(first)
	for _, m := range metric.All() {
		if tellsApart(m, designs) {
			metrics = appendNew(metrics, metric.Describe(m.Name))
		}
	}
	for _, m := range metrics {
		list = append(list, newPageMetric(m, designs))
	}
	return list
}

func newPageMetric(m metric.Metric, designs []eval.Result) pageMetric {
	s := scaleAmong(m, designs)
	column := pageMetric{
		Name:     m.Name,
		Title:    m.Title,
		Unit:     m.Unit,
		Maximise: m.Maximise,
		Help:     m.Help,
		Factor:   s.factor,
		Symbol:   s.symbol,
		Values:   make([]*float64, len(designs)),
	}
	halfWidths := make([]float64, len(designs))
	changes := make([]*float64, len(designs))
	for i, d := range designs {
		values, intervals, name := d.Find(m.Name)
		if value, ok := values[name]; ok {
			column.Values[i] = &value
		}
		halfWidths[i] = intervals[name]
		if fraction, ok := d.VsBaseline[m.Name]; ok && !d.Baseline {
			changes[i] = &fraction
		}
		if slices.Contains(d.Estimates, m.Name) {
			column.Estimated = append(column.Estimated, i)
		}
	}
	if slices.ContainsFunc(halfWidths, func(halfWidth float64) bool { return halfWidth > 0 }) {
		column.HalfWidths = halfWidths
	}
	if slices.ContainsFunc(changes, func(change *float64) bool { return change != nil }) {
		column.Changes = changes
	}
	return column
}
