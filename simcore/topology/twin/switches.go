package twin

import "slices"

// NewSwitchContest compares the splits of switches whose internal links are so many times as wide as the others.
func NewSwitchContest(switches []Turns, width float64) Contest {
	c := Contest{Total: Sum(switches...)}
	c.Kinds, _ = Kinds(switches)
	for _, kind := range c.Kinds {
		for port := range 2 * kind.N {
			c.Floor = max(c.Floor, width*kind.Leaving(port), width*kind.Entering(port))
		}
	}
	return c
}

// BestSplit returns the split of switches with the least load, and among equals the fewest crossings, with port 0 on
// card 0. For more than ExhaustivePorts it starts from the fewest crossings, and exchanges ports while that relieves
// the busiest links.
func (c Contest) BestSplit() Split {
	const budget = 1 << 27
	n := c.Total.N
	if 2*n <= ExhaustivePorts {
		return c.Leaders(Wirings(n, false), 1)[0].Mask.Split(n)
	}
	best := c.Total.Extreme(Fewest)
	least := c.splitLoad(best)
	split := slices.Clone(best)
	workPerExchange := len(c.Kinds) * 8 * n * n
	for range budget / workPerExchange {
		if !Less(c.Floor, least) || !c.relieve(split, least) {
			break
		}
		if load := c.splitLoad(split); Less(load, least) {
			best = slices.Clone(split)
			least = load
		}
	}
	best.putPort0OnCard0()
	return best
}

// splitLoad is Standing.Load for a split.
func (c Contest) splitLoad(s Split) float64 {
	load := c.Floor
	for _, kind := range c.Kinds {
		into := kind.Into(s)
		load = max(load, into[0], into[1])
	}
	return load
}

// relieve makes the exchange of two ports that most lowers the sum of the eighth powers of the loads, and reports
// whether any does. Unlike their maximum, that sum falls when one of several equally busy links is relieved. The loads
// are taken as multiples of scale.
func (c Contest) relieve(s Split, scale float64) bool {
	cost := func(paths float64) float64 {
		square := paths / scale * (paths / scale)
		return float64(square * square * (square * square))
	}
	var ports [2][]int // by card
	for port, card := range s {
		ports[card] = append(ports[card], port)
	}
	n := c.Total.N
	var before float64
	after := make([]float64, n*n) // by the port of card 0, and then by that of card 1
	for _, kind := range c.Kinds {
		to, from := kind.byCard(s)
		into := kind.Into(s)
		before += cost(into[0]) + cost(into[1])
		for i, a := range ports[0] {
			for j, b := range ports[1] {
				both := kind.between(a, b)
				into1 := into[1] - to[a][1] - from[b][0] + to[b][1] + from[a][0] + both
				into0 := into[0] - from[a][1] - to[b][0] + from[b][1] + to[a][0] + both
				after[i*n+j] += cost(into1) + cost(into0)
			}
		}
	}
	pick := slices.Index(after, slices.Min(after))
	if !Less(after[pick], before) {
		return false
	}
	s[ports[0][pick/n]] = 1
	s[ports[1][pick%n]] = 0
	return true
}

// byCard returns, for each port and card, the paths from that port to the card's other ports, and from those to it.
func (t Turns) byCard(s Split) (to, from [][2]float64) {
	to = make([][2]float64, len(s))
	from = make([][2]float64, len(s))
	for a := range s {
		for b := range s {
			if a != b {
				to[a][s[b]] += t.Paths(a, b)
				from[b][s[a]] += t.Paths(a, b)
			}
		}
	}
	return to, from
}
