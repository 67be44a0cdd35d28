package bisection

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/random"
)

// lowerBudget is the most arcs that one lower bound may look at.
const lowerBudget = 1 << 26

// flowBound returns a flow that the fabric carries between any two halves. Every endpoint spreads its traffic over a
// set of hubs in the same proportions, and receives by the same ways, so the loads do not depend on which half it is
// in. The hubs are the chips with endpoints, which suits a direct network, or the chips furthest from them, which suits
// a tree.
func (g *graph) flowBound() float64 {
	var rate float64
	if g.affordsHubs(len(g.hosts)) { // some of them alone would be overwhelmed
		rate = g.rateThrough(g.hosts, g.arcs)
	}
	upwards, height := g.breadthFirst(g.hosts...)
	if top := height[upwards[len(upwards)-1]]; top > 1 {
		tops := slices.DeleteFunc(upwards, func(chip int32) bool { return height[chip] < top })
		arcs := g.arcs
		if !g.affordsHubs(len(tops)) {
			arcs = g.fallingArcs(height)
		}
		rate = max(rate, g.rateThrough(tops, arcs))
	}
	return g.slowerHalfSends(rate)
}

func (g *graph) affordsHubs(hubs int) bool { return 2*hubs*g.arcCount <= lowerBudget }

func (g *graph) fallingArcs(height []int32) [][]arc {
	falling := make([][]arc, g.chips())
	for chip, arcs := range g.arcs {
		falling[chip] = slices.DeleteFunc(slices.Clone(arcs), func(a arc) bool { return height[a.to] >= height[chip] })
	}
	return falling
}

// rateThrough returns the rate at which all endpoints can send to the hubs, or to as many as the budget allows, and
// receive from them. It uses the shortest paths from each hub over the given arcs, and passes over a hub that does not
// reach all endpoints.
func (g *graph) rateThrough(hubs []int32, arcs [][]arc) float64 {
	s := newHubFlows(g, arcs)
	var weights float64
	stride := random.Stride(len(hubs))
	for i := 0; i < len(hubs) && s.work < lowerBudget; i++ {
		hub := hubs[i*stride%len(hubs)]
		if s.search(hub) == g.endpoints {
			weight := g.hubWeight(hub)
			s.carry(weight)
			weights += weight
		}
	}
	if weights == 0 {
		return 0
	}
	rate := math.Inf(1)
	for chip := range arcs {
		for i, a := range arcs[chip] {
			load := s.loads[chip][i] + s.loadBetween(a.to, int32(chip))
			rate = min(rate, a.capacity*weights/load)
		}
	}
	return rate
}

// hubWeight is a chip's endpoints or, without any, its capacity.
func (g *graph) hubWeight(hub int32) (weight float64) {
	if g.endpointsOf[hub] > 0 {
		return float64(g.endpointsOf[hub])
	}
	for _, a := range g.arcs[hub] {
		weight += a.capacity
	}
	return weight
}

// hubFlows adds up the flows from hubs to all endpoints. Each chip's flow is shared among its shortest ways from the
// hub, in proportion to their capacity.
type hubFlows struct {
	endpointsOf []int
	arcs        [][]arc
	loads       [][]float64 // as arcs
	work        int

	// The rest is for the current hub.
	chips []reachedChip
	order []int32
	steps []step // the arcs on shortest paths, the nearest to the hub first
}

type reachedChip struct {
	depth    int32   // from 1; 0 if it has not been reached
	capacity float64 // of the steps into it
	onward   float64 // the flow that it passes on
}

// step is one of a chip's arcs.
type step struct{ from, arc int32 }

func newHubFlows(g *graph, arcs [][]arc) *hubFlows {
	s := &hubFlows{endpointsOf: g.endpointsOf, arcs: arcs, chips: make([]reachedChip, g.chips())}
	for _, ofChip := range arcs {
		s.loads = append(s.loads, make([]float64, len(ofChip)))
	}
	return s
}

// search finds the shortest paths from a hub, and returns the number of endpoints that they reach.
func (s *hubFlows) search(hub int32) (endpoints int) {
	for _, chip := range s.order {
		s.chips[chip] = reachedChip{}
	}
	s.order = append(s.order[:0], hub)
	s.steps = s.steps[:0]
	s.chips[hub].depth = 1
	for i := 0; i < len(s.order); i++ {
		chip := s.order[i]
		further := s.chips[chip].depth + 1
		for j, a := range s.arcs[chip] {
			next := &s.chips[a.to]
			if next.depth == 0 {
				next.depth = further
				s.order = append(s.order, a.to)
			}
			if next.depth == further {
				next.capacity += a.capacity
				s.steps = append(s.steps, step{from: chip, arc: int32(j)})
			}
		}
		endpoints += s.endpointsOf[chip]
		s.work += len(s.arcs[chip]) + 1
	}
	return endpoints
}

// carry sends so much to each endpoint over the paths that search has found.
func (s *hubFlows) carry(perEndpoint float64) {
	for _, at := range slices.Backward(s.steps) {
		a := s.arcs[at.from][at.arc]
		far := &s.chips[a.to]
		arriving := far.onward + float64(perEndpoint*float64(s.endpointsOf[a.to]))
		flow := arriving * a.capacity / far.capacity
		s.loads[at.from][at.arc] += flow
		s.chips[at.from].onward += flow
	}
	s.work += len(s.steps)
}

// loadBetween returns that of the arc from one chip to another, or 0 if there is none.
func (s *hubFlows) loadBetween(from, to int32) float64 {
	i, found := slices.BinarySearchFunc(s.arcs[from], to, func(a arc, to int32) int { return int(a.to - to) })
	if !found {
		return 0
	}
	return s.loads[from][i]
}
