package dse

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/simcore/model"
)

// leaders is how many designs have their order among each other settled. Of the rest, it is only settled that none beats the first.
const leaders = 10

// repeat gives all ranked designs, and the baseline, the same further seeds until their order is settled or the budget ends.
func (x *exploration) repeat(ctx context.Context) error {
	if x.found == 0 || x.study.Sample()[0].Simulation.Replicates > 0 {
		return nil
	}
	for !x.unfinished {
		seeds := x.seedsWanted()
		if seeds == x.seeds {
			break
		}
		if err := x.raiseSeeds(ctx, seeds); err != nil {
			return err
		}
		if err := x.reopen(ctx); err != nil {
			return err
		}
	}
	return nil
}

// sharingSeeds returns the designs that are compared with each other, and whose figures follow the seeds.
func (x *exploration) sharingSeeds() []*design {
	return slices.DeleteFunc(slices.Clone(x.ranked()), func(d *design) bool {
		if !d.simulated() || !d.result.Sampling.Random {
			return true
		}
		return d.result.Status != model.OK && (d != x.baseline || d.result.Status != model.Infeasible)
	})
}

// seedsWanted returns the number of seeds for the next step, which is the present one if there is none.
func (x *exploration) seedsWanted() int {
	var work int64
	repeated := false
	least := x.seeds
	needed := x.seeds
	for _, d := range x.sharingSeeds() {
		s := d.result.Sampling
		work += s.Work
		repeated = repeated || s.Repeated
		least = max(least, s.Seeds)
		needed = max(needed, s.Needed)
	}
	affordable := func(seeds int) bool { return seeds <= eval.MostSeeds && int64(seeds)*work <= eval.RepeatWork }
	next := max(2*x.seeds, eval.TrustedSeeds)
	switch {
	case least > x.seeds: // the fewer seeds belie the verdict on some design
		return least
	case affordable(next) && (needed > x.seeds || repeated && x.seeds < eval.TrustedSeeds):
		return next
	case !repeated: // steady traffic has run to simulation.precision, within which designs tie
		return x.seeds
	case x.seeds == 1:
		return 2
	}
	if first, anywhere := x.openOrder(); first && next <= eval.TrustedSeeds || anywhere && affordable(next) {
		return next
	}
	return x.seeds
}

// openOrder reports whether the intervals leave the first of the ranking open, and whether more seeds would make anything
// surer: the first by the standard for stopping early, or the order of the other leaders.
func (x *exploration) openOrder() (first, anywhere bool) {
	var working []eval.Result
	for _, d := range x.ranked() {
		if d.simulated() && d.result.Status == model.OK {
			working = append(working, *d.result)
		}
	}
	objectives := x.evaluator.Objectives()
	ranked := order(working, objectives, nil)
	// Designs that are known to be closer than this tie, and no seeds are spent on parting them.
	negligible := x.study.Sample()[0].Simulation.Precision / 20
	open := func(gap model.Estimate, factor float64) bool {
		return math.Abs(gap.Mean) <= factor*gap.HalfWidth && gap.HalfWidth > negligible
	}
	early := eval.EarlyFactor(x.seeds)
	for i := 1; i < len(ranked); i++ {
		gap := scoreGap(ranked[0], ranked[i], objectives, x.seeds)
		first = first || open(gap, 1)
		anywhere = anywhere || open(gap, early) || i < leaders && open(scoreGap(ranked[i-1], ranked[i], objectives, x.seeds), 1)
	}
	return first, anywhere
}

// scoreGap returns by how much the score of a exceeds that of b, from their scores under each of two or more seeds.
func scoreGap(a, b eval.Result, objectives []eval.Metric, seeds int) model.Estimate {
	scoreUnder := func(r eval.Result, seed int) float64 {
		r.Metrics = maps.Clone(r.Metrics)
		for name, samples := range r.Samples {
			r.Metrics[name] = samples[seed]
		}
		return Score(r, objectives, nil)
	}
	gaps := make([]float64, seeds)
	for seed := range gaps {
		gaps[seed] = scoreUnder(a, seed) - scoreUnder(b, seed)
	}
	return eval.MeanOf(gaps)
}

// raiseSeeds changes no result if a journal that is only read lacks any of the runs.
func (x *exploration) raiseSeeds(ctx context.Context, seeds int) error {
	designs := x.sharingSeeds()
	x.progress.begin(fmt.Sprintf("repeating with %d seeds:", seeds), len(designs))
	var candidates []*eval.Candidate
	for _, d := range designs {
		if d != x.baseline {
			candidates = append(candidates, x.candidateOf(d).Over(seeds))
		}
	}
	results, err := x.evaluator.All(ctx, candidates, x.progress.count)
	if err != nil {
		return err
	}
	if len(results) < len(designs) { // the baseline, which comes last
		r, err := x.evaluateBaseline(ctx, seeds)
		if err != nil {
			return err
		}
		x.progress.count(r)
		results = append(results, r)
	}
	if slices.ContainsFunc(results, func(r eval.Result) bool { return r.Cause == eval.NotStored }) {
		x.unfinished = true
		return nil
	}
	for i, d := range designs {
		r := results[i]
		r.Found = d.result.Found
		r.Fresh = d.result.Fresh || r.Fresh
		if d == x.baseline {
			d.result = &r
		} else {
			x.record(d, r, true)
		}
	}
	x.seeds = seeds
	return nil
}

// reopen simulates the designs of a grid that the new figures no longer rule out.
func (x *exploration) reopen(ctx context.Context) error {
	for !x.unfinished {
		_, points := frontOf(x.ranked(), x.evaluator.Objectives())
		x.sieve.Learn()
		x.sieve.SetFront(points)
		if x.plan.Method != grid || !x.plan.estimates || x.clock.outOfTime {
			break
		}
		reopened := slices.DeleteFunc(slices.Clone(x.designs), func(d *design) bool { return !x.open(d) })
		if x.plan.Evaluations > 0 {
			reopened = reopened[:min(len(reopened), max(0, x.plan.Evaluations-x.evaluations))]
		}
		if len(reopened) == 0 {
			break
		}
		before := x.found
		if err := x.simulate(ctx, reopened); err != nil || x.found == before {
			return err
		}
	}
	return nil
}

// tiesWithFirst returns a note if the seeds have not told the score of the first design from that of some others. One
// that ties with it in every objective is marked as such already.
func (x *exploration) tiesWithFirst(r *Ranking) (notes []string) {
	if x.seeds < 2 || x.unfinished {
		return nil
	}
	var tied []string
	for i := 1; i < len(r.Designs) && r.Designs[i].Rank > 0; i++ {
		gap := scoreGap(r.Designs[0], r.Designs[i], x.evaluator.Objectives(), x.seeds)
		if marked := r.Designs[i].TiedWith == 1; !marked && math.Abs(gap.Mean) < gap.HalfWidth {
			tied = append(tied, r.Designs[i].Label)
		}
	}
	if tied == nil {
		return nil
	}
	others := tied[0]
	if len(tied) > 1 {
		others += fmt.Sprintf(" and %d more", len(tied)-1)
	}
	return []string{fmt.Sprintf("over %d seeds, %s is tied with %s: the difference is within the noise. simulation.replicates sets the number of seeds",
		x.seeds, r.Designs[0].Label, others)}
}
