package matching

import (
	"math"
	"math/rand/v2"
	"testing"
)

// heaviestByTrial takes each edge as often as it can be, in every way.
func heaviestByTrial(edges []Edge, rows, columns []int32) (best float64) {
	if len(edges) == 0 {
		return 0
	}
	e := edges[0]
	best = heaviestByTrial(edges[1:], rows, columns)
	if rows[e.Row] > 0 && columns[e.Column] > 0 {
		rows[e.Row]--
		columns[e.Column]--
		best = max(best, e.Weight+heaviestByTrial(edges, rows, columns))
		rows[e.Row]++
		columns[e.Column]++
	}
	return best
}

func TestTheHeaviestMatchingIsThatOfAnExhaustiveSearch(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		rows := make([]int32, 4)
		columns := make([]int32, 4)
		for i := range rows {
			rows[i] = 1 + r.Int32N(3)
			columns[i] = 1 + r.Int32N(3)
		}
		solver := NewSolver(rows, columns)
		for _, levels := range []int{1, 3, 1000} {
			var edges []Edge
			for _, pair := range r.Perm(16)[:1+r.IntN(12)] {
				weight := float64(1+r.IntN(levels)) / float64(levels)
				edges = append(edges, Edge{Row: int32(pair / 4), Column: int32(pair % 4), Weight: weight})
			}
			want := heaviestByTrial(edges, rows, columns)
			got := solver.Heaviest(edges, math.MaxInt)
			ceiling := solver.Ceiling(edges)
			if math.Abs(got-want) > 1e-9 || ceiling < want-1e-9 {
				t.Fatalf("%v among %v and %v weighs %v under a ceiling of %v, want %v", edges, rows, columns, got, ceiling, want)
			}
		}
	}
}
