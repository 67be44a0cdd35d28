package ports

import (
	"math/bits"

	"github.com/netdse/netdse/simcore/topology/twin"
)

// cards is the graph of a torus's cards, which can be rewired. Each worker needs its own.
type cards struct {
	*shortest
	// peers holds, for each card, the n cards that its cables lead to.
	peers             []int32
	seen, fresh, next []uint64
}

func (s *shortest) newCards() *cards {
	count := 2 * int(s.Nodes())
	words := func() []uint64 { return make([]uint64, count) }
	return &cards{shortest: s, peers: make([]int32, count*s.n), seen: words(), fresh: words(), next: words()}
}

// distances returns the sum of the lengths of the flows' shortest paths, and the longest between any two cards. It
// searches from 64 cards at a time, one to a bit.
func (c *cards) distances(masks []twin.Mask) (sum float64, diameter int) {
	c.wire(masks)
	for first := 0; first < len(c.seen); first += 64 {
		clear(c.seen)
		clear(c.fresh)
		starts := min(64, len(c.seen)-first)
		for bit := range starts {
			c.seen[first+bit], c.fresh[first+bit] = 1<<bit, 1<<bit
		}
		for distance, left := 1, starts*(len(c.seen)-1); left > 0; distance++ {
			pairs := c.spread()
			weight := float64(c.flows.Uniform * float64(pairs))
			for _, flow := range c.listed[first/64] {
				weight += float64(flow.Weight * float64(c.fresh[flow.Dst]>>(flow.Src&63)&1))
			}
			sum += float64(weight * float64(distance))
			diameter = max(diameter, distance)
			left -= pairs
		}
	}
	return twin.Tidy(sum), diameter
}

func (c *cards) wire(masks []twin.Mask) {
	for node, mask := range masks {
		slots := [2]int{2 * node * c.n, (2*node + 1) * c.n}
		for port, far := range c.neighbours[2*c.n*node:][:2*c.n] {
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
		reached := fresh[card^1]
		for _, peer := range peers[card*n:][:n] {
			reached |= fresh[peer]
		}
		reached &^= seen[card]
		next[card], seen[card] = reached, seen[card]|reached
		pairs += bits.OnesCount64(reached)
	}
	c.fresh = next
	c.next = fresh
	return pairs
}
