// Package bisection bounds the least capacity that must be cut to part a fabric's endpoints into halves. A cut may pass through
// the links of endpoints too, so no fabric has more than those of half its endpoints.
package bisection

import (
	"math"
	"math/bits"
	"slices"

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

// graph has one arc each way for all the cables between two chips.
type graph struct {
	arcs      [][]arc // by chip
	arcCount  int
	endpoints []int     // by chip
	total     int       // endpoints
	rates     []float64 // of the endpoints' links, the slowest first
	// grain divides every capacity, and common is that of all links between chips, or 0 if they differ.
	grain  int64
	common float64
}

type arc struct {
	to       int32
	capacity float64
}

func newGraph(f *fabric.Fabric) *graph {
	g := &graph{arcs: make([][]arc, f.Chips()), endpoints: make([]int, f.Chips()), total: f.Endpoints()}
	var capacities []float64
	for link := range int32(f.Links()) {
		l := f.Link(link)
		capacity := math.Round(float64(l.Rate)) * float64(l.Parallel)
		for rest := int64(capacity); rest != 0; {
			g.grain, rest = rest, g.grain%rest
		}
		switch l.Kind {
		case fabric.Injection:
			g.endpoints[l.To]++
			g.rates = append(g.rates, capacity)
		case fabric.Network, fabric.Internal:
			g.arcs[l.From] = append(g.arcs[l.From], arc{l.To, capacity})
			capacities = append(capacities, capacity)
		}
	}
	if len(slices.Compact(capacities)) == 1 {
		g.common = capacities[0]
	}
	for chip := range g.arcs {
		g.arcs[chip] = merged(g.arcs[chip])
		g.arcCount += len(g.arcs[chip])
	}
	slices.Sort(g.rates)
	return g
}

func merged(arcs []arc) []arc {
	slices.SortFunc(arcs, func(a, b arc) int { return int(a.to - b.to) })
	kept := arcs[:0]
	for _, a := range arcs {
		if last := len(kept) - 1; last >= 0 && kept[last].to == a.to {
			kept[last].capacity += a.capacity
		} else {
			kept = append(kept, a)
		}
	}
	return kept
}

// Find takes the family's formula where it holds, tries every cut of a tiny fabric, and otherwise sets the best cut that it
// finds against what the fabric provably carries.
func Find(f *fabric.Fabric, hints Hints) Bounds {
	const tiny = 22
	g := newGraph(f)
	lower, upper := 0.0, g.slowerHalf(math.Inf(1))
	switch {
	case f.Chips() <= tiny:
		least, most := g.enumerate()
		lower = max(least, g.carried())
		upper = min(upper, most)
	case hints.Links > 0 && g.common > 0 && g.rates[0] == g.rates[g.total-1]:
		upper = min(upper, float64(hints.Links)*g.common)
		lower = upper
	default:
		lower = g.roundedUp(max(g.carried(), g.spectralBound()))
		upper = g.bestCut(f, hints, lower, upper)
	}
	return Bounds{unit.Rate(min(g.roundedUp(lower), upper)), unit.Rate(upper)}
}

// roundedUp returns the least capacity that a cut can have, given a bound with some rounding error.
func (g *graph) roundedUp(bound float64) float64 {
	const rounding = 1e-9
	return math.Ceil(bound*(1-rounding)/float64(g.grain)) * float64(g.grain)
}

// slowerHalf returns what the slower half of the endpoints send if none sends more than the limit.
func (g *graph) slowerHalf(limit float64) (sum float64) {
	for _, rate := range g.rates[:g.total/2] {
		sum += min(rate, limit)
	}
	return sum
}

// strays returns how many endpoints must be cut off from their chips if one side's chips hold so many.
func (g *graph) strays(count int) float64 { return float64(max(2*count-g.total, g.total-2*count) / 2) }

// enumerate tries every set of chips, in Gray code. The results differ only if strays differ in their rates.
func (g *graph) enumerate() (lower, upper float64) {
	slowest, fastest := g.rates[0], g.rates[g.total-1]
	lower, upper = g.strays(0)*slowest, g.strays(0)*fastest
	c := newCut(g)
	for step := uint(1); step < 1<<(len(g.arcs)-1); step++ {
		c.flip(int32(bits.TrailingZeros(step)))
		lower = min(lower, c.capacity+float64(g.strays(c.count)*slowest))
		upper = min(upper, c.cost())
	}
	return lower, upper
}
