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

// Aim says whether a search wants the fewest crossings or the most.
type Aim float64

// The aims.
const (
	Fewest Aim = 1
	Most   Aim = -1
)

// Into returns the paths that cross into each card under a split.
func (t Turns) Into(s Split) (into [2]float64) {
	cards := append(slices.Clip(s), 0, 1)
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

// Improve changes a split by the passes of Kernighan and Lin (1970) until they gain nothing. A pass moves every
// port, from each card in turn, and keeps the moves up to its best moment.
func (t Turns) Improve(s Split, aim Aim) {
	gain := make([]float64, len(s))
	moved := make([]bool, len(s))
	for cost := float64(aim) * t.Cut(s); ; {
		cards := append(slices.Clone(s), 0, 1)
		// pull is what a port gains, on account of one other terminal, by changing card.
		pull := func(port, other int) float64 {
			if cards[port] == cards[other] {
				return -float64(float64(aim) * t.between(port, other))
			}
			return float64(float64(aim) * t.between(port, other))
		}
		for port := range s {
			gain[port] = 0
			moved[port] = false
			for other := range cards {
				if other != port {
					gain[port] += pull(port, other)
				}
			}
		}
		reached, improved := cost, false
		for step := range s {
			pick := -1
			for port := range s {
				if !moved[port] && int(cards[port]) == step%2 && (pick < 0 || gain[port] > gain[pick]) {
					pick = port
				}
			}
			reached -= gain[pick]
			moved[pick] = true
			cards[pick] = 1 - cards[pick]
			for port := range s {
				gain[port] += 2 * pull(port, pick)
			}
			if step%2 == 1 && Less(reached, cost) {
				if exact := float64(aim) * t.Cut(cards[:len(s):len(s)]); Less(exact, cost) {
					cost = exact
					improved = true
					copy(s, cards)
				}
			}
		}
		if !improved {
			return
		}
	}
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
		s := append(make(Split, t.N), slices.Repeat(Split{1}, t.N)...)
		if start > 0 {
			rng.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
		}
		t.Improve(s, aim)
		if cost := float64(aim) * t.Cut(s); Less(cost, least) {
			best = s
			least = cost
		}
	}
	for port, first := 0, best[0]; port < len(best); port++ {
		best[port] ^= first
	}
	return best
}
