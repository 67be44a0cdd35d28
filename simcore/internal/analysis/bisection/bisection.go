// Package bisection bounds the least capacity that must be cut to part a fabric's endpoints into halves. A cut may pass
// through the links of endpoints too, so no fabric has more than those of half its endpoints.
//
// Finding that cut is NP-hard. The upper bound is the best cut that a local search finds (search.go). The lower bound
// is the higher of a flow that provably fits (flow.go) and Fiedler's bound (spectral.go).
package bisection

import (
	"math"
	"math/bits"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/unit"
)

// Bounds holds capacities in one direction. They are equal if the bisection is known exactly.
type Bounds struct{ Lower, Upper unit.Rate }

// Hints is what a family knows of its fabric.
type Hints struct {
	// Links, if above 0, is the fewest links whose cut halves the endpoints.
	Links int
	// Grid, if set, says that runs of Group endpoints lie on a grid of these sides.
	Grid  []int
	Group int
}

// Find tries every cut of a tiny fabric, takes the family's formula where it holds, and otherwise sets the best cut
// that it finds against what the fabric provably carries.
func Find(f *fabric.Fabric, hints Hints) Bounds {
	const tiny = 22
	g := newGraph(f)
	var lower float64
	upper := g.slowerHalfSends(math.Inf(1))
	switch {
	case f.Chips() <= tiny:
		least, most := g.tryAllCuts()
		lower = max(least, g.flowBound())
		upper = min(upper, most)
	case hints.Links > 0 && g.commonCapacity > 0 && g.slowestRate() == g.fastestRate():
		upper = min(upper, float64(hints.Links)*g.commonCapacity)
		lower = upper
	default:
		lower = g.roundedUp(max(g.flowBound(), g.spectralBound()))
		upper = g.bestCut(gridOrders(f, hints), lower, upper)
	}
	return Bounds{Lower: unit.Rate(min(g.roundedUp(lower), upper)), Upper: unit.Rate(upper)}
}

// tryAllCuts goes through every set of chips in Gray code, so that each differs from the last in one chip. The two
// bounds differ only if the endpoints differ in their rates.
func (g *graph) tryAllCuts() (lower, upper float64) {
	c := newCut(g)
	lower = c.misplaced() * g.slowestRate()
	upper = c.misplaced() * g.fastestRate()
	for step := uint(1); step < 1<<(g.chips()-1); step++ {
		c.flip(int32(bits.TrailingZeros(step)))
		lower = min(lower, c.capacity+float64(c.misplaced()*g.slowestRate()))
		upper = min(upper, c.cost())
	}
	return lower, upper
}
