package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
)

// evaluation is the work on one candidate.
type evaluation struct {
	*Evaluator
	subject
	ctx      context.Context
	result   Result
	settings map[string]Setting
	jobs     []simcore.Scenario

	*inspection
	bill *bill
	// scenarios holds the metrics of each, also of a study's only workload.
	scenarios []Outcome
}

// inspection is what is known of a network before it is simulated.
type inspection struct {
	structure simcore.Structure
	routes    []simcore.Routes // by scenario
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
		if v.jobs = c.Design.Jobs(); len(c.Design.Varied) > 0 || len(e.constraints) > 0 {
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
	if err := v.simulate(); err != nil {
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
	if r.promote(v.objectives); r.Status != model.OK || purpose == glancing {
		return nil
	}
	return v.constrain(r, v.settings, swept)
}

// examine builds the network and walks its routes.
func (s subject) examine(ctx context.Context, sketch bool) (*inspection, error) {
	machine, err := s.machine()
	if err != nil {
		return nil, err
	}
	jobs := s.Design.Jobs()
	found := &inspection{structure: machine.Structure(), routes: make([]simcore.Routes, len(jobs))}
	for i, job := range jobs {
		if found.routes[i], err = machine.Routes(ctx, job.Workload); err != nil {
			return nil, err
		}
	}
	if sketch {
		found.sketch = new(machine.Sketch())
	}
	return found, nil
}

func (v *evaluation) inspect() (err error) {
	v.inspection, err = v.inspections.get(v.ctx, v.inspectionKey(), func() (*inspection, error) {
		found, err := inspectionWork.on(v, v.options.Sketches)
		if err == nil && found.sketch != nil {
			found.sketch, err = v.sketches.get(v.ctx, digest(found.sketch), func() (*model.Sketch, error) { return found.sketch, nil })
		}
		return found, err
	})
	if err != nil {
		return err
	}
	return v.addInspection()
}

// addInspection adds its metrics, and the bill.
func (v *evaluation) addInspection() (err error) {
	s, r := v.structure, &v.result
	r.Sketch = v.sketch
	r.Intervals, r.Metrics = Values{}, Values{
		"endpoints": float64(s.Endpoints), "switches": float64(s.Chips), "links": float64(s.Links), "racks": float64(s.Racks),
		"radix": float64(s.Radix), "network_ports": float64(s.NetworkPorts),
		"diameter": float64(s.Diameter), "mean_distance": s.MeanDistance, "vcs_needed": float64(s.VCsNeeded),
	}
	r.Metrics["boxes"] = 0
	for _, boxes := range s.Boxes {
		r.Metrics["boxes"] += float64(boxes.Count)
	}
	for i, job := range v.jobs {
		o, routes, link := newOutcome(job.Name), v.routes[i], v.blueprint.EndpointRate()
		if o.Metrics["throughput_bound"] = routes.Bound; !job.Workload.Ends() {
			o.Metrics["offered_load"], o.Metrics["zero_load_latency_ns"] = routes.Offered(job.Workload, link), routes.ZeroLoadLatency(job.Workload, link)
		}
		o.Bottleneck = &routes.Bottleneck
		v.scenarios = append(v.scenarios, o)
	}
	if v.Design.QoS != nil {
		r.Metrics["table_bytes"] = v.blueprint.TableBytes()
	}
	v.combine()
	v.noteLimits()
	if v.bill, err = newBill(v.Design, s, v.blueprint.Hosts()); err != nil {
		return err
	}
	if r.Metrics["cost_usd"], r.Metrics["peak_power_w"] = v.bill.usd, v.bill.watts; v.options.Parts {
		r.Parts, r.Table = v.bill.parts, v.blueprint.Table()
	}
	return nil
}

// addInspectedOnly adds what a simulation would otherwise measure, where it is known without one.
func (v *evaluation) addInspectedOnly() {
	for i, s := range v.scenarios {
		if s.Metrics["hops"] = v.routes[i].Hops; !v.bill.sleeps {
			v.addPower(s, model.Estimate{Mean: v.bill.watts})
		}
	}
	v.combine()
}

func (v *evaluation) noteLimits() {
	r := &v.result
	r.note(v.blueprint.Shape.Notes...)
	r.note(v.structure.Notes...)
	if v.structure.SampledDistances {
		r.Estimates = append(r.Estimates, "diameter", "mean_distance")
	}
	if slices.ContainsFunc(v.routes, func(r simcore.Routes) bool { return r.EstimatedBound }) {
		r.Estimates = append(r.Estimates, "throughput_bound")
	}
	sw := v.Design.Switch
	uneven := slices.ContainsFunc(v.structure.Cables, func(c simcore.Cables) bool { return c.Rate != v.structure.Cables[0].Rate })
	if uneven || v.blueprint.Hosts().Count > 0 || sw.Architecture == model.Hierarchical || v.Design.QoS != nil && v.Design.QoS.Header > 0 {
		r.Estimates = append(r.Estimates, "zero_load_latency_ns")
	}
	if float64(sw.CentralLinks)*sw.CentralSpeedup < float64(sw.GroupPorts) {
		r.note("a group's links to the central crossbar are slower than its ports; they ignore classes, and throughput_bound does not count them")
	}
	if preset := v.Design.Switch.Preset; preset != "" {
		r.note(fmt.Sprintf("the preset %s is an approximation from public figures, and no vendor's model", preset))
	}
	if splits := v.structure.Splits; splits != "" && splits != v.Design.Switch.Split {
		r.note("from the leaves up, chip 0 of a switch holds the ports " + splits)
	}
	if v.routes[0].SampledRoutes {
		r.note("the network is so large that only the routes to a sample of destinations were checked for deadlock")
	}
	for _, name := range append(slices.Sorted(maps.Keys(v.Design.Link.Tiers)), "") {
		if p := v.Design.Tier(name).Power; p.Sleeps() && p.Profile.Hypothetical {
			r.note(fmt.Sprintf("the profile %s is hypothetical: no standard defines that mode", p.Profile.Name))
		}
	}
}

func (v *evaluation) checkRunnable(purpose purpose) error {
	for i, job := range v.jobs {
		if unsafe := v.routes[i].Unsafe; unsafe != nil && (!v.Design.Simulation.Force || purpose == inspecting) {
			return unsafe
		} else if unsafe != nil {
			v.result.note("simulated by force: " + unsafe.Reason)
		}
		if err := cmp.Or(v.blueprint.CheckWorkload(job.Workload), v.blueprint.CheckModel(job.Workload, v.Design.SimulationOf(job))); err != nil && purpose != inspecting {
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
