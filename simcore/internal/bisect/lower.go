package bisect

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/netdse/netdse/simcore/internal/random"
)

// lowerBudget is the most arcs that one lower bound may look at.
const lowerBudget = 1 << 26

// carried returns a flow that the fabric carries between any two halves. Every endpoint spreads its traffic over a set of hubs
// in the same proportions, and receives by the same ways, so the loads do not depend on which half it is in. The hubs are
// the chips with endpoints, which suits a direct network, or the chips furthest from them, which suits a tree.
func (g *graph) carried() float64 {
	hosts := g.hosts()
	rate := g.rateThrough(hosts, g.arcs)
	order, height := g.breadthFirst(hosts)
	if top := height[order[len(order)-1]]; top > 1 {
		tops := slices.DeleteFunc(order, func(chip int32) bool { return height[chip] < top })
		ways := g.arcs
		if len(tops)*g.arcCount > lowerBudget {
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
			weight := float64(max(1, g.endpoints[hub]))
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
	s.order, s.steps, s.chips[hub].depth = append(s.order[:0], hub), s.steps[:0], 1
	for i := 0; i < len(s.order); i++ {
		chip := s.order[i]
		further := s.chips[chip].depth + 1
		for j, a := range s.ways[chip] {
			next := &s.chips[a.to]
			if next.depth == 0 {
				next.depth, s.order = further, append(s.order, a.to)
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

// spectralBound is Fiedler's, for a fabric whose chips all have equally many endpoints: a set of x of the n chips has a boundary
// of at least λ·x(n-x)/n, where λ is the second eigenvalue of the Laplacian.
func (g *graph) spectralBound() float64 {
	if slices.Min(g.endpoints) != slices.Max(g.endpoints) {
		return 0
	}
	half := float64(g.total / 2)
	boundary := g.connectivity() * half * (float64(g.total) - half) / float64(g.total*g.endpoints[0])
	return min(boundary, half*g.rates[0])
}

// connectivity finds λ by Lanczos's method, and takes off the error that its residual allows.
func (g *graph) connectivity() float64 {
	const mostSteps, exhausted = 300, 1e-8
	chips, stream := len(g.arcs), random.New(0, 0)
	last, current, next := make([]float64, chips), make([]float64, chips), make([]float64, chips)
	for i := range next {
		next[i] = random.Fraction(stream.Uint64())
	}
	centre := func(v []float64) float64 { // without the constant vector, whose eigenvalue is 0
		floats.AddConst(-floats.Sum(v)/float64(chips), v)
		return floats.Norm(v, 2)
	}
	var diagonal, beside []float64
	for norm := centre(next); len(diagonal) < min(chips-1, mostSteps, 1+2*lowerBudget/max(1, g.arcCount)); {
		last, current, next = current, next, last
		floats.Scale(1/norm, current)
		for chip, arcs := range g.arcs {
			next[chip] = -norm * last[chip]
			for _, a := range arcs {
				next[chip] += float64(a.capacity * (current[chip] - current[a.to]))
			}
		}
		along := floats.Dot(next, current)
		floats.AddScaled(next, -along, current)
		norm = centre(next)
		diagonal, beside = append(diagonal, along), append(beside, norm)
		if norm <= exhausted*diagonal[0] {
			break
		}
	}
	return lowestRitzValue(diagonal, beside)
}

func lowestRitzValue(diagonal, beside []float64) float64 {
	steps := len(diagonal)
	tridiagonal := mat.NewSymDense(steps, nil)
	for i := range steps {
		if tridiagonal.SetSym(i, i, diagonal[i]); i > 0 {
			tridiagonal.SetSym(i-1, i, beside[i-1])
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(tridiagonal, true) {
		return 0
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	return eigen.Values(nil)[0] - math.Abs(beside[steps-1]*vectors.At(steps-1, 0))
}
