package ports

import (
	"math/bits"

	"github.com/netdse/netdse/simcore/topology/twin"
)

// cards is the graph of a torus's cards, which can be rewired. Each worker needs its own.
type cards struct {
	routing *shortest
	// n is the number of cables of a card, and peers holds for each card the n cards that these lead to.
	n     int
	peers []int32
	// A search has a bit for each of its starts. By card, seen holds the starts that have reached it, fresh those that
	// did so in the last step, and next is room for those of the coming step.
	seen, fresh, next []uint64
}

func (s *shortest) newCards() *cards {
	count := 2 * int(s.torus.shape.Nodes())
	return &cards{
		routing: s,
		n:       s.torus.n,
		peers:   make([]int32, count*s.torus.n),
		seen:    make([]uint64, count),
		fresh:   make([]uint64, count),
		next:    make([]uint64, count),
	}
}

// distances returns the sum of the lengths of the flows' shortest paths, and the longest between any two cards. It
// searches from 64 cards at a time, one to a bit.
func (c *cards) distances(masks []twin.Mask) (sum float64, diameter int) {
	c.wire(masks)
	uniform := c.routing.torus.setup.flows.Uniform
	for first := 0; first < len(c.seen); first += 64 {
		clear(c.seen)
		clear(c.fresh)
		starts := min(64, len(c.seen)-first)
		for bit := range starts {
			c.seen[first+bit] = 1 << bit
			c.fresh[first+bit] = 1 << bit
		}
		left := starts * (len(c.seen) - 1) // the pairs of cards that are not yet joined
		for distance := 1; left > 0; distance++ {
			pairs := c.spread()
			weight := float64(uniform * float64(pairs))
			for _, flow := range c.routing.listed[first/64] {
				arrives := c.fresh[flow.Dst] >> (flow.Src & 63) & 1
				weight += float64(flow.Weight * float64(arrives))
			}
			sum += float64(weight * float64(distance))
			diameter = max(diameter, distance)
			left -= pairs
		}
	}
	return twin.Tidy(sum), diameter
}

// wire sets the peers. Card c of node v has the number 2v+c.
func (c *cards) wire(masks []twin.Mask) {
	for node, mask := range masks {
		slots := [2]int{2 * node * c.n, (2*node + 1) * c.n}
		for port, far := range c.routing.neighbours[2*c.n*node:][:2*c.n] {
			card := mask.Card(port)
			c.peers[slots[card]] = 2*far + int32(masks[far].Card(port^1))
			slots[card]++
		}
	}
}

// spread takes one step from the fresh cards, and returns the pairs that it joins.
func (c *cards) spread() (pairs int) {
	fresh := c.fresh
	seen := c.seen
	next := c.next
	peers := c.peers
	n := c.n
	for card := range fresh {
		reached := fresh[card^1] // over the internal link
		for _, peer := range peers[card*n:][:n] {
			reached |= fresh[peer]
		}
		reached &^= seen[card]
		next[card] = reached
		seen[card] |= reached
		pairs += bits.OnesCount64(reached)
	}
	c.fresh = next
	c.next = fresh
	return pairs
}
