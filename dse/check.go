package dse

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

// noCheck is the value of search.check that asks for none.
const noCheck = "none"

// checker simulates designs again in a second model.
type checker struct {
	x     *exploration
	model model.Traits
}

// check simulates the front and the baseline again in the model of search.check. Where that is the finer model its
// figures rank, and whatever then joins the front is checked in turn.
func check(ctx context.Context, x *exploration) error {
	if x.study.Search.Check == noCheck {
		return nil
	}
	c := checker{x: x, model: simcore.ModelTraits(x.study.Search.Check)}
	for !x.ending.journalRanOut {
		pending := c.unchecked()
		if len(pending) == 0 {
			break
		}
		x.progress.begin("checking", len(pending))
		results, err := c.simulate(ctx, pending)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(results, isNotStored) {
			x.ending.journalRanOut = true
			break
		}
		for i, d := range pending {
			c.record(d, results[i])
		}
	}
	return nil
}

// unchecked returns the designs that wait for a check, the baseline last.
func (c checker) unchecked() []*design {
	baseline := c.x.census.baseline
	front, _ := frontOf(c.x.census.ranked(), c.x.objectives)
	pending := where(front, func(d *design) bool { return d != baseline })
	if baseline != nil && baseline.simulated() {
		pending = append(pending, baseline)
	}
	return where(pending, func(d *design) bool {
		return d.result.Check == nil && (d.result.Model != c.model.Name || d.result.Scale > 1)
	})
}

// simulate evaluates designs in the model of the check, or as auto would where a job has too many packets for that.
func (c checker) simulate(ctx context.Context, designs []*design) ([]eval.Result, error) {
	results := make([]eval.Result, len(designs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(c.x.workers)
	for i, d := range designs {
		group.Go(func() error {
			r, err := c.evaluateIn(ctx, d, c.model.Name)
			if err == nil && r.Cause == model.TooLong && d.result.Design.Simulation.Model != model.Auto {
				r, err = c.evaluateIn(ctx, d, model.Auto)
			}
			c.x.progress.count(r)
			results[i] = r
			return err
		})
	}
	return results, group.Wait()
}

func (c checker) evaluateIn(ctx context.Context, d *design, modelName string) (eval.Result, error) {
	s := c.x.space
	resolve := func(asked spaces.Design) *eval.Candidate {
		asked.Simulation.Model = modelName
		return s.evaluator.Resolve(&asked).Over(c.x.seeds)
	}
	if d == c.x.census.baseline {
		return s.evaluator.Reference(ctx, resolve(*s.labelledBaseline()))
	}
	return s.evaluator.Evaluate(ctx, resolve(*s.decode(d.prospect.Genome).design))
}

// record gives a design the figures of the finer model as its own, and keeps the others beside them.
func (c checker) record(d *design, again eval.Result) {
	first := d.result
	found := &eval.Check{Model: cmp.Or(again.Model, c.model.Name), Status: again.Status, Reason: again.Reason}
	measured := again.Simulated && again.Cause != model.TooLong && again.Cause != model.TooLarge
	if measured {
		found.Metrics = again.Metrics
	}
	if !measured || !c.improves(first) {
		first.Check = found
		first.Fresh = first.Fresh || again.Fresh
		return
	}
	found.Before = &eval.Check{Model: first.Model, Status: first.Status, Reason: first.Reason, Metrics: first.Metrics}
	again.Check = found
	c.x.census.replace(d, again)
}

// improves reports whether the model of the check resolves more than one of those that gave a result. Any model of
// packets does so for a job that was scaled down.
func (c checker) improves(r *eval.Result) bool {
	isCoarser := func(name string) bool { return simcore.ModelTraits(name).Detail < c.model.Detail }
	return r.Scale > 1 && !c.model.CarriesMessages || slices.ContainsFunc(r.Models(), isCoarser)
}

// checkNotes says if search.check had nothing to do.
func checkNotes(x *exploration, r *Ranking) []string {
	name := x.study.Search.Check
	someChecked := slices.ContainsFunc(r.Designs, func(d eval.Result) bool { return d.Check != nil })
	if name == noCheck || x.ending.journalRanOut || len(r.Front()) == 0 || someChecked {
		return nil
	}
	return []string{"search.check had nothing to do, since the ranking is from the " + name + " model already"}
}

// Checked returns the ranked designs that were simulated again for search.check, by rank.
func (r *Ranking) Checked() (checked []eval.Result) {
	for _, d := range r.Designs {
		if d.Check != nil && d.Rank > 0 {
			checked = append(checked, d)
		}
	}
	return checked
}

// rankChecks ranks the checked designs among themselves in both models. It leaves the figures that do not rank them
// without an order if those lack an objective.
func (r *Ranking) rankChecks(objectives []metric.Metric) {
	for i := range r.Designs {
		r.Designs[i].Check = unranked(r.Designs[i].Check) // another ranking may share it
	}
	checked := r.Checked()
	var working []eval.Result
	others := map[string]*eval.Check{}
	for i, d := range checked {
		if d.Check.Before != nil {
			d.Check.Rank = i + 1
			d.Check.Front = d.Front
		}
		if other := d.Check.Other(); other.Status == model.OK {
			others[d.ID] = other
			working = append(working, eval.Result{ID: d.ID, Metrics: other.Metrics})
		}
	}
	lacksObjective := func(d eval.Result) bool { return !hasAll(d, r.Objectives) }
	if len(checked) == 0 || slices.ContainsFunc(working, lacksObjective) {
		return
	}
	for _, d := range order(working, objectives, r.Weights) {
		others[d.ID].Rank = d.Rank
		others[d.ID].Front = d.Front
	}
	changes := false
	for i, d := range checked {
		changes = changes || d.Check.Other().Rank != i+1
	}
	r.OrderChanges = &changes
}

// unranked returns a copy of a check without its ranks.
func unranked(c *eval.Check) *eval.Check {
	if c == nil {
		return nil
	}
	return &eval.Check{Model: c.Model, Status: c.Status, Reason: c.Reason, Metrics: c.Metrics, Before: unranked(c.Before)}
}
