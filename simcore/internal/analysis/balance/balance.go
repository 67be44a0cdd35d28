// Package balance finds how evenly a routing that sees its queues could load the links.
package balance

import "slices"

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

// Best improves a spread of the traffic, given as the utilisation of each link, which is its load over its width. The
// budget is in steps and trips looked at. No link matters whose utilisation is below the floor.
//
// It is the flow deviation method of Fratta, Gerla and Kleinrock (1973). Each round prices the links by a high power of
// their utilisation, sends all traffic its cheapest way, and moves part of the way to that spread. The power doubles
// whenever little more can be gained, so that the peak counts ever more.
func (r *Routes) Best(start, width []float64, floor float64, budget int) []float64 {
	const mostRounds, mostSquarings, settled = 400, 8, 0.99
	best := slices.Clone(start)
	current := slices.Clone(start)
	prices := make([]float64, len(start))
	s := newSolver(r, width)
	squarings := 3
	workPerRound := len(r.Steps) + len(r.Trips) + bisections*len(start)
	for range min(mostRounds, budget/workPerRound) {
		peak := slices.Max(current)
		for link := range prices {
			prices[link] = power(current[link]/peak, squarings)
		}
		cheapest := s.cheapestSpread(prices)
		var totalPrice, paid, least float64
		for link, price := range prices {
			totalPrice += price
			paid += float64(price * current[link])
			least += float64(price * cheapest[link])
		}
		// No spread pays less than the cheapest, so none has a lower peak than the cheapest's mean.
		floor = max(floor, least/totalPrice)
		if slices.Max(best) <= Tolerance*floor {
			break
		}
		if least > settled*paid {
			squarings = min(squarings+1, mostSquarings)
		}
		moveTowards(current, cheapest, squarings)
		if slices.Max(current) < slices.Max(best) {
			copy(best, current)
		}
	}
	return best
}

// power returns x to the power of 2^squarings, or 0 where that is negligible.
func power(x float64, squarings int) float64 {
	for range squarings {
		x *= x
		if x < 1e-12 {
			return 0
		}
	}
	return x
}

const bisections = 10

// moveTowards moves one spread towards another for as long as that is cheaper at the prices on the way. It finds the
// point by bisection.
func moveTowards(current, target []float64, squarings int) {
	const hopeless = 2 // times the peak; the cap also keeps the power finite
	peak := slices.Max(current)
	low := 0.0
	high := 1.0
	for range bisections {
		share := (low + high) / 2
		var slope float64
		for link := range current {
			change := target[link] - current[link]
			moved := current[link] + float64(share*change)
			slope += float64(change * power(min(hopeless, moved/peak), squarings))
		}
		if slope < 0 {
			low = share
		} else {
			high = share
		}
	}
	share := (low + high) / 2
	for link := range current {
		current[link] += float64(share * (target[link] - current[link]))
	}
}
