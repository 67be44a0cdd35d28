package eval

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/model"
)

// simulate runs the design under as many seeds as the study has fixed, or as its verdict needs.
func (v *evaluation) simulate(purpose purpose) error {
	p := newReplicates(v)
	if v.verdict == nil {
		found, err := p.decide(purpose)
		if err != nil {
			return err
		}
		// It stays with the candidate, whose judgement at other prices must need no new run.
		v.Candidate = new(*v.Candidate)
		v.verdict = &found
	}
	if err := p.extend(v.verdict.seeds); err != nil {
		return err
	}
	p.report(v.verdict.seeds)
	v.result.note(v.verdict.notes...)
	v.result.Sampling = p.sampling()
	v.result.Sampling.Seeds = v.verdict.seeds
	v.result.Sampling.Needed = v.verdict.needed
	return nil
}

func (p *replicates) decide(purpose purpose) (verdict, error) {
	fixed := p.Design.Simulation.Replicates
	if err := p.extend(max(1, fixed)); err != nil {
		return verdict{}, err
	}
	switch sampling := p.sampling(); {
	case fixed > 0:
		return p.judgeByMean(fixed, purpose)
	case !sampling.Random:
		return verdict{seeds: 1}, nil
	case p.seeds > 0:
		return p.judgeSurely(p.seeds, purpose)
	case !sampling.Repeated:
		return p.judgeSurely(1, purpose)
	}
	seeds, precise, err := p.seedsForPrecision()
	if err != nil {
		return verdict{}, err
	}
	found, err := p.judgeSurely(seeds, purpose)
	if !precise && found.seeds == seeds {
		found.notes = append(found.notes, "the budget of seeds ended with an interval wider than simulation.precision; simulation.replicates sets their number")
	}
	return found, err
}

// sampling returns what the first seed has shown.
func (p *replicates) sampling() (s Sampling) {
	for scenario, runs := range p.runs {
		if first := runs[0]; first.random {
			s.Random = true
			s.Repeated = s.Repeated || p.jobs[scenario].Workload.Ends()
			s.Work += first.work
		}
	}
	return s
}

// budgetAllows reports whether an open verdict may have so many seeds.
func (p *replicates) budgetAllows(seeds int) bool {
	return seeds <= GrantedSeeds || seeds <= MostSeeds && int64(seeds)*p.sampling().Work <= RepeatWork
}

// seedsForPrecision doubles the seeds of a random job that ends until its run time and the objectives are known to
// simulation.precision. A quick job gets a few more, since the interval of two or four samples is itself unsure.
func (p *replicates) seedsForPrecision() (seeds int, precise bool, _ error) {
	for seeds = 2; ; seeds *= 2 {
		if err := p.extend(seeds); err != nil {
			return 0, false, err
		}
		r := p.summary(0, seeds)
		if r.Status != model.OK {
			return seeds, true, nil
		}
		precise = p.isPrecise(&r)
		quick := seeds < GrantedSeeds && int64(2*seeds)*p.sampling().Work <= RepeatWork/TrustedSeeds
		if precise && !quick || !p.budgetAllows(2*seeds) {
			return seeds, precise, nil
		}
	}
}

func (p *replicates) isPrecise(r *Result) bool {
	return !slices.ContainsFunc(append(p.Objectives(), Describe("runtime_ns")), func(m Metric) bool {
		values, intervals, name := r.Find(m.Name)
		return math.Abs(m.Log(values[name]+intervals[name])-m.Log(values[name])) > p.Design.Simulation.Precision
	})
}
