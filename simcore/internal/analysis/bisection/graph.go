package bisection

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
)

// graph has one arc each way for all the cables between two chips.
type graph struct {
	arcs        [][]arc // by chip, sorted by the chip to which they lead
	arcCount    int
	hosts       []int32 // the chips that have endpoints
	endpointsOf []int   // by chip
	endpoints   int
	rates       []float64 // of the endpoints' links, the slowest first
	// divisor is the greatest that all capacities have in common.
	divisor int64
	// commonCapacity is that of all links between chips, or 0 if they differ.
	commonCapacity float64
}

type arc struct {
	to       int32
	capacity float64
}

func newGraph(f *fabric.Fabric) *graph {
	g := &graph{arcs: make([][]arc, f.Chips()), endpointsOf: make([]int, f.Chips()), endpoints: f.Endpoints()}
	var capacities []float64
	for link := range int32(f.Links()) {
		l := f.Link(link)
		capacity := math.Round(float64(l.Rate)) * float64(l.Parallel)
		g.divisor = gcd(g.divisor, int64(capacity))
		switch l.Kind {
		case fabric.Injection:
			g.endpointsOf[l.To]++
			g.rates = append(g.rates, capacity)
		case fabric.Network, fabric.Internal:
			g.arcs[l.From] = append(g.arcs[l.From], arc{to: l.To, capacity: capacity})
			capacities = append(capacities, capacity)
		}
	}
	if len(slices.Compact(capacities)) == 1 {
		g.commonCapacity = capacities[0]
	}
	for chip := range g.arcs {
		g.arcs[chip] = mergeParallel(g.arcs[chip])
		g.arcCount += len(g.arcs[chip])
		if g.endpointsOf[chip] > 0 {
			g.hosts = append(g.hosts, int32(chip))
		}
	}
	slices.Sort(g.rates)
	return g
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func mergeParallel(arcs []arc) []arc {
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

func (g *graph) chips() int { return len(g.arcs) }

func (g *graph) slowestRate() float64 { return g.rates[0] }

func (g *graph) fastestRate() float64 { return g.rates[g.endpoints-1] }

// roundedUp returns the least capacity that a cut can have, given a bound with some rounding error.
func (g *graph) roundedUp(bound float64) float64 {
	const rounding = 1e-9
	return math.Ceil(bound*(1-rounding)/float64(g.divisor)) * float64(g.divisor)
}

// slowerHalfSends returns what the slower half of the endpoints send if none sends more than the limit.
func (g *graph) slowerHalfSends(limit float64) (sum float64) {
	for _, rate := range g.rates[:g.endpoints/2] {
		sum += min(rate, limit)
	}
	return sum
}

// breadthFirst returns the chips that can be reached from some, the nearest first, and their distances counted from 1.
func (g *graph) breadthFirst(starts ...int32) (order, depth []int32) {
	order = slices.Clone(starts)
	depth = make([]int32, g.chips())
	for _, chip := range starts {
		depth[chip] = 1
	}
	for i := 0; i < len(order); i++ {
		for _, a := range g.arcs[order[i]] {
			if depth[a.to] == 0 {
				depth[a.to] = depth[order[i]] + 1
				order = append(order, a.to)
			}
		}
	}
	return order, depth
}
