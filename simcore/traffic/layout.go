package traffic

import (
	"fmt"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/param"
)

// Layout declares a key that arranges a job's ranks, and so decides who sends to whom. Left out, it follows the
// topology. A study whose topologies would disagree gives all of them one value, so that they do equal work.
type Layout struct {
	Key param.Decl
	// Own returns the value that suits the topology, and Common one that depends on the number of ranks alone.
	Own    func(Ranks) param.Value
	Common func(ranks int) param.Value
}

// PerDesign is the value of the key pairs that leaves each design of a study its own layout.
const PerDesign = "per-design"

// Params declares the layout's key, and the key pairs.
func (l *Layout) Params() []param.Decl {
	pairs := param.Decl{
		Name: "pairs", Kind: param.TextKind, Options: []string{"same", PerDesign},
		Help: "without " + l.Key.Name + ": the same pairs of ranks for all designs (the default), or those of each design's own shape",
	}
	return []param.Decl{l.Key, pairs}
}

// DropUnused removes the key pairs where the layout's own key leaves it nothing to decide.
func (l *Layout) DropUnused(values param.Values) {
	if values.Has(l.Key.Name) {
		delete(values, "pairs")
	}
}

// Open reports whether a job with these keys leaves it to the study to choose the layout.
func (l *Layout) Open(values param.Values) bool {
	return !values.Has(l.Key.Name) && values.Text("pairs") != PerDesign
}

// filled returns values that have the key: as given, or else as the topology has it.
func (l *Layout) filled(r Ranks, values param.Values) param.Values {
	if values.Has(l.Key.Name) {
		return values
	}
	return param.Values{l.Key.Name: l.Own(r)}
}

// grid returns the sides of a layout whose key lists them, and the ranks at each point.
func (l *Layout) grid(r Ranks, values param.Values) (sides []int, perPoint int, err error) {
	sides = l.filled(r, values).Ints(l.Key.Name)
	perPoint = r.Count
	for _, side := range sides {
		if perPoint%side != 0 {
			return nil, 0, fmt.Errorf("%d ranks do not fill a grid of %s", r.Count, param.Ints(sides...))
		}
		perPoint /= side
	}
	return sides, perPoint, nil
}

const mostRanks = 1 << 24

var shiftLayout = &Layout{
	Key: param.Decl{
		Name: "dims", Kind: param.IntsKind, Min: 1, Max: mostRanks,
		Help: "the grid of ranks; by default the topology's if the ranks fill it, or else one ring; where designs differ, the squarest",
	},
	Own: func(r Ranks) param.Value {
		if r.Grid == nil {
			return param.Ints(r.Count)
		}
		return withoutFlatSides(r.Grid)
	},
	Common: func(ranks int) param.Value {
		side := wholeRoot(ranks)
		for ranks%side != 0 {
			side--
		}
		return withoutFlatSides([]int{side, ranks / side})
	},
}

var groupLayout = &Layout{
	Key: param.Decl{
		Name: "group", Min: 1, Max: mostRanks,
		Help: "ranks in a group; by default a dragonfly's group, or one switch; where designs differ, the square root of the ranks",
	},
	Own: func(r Ranks) param.Value { return param.Int(r.Group) },
	// That is the group of a balanced dragonfly of so many ranks.
	Common: func(ranks int) param.Value { return param.Int(wholeRoot(ranks)) },
}

var stencilLayout = &Layout{
	Key: param.Decl{
		Name: "dims", Kind: param.IntsKind, Min: 1, Max: mostRanks,
		Help: "a stencil's grid, with a rank at each point; by default the topology's if it has three sides, or else the most cubic",
	},
	Own: func(r Ranks) param.Value {
		if g := r.Grid; len(g) == 3 && g[0]*g[1]*g[2] == r.Count && slices.Min(g) > 1 {
			return param.Ints(g...)
		}
		return mostCubic(r.Count)
	},
	Common: mostCubic,
}

// ApplicationLayout returns the layout of an application whose pairs follow a grid; nil for any other.
func ApplicationLayout(application string) *Layout {
	if application == "stencil" {
		return stencilLayout
	}
	return nil
}

// StencilGrid returns the sides of the grid in which a stencil's ranks lie, with the first varying fastest.
func StencilGrid(job Job, r Ranks) ([]int, error) {
	sides, perPoint, err := stencilLayout.grid(r, job.Params)
	if err == nil && perPoint != 1 {
		err = fmt.Errorf("a stencil of %s has %d ranks, and the job has %d", param.Ints(sides...), r.Count/perPoint, r.Count)
	}
	return sides, err
}

// mostCubic returns the three factors of n with the least sum, smallest first.
func mostCubic(n int) param.Value {
	best := []int{1, 1, n}
	for x := 1; x*x*x <= n; x++ {
		for y := x; n%x == 0 && x*y*y <= n; y++ {
			if z := n / x / y; x*y*z == n && x+y+z < best[0]+best[1]+best[2] {
				best = []int{x, y, z}
			}
		}
	}
	return withoutFlatSides(best)
}

// withoutFlatSides spells a grid in one way, since a side of 1 changes no pair.
func withoutFlatSides(sides []int) param.Value {
	sides = slices.DeleteFunc(slices.Clone(sides), func(side int) bool { return side == 1 })
	if len(sides) == 0 {
		return param.Ints(1)
	}
	return param.Ints(sides...)
}

func wholeRoot(n int) int { return max(1, int(math.Sqrt(float64(n)))) }
