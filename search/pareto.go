package search

import (
	"cmp"
	"slices"
	"sort"
)

// Dominates reports whether a is nowhere above b and somewhere below it.
func Dominates(a, b []float64) bool {
	below := false
	for i := range a {
		if a[i] > b[i] {
			return false
		}
		below = below || a[i] < b[i]
	}
	return below
}

// Fronts sorts points, all of whose objectives are minimised, into Pareto fronts. It returns the indices in each
// front, the best front first. Equal points share a front.
//
// This is the efficient non-dominated sort with binary search of Zhang, Tian, Cheng and Jin (2015).
func Fronts(points [][]float64) (fronts [][]int) {
	order := make([]int, len(points))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return slices.Compare(points[a], points[b]) })
	for _, i := range order {
		f := sort.Search(len(fronts), func(f int) bool {
			for _, other := range slices.Backward(fronts[f]) { // the latest are the likeliest to dominate it
				if Dominates(points[other], points[i]) {
					return false
				}
			}
			return true
		})
		if f == len(fronts) {
			fronts = append(fronts, nil)
		}
		fronts[f] = append(fronts[f], i)
	}
	return fronts
}

// Hypervolume returns the exact volume between the points and a reference point that bounds them from above.
// Points beyond the reference add nothing. It takes time n^(d-1) for n points of d objectives.
func Hypervolume(points [][]float64, reference []float64) float64 {
	var inside [][]float64
	for _, p := range points {
		if Dominates(p, reference) {
			inside = append(inside, p)
		}
	}
	return sweep(inside, reference)
}

// sweep adds up slabs along the last axis.
func sweep(points [][]float64, reference []float64) (volume float64) {
	axis := len(reference) - 1
	points = slices.Clone(points)
	slices.SortFunc(points, func(a, b []float64) int { return cmp.Compare(a[axis], b[axis]) })
	base := 0.0 // what the points so far cover in the other axes
	for i, p := range points {
		top := reference[axis]
		if i+1 < len(points) {
			top = points[i+1][axis]
		}
		switch {
		case axis == 0:
			base = 1
		case axis == 1:
			base = max(base, reference[0]-p[0])
		case top > p[axis]:
			base = sweep(points[:i+1], reference[:axis])
		}
		volume += float64(base * (top - p[axis]))
	}
	return volume
}
