package apps

import "github.com/netdse/netdse/simcore/program"

var allReduce = program.App{
	Name:           "all-reduce",
	Help:           "each rank computes, and then all sum a buffer of size bytes, by the algorithm that auto picks",
	Reads:          sizeAndCompute,
	MinRanks:       2,
	HasCollectives: true,
	Build: func(r program.Request) (*program.Graph, error) {
		return program.OneCollective(r, program.Step{Op: program.AllReduce, Bytes: r.Size})
	},
}
