// Package balance finds how evenly a routing that sees its queues could load the links.
package balance

import (
	"slices"
)

// Routes is every way that a routing offers, as a graph without cycles. A node is a packet at one chip, in one state,
// bound for one destination. A node that no step leaves is the end of a route.
type Routes struct {
	Nodes int
	// Steps lists those that leave a node together, and after all that lead to it.
	Steps []Step
	Trips []Trip
	// Adaptive says that a packet may pick any step. Otherwise the steps have fixed shares.
	Adaptive bool
}

// Step is one link of a route, and the share of a node's packets that take it.
type Step struct {
	From, To, Link int32
	Share          float32
}

// Trip is traffic that starts either at the node Direct or, if it Detours, at each of the Legs in turn.
type Trip struct {
	Rate    float32
	Direct  int32
	Legs    [2]int32
	Detours bool
}

// Tolerance is how far above the least possible load Best may leave the busiest link, unless its budget runs out.
const Tolerance = 1.03

// Best improves a spread of the traffic, given as each link's load over its width, within a budget of steps and trips
// looked at. No link matters whose strain is below the floor. It is the flow deviation method of Fratta, Gerla and
// Kleinrock (1973), on the sum of a rising power of the strains.
func (r *Routes) Best(strain, width []float64, floor float64, budget int) []float64 {
	const mostRounds, mostSquarings, settled = 400, 8, 0.99
	best := slices.Clone(strain)
	strain = slices.Clone(strain)
	s := solver{Routes: r, width: width, cost: make([]float64, r.Nodes), flow: make([]float64, r.Nodes), taken: make([]int32, r.Nodes)}
	prices := make([]float64, len(strain))
	cheapest := make([]float64, len(strain))
	squarings := 3
	for range min(mostRounds, budget/(len(r.Steps)+len(r.Trips)+bisections*len(strain))) {
		var total, paid, least float64
		peak := slices.Max(strain)
		for link := range prices {
			prices[link] = steep(strain[link]/peak, squarings)
		}
		s.route(prices, cheapest)
		for link, price := range prices {
			total += price
			paid += float64(price * strain[link])
			least += float64(price * cheapest[link])
		}
		// No spread pays less than the cheapest, so none has a lower peak than the cheapest's mean.
		floor = max(floor, least/total)
		if slices.Max(best) <= Tolerance*floor {
			break
		}
		if least > settled*paid {
			squarings = min(squarings+1, mostSquarings)
		}
		blend(strain, cheapest, squarings)
		if slices.Max(strain) < slices.Max(best) {
			copy(best, strain)
		}
	}
	return best
}

// steep returns x to the power of 2^squarings, or 0 where that is negligible.
func steep(x float64, squarings int) float64 {
	for range squarings {
		x *= x
		if x < 1e-12 {
			return 0
		}
	}
	return x
}

const bisections = 10

// blend moves a towards b for as long as the potential falls.
func blend(a, b []float64, squarings int) {
	peak := slices.Max(a)
	low, high := 0.0, 1.0
	for range bisections {
		var slope float64
		share := (low + high) / 2
		for i := range a {
			const hopeless = 2 // which also keeps the power finite
			slope += float64((b[i] - a[i]) * steep(min(hopeless, (a[i]+float64(share*(b[i]-a[i])))/peak), squarings))
		}
		if slope < 0 {
			low = share
		} else {
			high = share
		}
	}
	for i := range a {
		a[i] += float64((low + high) / 2 * (b[i] - a[i]))
	}
}

type solver struct {
	*Routes
	width      []float64
	cost, flow []float64 // by node
	taken      []int32   // by node: its cheapest step
}

// route sends every trip its cheapest way at the given prices of a full link, and writes down the strains.
func (s *solver) route(prices, strain []float64) {
	clear(s.cost)
	clear(s.flow)
	tolls := strain // which is not needed until the tolls are done with
	for link, price := range prices {
		tolls[link] = price / s.width[link]
	}
	last := int32(-1)
	for i := len(s.Steps) - 1; i >= 0; i-- {
		step := &s.Steps[i]
		cost := tolls[step.Link] + s.cost[step.To]
		if !s.Adaptive {
			s.cost[step.From] += float64(float64(step.Share) * cost)
		} else if step.From != last || cost < s.cost[step.From] {
			s.cost[step.From] = cost
			s.taken[step.From] = int32(i)
			last = step.From
		}
	}
	for _, trip := range s.Trips {
		if trip.Detours && s.cost[trip.Legs[0]]+s.cost[trip.Legs[1]] < s.cost[trip.Direct] {
			s.flow[trip.Legs[0]] += float64(trip.Rate)
			s.flow[trip.Legs[1]] += float64(trip.Rate)
		} else {
			s.flow[trip.Direct] += float64(trip.Rate)
		}
	}
	clear(strain)
	for i, step := range s.Steps {
		flow := s.flow[step.From]
		if !s.Adaptive {
			flow = float64(flow * float64(step.Share))
		} else if s.taken[step.From] != int32(i) {
			continue
		}
		s.flow[step.To] += flow
		strain[step.Link] += flow
	}
	for link, width := range s.width {
		if width > 0 {
			strain[link] /= width
		}
	}
}
