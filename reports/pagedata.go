package reports

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/formula"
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
	Metrics        []pageMetric    `json:"metrics"`
	Weights        []float64       `json:"weights"`
	Columns        int             `json:"columns"`
	Parameters     []pageParameter `json:"parameters"`
	Families       []string        `json:"families"`
	History        [][2]float64    `json:"history"`
	BaselineVolume float64         `json:"baselineVolume"`
	Counts         []string        `json:"counts"`
	Misses         section         `json:"misses"`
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

type pageParameter struct {
	insight.Parameter
	Effects []insight.Effect `json:"effects"` // by objective
}

func newPageData(r *dse.Ranking) (p pageData, err error) {
	const mostMisses = 200
	ranked := working(r)
	shown, others := slices.Clone(ranked), slices.Concat(r.Designs[len(ranked):], r.Dismissed)
	if b := r.Baseline(); b != nil && b.Rank == 0 && b.Simulated && len(ranked) > 0 {
		shown = append(shown, *b)
	}
	p = pageData{
		Name: r.Name, Description: r.Description, Headline: headline(r), Study: r.Study, Ranked: len(ranked), Columns: len(columnsOf(r)),
		Advice: advice(r), Notes: slices.Clone(r.Notes), Weights: r.Weights, Counts: countsOf(others), PerChunk: detailsPerChunk,
		Misses: tabled("The nearest misses", missTable(others[:min(len(others), mostMisses)])),
	}
	if finding := priceFinding(r); finding != "" {
		p.Notes = append(p.Notes, finding)
	}
	if p.Weights == nil {
		p.Weights = slices.Repeat([]float64{1}, len(r.Objectives))
	}
	p.addDesigns(shown, pricesMatter(r))
	p.addMetrics(shown, columnsOf(r))
	p.addInsight(r, ranked)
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
			ID: d.ID, Label: d.Label, Short: cmp.Or(unglued(own[i]), d.Label), Family: slices.Index(p.Families, familyOf(d)), Front: d.Front,
			Baseline: d.Baseline, Remarks: unglued(strings.Join(remarks(d, prices), ", ")),
		})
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
		halfWidths, changes := make([]float64, len(designs)), make([]*float64, len(designs))
		for i, d := range designs {
			values, intervals, name := d.Find(m.Name)
			if value, ok := values[name]; ok {
				column.Values[i] = &value
			}
			if halfWidths[i] = intervals[name]; halfWidths[i] > 0 {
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

func (p *pageData) addInsight(r *dse.Ranking, ranked []eval.Result) {
	objectives := r.Metrics()
	responses, finds := make([]insight.Response, len(objectives)), make([]insight.Find, len(ranked))
	for i, d := range ranked {
		finds[i].After = d.Found
		for n, m := range objectives {
			value := d.Metrics[m.Name]
			responses[n].Values, responses[n].HalfWidths = append(responses[n].Values, value), append(responses[n].HalfWidths, d.Intervals[m.Name])
			finds[i].Point = append(finds[i].Point, m.Minimised(value))
		}
	}
	simulated := 0
	for _, d := range slices.Concat(r.Designs, r.Dismissed) {
		simulated = max(simulated, d.Found)
	}
	var baseline []float64
	if b := r.Baseline(); b != nil && b.Rank > 0 {
		baseline = finds[b.Rank-1].Point
	}
	p.History, p.BaselineVolume = insight.History(finds, simulated, baseline)
	p.Parameters = []pageParameter{}
	parameters := parametersOf(ranked)
	for i, parameter := range parameters {
		if p.Parameters = append(p.Parameters, pageParameter{Parameter: parameter}); len(parameter.Levels) <= insight.MostLevels {
			p.Parameters[i].Effects = insight.Effects(parameters, i, responses)
		}
	}
}

// parametersOf returns the choices that take several values among working designs, with quantities in order of size.
func parametersOf(designs []eval.Result) (parameters []insight.Parameter) {
	levels := map[string]map[string]int{}
	for _, d := range designs {
		for name, value := range d.Choices {
			if levels[name] == nil {
				levels[name] = map[string]int{}
			}
			levels[name][value] = 0
		}
	}
	// Of several that say the same the first is kept, so those that cause the others lead.
	lateness := func(name string) int {
		if name == "topology.family" {
			return -1
		}
		return min(1, strings.Count(name, "."))
	}
	for _, name := range slices.SortedFunc(maps.Keys(levels), func(a, b string) int { return cmp.Or(lateness(a)-lateness(b), cmp.Compare(a, b)) }) {
		p := insight.Parameter{Name: name, Levels: slices.SortedFunc(maps.Keys(levels[name]), bySize)}
		for i, level := range p.Levels {
			levels[name][level] = i
		}
		for _, d := range designs {
			level := insight.Absent
			if value, ok := d.Choices[name]; ok {
				level = levels[name][value]
			}
			p.Of = append(p.Of, level)
		}
		if len(p.Levels) > 1 && !slices.ContainsFunc(parameters, func(earlier insight.Parameter) bool { return insight.Same(earlier, p) }) {
			p.Name = readablePath(name, designs[slices.IndexFunc(p.Of, func(level int) bool { return level != insight.Absent })])
			parameters = append(parameters, p)
		}
	}
	return parameters
}

// readablePath writes "qos.classes.0.share" as "voice.share".
func readablePath(path string, d eval.Result) string {
	if dot := strings.LastIndex(path, "."); dot > 0 && strings.Count(path, ".") > 1 {
		if name, ok := eval.Settings(d.Design)[path[:dot]+".name"]; ok {
			return name.String() + path[dot:]
		}
	}
	return strings.TrimPrefix(path, "link.tiers.")
}

func bySize(a, b string) int {
	x, _ := formula.ParseQuantity(a) // a word counts as 0
	y, _ := formula.ParseQuantity(b)
	return cmp.Or(cmp.Compare(x.Value, y.Value), cmp.Compare(a, b))
}
