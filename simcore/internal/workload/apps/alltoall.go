package apps

import (
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

var allToAll = program.App{
	Name:           "all-to-all",
	Help:           "each rank computes, and then sends a block of size bytes to every other rank",
	Reads:          sizeAndCompute,
	MinRanks:       2,
	HasCollectives: true,
	Build: func(r program.Request) (*program.Graph, error) {
		blocks := r.Size * unit.Bytes(r.Ranks.Count)
		return program.OneCollective(r, program.Step{Op: program.AllToAll, Bytes: blocks})
	},
}
