package eval

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces"
	"github.com/netdse/netdse/spaces/catalogue"
)

// Outlook is what is known of a design short of a full simulation.
type Outlook struct {
	// Result is screened if the design breaks a constraint even at the far end of its margin.
	Result
	// Likely holds each objective, made so that less is better, or NaN if it is unknown. Margin holds by how much a full
	// simulation may be better. Both are nil if the design cannot work, or nothing is known of it.
	Likely, Margin []float64
	// Doubtful says that it is expected to saturate or to break a constraint.
	Doubtful bool
}

// Outlook estimates a design. With described, the result has a label and choices and is judged at other prices too, which
// takes longer. The errors are those of Estimate.
func (e *Estimator) Outlook(ctx context.Context, c *Candidate, described bool) (Outlook, error) {
	found, err := e.Estimate(ctx, c)
	if err != nil {
		return Outlook{}, err
	}
	o := Outlook{Result: found.Result, Doubtful: found.Strain >= 1}
	o.Stage = Inspected
	o.Parts = nil
	o.Table = nil
	o.Energy = nil
	var settings map[string]Setting
	if c.Design != nil && (described || found.Estimated && e.needsSettings) {
		settings = settingsAndVariables(c.Design)
	}
	if described {
		o.Label, o.Choices = c.label(settings), c.choices(settings)
	}
	switch {
	case o.Status == model.Failed || o.Cause == lacksObjective: // which only a simulation can tell
		o.Status = model.OK
		o.Cause = ""
		o.Reason = ""
		o.Miss = 0
	case found.Estimated:
		o.Stage = Estimated
		e.evaluator.foresee(&o, settings, estimateRange(&o.Result, found.Strain))
	case described && strings.HasPrefix(o.Cause, breaks):
		err = e.reprice(ctx, c, &o.Result)
	}
	return o, err
}

// reprice notes the prices at which a design that a constraint dismissed would pass.
func (e *Estimator) reprice(ctx context.Context, c *Candidate, r *Result) error {
	for _, level := range catalogue.PriceLevels() {
		other, differs := c.pricedAt(level)
		if !differs {
			continue
		}
		again, err := e.Estimate(ctx, other)
		if err != nil {
			return err
		}
		if again.Status == model.OK {
			r.setPrices(level, Repriced{Status: model.OK, Metrics: Values{
				"cost_usd": again.Metrics["cost_usd"], "fabric_cost_usd": again.Metrics["fabric_cost_usd"],
				"system_cost_usd": again.Metrics["system_cost_usd"],
			}})
		}
	}
	return nil
}

// Short simulates candidates once and to a coarse precision, as All does in full.
func (e *Evaluator) Short(ctx context.Context, candidates []*Candidate, done func(Result)) ([]Outlook, error) {
	const coarser, coarse = 5, 0.1
	shortened := make([]*Candidate, len(candidates))
	for i, c := range candidates {
		shortened[i] = c.with(func(d *spaces.Design) {
			s := &d.Simulation
			s.Precision = min(1, max(coarse, coarser*s.Precision))
			s.Replicates = 1
			s.Duration = 0
		})
	}
	results, err := e.each(ctx, shortened, glancing, done)
	if err != nil {
		return nil, err
	}
	outlooks := make([]Outlook, len(results))
	for i, r := range results {
		o := &outlooks[i]
		o.Result = r
		if r.Status == model.OK {
			e.foresee(o, settingsAndVariables(candidates[i].Design), shortRange(&r))
		}
		o.Design = candidates[i].Design
		o.Parts = nil
		o.Table = nil
		o.Busiest = nil
		o.Sketch = nil
		if r.Simulated {
			o.Simulated = false
			o.Stage = Short
		}
	}
	return outlooks, nil
}

// span returns the range in which a full simulation is taken to put a metric that has some value now.
type span func(path string, value float64) (low, high float64)

