package eval

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/model"
)

// Estimator judges designs by the analytic model, whatever model their study names. Designs with one topology, routing
// and traffic pattern share the expensive part. It is safe for concurrent use, and stores nothing in the Store.
type Estimator struct {
	evaluator *Evaluator
	surveys   surveyCache
	// needsSettings says that a constraint names something other than a metric.
	needsSettings bool
}

// Estimate is what the analytic model knows of a design.
type Estimate struct {
	// Result has no label and no choices. Its status is certain: infeasible or saturated only where Evaluate would say so
	// without a simulation. Constraints on simulated metrics are not applied. A design beyond the model's saturation
	// has the figures of one at the brink.
	Result
	// Estimated says that it has the metrics that a simulation gives, which it has not if the analytic model lacks a
	// feature of the design, as it does for a workload that ends.
	Estimated bool
	// Strain is the set load over what the model takes the network to carry, in the worst scenario.
	Strain float64
}

// Estimator returns an estimator for the evaluator's designs, with an empty cache.
func (e *Evaluator) Estimator() *Estimator {
	namesKeys := func(c constraint) bool { return len(c.keys) > 0 }
	return &Estimator{evaluator: e, needsSettings: slices.ContainsFunc(e.constraints, namesKeys)}
}

// Estimate inspects a design and estimates its metrics. Whatever is wrong with the design is a status; an error is from
// the context, or a constraint that cannot be evaluated.
func (e *Estimator) Estimate(ctx context.Context, c *Candidate) (Estimate, error) {
	v := &evaluation{Evaluator: e.evaluator, subject: subject{Candidate: c}, ctx: ctx}
	v.result = Result{ID: c.ID, Design: c.Design, Status: model.OK}
	var found Estimate
	err := c.err
	if err == nil {
		v.subject, v.jobs = newSubject(c), c.Design.Jobs()
		err = guard(func() error { return e.estimate(v, &found) })
	}
	var ending fatal
	switch {
	case ctx.Err() != nil:
		return Estimate{}, ctx.Err()
	case errors.As(err, &ending):
		return Estimate{}, ending.error
	case input.IsError(err):
		return Estimate{}, err
	case err != nil:
		v.result.fail(err)
	}
	found.Result = v.result
	return found, nil
}

func (e *Estimator) estimate(v *evaluation, found *Estimate) (err error) {
	r := &v.result
	outline, err := e.surveys.outline(v)
	if err != nil {
		return err
	}
	v.inspection = &inspection{structure: outline.Structure, routes: outline.Routes}
	if err := v.addInspection(); err != nil {
		return err
	}
	if err := v.addLimits(&v.limits, judging); err != nil {
		return err
	}
	if err := v.checkEstimable(); err != nil {
		return err
	}
	if e.needsSettings {
		v.settings = settingsAndVariables(v.Design)
	}
	if err := v.constrain(r, v.settings, inspected); err != nil || r.Status != model.OK || v.screen() || !outline.CanEstimate() {
		return err
	}
	for i, job := range v.jobs {
		counters, strain := outline.Estimate(i, v.options.Explain)
		average(&v.scenarios[i], []Outcome{v.measure(i, counters, counters)})
		found.Strain = max(found.Strain, strain)
		if v.needsSaturation && Scalable(job.Workload) {
			v.estimateSaturation(i, strain)
		}
	}
	v.combine()
	v.markEstimates()
	r.Model = model.Analytic
	found.Estimated = true
	r.promote(v.objectives)
	return nil
}

// checkEstimable is checkRunnable without the checks that would place the jobs again.
func (v *evaluation) checkEstimable() error {
	for i, s := range v.jobs {
		if unsafe := v.routes[i].Unsafe; unsafe != nil && !v.Design.Simulation.Force {
			return unsafe
		}
		for _, job := range s.Workload.All() {
			if err := v.blueprint.CheckJob(job); err != nil {
				return err
			}
		}
		if !s.Workload.Ends() {
			if err := v.placements[i].CheckModel(v.Design.Simulation); err != nil {
				return err
			}
		}
	}
	return nil
}

// estimateSaturation adds the load at which the strain would be 1.
func (v *evaluation) estimateSaturation(scenario int, strain float64) {
	const gbps = 1e9
	s := v.scenarios[scenario]
	load := s.Metrics["accepted_load"]
	if w := v.jobs[scenario].Workload; w.Paced() {
		load = min(s.Metrics["offered_load"]/strain, 1/w.Burst.Peak())
	}
	s.Metrics["saturation_load"], s.Metrics["saturation_gbps"] = load, load*float64(v.blueprint.EndpointRate())/gbps
}

// markEstimates lists what the analytic model gave as estimates, which have no intervals.
func (v *evaluation) markEstimates() {
	r := &v.result
	r.Estimates = append(r.Estimates, slices.Sorted(maps.Keys(r.Intervals))...)
	clear(r.Intervals)
	for _, o := range r.Outcomes() {
		clear(o.Intervals)
	}
}
