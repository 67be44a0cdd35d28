package trial

import (
	"github.com/netdse/netdse/simcore/internal/memory"
	"github.com/netdse/netdse/simcore/internal/network"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// newBudget returns the memory that a run's traffic may take beside the network.
func newBudget(b *network.Blueprint, s model.Simulation) *memory.Budget {
	return memory.NewBudget(min(s.Memory, memory.Largest()) - b.Footprint)
}

// outgrown returns the error of a run that has used up that budget.
func outgrown(s model.Simulation) error {
	if s.Memory > memory.Largest() {
		return model.Refusef(model.TooLarge, 1,
			"it is too large for this machine: the traffic in flight needs more than %.3g GiB, which is half of "+
				"the memory that the process may use, and less than simulation.memory",
			float64(memory.Largest())/float64(unit.GiB))
	}
	return model.Refusef(model.TooLarge, 1,
		"it is too large for simulation.memory: the traffic in flight needs more than %s; raise that limit", s.Memory)
}

// checkTables refuses to simulate with tables that would outgrow the memory. A walk makes only those of a sample.
func checkTables(m *network.Machine) error {
	limit := m.Blueprint.MemoryLimit
	bytes := unit.Bytes(routing.TablesOf(m.Routing.Plan.Router).Bytes) + m.Blueprint.Footprint
	if bytes > limit {
		return model.Refusef(model.TooLarge, float64(bytes)/float64(limit)-1,
			"with its routing tables it needs about %.3g GiB of memory, and simulation.memory is %s",
			float64(bytes)/float64(unit.GiB), limit)
	}
	return nil
}
