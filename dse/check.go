package dse

import (
	"context"
	"fmt"
	"slices"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/simcore/model"
)

// noCheck is the value of search.check that asks for none.
const noCheck = "none"

// check simulates the front again in the model of search.check. The figures go beside the ranked ones, and change no rank.
func (x *exploration) check(ctx context.Context, r *Ranking) error {
	name, front := x.study.Search.Check, r.Front()
	if name == noCheck || len(front) == 0 || x.unfinished {
		return nil
	}
	if !slices.ContainsFunc(front, func(d eval.Result) bool { return d.Model != name }) {
		r.Notes = append(r.Notes, fmt.Sprintf("search.check had nothing to do, since the ranking is from the %s model already", name))
		return nil
	}
	candidates := make([]*eval.Candidate, len(front))
	for i, d := range front {
		design := *d.Design
		design.Simulation.Model = name
		candidates[i] = x.evaluator.Resolve(&design)
	}
	x.progress.begin("checking", len(front))
	results, err := x.evaluator.All(ctx, candidates, x.progress.count)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(results, func(d eval.Result) bool { return d.Cause == eval.NotStored }) {
		r.Notes = append(r.Notes, "the check of the front has not finished; run explore again to go on")
		return nil
	}
	for i, again := range results {
		if again.Fresh && !front[i].Fresh {
			r.Simulations++
		}
		front[i].Check = &eval.Check{Model: name, Status: again.Status, Reason: again.Reason}
		if again.Simulated {
			front[i].Check.Metrics = again.Metrics
		}
	}
	r.rankChecks(x.evaluator.Objectives())
	return nil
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

// rankChecks ranks the checked designs among themselves by their second figures, if those hold the objectives.
func (r *Ranking) rankChecks(objectives []eval.Metric) {
	var working []eval.Result
	checks := map[string]*eval.Check{}
	for i := range r.Designs {
		d := &r.Designs[i]
		if d.Check == nil {
			continue
		}
		d.Check = &eval.Check{Model: d.Check.Model, Status: d.Check.Status, Reason: d.Check.Reason, Metrics: d.Check.Metrics} // another ranking may share it
		if d.Rank > 0 && d.Check.Status == model.OK {
			checks[d.ID], working = d.Check, append(working, eval.Result{ID: d.ID, Metrics: d.Check.Metrics})
		}
	}
	for _, d := range working {
		if slices.ContainsFunc(objectives, func(m eval.Metric) bool { _, ok := d.Metrics[m.Name]; return !ok }) {
			return
		}
	}
	for _, d := range order(working, objectives, r.Weights) {
		checks[d.ID].Rank, checks[d.ID].Front = d.Rank, d.Front
	}
	for i, d := range r.Checked() {
		r.OrderChanges = new(i > 0 && *r.OrderChanges || d.Check.Rank != i+1)
	}
}
