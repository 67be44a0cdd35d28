package dse

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

// noCheck is the value of search.check that asks for none.
const noCheck = "none"

// coarsestFirst orders the models by how much they resolve.
var coarsestFirst = []string{model.Analytic, model.Ideal, model.Flow, model.Packet, model.Flit}

// improves reports whether a model resolves more than one of those that gave a result.
func improves(name string, r *eval.Result) bool {
	return r.Scale > 1 && name != model.Flow || slices.ContainsFunc(strings.Split(r.Model, ", "), func(first string) bool {
		return slices.Index(coarsestFirst, name) > slices.Index(coarsestFirst, first)
	})
}

// check simulates the front and the baseline again in the model of search.check. Where that is the better model its figures
// rank, and whatever then joins the front is checked in turn.
func (x *exploration) check(ctx context.Context) error {
	if x.study.Search.Check == noCheck {
		return nil
	}
	for !x.unfinished {
		pending := x.unchecked()
		if len(pending) == 0 {
			break
		}
		x.progress.begin("checking", len(pending))
		results, err := x.simulateAgain(ctx, pending)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(results, func(r eval.Result) bool { return r.Cause == eval.NotStored }) {
			x.unfinished = true
			break
		}
		for i, d := range pending {
			x.recordCheck(d, results[i])
		}
	}
	return nil
}

// unchecked returns the designs that wait for a check, the baseline last.
func (x *exploration) unchecked() []*design {
	pending, _ := frontOf(x.ranked(), x.evaluator.Objectives())
	pending = slices.DeleteFunc(pending, func(d *design) bool { return d == x.baseline })
	if x.baseline != nil && x.baseline.simulated() {
		pending = append(pending, x.baseline)
	}
	return slices.DeleteFunc(pending, func(d *design) bool {
		return d.result.Check != nil || d.result.Model == x.study.Search.Check && d.result.Scale <= 1
	})
}

// simulateAgain evaluates designs in the model of the check, or as auto would where a job has too many packets for that.
func (x *exploration) simulateAgain(ctx context.Context, designs []*design) ([]eval.Result, error) {
	results := make([]eval.Result, len(designs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(x.workers, runtime.GOMAXPROCS(0)))
	for i := range designs {
		group.Go(func() (err error) {
			results[i], err = x.evaluateIn(ctx, designs[i], x.study.Search.Check)
			if err == nil && results[i].Cause == model.TooLong && designs[i].result.Design.Simulation.Model != model.Auto {
				results[i], err = x.evaluateIn(ctx, designs[i], model.Auto)
			}
			x.progress.count(results[i])
			return err
		})
	}
	return results, group.Wait()
}

func (x *exploration) evaluateIn(ctx context.Context, d *design, name string) (eval.Result, error) {
	resolve := func(asked spaces.Design) *eval.Candidate {
		asked.Simulation.Model = name
		return x.evaluator.Resolve(&asked).Over(x.seeds)
	}
	if d == x.baseline {
		return x.evaluator.Reference(ctx, resolve(*labelledBaseline(x.study)))
	}
	return x.evaluator.Evaluate(ctx, resolve(*x.decode(d.Genome).design))
}

func (x *exploration) recordCheck(d *design, again eval.Result) {
	first := d.result
	check := &eval.Check{Model: cmp.Or(again.Model, x.study.Search.Check), Status: again.Status, Reason: again.Reason}
	measured := again.Simulated && again.Cause != model.TooLong && again.Cause != model.TooLarge
	if measured {
		check.Metrics = again.Metrics
	}
	first.Fresh = first.Fresh || again.Fresh
	if !measured || !improves(x.study.Search.Check, first) {
		first.Check = check
		return
	}
	check.Before = &eval.Check{Model: first.Model, Status: first.Status, Reason: first.Reason, Metrics: first.Metrics}
	again.Check = check
	again.Baseline = first.Baseline
	again.Found = first.Found
	again.Fresh = first.Fresh
	if d == x.baseline {
		d.result = &again
	} else {
		x.record(d, again, true)
	}
}

// checkNotes says if search.check had nothing to do.
func (x *exploration) checkNotes(r *Ranking) []string {
	name := x.study.Search.Check
	if name == noCheck || x.unfinished || len(r.Front()) == 0 || slices.ContainsFunc(r.Designs, func(d eval.Result) bool { return d.Check != nil }) {
		return nil
	}
	return []string{fmt.Sprintf("search.check had nothing to do, since the ranking is from the %s model already", name)}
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

// rankChecks ranks the checked designs among themselves by the figures that do not rank them, if those hold the objectives.
func (r *Ranking) rankChecks(objectives []eval.Metric) {
	var working []eval.Result
	checks := map[string]*eval.Check{}
	for i := range r.Designs {
		d := &r.Designs[i]
		if d.Check == nil {
			continue
		}
		d.Check = unranked(d.Check) // another ranking may share it
		if other := d.Check.Other(); d.Rank > 0 && other.Status == model.OK {
			checks[d.ID] = other
			working = append(working, eval.Result{ID: d.ID, Metrics: other.Metrics})
		}
	}
	for i, d := range r.Checked() {
		if d.Check.Before != nil {
			d.Check.Rank = i + 1
			d.Check.Front = d.Front
		}
	}
	for _, d := range working {
		if slices.ContainsFunc(objectives, func(m eval.Metric) bool { _, ok := d.Metrics[m.Name]; return !ok }) {
			return
		}
	}
	for _, d := range order(working, objectives, r.Weights) {
		checks[d.ID].Rank = d.Rank
		checks[d.ID].Front = d.Front
	}
	for i, d := range r.Checked() {
		r.OrderChanges = new(i > 0 && *r.OrderChanges || d.Check.Other().Rank != i+1)
	}
}

func unranked(c *eval.Check) *eval.Check {
	if c == nil {
		return nil
	}
	return &eval.Check{Model: c.Model, Status: c.Status, Reason: c.Reason, Metrics: c.Metrics, Before: unranked(c.Before)}
}
