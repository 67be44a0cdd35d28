package twin

import "math"

// Best returns the wiring with the fewest crossings, and the lowest mask among equals.
func (t Turns) Best() Mask { return t.fewestWithin(math.Inf(1), math.Inf(1), nil) }

// leastPeak returns the lowest peak of any wiring that fits, given one that is known. It stops at one that is low
// enough.
func (t Turns) leastPeak(enough, known float64, fits func(Mask) bool) float64 {
	hopeful := func(into [2]float64) bool { return Less(enough, known) && Less(max(into[0], into[1]), known) }
	t.branchAndBound(hopeful, func(m Mask, into [2]float64) {
		if fits == nil || fits(m) {
			known = max(into[0], into[1])
		}
	})
	return known
}

// fewestWithin returns the wiring that fits with the fewest crossings, of those with no higher a peak than is given,
// and the lowest mask among equals. It returns 0 if none has fewer than it is to beat.
func (t Turns) fewestWithin(peak, toBeat float64, fits func(Mask) bool) (best Mask) {
	hopeful := func(into [2]float64) bool {
		return Less(into[0]+into[1], toBeat) && !Less(peak, max(into[0], into[1]))
	}
	t.branchAndBound(hopeful, func(m Mask, into [2]float64) {
		if fits == nil || fits(m) {
			best = m
			toBeat = into[0] + into[1]
		}
	})
	return best
}

// branchAndBound visits the wirings in rising order, with the paths into each card. It abandons a partial one as soon
// as the paths among the ports placed so far leave no hope.
func (t Turns) branchAndBound(hopeful func(into [2]float64) bool, visit func(m Mask, into [2]float64)) {
	ports := 2 * t.N
	// place decides on a port and those below it, of which so many are still free to go on card 0.
	var place func(port, free int, m Mask, into [2]float64)
	place = func(port, free int, m Mask, into [2]float64) {
		if free < 0 || free > port+1 || !hopeful(into) {
			return
		}
		if port < 0 {
			visit(m, into)
			return
		}
		// The paths between this port and the terminals that each card has so far.
		to := [2]float64{t.Paths(port, t.Endpoint(0)), t.Paths(port, t.Endpoint(1))}
		from := [2]float64{t.Paths(t.Endpoint(0), port), t.Paths(t.Endpoint(1), port)}
		for placed := port + 1; placed < ports; placed++ {
			to[m.Card(placed)] += t.Paths(port, placed)
			from[m.Card(placed)] += t.Paths(placed, port)
		}
		ifOnCard1 := [2]float64{into[0] + to[0], into[1] + from[0]}
		ifOnCard0 := [2]float64{into[0] + from[1], into[1] + to[1]}
		place(port-1, free, m, ifOnCard1)
		place(port-1, free-1, m|1<<port, ifOnCard0)
	}
	betweenEndpoints := [2]float64{t.Paths(t.Endpoint(1), t.Endpoint(0)), t.Paths(t.Endpoint(0), t.Endpoint(1))}
	place(ports-1, t.N, 0, betweenEndpoints)
}
