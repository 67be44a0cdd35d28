package eval

import (
	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/internal/formula"
)

// standing is how a result stands to the constraints on simulated metrics, given its intervals.
type standing struct {
	// broken says that some constraint fails all over the intervals.
	broken bool
	// open is the first constraint that holds in one part of them and fails in another.
	open *constraint
}

// standing tries each constraint at the means, and at the corners of the intervals, widened by a factor.
func (g *goals) standing(r *Result, settings map[string]Setting, factor float64) (s standing) {
	atMeans := r.lookup(settings)
	for i, c := range g.constraints {
		if c.stage != metric.Simulated {
			continue
		}
		var holds, fails bool
		for _, lookup := range corners(r, c.formula.Names, factor, atMeans) {
			ok, err := c.holds(lookup)
			holds = holds || ok
			fails = fails || !ok && err == nil
		}
		s.broken = s.broken || !holds
		if holds && fails && s.open == nil {
			s.open = &g.constraints[i]
		}
	}
	return s
}

// corners returns the means, and each combination of the ends of the named metrics' intervals.
func corners(r *Result, paths []string, factor float64, atMeans formula.Lookup) []formula.Lookup {
	const most = 1 << 10
	lookups := []formula.Lookup{atMeans}
	for _, path := range paths {
		values, intervals, name := r.Find(path)
		margin := float64(factor * intervals[name])
		if margin == 0 || len(lookups) >= most {
			continue
		}
		var moved []formula.Lookup
		for _, others := range lookups {
			moved = append(moved, withValue(others, path, values[name]-margin), withValue(others, path, values[name]+margin))
		}
		lookups = moved
	}
	return append(lookups, atMeans)
}

// withValue returns a lookup in which one name has another value.
func withValue(lookup formula.Lookup, name string, value float64) formula.Lookup {
	return func(asked string) (any, error) {
		if asked == name {
			return value, nil
		}
		return lookup(asked)
	}
}
