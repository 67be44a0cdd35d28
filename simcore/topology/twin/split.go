package twin

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Split gives the card of each port. Unlike a Mask it serves a twin of any size.
type Split []uint8

// Split returns the wiring of 2n ports as a Split.
func (m Mask) Split(n int) Split {
	s := make(Split, 2*n)
	for port := range s {
		s[port] = uint8(m.Card(port))
	}
	return s
}

// Halves returns the split that puts the first n of 2n ports on card 0.
func Halves(n int) Split { return append(make(Split, n), slices.Repeat(Split{1}, n)...) }

// Mask returns a split of at most 64 ports as a Mask.
func (s Split) Mask() (m Mask) {
	for port, card := range s {
		m |= Mask(1-card) << port
	}
	return m
}

// Ports lists the ports on card 0.
func (s Split) Ports() (ports []int) {
	for port, card := range s {
		if card == 0 {
			ports = append(ports, port)
		}
	}
	return ports
}

// putPort0OnCard0 swaps the cards if that is needed.
func (s Split) putPort0OnCard0() {
	first := s[0]
	for port := range s {
		s[port] ^= first
	}
}

// Aim says whether a search wants the fewest crossings or the most.
type Aim float64

// The aims.
const (
	Fewest Aim = 1
	Most   Aim = -1
)

// Into returns the paths that cross into each card under a split.
func (t Turns) Into(s Split) (into [2]float64) {
	cards := append(slices.Clip(s), 0, 1) // the endpoints follow the ports
	for from, a := range cards {
		for to, b := range cards {
			if a != b {
				into[b] += t.Paths(from, to)
			}
		}
	}
	return into
}

// Cut returns the paths that cross either way under a split.
func (t Turns) Cut(s Split) float64 {
	into := t.Into(s)
	return into[0] + into[1]
}

// Improve changes a split by the passes of Kernighan and Lin (1970) until they gain nothing.
func (t Turns) Improve(s Split, aim Aim) {
	for t.pass(s, aim) {
	}
}

// pass moves every port, from each card in turn, and keeps the moves up to its best moment. It reports whether that
// has improved the split.
func (t Turns) pass(s Split, aim Aim) (improved bool) {
	cards := append(slices.Clone(s), 0, 1)
	trial := cards[:len(s):len(s)]
	// pull is what a port gains, on account of one other terminal, by changing card.
	pull := func(port, other int) float64 {
		if cards[port] == cards[other] {
			return -float64(float64(aim) * t.between(port, other))
		}
		return float64(float64(aim) * t.between(port, other))
	}
	gain := make([]float64, len(s))
	for port := range s {
		for other := range cards {
			if other != port {
				gain[port] += pull(port, other)
			}
		}
	}
	least := float64(aim) * t.Cut(s)
	reached := least
	moved := make([]bool, len(s))
	for step := range s {
		pick := bestMove(trial, uint8(step%2), gain, moved)
		reached -= gain[pick]
		moved[pick] = true
		cards[pick] = 1 - cards[pick]
		for port := range s {
			gain[port] += 2 * pull(port, pick)
		}
		balanced := step%2 == 1
		if !balanced || !Less(reached, least) {
			continue
		}
		// The running sum gathers rounding errors, so a gain is counted again before it is believed.
		if exact := float64(aim) * t.Cut(trial); Less(exact, least) {
			least = exact
			improved = true
			copy(s, trial)
		}
	}
	return improved
}

// bestMove returns the port of a card that gains most by leaving it, of those that have not moved.
func bestMove(s Split, card uint8, gain []float64, moved []bool) int {
	pick := -1
	for port := range s {
		if !moved[port] && s[port] == card && (pick < 0 || gain[port] > gain[pick]) {
			pick = port
		}
	}
	return pick
}

// ExhaustivePorts is the size of the largest switch whose every split is tried.
const ExhaustivePorts = 20

// Extreme returns a switch's split with the fewest crossings or the most, with port 0 on card 0. For a larger one
// than ExhaustivePorts it is the best of several improved random splits.
func (t Turns) Extreme(aim Aim) (best Split) {
	least := math.Inf(1)
	if 2*t.N <= ExhaustivePorts {
		for m := range Wirings(t.N, false) {
			if cost := float64(aim) * t.Cross(m).Total(); Less(cost, least) {
				best = m.Split(t.N)
				least = cost
			}
		}
		return best
	}
	const starts = 24
	rng := rand.New(rand.NewPCG(1, 1))
	for start := range starts {
		s := Halves(t.N)
		if start > 0 {
			rng.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
		}
		t.Improve(s, aim)
		if cost := float64(aim) * t.Cut(s); Less(cost, least) {
			best = s
			least = cost
		}
	}
	best.putPort0OnCard0()
	return best
}
