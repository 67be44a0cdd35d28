package eval

import (
	"context"

	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
	"github.com/netdse/netdse/spaces/catalogue"
)

// Repriced is a design's result under the low or the high prices of its catalogue.
type Repriced struct {
	Status model.Status `json:"status"`
	// Front is set by a ranking.
	Front int `json:"front,omitempty"`
	// Metrics holds only those that change, by path.
	Metrics Values `json:"metrics,omitempty"`
}

// reprice judges a design again at other prices if the options ask for that. Those may pick other parts, and need no
// new simulation. A design that a constraint dismissed unsimulated gets an entry only where it would pass.
func (v *evaluation) reprice() error {
	r := &v.draft.result
	if !v.options.Prices || !r.Simulated && r.Status != model.Infeasible {
		return nil
	}
	for _, level := range catalogue.PriceLevels() {
		c, differs := v.candidate().pricedAt(level)
		if !differs {
			continue
		}
		again := v.again(c)
		if r.Simulated {
			sameSeeds := func(judge) (verdict, error) { return *v.verdict, nil }
			if err := again.whileOK(again.prepare, again.simulate(sameSeeds), again.constrainSimulated); err != nil {
				return err
			}
		} else if err := again.inspectOnly(); input.IsError(err) {
			return err
		} else if err != nil || again.draft.result.Status != model.OK {
			continue
		}
		r.setPrices(level, Repriced{Status: again.draft.result.Status, Metrics: changes(r, &again.draft.result)})
	}
	return nil
}

// again returns a new evaluation of the same network and workloads, for a candidate that differs only in its prices.
func (v *evaluation) again(c *Candidate) *evaluation {
	subject := *v.site.subject
	subject.candidate = c
	return &evaluation{
		ctx: v.ctx, options: v.options, goals: v.goals, known: v.known, settings: v.settings,
		site: &site{subject: &subject, options: v.options, simulations: v.site.simulations},
		draft: draft{
			result: Result{Label: v.draft.result.Label, Status: model.OK}, design: c.Design, scenarios: subject.scenarios,
		},
	}
}

// changes returns the figures of a design and of its scenarios that differ in a later result, by path.
func changes(before, after *Result) Values {
	changed := Values{}
	add := func(prefix string, before, after Values) {
		for name, value := range after {
			if value != before[name] {
				changed[prefix+name] = value
			}
		}
	}
	add("", before.Metrics, after.Metrics)
	for i, s := range after.Scenarios {
		add("scenario."+s.Name+".", before.Scenarios[i].Metrics, s.Metrics)
	}
	return changed
}

// reprice notes the prices at which a design that a constraint dismissed would pass, and what it would then cost.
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
			r.setPrices(level, Repriced{Status: model.OK, Metrics: purchasePrices(again.Metrics)})
		}
	}
	return nil
}

// purchasePrices returns the figures in dollars that need no simulation.
func purchasePrices(values Values) Values {
	prices := Values{}
	for name, value := range values {
		if m := metric.Find(name); m.Name == name && m.Unit == metric.USD && m.FromDesign != nil {
			prices[name] = value
		}
	}
	return prices
}

func (c *Candidate) pricedAt(level string) (_ *Candidate, differs bool) {
	prices, differs := c.Design.Catalogue.At(level)
	return c.with(func(d *spaces.Design) { d.Catalogue = prices }), differs
}

func (r *Result) setPrices(level string, repriced Repriced) {
	if r.Prices == nil {
		r.Prices = map[string]Repriced{}
	}
	r.Prices[level] = repriced
}
