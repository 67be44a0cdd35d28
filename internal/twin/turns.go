package twin

import "math"

// Turns counts the paths through a twin by where they enter and where they leave. Its terminals are the 2n
// ports, followed by an endpoint that is fixed to card 0 and one that is fixed to card 1.
type Turns struct {
	N     int
	paths []float64
}

// NewTurns returns empty counts for a twin with 2n ports.
func NewTurns(n int) Turns { return Turns{N: n, paths: make([]float64, (2*n+2)*(2*n+2))} }

// Endpoint returns the terminal of the endpoint on a card.
func (t Turns) Endpoint(card int) int { return 2*t.N + card }

// Add counts paths from one terminal to another.
func (t Turns) Add(from, to int, paths float64) { t.paths[from*(2*t.N+2)+to] += paths }

// Paths returns the count from one terminal to another.
func (t Turns) Paths(from, to int) float64 { return t.paths[from*(2*t.N+2)+to] }

// Crossings is what one wiring puts on the internal link.
type Crossings struct {
	// Into counts the paths that cross into each card.
	Into [2]float64
	// Transit counts those of them that neither start nor end at the twin.
	Transit float64
}

// Total returns the paths in both directions.
func (c Crossings) Total() float64 { return c.Into[0] + c.Into[1] }

// Cross returns the paths that cross between the cards under a wiring.
func (t Turns) Cross(m Mask) (c Crossings) {
	var buffers [2][32]int
	cards := [2][]int{buffers[0][:0], buffers[1][:0]}
	for port := range 2 * t.N {
		cards[m.Card(port)] = append(cards[m.Card(port)], port)
	}
	for card, ports := range cards {
		own, far := t.Endpoint(card), t.Endpoint(1-card)
		local := t.Paths(far, own)
		var transit float64
		for _, from := range cards[1-card] {
			row := t.paths[from*(2*t.N+2):]
			for _, to := range ports {
				transit += row[to]
			}
			local += row[own]
		}
		for _, to := range ports {
			local += t.Paths(far, to)
		}
		c.Into[card] = transit + local
		c.Transit += transit
	}
	return c
}

// Less reports whether count a is below b by more than rounding.
func Less(a, b float64) bool { return a < b-1e-12*math.Abs(a) }

// Best returns the wiring with the fewest crossings, and the lowest mask among equals. It tries every wiring,
// abandoning a partial one as soon as it is no better than the best so far.
func (t Turns) Best() (Mask, float64) {
	ports := 2 * t.N
	both := func(a, b int) float64 { return t.Paths(a, b) + t.Paths(b, a) }
	best, fewest := Mask(0), math.Inf(1)
	var place func(port, free int, m Mask, crossings float64)
	place = func(port, free int, m Mask, crossings float64) {
		if free < 0 || free > port+1 || !Less(crossings, fewest) {
			return
		}
		if port < 0 {
			best, fewest = m, crossings
			return
		}
		toCard := [2]float64{both(port, t.Endpoint(0)), both(port, t.Endpoint(1))}
		for placed := port + 1; placed < ports; placed++ {
			toCard[m.Card(placed)] += both(port, placed)
		}
		place(port-1, free, m, crossings+toCard[0])
		place(port-1, free-1, m|1<<port, crossings+toCard[1])
	}
	place(ports-1, t.N, 0, both(t.Endpoint(0), t.Endpoint(1)))
	return best, fewest
}
