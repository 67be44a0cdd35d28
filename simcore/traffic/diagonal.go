package traffic

import (
	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
)

var diagonalKind = Kind{
	Name:     "diagonal",
	Help:     "a third of a rank's packets go to the next rank, and the rest to itself; without self, all go on",
	Explicit: true,
	New: func(r program.Ranks, _ param.Values) (Pattern, error) {
		if r.Count == 1 {
			return Uniform(r), nil
		}
		return diagonal{ranks: int32(r.Count), self: r.Self}, nil
	},
}

// diagonal is a hard case for the allocator of a crossbar.
type diagonal struct {
	ranks int32
	self  bool
}

func (d diagonal) Sends(int32) float64 { return 1 }

func (d diagonal) Draw(src int32, bits uint64) int32 {
	if !d.self || random.Below(bits, 3) == 0 {
		return (src + 1) % d.ranks
	}
	return src
}

func (d diagonal) Into(flows []Flow, dst int32) []Flow {
	before := (dst + d.ranks - 1) % d.ranks
	if !d.self {
		return append(flows, Flow{First: before, End: before + 1, Weight: 1})
	}
	return append(flows,
		Flow{First: before, End: before + 1, Weight: 1.0 / 3},
		Flow{First: dst, End: dst + 1, Weight: 2.0 / 3})
}
