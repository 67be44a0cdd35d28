package traffic

import (
	"math"

	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
)

var shiftLayout = &program.Layout{
	Key: param.Decl{
		Name: "dims", Kind: param.IntsKind, Min: 1, Max: program.MostRanks,
		Help: "the grid of ranks; by default the topology's if the ranks fill it, or else one ring; " +
			"where designs differ, the squarest",
	},
	Own: func(r program.Ranks) param.Value {
		if r.Grid == nil {
			return param.Ints(r.Count)
		}
		return program.Sides(r.Grid...)
	},
	Common: func(ranks int) param.Value {
		side := wholeRoot(ranks)
		for ranks%side != 0 {
			side--
		}
		return program.Sides(side, ranks/side)
	},
}

var groupLayout = &program.Layout{
	Key: param.Decl{
		Name: "group", Min: 1, Max: program.MostRanks,
		Help: "ranks in a group; by default a dragonfly's group, or one switch; " +
			"where designs differ, the square root of the ranks",
	},
	Own: func(r program.Ranks) param.Value { return param.Int(r.Group) },
	// That is the group of a balanced dragonfly of so many ranks.
	Common: func(ranks int) param.Value { return param.Int(wholeRoot(ranks)) },
}

func wholeRoot(n int) int { return max(1, int(math.Sqrt(float64(n)))) }
