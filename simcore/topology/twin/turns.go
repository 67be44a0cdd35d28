package twin

import (
	"hash/maphash"
	"math"
	"slices"
)

// Turns counts the paths through a twin by where they enter and where they leave. Its terminals are the 2n
// ports, followed by an endpoint that is fixed to card 0 and one that is fixed to card 1.
type Turns struct {
	// N is the number of ports on each card.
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

// between returns the count in both directions.
func (t Turns) between(a, b int) float64 { return t.Paths(a, b) + t.Paths(b, a) }

// Leaving returns the paths that leave by a terminal.
func (t Turns) Leaving(to int) (paths float64) {
	for from := range 2*t.N + 2 {
		paths += t.Paths(from, to)
	}
	return paths
}

// Entering returns the paths that enter by a terminal.
func (t Turns) Entering(from int) (paths float64) {
	for to := range 2*t.N + 2 {
		paths += t.Paths(from, to)
	}
	return paths
}

// Sum returns new counts that add up those of one or more twins.
func Sum(twins ...Turns) Turns {
	sum := NewTurns(twins[0].N)
	for _, t := range twins {
		for i, paths := range t.paths {
			sum.paths[i] += paths
		}
	}
	return sum
}

// Kinds returns the distinct counts among many twins', and the index of each twin's.
func Kinds(twins []Turns) (kinds []Turns, of []int) {
	seed := maphash.MakeSeed()
	byHash := map[uint64]int{}
	of = make([]int, len(twins))
	for i, t := range twins {
		var hash maphash.Hash
		hash.SetSeed(seed)
		for place, paths := range t.paths {
			if paths != 0 {
				maphash.WriteComparable(&hash, [2]uint64{uint64(place), math.Float64bits(paths)})
			}
		}
		kind, known := byHash[hash.Sum64()]
		if !known || !slices.Equal(kinds[kind].paths, t.paths) {
			kind = len(kinds)
			kinds = append(kinds, t)
			byHash[hash.Sum64()] = kind
		}
		of[i] = kind
	}
	return kinds, of
}

// Crossings is what one wiring puts on the internal link.
type Crossings struct {
	// Into counts the paths that cross into each card.
	Into [2]float64
	// Of those, Transit pass through the twin, Start and End have one end at it, and Local have both.
	Transit, Start, End, Local float64
}

// Total returns the paths in both directions.
func (c Crossings) Total() float64 { return c.Into[0] + c.Into[1] }

// Peak returns the paths in the busier direction.
func (c Crossings) Peak() float64 { return max(c.Into[0], c.Into[1]) }

// Cross returns the paths that cross between the cards under a wiring.
func (t Turns) Cross(m Mask) (c Crossings) {
	var cards [2][32]uint8 // the ports of each
	var count [2]int
	for port := range 2 * t.N {
		card := m.Card(port)
		cards[card][count[card]] = uint8(port)
		count[card]++
	}
	for card := range 2 {
		ports := cards[card][:t.N]
		own := t.Endpoint(card)
		far := t.Endpoint(1 - card)
		var transit, start, end float64
		for i, from := range cards[1-card][:t.N] {
			row := t.paths[int(from)*(2*t.N+2):]
			var onward float64 // a sum of its own, so that the rows overlap in the processor
			for _, to := range ports {
				onward += row[to]
			}
			transit += onward
			start += t.Paths(far, int(ports[i]))
			end += row[own]
		}
		local := t.Paths(far, own)
		c.Into[card] = transit + start + end + local
		c.Transit += transit
		c.Start += start
		c.End += end
		c.Local += local
	}
	return c
}
