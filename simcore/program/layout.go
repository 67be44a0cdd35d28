package program

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/param"
)

// MostRanks is the limit on the ranks of a job.
const MostRanks = 1 << 24

// Ranks is what an application or a traffic pattern is made for.
type Ranks struct {
	Count int
	// Self says whether a rank may send to itself.
	Self bool
	// Grid lists the sides of the grid that the ranks fill, with the first varying fastest; nil if the
	// topology is no grid or the ranks do not fill it. Each point holds an equal run of ranks.
	Grid []int
	// Group is the number of neighbouring ranks that the topology groups: a dragonfly's group, or else a
	// switch.
	Group int
}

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
		Help: "without " + l.Key.Name +
			": the same pairs of ranks for all designs (the default), or those of each design's own shape",
		Unused: func(values param.Values) bool { return values.Has(l.Key.Name) },
	}
	return []param.Decl{l.Key, pairs}
}

// Open reports whether a job with these keys leaves it to the study to choose the layout.
func (l *Layout) Open(values param.Values) bool {
	return !values.Has(l.Key.Name) && values.Text("pairs") != PerDesign
}

// Filled returns values that have the layout's key: as given, or else as the topology has it.
func (l *Layout) Filled(r Ranks, values param.Values) param.Values {
	if values.Has(l.Key.Name) {
		return values
	}
	return values.With(l.Key.Name, l.Own(r))
}

// Grid returns the sides of a layout whose key lists them, and the ranks at each point of that grid.
func (l *Layout) Grid(r Ranks, values param.Values) (sides []int, perPoint int, err error) {
	sides = l.Filled(r, values).Ints(l.Key.Name)
	perPoint = r.Count
	for _, side := range sides {
		if perPoint%side != 0 {
			return nil, 0, fmt.Errorf("%d ranks do not fill a grid of %s", r.Count, param.Ints(sides...))
		}
		perPoint /= side
	}
	return sides, perPoint, nil
}

// Sides spells a grid in one way: without the sides of 1, which change no pair.
func Sides(sides ...int) param.Value {
	sides = slices.DeleteFunc(slices.Clone(sides), func(side int) bool { return side == 1 })
	if len(sides) == 0 {
		return param.Ints(1)
	}
	return param.Ints(sides...)
}
