package eval

import (
	"maps"
	"slices"
	"strings"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
)

// replicate is a scenario's run under one seed.
type replicate struct {
	outcome  Outcome
	counters model.Counters
	// random says that the run, or the one with links always on, drew from the seed. work is what the two took.
	random bool
	work   int64
}

// replicates holds the runs of an evaluation, by scenario and then by seed. The seeds count up from the study's.
type replicates struct {
	*evaluation
	awake subject
	runs  [][]replicate
}

func newReplicates(v *evaluation) *replicates {
	return &replicates{evaluation: v, awake: newSubject(v.alwaysOn()), runs: make([][]replicate, len(v.jobs))}
}

// extend runs each scenario under so many seeds. It leaves one as soon as a run of it is not OK or, unless the study
// has fixed the replicates, has shown that the seed makes no difference.
func (p *replicates) extend(seeds int) error {
	for scenario := range p.runs {
		for n := len(p.runs[scenario]); n < seeds; n++ {
			if n > 0 {
				last := p.runs[scenario][n-1]
				if last.outcome.Status != model.OK || !last.random && p.Design.Simulation.Replicates == 0 {
					break
				}
			}
			run, err := p.runSeed(scenario, n)
			if err != nil {
				return err
			}
			p.runs[scenario] = append(p.runs[scenario], run)
		}
	}
	return nil
}

func (p *replicates) runSeed(scenario, n int) (replicate, error) {
	trial := placedTrial{placement: p.placements[scenario]}
	trial.Trial = simcore.Trial{
		Routes: p.routes[scenario], Simulation: p.Design.Simulation,
		Explain: p.options.Explain, AllLinks: scenario == 0 && p.options.Links,
	}
	trial.Simulation.Seed += n
	before := p.result.Work
	counters, err := p.runOnce(p.subject, trial)
	if err != nil {
		return replicate{}, err
	}
	alwaysOn, err := p.runAlwaysOn(p.awake, trial, counters)
	if err != nil {
		return replicate{}, err
	}
	if counters.Model == "" {
		counters.Model = trial.placement.Model(trial.Simulation).Name
	}
	run := replicate{counters: counters, random: counters.Random || alwaysOn.Random, work: p.result.Work - before}
	if simcore.ModelTraits(counters.Model).CarriesMessages {
		run.work *= messageWork
	}
	run.outcome = p.measure(scenario, counters, alwaysOn)
	return run, nil
}

// used returns the runs of a scenario that stand for some seeds. One that is not OK stands alone, and so does the only
// run of a scenario that is not random.
func (p *replicates) used(scenario, first, end int) []replicate {
	runs := p.runs[scenario]
	last := len(runs) - 1
	if last < first || last < end && runs[last].outcome.Status != model.OK {
		return runs[last:]
	}
	return runs[first:min(end, len(runs))]
}

// averageInto gives an evaluation the means over some seeds.
func (p *replicates) averageInto(v *evaluation, first, end int) {
	for scenario := range v.scenarios {
		var outcomes []Outcome
		for _, run := range p.used(scenario, first, end) {
			outcomes = append(outcomes, run.outcome)
		}
		average(&v.scenarios[scenario], outcomes)
	}
	v.combine()
}

// summary returns the result that some seeds give, and leaves the evaluation's own as it is.
func (p *replicates) summary(first, end int) Result {
	v := *p.evaluation
	v.result.Metrics, v.result.Intervals = maps.Clone(v.result.Metrics), maps.Clone(v.result.Intervals)
	v.scenarios = slices.Clone(v.scenarios)
	for i := range v.scenarios {
		s := &v.scenarios[i]
		s.Metrics, s.Intervals = maps.Clone(s.Metrics), maps.Clone(s.Intervals)
	}
	p.averageInto(&v, first, end)
	return v.result
}

// samples returns, seed by seed, each figure that an objective ranks by and that differs between seeds.
func (p *replicates) samples(seeds int) map[string][]float64 {
	samples := map[string][]float64{}
	for n := range seeds {
		r := p.summary(n, n+1)
		for _, objective := range p.objectives {
			name := objective.RankedBy(r.Metrics)
			if value, known := r.Value(name); known && len(samples[name]) == n {
				samples[name] = append(samples[name], value)
			}
		}
	}
	maps.DeleteFunc(samples, func(_ string, values []float64) bool {
		return len(values) < seeds || slices.Min(values) == slices.Max(values)
	})
	return samples
}

// report gives the evaluation its figures over so many seeds.
func (p *replicates) report(seeds int) {
	r := &p.result
	r.Simulated = true
	r.Stage = Full
	if p.Design.Simulation.Model == model.Analytic {
		r.Stage = Estimated
	}
	if seeds > 1 {
		r.Samples = p.samples(seeds)
	}
	p.averageInto(p.evaluation, 0, seeds)
	var models []string
	for scenario, job := range p.jobs {
		for _, run := range p.used(scenario, 0, seeds) {
			models = appendNew(models, run.counters.Model)
			r.addRun(run.counters)
		}
		p.noteSurprises(p.scenarios[scenario], job.Workload)
	}
	r.Model = strings.Join(models, ", ")
	p.reportLinks(p.used(0, 0, seeds))
	// The design says how many seeds these are, so that simulating it again gives the same figures.
	r.Design = new(*p.Design)
	r.Design.Simulation.Replicates = seeds
}

func (r *Result) addRun(c model.Counters) {
	r.note(c.Notes...)
	if r.Stage != Estimated {
		r.Packets += c.Packets
	}
	if c.Scale > 1 {
		r.Scale = max(r.Scale, c.Scale)
	}
	if c.Work != nil {
		r.Collectives = appendNew(r.Collectives, c.Work.Collectives...)
	}
}

func (p *replicates) reportLinks(runs []replicate) {
	r := &p.result
	if !p.options.Links {
		if p.options.Parts {
			r.Busiest = runs[0].counters.Links
		}
		return
	}
	var links [][]model.LinkUse
	for _, run := range runs {
		links = append(links, run.counters.Links)
	}
	r.Links = averageLinks(links)
	if len(p.jobs) > 1 {
		r.note("the use of links is that of the first scenario")
	}
}
