package dse

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces"
)

const grid, random, genetic = "grid", "random", "genetic"

var methods = map[string]func(context.Context, search.Problem, search.Options) (search.Outcome, error){
	grid: search.Grid, random: search.Random, genetic: search.Genetic,
}

// smallStudy is how many feasible designs are all worth a row of their own, so that none is set aside.
const smallStudy = 64

// Plan is what exploring a study will do.
type Plan struct {
	Name      string  `json:"name"`
	SpaceSize float64 `json:"space_size"`
	Method    string  `json:"method"`
	// Evaluations is the most designs that will be simulated; 0 is all.
	Evaluations int `json:"evaluations,omitempty"`
	// Population is how many designs are simulated together.
	Population int      `json:"-"`
	Objectives []string `json:"objectives"`
	// Seconds is the time that Expect foresees. Rough says that its trial was cut short, so that it is only a guess.
	Seconds float64 `json:"expected_seconds,omitempty"`
	Rough   bool    `json:"expected_roughly,omitempty"`
	// Warnings lists ways in which the comparison is not fair.
	Warnings []string `json:"notes,omitempty"`

	// staged says that the search is more than its plain method, and estimates that the analytic model guides it.
	staged, estimates bool
	// patience is the generations without gain that end it; 0 if none do.
	patience      int
	mostEstimates int // 0 by default
}

// NewPlan checks that a study can be explored, and fills in the defaults of its search. An error is bad input.
func NewPlan(study *spaces.Study) (Plan, error) {
	const largestAutoGrid, usualEvaluations, usualPopulation, gridBatch = 1000, 200, 24, 512
	const guidedPatience, blindPatience = 2, 8
	if err := study.CheckFair(); err != nil {
		return Plan{}, err
	}
	evaluator, err := eval.New(study, eval.Options{})
	if err != nil {
		return Plan{}, err
	}
	s := study.Search
	p := Plan{Name: study.Name, SpaceSize: study.Size(), Method: s.Method, Evaluations: s.Evaluations, mostEstimates: s.Estimates}
	for _, m := range evaluator.Objectives() {
		p.Objectives = append(p.Objectives, m.Name)
	}
	p.Warnings = append(study.Notes(), unpriced(study)...)
	if p.Method == "auto" {
		p.Method = genetic
		if p.SpaceSize <= float64(cmp.Or(s.Evaluations, largestAutoGrid)) {
			p.Method = grid
		}
	}
	if p.Method != grid && s.Time == 0 {
		p.Evaluations = cmp.Or(s.Evaluations, usualEvaluations)
	}
	p.staged = s.Screen && p.Method != random
	p.estimates = p.staged && estimable(study.Sample()[0]) && (p.Method != grid || p.SpaceSize > smallStudy)
	p.patience = s.Patience
	if p.Method != genetic {
		p.patience = 0
	} else if p.estimates {
		p.patience = cmp.Or(s.Patience, guidedPatience)
	} else if p.staged {
		p.patience = cmp.Or(s.Patience, blindPatience)
	}
	// Workers idle at the end of each batch, so one takes large ones unless it learns from them or must watch the clock.
	p.Population = cmp.Or(s.Population, usualPopulation)
	if p.Method != genetic && !p.estimates && s.Time == 0 {
		p.Population = max(p.Population, gridBatch)
	}
	return p, nil
}

// estimable reports whether the analytic model can foretell a design's simulation.
func estimable(d *spaces.Design) bool {
	return !slices.Contains([]string{model.Analytic, model.Ideal}, d.Simulation.Model) &&
		!slices.ContainsFunc(d.Jobs(), func(s traffic.Scenario) bool { return s.Workload.Ends() })
}

// closes reports whether a local search follows the main one.
func (p Plan) closes() bool { return p.staged && p.Method == genetic }

// withClosing returns the evaluations of a run whose main search has so many: the local search adds a quarter.
func (p Plan) withClosing(main int) int {
	if p.closes() {
		return main + main/4
	}
	return main
}

// mainBudget is the inverse of that, for the whole budget.
func (p Plan) mainBudget() int {
	main := p.Evaluations
	if p.closes() {
		main -= (p.Evaluations + 1) / 5
	}
	return main
}

// surveySize returns how many designs a genetic search on the estimates looks at, and how many are estimated in all.
func (p Plan) surveySize() (scouting, total int) {
	switch {
	case p.SpaceSize <= smallSurvey:
		total = int(p.SpaceSize)
	case p.SpaceSize <= largestSurvey:
		scouting = int(p.SpaceSize) / scoutedOneIn
		total = scouting + int(p.SpaceSize)
	default:
		scouting = cmp.Or(p.mostEstimates, longScouting)
		total = scouting
	}
	return scouting, min(total, cmp.Or(p.mostEstimates, total))
}

// countsAll reports whether progress counts the infeasible designs too, as it does when it goes through the whole space.
func (p Plan) countsAll() bool {
	return !p.estimates && (p.Evaluations == 0 || float64(p.Evaluations) >= p.SpaceSize)
}

// expectedSimulations returns the most designs that progress will count.
func (x *exploration) expectedSimulations() int {
	most := int(min(x.plan.SpaceSize, 1e15))
	if x.surveyed {
		most = len(x.pool())
	}
	return min(most, cmp.Or(x.plan.Evaluations, most))
}

// unpriced warns of choices that help one objective and are charged in none.
func unpriced(study *spaces.Study) (warnings []string) {
	free := []string{
		"latency", "one_chip", "turnaround", "credit_delay", "group_latency", "group_ports", "central_links", "central_speedup", "endpoint_delay", "memory_bandwidth",
	}
	values := map[string][]string{}
	for _, design := range study.Sample() {
		settings := eval.Settings(design)
		for _, path := range eval.VariedPaths(design, settings) {
			key := path[strings.LastIndex(path, ".")+1:]
			warning := design.UnfairHostChoice(path)
			if slices.Contains(free, key) {
				warning = path + " varies but has no price, so its best value wins for free"
			}
			if warning == "" {
				continue
			}
			if value := settings[path].String(); !slices.Contains(values[path], value) {
				values[path] = append(values[path], value)
				if len(values[path]) == 2 {
					warnings = append(warnings, warning)
				}
			}
		}
	}
	return warnings
}
