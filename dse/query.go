package dse

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces"
)

// Query asks another question of finished results. The zero value changes nothing.
type Query struct {
	// Objectives replaces the study's, and takes the same names.
	Objectives []string
	// Weights orders each front. It holds a number for each objective, or "objective=number" for some; the others weigh 1.
	Weights []string
	// Where lists expressions that a design must satisfy.
	Where []string
	// Registry gives the names that Where may compare with; simcore.Builtin by default.
	Registry simcore.Registry
}

// Ask ranks the same results again. An error is bad input.
func (r *Ranking) Ask(q Query) (_ *Ranking, err error) {
	if q.Registry.Families == nil {
		q.Registry = simcore.Builtin()
	}
	results := slices.Concat(r.Designs, r.Dismissed)
	objectives := r.Metrics()
	for i := range results {
		d := &results[i]
		d.Rank, d.Front, d.TiedWith, d.VsBaseline, d.Fresh, d.Prices = 0, 0, 0, nil, false, maps.Clone(d.Prices)
		d.AddSystemCost()
	}
	if len(q.Objectives) > 0 {
		if objectives, err = eval.Retarget(results, phrases("--objectives", q.Objectives), q.Registry); err != nil {
			return nil, err
		}
	}
	weights, err := parseWeights(q.Weights, objectives, results, q.Registry)
	if err != nil {
		return nil, err
	}
	var excluded []eval.Result
	if len(q.Where) > 0 {
		if results, excluded, err = eval.Filter(results, phrases("--where", q.Where), q.Registry); err != nil {
			return nil, err
		}
	}
	asked := rank(results, excluded, objectives, weights)
	asked.Origin, asked.Notes = r.Origin, slices.Clone(r.Notes)
	for _, note := range asked.findings() {
		if !slices.Contains(r.Notes, note) {
			asked.Notes = append(asked.Notes, note)
		}
	}
	asked.addUnlisted(r.Unlisted)
	switch screened := r.Counts[model.Screened] != nil; {
	case (screened || !r.Complete) && !slices.Equal(asked.Objectives, r.Objectives):
		asked.Notes = append(asked.Notes, "the search was steered by other objectives, so it may have missed the best designs for these")
	case screened && asked.Counts[eval.Filtered] != nil:
		asked.Notes = append(asked.Notes, "designs that --where leaves out may have screened better ones than these; make it a constraint, and explore again")
	}
	if len(asked.Front()) > 0 && len(q.Objectives)+len(q.Weights)+len(q.Where) > 0 {
		asked.Notes = append(asked.Notes, "export --rank goes by the study's own ranking; this rank 1 is --id "+asked.Designs[0].ID)
	}
	return asked, nil
}

func phrases(source string, texts []string) (list []spaces.Phrase) {
	for _, text := range texts {
		list = append(list, spaces.NewPhrase(strings.TrimSpace(text), source))
	}
	return list
}

func parseWeights(texts []string, objectives []eval.Metric, results []eval.Result, registry simcore.Registry) ([]float64, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	const heaviest = 1e9
	place := input.Place{Source: "--weights"}
	weights := slices.Repeat([]float64{1}, len(objectives))
	var names []string
	for _, m := range objectives {
		names = append(names, m.Name)
	}
	for i, text := range texts {
		name, number, named := strings.Cut(strings.Replace(text, ":", "=", 1), "=")
		if named != strings.ContainsAny(texts[0], "=:") || !named && len(texts) != len(objectives) {
			return nil, place.Errorf("give a number for each of %s, or NAME=NUMBER for some", strings.Join(names, ", "))
		}
		if named {
			found, err := eval.Retarget(slices.Clone(results), phrases(place.Source, []string{name}), registry)
			if err != nil {
				return nil, err
			}
			i = slices.Index(names, found[0].Name)
			if i < 0 {
				return nil, place.Errorf("%s is not among the objectives, %s; add it with --objectives", found[0].Name, strings.Join(names, ", "))
			}
		} else {
			number = text
		}
		var err error
		if weights[i], err = unit.ParseNumber(strings.TrimSpace(number)); err != nil || !(weights[i] >= 0 && weights[i] <= heaviest) {
			return nil, place.Errorf("a weight is a number from 0 to %g, and %s is not", heaviest, input.Quote(cmp.Or(number, text)))
		}
	}
	if slices.Max(weights) == 0 {
		return nil, place.Errorf("some weight must be above 0")
	}
	return weights, nil
}
