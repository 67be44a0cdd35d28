// Package insight finds what a set of results says about its space: which parameters matter, and how the search went.
package insight

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
)

// Absent is the level of a parameter in a design that lacks it.
const Absent = -1

// Parameter gives each design one of a few levels.
type Parameter struct {
	Name   string   `json:"name"`
	Levels []string `json:"levels"`
	Of     []int    `json:"of"` // by design
}

// Response is an objective's value and 95% half-width, by design.
type Response struct{ Values, HalfWidths []float64 }

// Effect is what a parameter does to an objective.
type Effect struct {
	// Means holds the objective at each level, with the other parameters held at their average.
	Means []float64 `json:"means"`
	// None says that designs which differ in this parameter alone link all its levels, and differ no more than their
	// intervals.
	None bool `json:"none,omitempty"`
	// Rough says that there are too few designs to tell the parameters apart well.
	Rough bool `json:"rough,omitempty"`
}

// MostLevels is the limit for a parameter whose effects are found.
const MostLevels = 1000

// Effects fits, for one parameter, an additive model over the designs that have it. Positive objectives are fitted by
// their logarithm, since parameters tend to multiply them. Plain means would not do: a search samples some pairs of
// levels far more than others.
func Effects(parameters []Parameter, index int, responses []Response) (effects []Effect) {
	p := parameters[index]
	var rows []int
	for design, level := range p.Of {
		if level != Absent {
			rows = append(rows, design)
		}
	}
	fit := newFit(append([]Parameter{p}, companions(parameters, index, rows)...), rows)
	matched := matchedSets(parameters, index, rows)
	linked := linksAll(p, matched)
	for _, r := range responses {
		effects = append(effects, Effect{
			Means: fit.means(r.Values),
			None:  linked && !slices.ContainsFunc(matched, r.differs),
			Rough: fit.rough(),
		})
	}
	return effects
}

// companions returns the parameters to hold still. It leaves out one that fixes this one or is fixed by it, as a key is
// by the variable that it is computed from, and one that exists only under some of its levels. Absence becomes a level.
func companions(parameters []Parameter, index int, rows []int) (list []Parameter) {
	const mostCompanionLevels = 64
	p := parameters[index]
	for _, other := range parameters {
		held := Parameter{Of: make([]int, len(p.Of))}
		presence := Parameter{Of: make([]int, len(p.Of))}
		levels := map[int]int{}
		for _, design := range rows {
			if _, seen := levels[other.Of[design]]; !seen {
				levels[other.Of[design]] = len(levels)
				held.Levels = append(held.Levels, "")
			}
			held.Of[design] = levels[other.Of[design]]
			if other.Of[design] == Absent {
				presence.Of[design] = Absent
			}
		}
		_, lacking := levels[Absent]
		bound := fixes(p, other, rows) || fixes(other, p, rows)
		conditional := lacking && fixes(p, presence, rows)
		if len(levels) <= mostCompanionLevels && !bound && !conditional {
			list = append(list, held)
		}
	}
	return list
}

// Same reports whether two parameters divide the designs in the same way, and so say the same.
func Same(a, b Parameter) bool {
	all := make([]int, len(a.Of))
	for design := range all {
		all[design] = design
		if (a.Of[design] == Absent) != (b.Of[design] == Absent) {
			return false
		}
	}
	return fixes(a, b, all) && fixes(b, a, all)
}

// fixes reports whether, among some designs, the level of a tells that of b.
func fixes(a, b Parameter, rows []int) bool {
	seen := map[int]int{}
	for _, design := range rows {
		if level, ok := seen[a.Of[design]]; ok && level != b.Of[design] {
			return false
		}
		seen[a.Of[design]] = b.Of[design]
	}
	return true
}

// matchedSets returns the sets of designs that differ in one parameter alone, and in those that follow from it.
func matchedSets(parameters []Parameter, index int, rows []int) (sets [][]int) {
	p := parameters[index]
	others := slices.DeleteFunc(slices.Clone(parameters), func(other Parameter) bool { return fixes(p, other, rows) })
	byOthers := func(a, b int) int {
		for _, other := range others {
			if order := cmp.Compare(other.Of[a], other.Of[b]); order != 0 {
				return order
			}
		}
		return 0
	}
	sorted := slices.SortedFunc(slices.Values(rows), byOthers)
	for len(sorted) > 0 {
		size := 1
		for size < len(sorted) && byOthers(sorted[0], sorted[size]) == 0 {
			size++
		}
		set := sorted[:size]
		sorted = sorted[size:]
		if slices.ContainsFunc(set, func(design int) bool { return p.Of[design] != p.Of[set[0]] }) {
			sets = append(sets, set)
		}
	}
	return sets
}

// linksAll reports whether the sets lead from any level of a parameter to any other.
func linksAll(p Parameter, sets [][]int) bool {
	levels := simple.NewUndirectedGraph()
	for _, set := range sets {
		for _, design := range set {
			if p.Of[design] != p.Of[set[0]] {
				levels.SetEdge(simple.Edge{F: simple.Node(p.Of[set[0]]), T: simple.Node(p.Of[design])})
			}
		}
	}
	components := topo.ConnectedComponents(levels)
	return len(components) == 1 && len(components[0]) == len(p.Levels)
}

// differs reports whether the intervals of some two of the designs lie apart.
func (r Response) differs(designs []int) bool {
	const rounding = 1e-9
	// The part that all the intervals have in common runs from low to high.
	low := math.Inf(-1)
	high := math.Inf(1)
	for _, d := range designs {
		margin := r.HalfWidths[d] + float64(rounding*math.Abs(r.Values[d]))
		low = max(low, r.Values[d]-margin)
		high = min(high, r.Values[d]+margin)
	}
	return low > high
}
