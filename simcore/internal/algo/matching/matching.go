// Package matching finds the heaviest matching of a bipartite graph whose nodes may each be matched several times.
package matching

import (
	"container/heap"
	"math"
	"slices"
)

// Edge joins a row and a column. It may be taken as often as both allow.
type Edge struct {
	Row, Column int32
	Weight      float64
}

const (
	none      = -1
	tolerance = 1e-12
)

// Solver solves one problem after another on the same rows and columns.
type Solver struct {
	// Work counts the edges looked at so far.
	Work int

	counts [2][]int32 // of the rows and of the columns
	index  [2][]int32 // their places in nodes, or none
	nodes  []node
	arcs   []arc
	queue  queue
	seen   []int32
}

// node is a row or a column that has edges.
type node struct {
	side  int
	id    int32
	free  int32
	arcs  []int32
	price float64 // the dual variable; those at an arc's ends add up to its weight, or to more if it is not taken

	distance float64
	via      int32 // the arc by which the search came
}

type arc struct {
	from, to, taken int32
	weight          float64
}

// NewSolver takes the number of times that each row and each column may be matched.
func NewSolver(rows, columns []int32) *Solver {
	absent := func(count int) []int32 { return slices.Repeat([]int32{none}, count) }
	return &Solver{counts: [2][]int32{rows, columns}, index: [2][]int32{absent(len(rows)), absent(len(columns))}}
}

// load replaces the last problem.
func (s *Solver) load(edges []Edge) {
	for _, n := range s.nodes {
		s.index[n.side][n.id] = none
	}
	s.nodes = s.nodes[:0]
	s.arcs = s.arcs[:0]
	for _, e := range edges {
		s.arcs = append(s.arcs, arc{from: s.nodeOf(0, e.Row), to: s.nodeOf(1, e.Column), weight: e.Weight})
	}
}

func (s *Solver) nodeOf(side int, id int32) int32 {
	if s.index[side][id] == none {
		last := len(s.nodes)
		s.index[side][id], s.nodes = int32(last), slices.Grow(s.nodes, 1)[:last+1]
		s.nodes[last] = node{side: side, id: id, free: s.counts[side][id], arcs: s.nodes[last].arcs[:0], distance: math.Inf(1)}
	}
	return s.index[side][id]
}

// Ceiling returns a weight that no matching exceeds, in linear time.
func (s *Solver) Ceiling(edges []Edge) float64 {
	s.load(edges)
	for _, a := range s.arcs {
		from, to := &s.nodes[a.from], &s.nodes[a.to]
		from.price, to.price = max(from.price, a.weight), max(to.price, a.weight)
	}
	var sums [2]float64
	for _, n := range s.nodes {
		sums[n.side] += float64(float64(n.free) * n.price)
	}
	return min(sums[0], sums[1])
}

// Heaviest returns the weight of the heaviest matching, by the Hungarian method with shortest augmenting paths. Once Work
// passes the limit it returns that of the matching found so far.
func (s *Solver) Heaviest(edges []Edge, limit int) (weight float64) {
	s.load(edges)
	var places [2]int
	for _, n := range s.nodes {
		places[n.side] += int(n.free)
	}
	smaller := 0 // searches from this side seldom fail, and a failure is what takes long
	if places[1] < places[0] {
		smaller = 1
	}
	for i := range s.arcs {
		a := &s.arcs[i]
		if smaller == 1 {
			a.from, a.to = a.to, a.from
		}
		s.nodes[a.from].arcs = append(s.nodes[a.from].arcs, int32(i))
	}
	for i := range s.nodes {
		n := &s.nodes[i]
		if n.side != smaller {
			continue
		}
		for _, a := range n.arcs {
			n.price = max(n.price, s.arcs[a].weight-s.nodes[s.arcs[a].to].price)
		}
		for n.free > 0 && n.price > tolerance && s.Work <= limit {
			s.augment(int32(i), s.search(int32(i)))
		}
	}
	for _, a := range s.arcs {
		weight += float64(float64(a.taken) * a.weight)
	}
	return weight
}

// search returns where the cheapest alternating path from a node ends: at one of the other side that is free, or at one of
// its own that is better left unmatched. It moves the prices so that the path costs nothing.
func (s *Solver) search(start int32) (end int32) {
	own, cheapest := s.nodes[start].side, math.Inf(1)
	reach := func(i int32, distance float64, via int32) {
		n := &s.nodes[i]
		if distance >= min(n.distance, cheapest)-tolerance {
			return
		}
		if math.IsInf(n.distance, 1) {
			s.seen = append(s.seen, i)
		}
		n.distance = distance
		n.via = via
		if n.side == own && distance+n.price < cheapest {
			end = i
			cheapest = distance + n.price
		} else if n.side != own && n.free > 0 {
			end = i
			cheapest = distance
		}
		heap.Push(&s.queue, queued{i, distance})
	}
	s.queue = s.queue[:0]
	s.seen = s.seen[:0]
	for reach(start, 0, none); len(s.queue) > 0 && s.queue[0].distance < cheapest-tolerance; {
		next := heap.Pop(&s.queue).(queued)
		n := &s.nodes[next.node]
		if next.distance > n.distance {
			continue
		}
		for _, i := range n.arcs {
			if a := &s.arcs[i]; n.side == own {
				reach(a.to, n.distance+max(0, n.price+s.nodes[a.to].price-a.weight), i)
			} else {
				reach(a.from, n.distance, i)
			}
		}
		s.Work += len(n.arcs)
	}
	for _, i := range s.seen {
		n := &s.nodes[i]
		if gap := max(0, cheapest-n.distance); n.side == own {
			n.price -= gap
		} else {
			n.price += gap
		}
		n.distance = math.Inf(1)
	}
	return end
}

// augment matches start as often as the path to end allows. A node of the far side lists only the arcs that are taken.
func (s *Solver) augment(start, end int32) {
	own := s.nodes[start].side
	amount := s.nodes[start].free
	if end == start {
		s.nodes[start].price = 0
		return
	}
	if s.nodes[end].side != own {
		amount = min(amount, s.nodes[end].free)
	}
	for i := end; i != start; {
		if a := s.arcs[s.nodes[i].via]; s.nodes[i].side == own {
			amount = min(amount, a.taken)
			i = a.to
		} else {
			i = a.from
		}
	}
	for i := end; i != start; {
		via, change := s.nodes[i].via, amount
		a := &s.arcs[via]
		if s.nodes[i].side == own {
			change = -amount
			i = a.to
		} else {
			i = a.from
		}
		far := &s.nodes[a.to]
		if a.taken == 0 {
			far.arcs = append(far.arcs, via)
		}
		a.taken += change
		if a.taken == 0 {
			far.arcs = slices.DeleteFunc(far.arcs, func(listed int32) bool { return listed == via })
		}
		s.nodes[a.from].free -= change
		far.free -= change
	}
}

type queued struct {
	node     int32
	distance float64
}

// queue is a heap with the nearest node first.
type queue []queued

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].distance < q[j].distance }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(item any)     { *q = append(*q, item.(queued)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
