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

func (p *pageData) addHistory(r *dse.Ranking) {
	objectives, simulated := r.Metrics(), 0
	var finds []insight.Find
	var baseline []float64
	for _, d := range working(r) {
		f := insight.Find{After: d.Found}
		for _, m := range objectives {
			f.Point = append(f.Point, m.Minimised(d.Metrics[m.RankedBy(d.Metrics)]))
		}
		finds = append(finds, f)
		if d.Baseline {
			baseline = f.Point
		}
	}
	for _, d := range slices.Concat(r.Designs, r.Dismissed) {
		simulated = max(simulated, d.Found)
	}
	p.History, p.BaselineVolume = insight.History(finds, simulated, baseline)
}

// addEffects leaves out a baseline that the search did not find, since the effects of its values cannot be told apart.
func (p *pageData) addEffects(r *dse.Ranking) {
	designs := slices.DeleteFunc(slices.Clone(working(r)), func(d eval.Result) bool { return d.Found == 0 })
	responses := make([]insight.Response, len(r.Objectives))
	for n, name := range r.Objectives {
		for _, d := range designs {
			responses[n].Values = append(responses[n].Values, d.Metrics[name])
			responses[n].HalfWidths = append(responses[n].HalfWidths, d.Intervals[name])
		}
	}
	parameters := parametersOf(designs)
	p.Effects = []pageEffects{}
	for i, parameter := range parameters {
		if len(parameter.Levels) <= insight.MostLevels {
			p.Effects = append(p.Effects, pageEffects{parameter.Name, parameter.Levels, insight.Effects(parameters, i, responses)})
		}
	}
}

// parametersOf returns the choices that take several values among designs, with quantities in order of size.
func parametersOf(designs []eval.Result) []insight.Parameter {
	parameters := []insight.Parameter{}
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
