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

// History returns pairs of the designs simulated and the hypervolume of their front, as a fraction of the last. Each objective
// is scaled to its range on the final front, and the reference point lies as far again beyond it, so that early finds count.
// It also returns the share of a baseline alone, if that is not nil. The history is nil where the exact volume would take too long.
func History(finds []Find, simulated int, baseline []float64) (history [][2]float64, ofBaseline float64) {
	const steps, mostWork = 100, 3e7
	if len(finds) == 0 {
		return nil, 0
	}
	finds = slices.SortedStableFunc(slices.Values(finds), func(a, b Find) int { return cmp.Compare(a.After, b.After) })
	points := make([][]float64, len(finds))
	for i, f := range finds {
		points[i] = f.Point
	}
	final := search.Fronts(points)[0]
	reference := make([]float64, len(points[0]))
	for axis := range reference {
		best, worst := math.Inf(1), math.Inf(-1)
		for _, i := range final {
			best = min(best, points[i][axis])
			worst = max(worst, points[i][axis])
		}
		reference[axis] = worst + cmp.Or(worst-best, math.Abs(best), 1)
	}
	work := math.Pow(float64(len(final)), float64(len(reference)-1))
	if work > mostWork {
		return nil, 0
	}
	var front [][]float64
	stride := math.Ceil(float64(simulated) / min(steps, mostWork/work))
	next := 0.0
	for i, f := range finds {
		if !slices.ContainsFunc(front, func(p []float64) bool { return search.Dominates(p, f.Point) || slices.Equal(p, f.Point) }) {
			front = append(slices.DeleteFunc(front, func(p []float64) bool { return search.Dominates(f.Point, p) }), f.Point)
		}
		if i == len(finds)-1 || float64(f.After) >= next && finds[i+1].After > f.After {
			history = append(history, [2]float64{float64(f.After), search.Hypervolume(front, reference)})
			next = float64(f.After) + stride
		}
	}
	last := history[len(history)-1]
	history = append(history, [2]float64{max(float64(simulated), last[0]), last[1]})
	for i := range history {
		history[i][1] /= last[1]
	}
	if baseline != nil {
		ofBaseline = search.Hypervolume([][]float64{baseline}, reference) / last[1]
	}
	return history, ofBaseline
}
