package eval

import (
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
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
	for _, level := range spaces.PriceLevels() {
		catalogue, differs := v.Design.Catalogue.At(level)
		if !differs {
			continue
		}
		c := *v.Candidate
		c.Design = new(*c.Design)
		c.Design.Catalogue = catalogue
		again := &evaluation{Evaluator: v.Evaluator, subject: subject{&c, v.machine}, ctx: v.ctx, settings: v.settings, jobs: v.jobs}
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
		if v.result.Prices == nil {
			v.result.Prices = map[string]Repriced{}
		}
		v.result.Prices[level] = repriced
	}
	return nil
}
