package spaces

import (
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
)

// SimulationOf returns the settings for one of Jobs.
func (d *Design) SimulationOf(simcore.Scenario) model.Simulation { return d.Simulation }
