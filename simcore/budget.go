package simcore

import (
	"github.com/netdse/netdse/simcore/internal/memory"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// newBudget returns the memory that a run's traffic may take beside the network.
func (b *Blueprint) newBudget(s model.Simulation) *memory.Budget {
	return memory.NewBudget(min(s.Memory, memory.Largest()) - b.Footprint)
}

// outgrown returns the error of a run that has used up that budget.
func outgrown(s model.Simulation) error {
	if s.Memory > memory.Largest() {
		return model.Refusef(model.TooLarge, 1, "it is too large for this machine: the traffic in flight needs more than %.3g GiB, which is half of "+
			"the memory that the process may use, and less than simulation.memory", float64(memory.Largest())/float64(unit.GiB))
	}
	return model.Refusef(model.TooLarge, 1, "it is too large for simulation.memory: the traffic in flight needs more than %s; raise that limit", s.Memory)
}

// checkFitsMachine refuses to build a network that the machine has no memory for, whatever simulation.memory allows.
func (b *Blueprint) checkFitsMachine() error {
	if most := memory.Largest(); b.Footprint > most {
		return model.Refusef(model.TooLarge, float64(b.Footprint)/float64(most)-1, "it needs about %.3g GiB of memory, which is more than half of the "+
			"%.3g GiB that the process may use on this machine", float64(b.Footprint)/float64(unit.GiB), float64(memory.Available())/float64(unit.GiB))
	}
	return nil
}
