package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
)

// evaluation is the work on one candidate.
type evaluation struct {
	*Evaluator
	subject
	ctx      context.Context
	result   Result
	settings map[string]Setting
	jobs     []traffic.Scenario

	*inspection
	bill *bill
	// scenarios holds the metrics of each, also of a study's only workload.
	scenarios []Outcome
}

// inspection is what is known of a network before it is simulated.
type inspection struct {
	structure model.Structure
	routes    []model.Routes // by scenario
	sketch    *model.Sketch
}

// purpose says how far an evaluation goes.
type purpose uint8

const (
	inspecting purpose = iota
	judging
	glancing // as judging, but the constraints on simulated metrics are the caller's
	referring
	saturating
)

// fatal marks an error that ends the run, and not just this design.
type fatal struct{ error }

func (e *Evaluator) evaluate(ctx context.Context, c *Candidate, purpose purpose) (Result, error) {
	v := &evaluation{Evaluator: e, subject: subject{Candidate: c}, ctx: ctx}
	if c.Design != nil {
		v.jobs = c.Design.Jobs()
		if len(c.Design.Varied) > 0 || len(e.constraints) > 0 {
			v.settings = settingsAndVariables(c.Design)
		}
	}
	v.result = Result{ID: c.ID, Label: c.label(v.settings), Design: c.Design, Status: model.OK, Stage: Inspected, Choices: c.choices(v.settings)}
	err := c.err
	if err == nil {
		weight := min(int64(c.blueprint.Footprint), e.memoryLimit)
		if e.options.Remote != nil { // nothing is built here
			weight = 0
		}
		if err := e.memory.Acquire(ctx, weight); err != nil {
			return Result{}, err
		}
		defer e.memory.Release(weight)
		v.subject = newSubject(c)
		err = guard(func() error {
			if err := v.run(purpose); err != nil || !e.options.Prices || purpose == glancing || !v.result.Simulated && v.result.Status != model.Infeasible {
				return err
			}
			return v.reprice()
		})
	}
	var ending fatal
	switch {
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case errors.As(err, &ending):
		return Result{}, ending.error
	case input.IsError(err):
		return Result{}, err
	case err != nil:
		v.result.fail(err)
	}
	return v.result, nil
}

func (v *evaluation) run(purpose purpose) error {
	r := &v.result
	if err := v.inspect(); err != nil {
		return err
	}
	if err := v.addLimits(&v.limits, purpose); err != nil {
		return err
	}
	if purpose == inspecting {
		v.addInspectedOnly()
	}
	if err := v.checkRunnable(purpose); err != nil {
		return err
	}
	if purpose == saturating {
		return v.findSaturation()
	}
	if purpose != referring {
		if err := v.constrain(r, v.settings, inspected); err != nil || r.Status != model.OK || purpose == inspecting {
			return err
		}
		if v.options.Screen && v.screen() {
			return nil
		}
	}
	if err := v.simulate(purpose); err != nil {
		return err
	}
	if v.needsSaturation && r.Status == model.OK {
		if err := v.findSaturation(); err != nil {
			return err
		}
	}
	if v.Design.Simulation.Model == model.Analytic {
		v.markEstimates()
	}
	r.promote(v.objectives)
	if r.Status != model.OK || purpose == glancing {
		return nil
	}
	if err := v.constrain(r, v.settings, swept); err != nil {
		return err
	}
	if r.Status == model.OK && v.verdict.failure != nil {
		r.fail(v.verdict.failure)
	}
	return nil
}

func (v *evaluation) checkRunnable(purpose purpose) error {
	for i, placement := range v.placements {
		if unsafe := v.routes[i].Unsafe; unsafe != nil && (!v.Design.Simulation.Force || purpose == inspecting) {
			return unsafe
		} else if unsafe != nil {
			v.result.note("simulated by force: " + unsafe.Reason)
		}
		if err := cmp.Or(placement.Check(), placement.CheckModel(v.Design.Simulation)); err != nil && purpose != inspecting {
			return err
		} else if err != nil {
			v.result.note("it cannot be simulated: " + err.Error())
		}
	}
	return nil
}

const saturatedCause = "it cannot carry the load"

// screen marks the design as saturated, and reports so, if some link is certain to be offered too much.
func (v *evaluation) screen() bool {
	for i, s := range v.scenarios {
		if offered, limit := s.Metrics["offered_load"], v.routes[i].Limit; offered > limit*(1+1e-9) && v.jobs[i].Workload.Paced() {
			v.scenarios[i].Status = model.Saturated
			v.scenarios[i].Reason = fmt.Sprintf("the load, %.4g of the endpoint's link, is above the bound of %.4g", offered, limit)
		}
	}
	v.combine()
	return v.result.Status != model.OK
}
