package eval

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/internal/formula"
	"github.com/netdse/netdse/simcore/model"
)

// verdict is what repeating a design has found.
type verdict struct {
	// seeds is how many its figures are over, and needed how many settled its constraints, if that took more.
	seeds, needed int
	// failure is set if the design must not pass, even though the means of its figures may.
	failure *model.Refusal
	notes   []string
}

// standing is how a result stands to the constraints on simulated metrics, given its intervals.
type standing struct {
	// broken says that some constraint fails all over the intervals.
	broken bool
	// open is the first constraint that holds in one part of them and fails in another.
	open *constraint
}

// judgeByMean gives the verdict for a study that has fixed the replicates.
func (p *replicates) judgeByMean(seeds int, purpose purpose) (verdict, error) {
	found := verdict{seeds: seeds}
	if purpose == glancing || !p.constrainsSimulated() {
		return found, nil
	}
	r, err := p.constrained(seeds)
	if err != nil || r.Status != model.OK {
		return found, err
	}
	if open := p.standingOf(&r, 1).open; open != nil {
		found.notes = []string{fmt.Sprintf("its mean meets %s, but its interval does not; without simulation.replicates it is repeated until that is sure", open.phrase.Text)}
	}
	return found, nil
}

// judgeSurely adds seeds to those that the figures are to be over, until the intervals settle the constraints or the
// budget ends. A design passes only if the whole of its intervals does.
func (p *replicates) judgeSurely(shown int, purpose purpose) (verdict, error) {
	if !p.constrainsSimulated() {
		return verdict{seeds: shown}, nil
	}
	needed, r, open, err := p.settle(shown)
	if err != nil {
		return verdict{}, err
	}
	found := verdict{seeds: needed}
	if r.Status != model.OK && r.Status != model.Infeasible {
		return found, nil
	}
	broken := p.standingOf(&r, 0).broken // by the means
	if !broken && open != nil {
		found.failure = tooNear(open, &r, needed)
	}
	switch {
	case needed == shown || p.seeds == 0:
	case !broken && open == nil:
		return p.passOnFewer(shown, needed)
	case purpose == referring: // others are compared with it, so it keeps their seeds
		found.seeds = shown
		if broken {
			found.failure = &model.Refusal{Cause: r.Cause, Reason: r.Reason, Miss: r.Miss}
		}
	}
	return found, nil
}

// passOnFewer is the verdict on a design that has needed more seeds to meet its constraints than the others of its
// ranking have. It keeps to theirs, unless the means of those would break a constraint.
func (p *replicates) passOnFewer(shown, needed int) (verdict, error) {
	r, err := p.constrained(shown)
	if err != nil || p.standingOf(&r, 0).broken {
		return verdict{seeds: needed, needed: needed}, err
	}
	const note = "it is shown to meet the constraints by more seeds than its figures are over, which are those of all ranked designs"
	return verdict{seeds: shown, needed: needed, notes: []string{note}}, nil
}

// settle doubles the seeds until the constraints are settled, or returns one that the budget has left open.
func (p *replicates) settle(seeds int) (_ int, r Result, open *constraint, err error) {
	const batches = 12 // from which a single run of steady traffic has its interval
	if p.sampling().Repeated {
		seeds = max(seeds, TrustedSeeds)
	}
	for ; ; seeds = max(2*seeds, TrustedSeeds) {
		r, err = p.constrained(seeds)
		if err != nil || r.Status != model.OK && r.Status != model.Infeasible {
			return seeds, r, nil, err
		}
		if !p.budgetAllows(2 * seeds) {
			return seeds, r, p.standingOf(&r, 1).open, nil
		}
		samples := seeds
		if seeds == 1 {
			samples = batches
		}
		if s := p.standingOf(&r, EarlyFactor(samples)); s.broken || s.open == nil {
			return seeds, r, nil, nil
		}
	}
}

func (p *replicates) constrainsSimulated() bool {
	return slices.ContainsFunc(p.constraints, func(c constraint) bool { return c.stage == simulated })
}

// constrained returns the result over so many seeds, judged by its means.
func (p *replicates) constrained(seeds int) (Result, error) {
	if err := p.extend(seeds); err != nil {
		return Result{}, err
	}
	r := p.summary(0, seeds)
	if r.Status != model.OK {
		return r, nil
	}
	err := p.constrain(&r, p.settings, simulated)
	return r, err
}

// standingOf tries each constraint at the means, and at the corners of the intervals, widened by a factor.
func (p *replicates) standingOf(r *Result, factor float64) (s standing) {
	atMeans := r.lookup(p.settings)
	for i, c := range p.constraints {
		if c.stage != simulated {
			continue
		}
		var holds, fails bool
		for _, lookup := range corners(r, c.formula.Names, factor, atMeans) {
			ok, err := c.holds(lookup)
			holds = holds || ok
			fails = fails || !ok && err == nil
		}
		s.broken = s.broken || !holds
		if holds && fails && s.open == nil {
			s.open = &p.constraints[i]
		}
	}
	return s
}

// corners returns the means, and each combination of the ends of the named metrics' intervals.
func corners(r *Result, names []string, factor float64, atMeans formula.Lookup) []formula.Lookup {
	const most = 1 << 10
	lookups := []formula.Lookup{atMeans}
	for _, name := range names {
		values, intervals, metric := r.Find(name)
		margin := float64(factor * intervals[metric])
		if margin == 0 || len(lookups) >= most {
			continue
		}
		var moved []formula.Lookup
		for _, others := range lookups {
			for _, end := range []float64{values[metric] - margin, values[metric] + margin} {
				moved = append(moved, func(asked string) (any, error) {
					if asked == name {
						return end, nil
					}
					return others(asked)
				})
			}
		}
		lookups = moved
	}
	return append(lookups, atMeans)
}

// tooNear is the failure of a design whose means meet a constraint, but not surely.
func tooNear(c *constraint, r *Result, seeds int) *model.Refusal {
	const miss = 1e-9 // nearer than any design that breaks it
	cause := "it is too near the limit to be sure of " + c.phrase.Text
	reason := fmt.Sprintf("%s after %d seeds", cause, seeds)
	for _, name := range c.formula.Names {
		if values, intervals, metric := r.Find(name); intervals[metric] > 0 {
			reason += fmt.Sprintf(" (%s is %.5g ± %.2g)", name, values[metric], intervals[metric])
		}
	}
	return &model.Refusal{Cause: cause, Reason: reason + "; simulation.replicates judges by the mean of so many seeds", Miss: miss}
}
