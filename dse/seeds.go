package dse

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/simcore/model"
)

// repeater gives the ranked designs further seeds.
type repeater struct{ x *exploration }

// repeat gives all ranked designs, and the baseline, the same further seeds until their order is settled or the budget
// ends.
func repeat(ctx context.Context, x *exploration) error {
	if x.found == 0 || x.study.Sample()[0].Simulation.Replicates > 0 {
		return nil
	}
	p := repeater{x}
	for !x.ending.journalRanOut {
		seeds := p.seedsWanted()
		if seeds == x.seeds {
			break
		}
		if err := p.raiseSeeds(ctx, seeds); err != nil {
			return err
		}
		if err := p.reopen(ctx); err != nil {
			return err
		}
	}
	return nil
}

// sharingSeeds returns the designs that are compared with each other, and whose figures follow the seeds.
func (p repeater) sharingSeeds() []*design {
	c := p.x.census
	return where(c.ranked(), func(d *design) bool {
		if !d.simulated() || !d.result.Sampling.Random {
			return false
		}
		return d.works() || d == c.baseline && d.result.Status == model.Infeasible
	})
}

// seedsWanted returns the number of seeds for the next step, which is the present one if there is none.
func (p repeater) seedsWanted() int {
	present := p.x.seeds
	var all eval.Sampling
	for _, d := range p.sharingSeeds() {
		s := d.result.Sampling
		all.Work += s.Work
		all.Repeated = all.Repeated || s.Repeated
		all.Seeds = max(all.Seeds, s.Seeds)
		all.Needed = max(all.Needed, s.Needed)
	}
	next := max(2*present, eval.TrustedSeeds)
	affordable := eval.Affordable(next, all.Work)
	switch {
	case all.Seeds > present: // the fewer seeds belie the verdict on some design
		return all.Seeds
	case affordable && (all.Needed > present || all.Repeated && present < eval.TrustedSeeds):
		return next
	case !all.Repeated: // steady traffic has run to simulation.precision, within which designs tie
		return present
	case present == 1:
		return 2
	}
	first, anywhere := p.openOrder()
	if first && next <= eval.TrustedSeeds || anywhere && affordable {
		return next
	}
	return present
}

// openOrder reports whether the intervals leave the first of the ranking open, and whether more seeds would make
// anything surer: the first by the standard for stopping early, or the order of the other leaders.
func (p repeater) openOrder() (first, anywhere bool) {
	// So many have their order among each other settled. Of the rest, it is only settled that none beats the first.
	const leaders = 10
	x := p.x
	var working []eval.Result
	for _, d := range where(x.census.ranked(), (*design).works) {
		working = append(working, *d.result)
	}
	ranked := order(working, x.objectives, nil)
	// Designs that are known to be closer than this tie, and no seeds are spent on parting them.
	negligible := x.study.Sample()[0].Simulation.Precision / 20
	isOpen := func(gap model.Estimate, factor float64) bool {
		return math.Abs(gap.Mean) <= factor*gap.HalfWidth && gap.HalfWidth > negligible
	}
	early := eval.EarlyFactor(x.seeds)
	for i := 1; i < len(ranked); i++ {
		toFirst := scoreGap(ranked[0], ranked[i], x.objectives, x.seeds)
		first = first || isOpen(toFirst, 1)
		anywhere = anywhere || isOpen(toFirst, early)
		if i < leaders {
			anywhere = anywhere || isOpen(scoreGap(ranked[i-1], ranked[i], x.objectives, x.seeds), 1)
		}
	}
	return first, anywhere
}

// scoreGap returns by how much the score of a exceeds that of b, from their scores under each of two or more seeds.
func scoreGap(a, b eval.Result, objectives []metric.Metric, seeds int) model.Estimate {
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
func (p repeater) raiseSeeds(ctx context.Context, seeds int) error {
	x := p.x
	designs := p.sharingSeeds()
	x.progress.begin(fmt.Sprintf("repeating with %d seeds:", seeds), len(designs))
	ofSpace := where(designs, func(d *design) bool { return d != x.census.baseline })
	results, err := x.space.evaluator.All(ctx, x.space.candidatesOver(ofSpace, seeds), x.progress.count)
	if err != nil {
		return err
	}
	if len(ofSpace) < len(designs) { // the baseline comes last
		r, err := x.space.evaluateBaseline(ctx, seeds)
		if err != nil {
			return err
		}
		x.progress.count(r)
		results = append(results, r)
	}
	if slices.ContainsFunc(results, isNotStored) {
		x.ending.journalRanOut = true
		return nil
	}
	for i, d := range designs {
		x.census.replace(d, results[i])
	}
	x.seeds = seeds
	return nil
}

// reopen simulates the designs of a grid that the new figures no longer rule out.
func (p repeater) reopen(ctx context.Context) error {
	x := p.x
	for !x.ending.journalRanOut {
		_, front := frontOf(x.census.ranked(), x.objectives)
		x.triage.sieve.Learn()
		x.triage.sieve.SetFront(front)
		if x.plan.Method != grid || !x.plan.estimates || x.ending.outOfTime {
			break
		}
		reopened := where(x.census.designs, x.triage.isOpen)
		if x.plan.Evaluations > 0 {
			left := max(0, x.plan.Evaluations-x.evaluations)
			reopened = reopened[:min(len(reopened), left)]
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
func tiesWithFirst(x *exploration, r *Ranking) (notes []string) {
	if x.seeds < 2 || x.ending.journalRanOut {
		return nil
	}
	var tied []string
	for i := 1; i < len(r.Designs) && r.Designs[i].Rank > 0; i++ {
		gap := scoreGap(r.Designs[0], r.Designs[i], x.objectives, x.seeds)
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
	const format = "over %d seeds, %s is tied with %s: the difference is within the noise. " +
		"simulation.replicates sets the number of seeds"
	return []string{fmt.Sprintf(format, x.seeds, r.Designs[0].Label, others)}
}
