package insight

import (
	"cmp"
	"math"
	"slices"

	"github.com/netdse/netdse/search"
)

// Find is a feasible design's objectives, all minimised, and how many designs had been simulated with it.
type Find struct {
	After int
	Point []float64
}

// History returns pairs of the designs simulated and the hypervolume of their front, as a fraction of the last. Each
// objective is scaled to its range on the final front, and the reference point lies as far again beyond it, so that
// early finds count. It also returns the share of a baseline alone, if that is not nil. The history is nil where the
// exact volume would take too long.
func History(finds []Find, simulated int, baseline []float64) (history [][2]float64, ofBaseline float64) {
	const steps, mostWork = 100, 3e7
	if len(finds) == 0 {
		return nil, 0
	}
	finds = slices.SortedStableFunc(slices.Values(finds), func(a, b Find) int { return cmp.Compare(a.After, b.After) })
	final := frontOf(finds)
	reference := referencePoint(final)
	work := math.Pow(float64(len(final)), float64(len(reference)-1))
	if work > mostWork {
		return nil, 0
	}
	stride := math.Ceil(float64(simulated) / min(steps, mostWork/work))
	var front [][]float64
	var due, volume float64
	for i, f := range finds {
		front = withPoint(front, f.Point)
		after := float64(f.After)
		isLast := i == len(finds)-1
		if isLast || after >= due && finds[i+1].After > f.After {
			volume = search.Hypervolume(front, reference)
			history = append(history, [2]float64{after, volume})
			due = after + stride
		}
	}
	end := max(simulated, finds[len(finds)-1].After)
	history = append(history, [2]float64{float64(end), volume})
	for i := range history {
		history[i][1] /= volume
	}
	if baseline != nil {
		ofBaseline = search.Hypervolume([][]float64{baseline}, reference) / volume
	}
	return history, ofBaseline
}

// frontOf returns the points that no other find dominates.
func frontOf(finds []Find) (front [][]float64) {
	points := make([][]float64, len(finds))
	for i, f := range finds {
		points[i] = f.Point
	}
	for _, i := range search.Fronts(points)[0] {
		front = append(front, points[i])
	}
	return front
}

// referencePoint lies as far beyond a front as that is wide, in each objective.
func referencePoint(front [][]float64) []float64 {
	reference := make([]float64, len(front[0]))
	for axis := range reference {
		best := math.Inf(1)
		worst := math.Inf(-1)
		for _, point := range front {
			best = min(best, point[axis])
			worst = max(worst, point[axis])
		}
		reference[axis] = worst + cmp.Or(worst-best, math.Abs(best), 1)
	}
	return reference
}

// withPoint returns the front that results from offering a front one more point.
func withPoint(front [][]float64, point []float64) [][]float64 {
	asGood := func(p []float64) bool { return search.Dominates(p, point) || slices.Equal(p, point) }
	if slices.ContainsFunc(front, asGood) {
		return front
	}
	front = slices.DeleteFunc(front, func(p []float64) bool { return search.Dominates(point, p) })
	return append(front, point)
}
