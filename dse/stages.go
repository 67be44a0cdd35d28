package dse

import (
	"context"
	"slices"

	"github.com/netdse/netdse/dse/internal/screen"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/simcore/model"
)

// open reports whether a design still waits for a full simulation, which nothing shows to be needless.
func (x *exploration) open(d *design) bool {
	switch {
	case d.simulated() || d.status != model.OK && d.status != model.Screened:
		return false
	case x.lenient:
		return true
	}
	return (d.status == model.OK || x.misjudged) && !x.sieve.Dominated(&d.Prospect)
}

func (x *exploration) pool() (pool []*design) {
	for _, d := range x.designs {
		if !d.tried && x.open(d) {
			pool = append(pool, d)
		}
	}
	return pool
}

// family is how the designs of one family have fared in full simulations.
type family struct {
	tries int
	works bool
}

func (x *exploration) lacksEnvoy(name string) bool {
	const mostTries = 3
	f := x.families[name]
	return f == nil || !f.works && f.tries < mostTries
}

func (x *exploration) picker(pool []*design) *screen.Picker {
	prospects := make([]*screen.Prospect, len(pool))
	for i, d := range pool {
		prospects[i] = &d.Prospect
	}
	return x.sieve.Picker(prospects)
}

// suggest returns the most promising designs that are open. After the first half comes the best of each family that has
// no working design yet, open or not: an estimate is only trusted as far as simulations have tested it.
func (x *exploration) suggest(count int) (batch []*design) {
	var pool []*design
	var open []bool
	for _, d := range x.designs {
		if d.tried || d.status != model.OK && d.status != model.Screened {
			continue
		}
		if isOpen := x.open(d); isOpen || x.lacksEnvoy(d.family) {
			pool = append(pool, d)
			open = append(open, isOpen)
		}
	}
	picker, sent := x.picker(pool), map[string]bool{}
	take := func(upTo int, allowed func(int) bool) {
		for len(batch) < upTo {
			i := picker.Next(allowed)
			if i < 0 {
				return
			}
			d := pool[i]
			d.envoy = !sent[d.family] && x.lacksEnvoy(d.family)
			batch = append(batch, d)
			sent[d.family] = true
		}
	}
	take(count/2, func(i int) bool { return open[i] })
	take(count, func(i int) bool { return !sent[pool[i].family] && x.lacksEnvoy(pool[i].family) })
	take(count, func(i int) bool { return open[i] })
	return batch
}

// pursue simulates batches that next picks, until there are none, the evaluations reach a budget (0 is none) or stop says so.
// The batches grow, since workers idle at the end of each and ever less is learnt from one.
func (x *exploration) pursue(ctx context.Context, budget int, next func(count int) []*design, stop func() bool) error {
	const largestBatch = 512
	for {
		batch := next(max(x.plan.Population, min(x.evaluations/4, largestBatch)))
		if len(batch) == 0 {
			return nil
		}
		for len(batch) > 0 {
			size := len(batch)
			if budget > 0 {
				size = min(size, budget-x.evaluations)
				if size <= 0 {
					return nil
				}
			}
			if err := x.judge(ctx, batch[:size]); err != nil {
				return err
			}
			batch = batch[size:]
		}
		if stop() {
			return nil
		}
	}
}

// shortRuns keeps the books of the short simulations. They go on only while they save more work than they take.
type shortRuns struct {
	count, decisive int
	// The work of designs that were simulated at both lengths.
	short, full int64
	given       bool // up, as of the last batch
}

func (s *shortRuns) review() {
	const trial = 8
	s.given = s.given || s.count >= trial && s.full > 0 && float64(s.decisive)*float64(s.full) <= float64(s.count)*float64(s.short)
}

// judge takes a batch through the stages: an estimate, a short simulation of those not expected on the front, and a
// full one of those that neither has ruled out.
func (x *exploration) judge(ctx context.Context, batch []*design) error {
	before := len(x.designs)
	defer func() {
		for i := before; i < len(x.designs); i++ {
			if x.designs[i].paid {
				x.lastPaid = i + 1
			}
		}
	}()
	if !x.plan.estimates {
		return x.simulate(ctx, batch)
	}
	if err := x.estimate(ctx, slices.DeleteFunc(slices.Clone(batch), (*design).judged)); err != nil {
		return err
	}
	var short, full []*design
	for _, d := range batch {
		switch {
		case d.tried || !d.envoy && !x.open(d):
		case d.envoy || x.lenient || x.short.given || d.Likely == nil || x.sieve.Promising(&d.Prospect):
			full = append(full, d)
		default:
			short = append(short, d)
		}
	}
	undecided, err := x.simulateShort(ctx, short)
	if err != nil {
		return err
	}
	return x.simulate(ctx, append(full, undecided...))
}

func (x *exploration) candidatesOf(batch []*design) []*eval.Candidate {
	candidates := make([]*eval.Candidate, len(batch))
	for i, d := range batch {
		candidates[i] = x.candidateOf(d).Over(x.seeds)
	}
	return candidates
}

func (x *exploration) simulateShort(ctx context.Context, batch []*design) (undecided []*design, _ error) {
	outlooks, err := x.evaluator.Short(ctx, x.candidatesOf(batch), nil)
	for i, o := range outlooks {
		d := batch[i]
		if !x.learn(d, o.Result, o.Stage == eval.Short) {
			continue
		}
		x.foresee(d, o, true)
		x.short.count++
		if x.open(d) {
			undecided = append(undecided, d)
		} else {
			x.short.decisive++
			x.progress.count(o.Result)
		}
	}
	return undecided, err
}

// simulate evaluates designs in full.
func (x *exploration) simulate(ctx context.Context, batch []*design) error {
	results, err := x.evaluator.All(ctx, x.candidatesOf(batch), func(r eval.Result) {
		if r.Simulated || x.plan.countsAll() {
			x.progress.count(r)
		}
	})
	if err != nil {
		return err
	}
	for i, r := range results {
		d := batch[i]
		if !x.learn(d, r, r.Simulated) {
			continue
		}
		if d.Measured {
			x.short.short, x.short.full, r.Fresh = x.short.short+d.result.Work, x.short.full+r.Work, r.Fresh || d.result.Fresh
		}
		if r.Simulated {
			x.found++
			r.Found = x.found
		} else {
			r.Parts = nil
			r.Table = nil
		}
		x.record(d, r, r.Simulated || x.plan.estimates || len(x.designs) < mostListed)
	}
	return nil
}

// learn takes note of an attempt to simulate a design, and reports whether it has given a result.
func (x *exploration) learn(d *design, r eval.Result, simulated bool) bool {
	d.tried = true
	if r.Cause == eval.NotStored {
		x.unfinished = true
		return false
	}
	if simulated && !d.paid {
		d.paid = true
		x.evaluations++
	}
	var actual []float64
	if r.Status == model.OK {
		actual = point(r, x.evaluator.Objectives())
	}
	if simulated && x.plan.staged && (r.Simulated || !slices.ContainsFunc(x.plan.Objectives, func(name string) bool { _, ok := r.Metrics[name]; return !ok && actual != nil })) {
		x.sieve.Observe(d.Prospect, actual, r.Simulated)
	}
	if r.Stage != eval.Short {
		f := x.families[d.family]
		if f == nil {
			f = new(family)
			x.families[d.family] = f
		}
		f.tries++
		f.works = f.works || actual != nil
		x.doubt = x.doubt || actual != nil && d.judged() && d.status == model.Screened
	}
	return true
}