func (e *Evaluator) foresee(o *Outlook, settings map[string]Setting, within span) {
	values := make([]float64, 2*len(e.objectives))
	o.Likely = values[:len(e.objectives)]
	o.Margin = values[len(e.objectives):]
	for i, m := range e.objectives {
		name := m.RankedBy(o.Metrics)
		value, known := o.Metrics[name]
		o.Likely[i] = m.Minimised(value)
		if !known {
			o.Likely[i] = math.NaN()
		} else if m.stage > inspected {
			low, high := within(name, value)
			o.Margin[i] = o.Likely[i] - min(m.Minimised(low), m.Minimised(high))
		}
	}
	lookup := o.lookup(settings)
	for _, c := range e.constraints {
		if c.stage == inspected {
			continue
		}
		if holds, err := c.holds(lookup); holds || err != nil { // the full simulation reports an error
			continue
		}
		o.Doubtful = true
		if o.Status == model.OK && c.hopeless(&o.Result, settings, within) {
			left, right, _ := c.formula.Sides(lookup)
			o.Status, o.Cause, o.Miss = model.Screened, "it would break "+c.phrase.Text, missOf(left, right)
			o.Reason = fmt.Sprintf("%s (about %.3g against %.7g)", o.Cause, left, right)
		}
	}
}

// hopeless reports whether a comparison with one uncertain metric fails over the whole of that metric's range.
func (c constraint) hopeless(r *Result, settings map[string]Setting, within span) bool {
	uncertain := slices.DeleteFunc(slices.Clone(c.formula.Names), func(name string) bool { return Describe(name).stage == inspected })
	if len(uncertain) != 1 {
		return false
	}
	value, _ := r.Value(uncertain[0])
	low, high := within(uncertain[0], value)
	lookup := r.lookup(settings)
	sides := map[bool]bool{}
	for _, end := range []float64{low, value, high} {
		atEnd := func(name string) (any, error) {
			if name == uncertain[0] {
				return end, nil
			}
			return lookup(name)
		}
		left, right, compares := c.formula.Sides(atEnd)
		if holds, err := c.holds(atEnd); holds || err != nil || !compares {
			return false
		}
		sides[left < right] = true
	}
	return len(sides) == 1
}

// shortRange allows three times the interval, which is itself uncertain in so short a run, and the noise of the full one.
func shortRange(r *Result) span {
	const intervals, noise = 3, 0.02
	return func(path string, value float64) (low, high float64) {
		_, halfWidths, metric := r.Find(path)
		halfWidth, measured := halfWidths[metric]
		if !measured {
			return value, value
		}
		margin := float64(intervals*halfWidth) + float64(noise*math.Abs(value))
		return value - margin, value + margin
	}
}

// estimateRange holds the margins of the analytic model. docs/search.md lists them.
func estimateRange(r *Result, strain float64) span {
	const noise, brink, unbounded = 0.03, 0.9, 1e6
	const ofSaving, ofPeak, throughputFactor, shareFactor = 0.25, 0.02, 1.5, 2
	paced := !slices.ContainsFunc(r.Design.Jobs(), func(s traffic.Scenario) bool { return !s.Workload.Paced() })
	return func(path string, value float64) (low, high float64) {
		values, _, metric := r.Find(path)
		saving, moreSaving := values["energy_saving"], 0.0
		if sleeps(r.Design) {
			moreSaving = float64(ofSaving*saving) + ofPeak
		}
		factor := float64(shareFactor)
		switch metric {
		case "latency_ns", "latency_p99_ns":
			floor := min(value, values["zero_load_latency_ns"]) // which a class or a job lacks
			low = floor
			if strain < brink {
				low = (floor + value) / 2
			}
			if metric == "latency_p99_ns" {
				low = min(low, value/2)
			}
			return low * (1 - noise), value * unbounded
		case "energy_saving":
			return value - moreSaving, value + moreSaving
		case "power_w", "tco_usd", "energy_pj_per_bit":
			change := min(1, moreSaving/max(1-saving, ofPeak))
			factor = 1
			if metric == "energy_pj_per_bit" && !paced {
				factor = throughputFactor
			}
			return value * (1 - change) / factor, value * (1 + change) * factor
		case "accepted_load", "accepted_gbps", "saturation_load", "saturation_gbps":
			if !strings.Contains(path, "class.") && !strings.Contains(path, "job.") {
				factor = throughputFactor
			}
		}
		return value / factor, value * factor
	}
}

func sleeps(d *spaces.Design) bool {
	for name := range d.Link.Tiers {
		if d.Tier(name).Power.Sleeps() {
			return true
		}
	}
	return d.Power.Sleeps()
}
