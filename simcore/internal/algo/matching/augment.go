package matching

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/heap"
)

// search finds the cheapest alternating path from a node by Dijkstra's method, where an arc costs what the prices at
// its ends exceed its weight by. The path ends at a far node that is free, or at a near one that is better left
// unmatched. It then moves the prices so that the path costs nothing.
func (s *Solver) search(start int32) {
	s.queue = s.queue[:0]
	s.reached = s.reached[:0]
	s.cheapest = math.Inf(1)
	s.reach(start, 0, none)
	for len(s.queue) > 0 && s.queue[0].Key < s.cheapest-tolerance {
		next := s.queue.Pop()
		n := &s.nodes[next.Value]
		if next.Key > n.distance { // it has been reached by a shorter way since
			continue
		}
		for _, i := range n.arcs {
			a := &s.arcs[i]
			if n.side == s.near {
				s.reach(a.to, n.distance+max(0, n.price+s.nodes[a.to].price-a.weight), i)
			} else {
				s.reach(a.from, n.distance, i)
			}
		}
		s.Work += len(n.arcs)
	}
	s.movePrices()
}

// reach records a way to a node, if it is the shortest so far and could still lead to the cheapest path.
func (s *Solver) reach(i int32, distance float64, via int32) {
	n := &s.nodes[i]
	if distance >= min(n.distance, s.cheapest)-tolerance {
		return
	}
	if math.IsInf(n.distance, 1) {
		s.reached = append(s.reached, i)
	}
	n.distance = distance
	n.via = via
	if n.side == s.near && distance+n.price < s.cheapest {
		s.end = i
		s.cheapest = distance + n.price
	} else if n.side != s.near && n.free > 0 {
		s.end = i
		s.cheapest = distance
	}
	s.queue.Push(heap.Entry[float64, int32]{Key: distance, Value: i})
}

func (s *Solver) movePrices() {
	for _, i := range s.reached {
		n := &s.nodes[i]
		gap := max(0, s.cheapest-n.distance)
		if n.side == s.near {
			n.price -= gap
		} else {
			n.price += gap
		}
		n.distance = math.Inf(1)
	}
}

// previous returns the node from which the search came to another.
func (s *Solver) previous(i int32) int32 {
	a := &s.arcs[s.nodes[i].via]
	if s.nodes[i].side == s.near {
		return a.to
	}
	return a.from
}

// augment matches start as often as the path to end allows: it takes the arcs that the path follows forwards, and gives
// up those that it follows backwards.
func (s *Solver) augment(start, end int32) {
	if end == start {
		s.nodes[start].price = 0
		return
	}
	amount := s.nodes[start].free
	if s.nodes[end].side != s.near {
		amount = min(amount, s.nodes[end].free)
	}
	for i := end; i != start; i = s.previous(i) {
		if s.nodes[i].side == s.near {
			amount = min(amount, s.arcs[s.nodes[i].via].taken)
		}
	}
	for i := end; i != start; i = s.previous(i) {
		if s.nodes[i].side == s.near {
			s.take(s.nodes[i].via, -amount)
		} else {
			s.take(s.nodes[i].via, amount)
		}
	}
}

// take changes how often an arc is taken.
func (s *Solver) take(index, change int32) {
	a := &s.arcs[index]
	far := &s.nodes[a.to]
	if a.taken == 0 {
		far.arcs = append(far.arcs, index)
	}
	a.taken += change
	if a.taken == 0 {
		far.arcs = slices.DeleteFunc(far.arcs, func(listed int32) bool { return listed == index })
	}
	s.nodes[a.from].free -= change
	far.free -= change
}
