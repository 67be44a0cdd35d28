package dse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/spaces"
)

var methods = map[string]func(context.Context, search.Problem, search.Options) (search.Outcome, error){
	"grid": search.Grid, "random": search.Random, "genetic": search.Genetic,
}

// Plan is what exploring a study will do.
type Plan struct {
	Name      string  `json:"name"`
	SpaceSize float64 `json:"space_size"`
	Method    string  `json:"method"`
	// Evaluations is the most designs that will be simulated; 0 is all.
	Evaluations int      `json:"evaluations,omitempty"`
	Population  int      `json:"-"`
	Objectives  []string `json:"objectives"`
	// Warnings lists ways in which the comparison is not fair.
	Warnings []string `json:"notes,omitempty"`
}

// NewPlan checks that a study can be explored, and fills in the defaults of its search. An error is bad input.
func NewPlan(study *spaces.Study) (Plan, error) {
	const largestAutoGrid, usualEvaluations, usualPopulation, gridBatch = 1000, 200, 24, 512
	if err := study.CheckFair(); err != nil {
		return Plan{}, err
	}
	evaluator, err := eval.New(study, eval.Options{})
	if err != nil {
		return Plan{}, err
	}
	s := study.Search
	p := Plan{Name: study.Name, SpaceSize: study.Size(), Method: s.Method, Evaluations: s.Evaluations, Warnings: unpriced(study)}
	for _, m := range evaluator.Objectives() {
		p.Objectives = append(p.Objectives, m.Name)
	}
	if p.Method == "auto" {
		if p.Method = "genetic"; p.SpaceSize <= float64(cmp.Or(s.Evaluations, largestAutoGrid)) {
			p.Method = "grid"
		}
	}
	if p.Method != "grid" && s.Time == 0 {
		p.Evaluations = cmp.Or(s.Evaluations, usualEvaluations)
	}
	// Workers idle at the end of each batch, so a grid takes large ones unless it must watch the clock.
	if p.Population = cmp.Or(s.Population, usualPopulation); p.Method != "genetic" && s.Time == 0 {
		p.Population = max(p.Population, gridBatch)
	}
	return p, nil
}

// whole reports whether the budget covers the space.
func (p Plan) whole() bool { return p.Evaluations == 0 || float64(p.Evaluations) >= p.SpaceSize }

// expected returns the most designs that progress will count.
func (p Plan) expected() int {
	if p.whole() {
		return int(min(p.SpaceSize, 1e15))
	}
	return p.Evaluations
}

// unpriced warns of choices that help one objective and are charged in none.
func unpriced(study *spaces.Study) (warnings []string) {
	values := map[string][]string{}
	for _, design := range study.Sample() {
		settings := eval.Settings(design)
		for _, path := range eval.VariedPaths(design, settings) {
			key := path[strings.LastIndex(path, ".")+1:]
			if !slices.Contains([]string{"latency", "turnaround", "credit_delay", "group_latency", "group_ports", "central_links", "central_speedup"}, key) || slices.Contains(values[path], settings[path].String()) {
				continue
			}
			if values[path] = append(values[path], settings[path].String()); len(values[path]) == 2 {
				warnings = append(warnings, fmt.Sprintf("%s varies but has no price, so its best value wins for free", path))
			}
		}
	}
	return warnings
}
