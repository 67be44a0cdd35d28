package bisection

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/random"
)

// lowerBudget is the most arcs that one lower bound may look at.
const lowerBudget = 1 << 26

// carried returns a flow that the fabric carries between any two halves. Every endpoint spreads its traffic over a set of hubs
// in the same proportions, and receives by the same ways, so the loads do not depend on which half it is in. The hubs are
// the chips with endpoints, which suits a direct network, or the chips furthest from them, which suits a tree.
func (g *graph) carried() float64 {
	hosts, rate := g.hosts(), 0.0
	if 2*len(hosts)*g.arcCount <= lowerBudget { // some of them alone would be overwhelmed
		rate = g.rateThrough(hosts, g.arcs)
	}
	order, height := g.breadthFirst(hosts)
	if top := height[order[len(order)-1]]; top > 1 {
		tops := slices.DeleteFunc(order, func(chip int32) bool { return height[chip] < top })
		ways := g.arcs
		if 2*len(tops)*g.arcCount > lowerBudget {
			ways = g.downwards(height)
		}
		rate = max(rate, g.rateThrough(tops, ways))
	}
	return g.slowerHalf(rate)
}

func (g *graph) downwards(height []int32) [][]arc {
	ways := make([][]arc, len(g.arcs))
	for chip, arcs := range g.arcs {
		ways[chip] = slices.DeleteFunc(slices.Clone(arcs), func(a arc) bool { return height[a.to] >= height[chip] })
	}
	return ways
}

// rateThrough returns the rate at which all endpoints can send to the hubs, or to as many as the budget allows, and receive from
// them. It uses the shortest paths from each hub over the given arcs, and passes over a hub that does not reach all endpoints.
func (g *graph) rateThrough(hubs []int32, ways [][]arc) float64 {
	s := spreader{graph: g, ways: ways, chips: make([]reached, len(ways)), loads: make([][]float64, len(ways))}
	for chip, arcs := range ways {
		s.loads[chip] = make([]float64, len(arcs))
	}
	var weights float64
	stride := random.Stride(len(hubs))
	for i := 0; i < len(hubs) && s.work < lowerBudget; i++ {
		if hub := hubs[i*stride%len(hubs)]; s.search(hub) == g.total {
			weight := g.hubWeight(hub)
			s.carry(weight)
			weights += weight
		}
	}
	if weights == 0 {
		return 0
	}
	rate := math.Inf(1)
	for chip, arcs := range ways {
		for i, a := range arcs {
			load := s.loads[chip][i]
			if back, ok := slices.BinarySearchFunc(ways[a.to], chip, func(b arc, chip int) int { return int(b.to) - chip }); ok {
				load += s.loads[a.to][back]
			}
			rate = min(rate, a.capacity*weights/load)
		}
	}
	return rate
}

// hubWeight is a chip's endpoints or, without any, its capacity.
func (g *graph) hubWeight(hub int32) (weight float64) {
	if g.endpoints[hub] > 0 {
		return float64(g.endpoints[hub])
	}
	for _, a := range g.arcs[hub] {
		weight += a.capacity
	}
	return weight
}

// spreader shares each chip's flow among its shortest ways to a hub, in proportion to their capacity.
type spreader struct {
	*graph
	ways  [][]arc
	chips []reached
	loads [][]float64 // as ways
	order []int32
	steps []step // the arcs on shortest paths, the nearest to the hub first
	work  int
}

type reached struct {
	depth          int32
	capacity, flow float64
}

type step struct{ from, arc int32 }

// search returns the number of endpoints that it reaches.
func (s *spreader) search(hub int32) (endpoints int) {
	for _, chip := range s.order {
		s.chips[chip] = reached{}
	}
	s.order = append(s.order[:0], hub)
	s.steps = s.steps[:0]
	s.chips[hub].depth = 1
	for i := 0; i < len(s.order); i++ {
		chip := s.order[i]
		further := s.chips[chip].depth + 1
		for j, a := range s.ways[chip] {
			next := &s.chips[a.to]
			if next.depth == 0 {
				next.depth = further
				s.order = append(s.order, a.to)
			}
			if next.depth == further {
				next.capacity += a.capacity
				s.steps = append(s.steps, step{chip, int32(j)})
			}
		}
		endpoints += s.endpoints[chip]
		s.work += len(s.ways[chip]) + 1
	}
	return endpoints
}

func (s *spreader) carry(weight float64) {
	for _, at := range slices.Backward(s.steps) {
		a := s.ways[at.from][at.arc]
		far := &s.chips[a.to]
		flow := (far.flow + float64(weight*float64(s.endpoints[a.to]))) * a.capacity / far.capacity
		s.loads[at.from][at.arc] += flow
		s.chips[at.from].flow += flow
	}
	s.work += len(s.steps)
}
