package traffic

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
)

// permutation sends all of a rank's traffic to one other. Without self, a rank that maps to itself is silent.
type permutation struct {
	to, from []int32
	self     bool
}

func permute(r program.Ranks, to func(src int) int) Pattern {
	p := &permutation{to: make([]int32, r.Count), from: make([]int32, r.Count), self: r.Self}
	for src := range p.to {
		dst := to(src)
		p.to[src] = int32(dst)
		p.from[dst] = int32(src)
	}
	return p
}

func (p *permutation) Sends(src int32) float64 {
	if p.to[src] == src && !p.self {
		return 0
	}
	return 1
}

func (p *permutation) Draw(src int32, _ uint64) int32 { return p.to[src] }

func (p *permutation) Into(flows []Flow, dst int32) []Flow {
	if src := p.from[dst]; p.Sends(src) > 0 {
		return append(flows, Flow{First: src, End: src + 1, Weight: 1})
	}
	return flows
}

var complementKind = Kind{
	Name:    "complement",
	Aliases: []string{"bitcomp", "bit-complement"},
	Help:    "rank s of N sends to N-1-s",
	New: func(r program.Ranks, _ param.Values) (Pattern, error) {
		return permute(r, func(src int) int { return r.Count - 1 - src }), nil
	},
}

var transposeKind = Kind{
	Name: "transpose",
	Help: "the ranks must form a square, and the one at (x, y) sends to the one at (y, x)",
	New: func(r program.Ranks, _ param.Values) (Pattern, error) {
		side := int(math.Round(math.Sqrt(float64(r.Count))))
		if side*side != r.Count {
			return nil, fmt.Errorf("it needs a square number of ranks, not %d", r.Count)
		}
		return permute(r, func(src int) int { return src%side*side + src/side }), nil
	},
}

var bitReversalKind = Kind{
	Name:    "bit-reversal",
	Aliases: []string{"bitrev", "bitreverse", "bitreversal", "bit-reverse"},
	Help:    "rank s sends to s with its bits reversed; the number of ranks must be a power of two",
	New: func(r program.Ranks, _ param.Values) (Pattern, error) {
		if bits.OnesCount(uint(r.Count)) != 1 {
			return nil, fmt.Errorf("it needs a power of two of ranks, not %d", r.Count)
		}
		unused := 32 - bits.TrailingZeros(uint(r.Count))
		return permute(r, func(src int) int { return int(bits.Reverse32(uint32(src)) >> unused) }), nil
	},
}

var shuffleKind = Kind{
	Name: "shuffle",
	Help: "rank s sends to s with its bits rotated left by one; the number of ranks must be even",
	New: func(r program.Ranks, _ param.Values) (Pattern, error) {
		if r.Count%2 != 0 {
			return nil, fmt.Errorf("it needs an even number of ranks, not %d", r.Count)
		}
		return permute(r, func(src int) int { return 2*src%r.Count + 2*src/r.Count }), nil
	},
}

var randomPermutationKind = Kind{
	Name:    "random-permutation",
	Aliases: []string{"permutation", "randperm"},
	Help:    "each rank sends to one other, fixed at random",
	Params:  []param.Decl{{Name: "seed", Default: param.Int(1), Help: "picks the permutation"}},
	New: func(r program.Ranks, values param.Values) (Pattern, error) {
		stream := random.New(uint64(values.Int("seed")), 0)
		order := rand.New(&stream).Perm(r.Count)
		if r.Self {
			return permute(r, func(src int) int { return order[src] }), nil
		}
		// One cycle through all ranks, so that none is left sending to itself.
		next := make([]int, r.Count)
		for i, rank := range order {
			next[rank] = order[(i+1)%r.Count]
		}
		return permute(r, func(src int) int { return next[src] }), nil
	},
}

var (
	tornadoKind = gridShift("tornado", nil, "each rank sends just under half way round every ring of a grid",
		func(side int) int { return (side+1)/2 - 1 })
	neighbourKind = gridShift("neighbour", []string{"neighbor"}, "each rank sends one place on along every side of a grid",
		func(int) int { return 1 })
)

// gridShift declares a pattern in which every coordinate of a rank moves round its side of the grid.
func gridShift(name string, aliases []string, help string, shift func(side int) int) Kind {
	return Kind{Name: name, Aliases: aliases, Help: help, Params: shiftLayout.Params(), Layout: shiftLayout,
		New: func(r program.Ranks, values param.Values) (Pattern, error) {
			grid, perPoint, err := shiftLayout.Grid(r, values)
			if err != nil {
				return nil, err
			}
			return permute(r, func(src int) int {
				dst := src % perPoint
				stride := perPoint
				for _, side := range grid {
					dst += (src/stride%side + shift(side)) % side * stride
					stride *= side
				}
				return dst
			}), nil
		}}
}
