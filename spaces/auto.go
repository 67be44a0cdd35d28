package spaces

import (
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
)

// sizing finds the scenarios that simulation.model: auto gives to the flow model. A scenario that is large on one design
// of the survey goes there on all, so that a ranking never compares two models.
type sizing struct {
	large map[string]bool // by name
	tried map[string]bool // workloads, with what sets their ranks
}

func (s *Study) noteSize(design *Design) {
	design.large = s.sizing.large
	for _, scenario := range design.Jobs() {
		if design.Simulation.Model != model.Auto || !scenario.Workload.Ends() || design.large[scenario.Name] {
			continue
		}
		key := text(scenario) + text(design.Endpoints)
		if design.Endpoints == 0 {
			key += text(design.Network)
		}
		if s.sizing.tried[key] {
			continue
		}
		if blueprint, err := s.Registry.Fit(design.Network, design.Jobs(), design.Simulation.Memory); err == nil {
			large, err := blueprint.CallsForFlow(scenario.Workload)
			s.sizing.large[scenario.Name], s.sizing.tried[key] = large, err == nil
		}
	}
}

// SimulationOf returns the settings for one of Jobs, with the flow model in place of auto if the study found it large.
func (d *Design) SimulationOf(scenario simcore.Scenario) model.Simulation {
	s := d.Simulation
	if s.Model == model.Auto && d.large[scenario.Name] && scenario.Workload.Ends() {
		s.Model = model.Flow
	}
	return s
}
