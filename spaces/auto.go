package spaces

import (
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
)

type sizing struct{ large, tried map[string]bool }

func (s *Study) noteSize(*Design) {}

// SimulationOf returns the settings for one of Jobs.
func (d *Design) SimulationOf(simcore.Scenario) model.Simulation { return d.Simulation }
