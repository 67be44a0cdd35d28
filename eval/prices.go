package eval

import (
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

// reprice judges a design again at other prices, which may pick other parts and needs no new simulation. One that a
// constraint dismissed unsimulated gets an entry only where it would pass.
func (v *evaluation) reprice() error {
	purpose := referring
	if !v.result.Simulated {
		purpose = inspecting
	}
	for _, level := range catalogue.PriceLevels() {
		c, differs := v.pricedAt(level)
		if !differs {
			continue
		}
		again := &evaluation{Evaluator: v.Evaluator, subject: subject{c, v.machine, v.placements}, ctx: v.ctx, settings: v.settings, jobs: v.jobs}
		again.result = Result{Label: v.result.Label, Status: model.OK}
		if err := again.run(purpose); input.IsError(err) || err != nil && purpose == referring {
			return err
		} else if purpose == inspecting && (err != nil || again.result.Status != model.OK) {
			continue
		}
		repriced := Repriced{Status: again.result.Status, Metrics: Values{}}
		addChanges := func(prefix string, before, after Values) {
			for name, value := range after {
				if value != before[name] {
					repriced.Metrics[prefix+name] = value
				}
			}
		}
		addChanges("", v.result.Metrics, again.result.Metrics)
		for i, s := range again.result.Scenarios {
			addChanges("scenario."+s.Name+".", v.result.Scenarios[i].Metrics, s.Metrics)
		}
		v.result.setPrices(level, repriced)
	}
	return nil
}

func (c *Candidate) pricedAt(level string) (_ *Candidate, differs bool) {
	catalogue, differs := c.Design.Catalogue.At(level)
	return c.with(func(d *spaces.Design) { d.Catalogue = catalogue }), differs
}

func (r *Result) setPrices(level string, repriced Repriced) {
	if r.Prices == nil {
		r.Prices = map[string]Repriced{}
	}
	r.Prices[level] = repriced
}
