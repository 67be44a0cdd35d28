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

// historyOf says how the front grew during the search, as insight.History does.
func historyOf(r *dse.Ranking) (history [][2]float64, ofBaseline float64) {
	objectives := r.Metrics()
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
	simulated := 0
	for _, d := range slices.Concat(r.Designs, r.Dismissed) {
		simulated = max(simulated, d.Found)
	}
	return insight.History(finds, simulated, baseline)
}

// effectsOf leaves out a baseline that the search did not find, since the effects of its values cannot be told apart.
func effectsOf(r *dse.Ranking) []pageEffects {
	designs := slices.DeleteFunc(slices.Clone(working(r)), func(d eval.Result) bool { return d.Found == 0 })
	responses := make([]insight.Response, len(r.Objectives))
	for n, name := range r.Objectives {
		for _, d := range designs {
			responses[n].Values = append(responses[n].Values, d.Metrics[name])
			responses[n].HalfWidths = append(responses[n].HalfWidths, d.Intervals[name])
		}
	}
	parameters := parametersOf(designs)
	list := []pageEffects{}
	for i, parameter := range parameters {
		if len(parameter.Levels) <= insight.MostLevels {
			effects := insight.Effects(parameters, i, responses)
			list = append(list, pageEffects{Name: parameter.Name, Levels: parameter.Levels, Effects: effects})
		}
	}
	return list
}

// parametersOf returns the choices that take several values among designs. Of several that say the same, it keeps the
// one that is likeliest to be the cause of the others.
func parametersOf(designs []eval.Result) []insight.Parameter {
	paths := map[string]bool{}
	for _, d := range designs {
		for path := range d.Choices {
			paths[path] = true
		}
	}
	parameters := []insight.Parameter{}
	for _, path := range slices.SortedFunc(maps.Keys(paths), causesFirst) {
		p := parameterAt(path, designs)
		saysTheSame := func(earlier insight.Parameter) bool { return insight.Same(earlier, p) }
		if len(p.Levels) > 1 && !slices.ContainsFunc(parameters, saysTheSame) {
			firstWithIt := slices.IndexFunc(p.Of, func(level int) bool { return level != insight.Absent })
			p.Name = readablePath(path, designs[firstWithIt])
			parameters = append(parameters, p)
		}
	}
	return parameters
}

// causesFirst puts the family first, then variants and variables, and then the keys that may follow from those.
func causesFirst(a, b string) int {
	group := func(path string) int {
		switch {
		case path == familyPath:
			return 0
		case !strings.Contains(path, "."):
			return 1
		}
		return 2
	}
	return cmp.Or(cmp.Compare(group(a), group(b)), cmp.Compare(a, b))
}

// parameterAt returns one choice of some designs, with quantities in order of size.
func parameterAt(path string, designs []eval.Result) insight.Parameter {
	levelOf := map[string]int{}
	for _, d := range designs {
		if value, chosen := d.Choices[path]; chosen {
			levelOf[value] = 0
		}
	}
	p := insight.Parameter{Name: path, Levels: slices.SortedFunc(maps.Keys(levelOf), bySize)}
	for level, value := range p.Levels {
		levelOf[value] = level
	}
	for _, d := range designs {
		level := insight.Absent
		if value, chosen := d.Choices[path]; chosen {
			level = levelOf[value]
		}
		p.Of = append(p.Of, level)
	}
	return p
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
