package search

import (
	"cmp"
	"math"
	"slices"
)

// survive returns the best points in order: feasible ones by front and then by crowding, then the rest by
// their violation. The best of each niche is among them, as far as half of the places allow.
func survive(pool []Point, size int) []Point {
	var feasible, infeasible []Point
	var objectives [][]float64
	for _, p := range pool {
		if p.Score.Violation > 0 {
			infeasible = append(infeasible, p)
		} else {
			feasible = append(feasible, p)
			objectives = append(objectives, p.Score.Objectives)
		}
	}
	best := make([]Point, 0, len(pool))
	for _, front := range Fronts(objectives) {
		distance := crowding(objectives, front)
		slices.SortStableFunc(front, func(a, b int) int { return cmp.Compare(distance[b], distance[a]) })
		for _, i := range front {
			best = append(best, feasible[i])
		}
	}
	slices.SortStableFunc(infeasible, func(a, b Point) int { return cmp.Compare(a.Score.Violation, b.Score.Violation) })
	return keepBest(append(best, infeasible...), size)
}

// keepBest keeps so many points in their order: the first of each niche, and then the first of the others.
func keepBest(ordered []Point, size int) (kept []Point) {
	leaders := map[int]bool{}
	seen := map[string]bool{"": true} // a point without a niche leads none
	for i, p := range ordered {
		if !seen[p.Score.Niche] && len(leaders) < size/2 {
			leaders[i] = true
			seen[p.Score.Niche] = true
		}
	}
	open := size - len(leaders)
	for i, p := range ordered {
		if leaders[i] {
			kept = append(kept, p)
		} else if open > 0 {
			kept = append(kept, p)
			open--
		}
	}
	return kept
}

// crowding returns, for each point of a front, the room between its neighbours.
func crowding(points [][]float64, front []int) []float64 {
	distance := make([]float64, len(points))
	for axis := range points[front[0]] {
		order := slices.Clone(front)
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(points[a][axis], points[b][axis]) })
		first := order[0]
		last := order[len(order)-1]
		span := points[last][axis] - points[first][axis]
		if span == 0 {
			continue
		}
		distance[first] = math.Inf(1)
		distance[last] = math.Inf(1)
		for i := 1; i < len(order)-1; i++ {
			distance[order[i]] += (points[order[i+1]][axis] - points[order[i-1]][axis]) / span
		}
	}
	return distance
}
