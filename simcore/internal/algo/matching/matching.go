// Package matching finds the heaviest matching of a bipartite graph whose nodes may each be matched several times.
package matching

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/heap"
)

// Edge joins a row and a column. It may be taken as often as both allow.
type Edge struct {
	Row, Column int32
	Weight      float64
}

// The two sides of the graph.
const (
	rowSide = iota
	columnSide
)

const (
	none = -1
	// tolerance is the difference in weight below which rounding errors are taken to be the cause.
	tolerance = 1e-12
)

// Solver solves one problem after another on the same rows and columns. Each takes time only for its own edges.
type Solver struct {
	// Work counts the edges looked at so far.
	Work int

	capacities [2][]int32 // by side, then by row or column
	nodeOf     [2][]int32 // likewise: its place in nodes, or none
	nodes      []node
	arcs       []arc
	near       int // the side from which searches start

	// The state of a search.
	queue    heap.Min[float64, int32] // of nodes, by distance
	reached  []int32
	end      int32   // of the cheapest path so far
	cheapest float64 // its cost
}

// node is a row or a column that has edges.
type node struct {
	side int
	id   int32
	free int32 // how many more times it may be matched
	// arcs lists all that it has if it is on the near side, and otherwise those that are taken.
	arcs []int32
	// price is the dual variable. Those at an arc's ends add up to its weight, or to more if it is not taken.
	price float64

	distance float64
	via      int32 // the arc by which the search came
}

// arc is an edge that leads from the near side to the far one.
type arc struct {
	from, to, taken int32
	weight          float64
}

// NewSolver takes the number of times that each row and each column may be matched.
func NewSolver(rows, columns []int32) *Solver {
	s := &Solver{capacities: [2][]int32{rowSide: rows, columnSide: columns}}
	for side, capacities := range s.capacities {
		s.nodeOf[side] = slices.Repeat([]int32{none}, len(capacities))
	}
	return s
}

// Ceiling returns a weight that no matching exceeds, in linear time: that of every node of one side taking its heaviest
// edge every time.
func (s *Solver) Ceiling(edges []Edge) float64 {
	s.load(edges)
	for _, a := range s.arcs {
		s.nodes[a.from].price = max(s.nodes[a.from].price, a.weight)
		s.nodes[a.to].price = max(s.nodes[a.to].price, a.weight)
	}
	var sums [2]float64
	for _, n := range s.nodes {
		sums[n.side] += float64(float64(n.free) * n.price)
	}
	return min(sums[rowSide], sums[columnSide])
}

// Heaviest returns the weight of the heaviest matching, by the Hungarian method with shortest augmenting paths. Once
// Work passes the limit it returns that of the matching found so far.
func (s *Solver) Heaviest(edges []Edge, limit int) (weight float64) {
	s.load(edges)
	s.orient()
	for i := range int32(len(s.nodes)) {
		n := &s.nodes[i]
		if n.side != s.near {
			continue
		}
		for _, a := range n.arcs {
			n.price = max(n.price, s.arcs[a].weight-s.nodes[s.arcs[a].to].price)
		}
		for n.free > 0 && n.price > tolerance && s.Work <= limit {
			s.search(i)
			s.augment(i, s.end)
		}
	}
	for _, a := range s.arcs {
		weight += float64(float64(a.taken) * a.weight)
	}
	return weight
}

// load replaces the last problem.
func (s *Solver) load(edges []Edge) {
	for _, n := range s.nodes {
		s.nodeOf[n.side][n.id] = none
	}
	s.nodes = s.nodes[:0]
	s.arcs = s.arcs[:0]
	for _, e := range edges {
		s.arcs = append(s.arcs, arc{from: s.node(rowSide, e.Row), to: s.node(columnSide, e.Column), weight: e.Weight})
	}
}

// node returns the place of a row or a column, which it adds if it is new.
func (s *Solver) node(side int, id int32) int32 {
	if s.nodeOf[side][id] == none {
		place := len(s.nodes)
		s.nodeOf[side][id] = int32(place)
		s.nodes = slices.Grow(s.nodes, 1)[:place+1]
		reused := s.nodes[place].arcs[:0]
		s.nodes[place] = node{side: side, id: id, free: s.capacities[side][id], arcs: reused, distance: math.Inf(1)}
	}
	return s.nodeOf[side][id]
}

// orient makes the side with the smaller capacity the near one. Searches from there seldom fail, and a failure is what
// takes long.
func (s *Solver) orient() {
	var capacity [2]int
	for _, n := range s.nodes {
		capacity[n.side] += int(n.free)
	}
	s.near = rowSide
	if capacity[columnSide] < capacity[rowSide] {
		s.near = columnSide
	}
	for i := range s.arcs {
		a := &s.arcs[i]
		if s.near == columnSide {
			a.from, a.to = a.to, a.from
		}
		s.nodes[a.from].arcs = append(s.nodes[a.from].arcs, int32(i))
	}
}
