package twin

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"
)

// Contest compares the wirings of some twins. The busiest link sets the throughput, so it decides.
type Contest struct {
	// Total sums the turns of the twins, and Kinds holds those of each different one.
	Total Turns
	Kinds []Turns
	// Floor is the paths at which an internal link is as busy as the busiest link that no wiring changes.
	Floor float64
}

// Standing is how one wiring does on all twins.
type Standing struct {
	Mask Mask
	// Load is the paths over the busier direction of the busiest internal link, or the floor if that is higher.
	Load               float64
	Transit, Crossings float64
}

// Compare puts the lower load first, then the fewer paths in transit, then the fewer of all kinds, then the lower mask.
func (s Standing) Compare(other Standing) int {
	return cmp.Or(cmp.Compare(s.Load, other.Load), cmp.Compare(s.Transit, other.Transit),
		cmp.Compare(s.Crossings, other.Crossings), cmp.Compare(s.Mask, other.Mask))
}

// Peak returns the paths in the busier direction.
func (c Crossings) Peak() float64 { return max(c.Into[0], c.Into[1]) }

// AtBest returns the standing that a wiring would have if no internal link were the busiest.
func (c Contest) AtBest(m Mask) Standing {
	all := c.Total.Cross(m)
	return Standing{Mask: m, Load: Tidy(c.Floor), Transit: Tidy(all.Transit), Crossings: Tidy(all.Total())}
}

// Stand returns the standing of a wiring.
func (c Contest) Stand(m Mask) Standing {
	s, load := c.AtBest(m), c.Floor
	for _, kind := range c.Kinds {
		load = max(load, kind.Cross(m).Peak())
	}
	s.Load = Tidy(load)
	return s
}

// Leaders returns the best so many of some wirings, in order. It gives a wiring up at the first twin that rules it out, and
// tries such twins earlier on the next.
func (c Contest) Leaders(masks iter.Seq[Mask], count int) (leaders []Standing) {
	kinds := slices.Clone(c.Kinds)
	beaten := func(s Standing) bool { return len(leaders) == count && s.Compare(leaders[count-1]) > 0 }
	for m := range masks {
		s := c.AtBest(m)
		for i := 0; i < len(kinds) && !beaten(s); i++ {
			if peak := kinds[i].Cross(m).Peak(); Less(s.Load, peak) {
				s.Load = Tidy(peak)
				kinds[i], kinds[i/8] = kinds[i/8], kinds[i]
			}
		}
		if !beaten(s) {
			at, _ := slices.BinarySearchFunc(leaders, s, Standing.Compare)
			leaders = slices.Insert(leaders, at, s)
			leaders = leaders[:min(len(leaders), count)]
		}
	}
	return leaders
}

// EachOwn returns a wiring for each kind of twin, and the load of the whole. This is the exact optimum, since a twin's
// crossings depend on its own wiring alone: the least load, and within that the fewest crossings. A kind keeps the given
// single wiring unless it gains by another. The others are those that fit, if that is not nil.
func (c Contest) EachOwn(single Mask, fits func(Mask) bool) (byKind []Mask, load float64) {
	load = c.Floor
	for _, kind := range c.Kinds {
		if peak := kind.Cross(single).Peak(); Less(load, peak) {
			load = max(load, kind.leastPeak(load, peak, fits))
		}
	}
	for _, kind := range c.Kinds {
		toBeat := math.Inf(1)
		if crossings := kind.Cross(single); !Less(load, crossings.Peak()) {
			toBeat = crossings.Total()
		}
		byKind = append(byKind, cmp.Or(kind.fewestWithin(load, toBeat, fits), single))
	}
	return byKind, Tidy(load)
}

// leastPeak returns the lowest peak of any wiring that fits, given one that is known. It stops at one that is low enough.
func (t Turns) leastPeak(enough, known float64, fits func(Mask) bool) float64 {
	hopeful := func(into [2]float64) bool { return Less(enough, known) && Less(max(into[0], into[1]), known) }
	t.explore(hopeful, func(m Mask, into [2]float64) {
		if fits == nil || fits(m) {
			known = max(into[0], into[1])
		}
	})
	return known
}

// fewestWithin returns the wiring that fits with the fewest crossings, of those with no higher a peak than is given, and the
// lowest mask among equals. It returns 0 if none has fewer than it is to beat.
func (t Turns) fewestWithin(peak, toBeat float64, fits func(Mask) bool) (best Mask) {
	hopeful := func(into [2]float64) bool { return Less(into[0]+into[1], toBeat) && !Less(peak, max(into[0], into[1])) }
	t.explore(hopeful, func(m Mask, into [2]float64) {
		if fits == nil || fits(m) {
			best = m
			toBeat = into[0] + into[1]
		}
	})
	return best
}

// Best returns the wiring with the fewest crossings, and the lowest mask among equals.
func (t Turns) Best() Mask { return t.fewestWithin(math.Inf(1), math.Inf(1), nil) }

// explore visits the wirings in rising order, with the paths into each card. It abandons a partial one as soon as the paths
// among the ports placed so far leave no hope.
func (t Turns) explore(hopeful func(into [2]float64) bool, visit func(m Mask, into [2]float64)) {
	ports := 2 * t.N
	var place func(port, free int, m Mask, into [2]float64)
	place = func(port, free int, m Mask, into [2]float64) {
		if free < 0 || free > port+1 || !hopeful(into) {
			return
		}
		if port < 0 {
			visit(m, into)
			return
		}
		to := [2]float64{t.Paths(port, t.Endpoint(0)), t.Paths(port, t.Endpoint(1))}
		from := [2]float64{t.Paths(t.Endpoint(0), port), t.Paths(t.Endpoint(1), port)}
		for placed := port + 1; placed < ports; placed++ {
			to[m.Card(placed)] += t.Paths(port, placed)
			from[m.Card(placed)] += t.Paths(placed, port)
		}
		place(port-1, free, m, [2]float64{into[0] + to[0], into[1] + from[0]})
		place(port-1, free-1, m|1<<port, [2]float64{into[0] + from[1], into[1] + to[1]})
	}
	place(ports-1, t.N, 0, [2]float64{t.Paths(t.Endpoint(1), t.Endpoint(0)), t.Paths(t.Endpoint(0), t.Endpoint(1))})
}

// Tidy removes the rounding errors of a sum, so that equal counts compare equal and whole ones print whole.
func Tidy(paths float64) float64 {
	const finest, tolerance, digits = 4096, 1e-11, 11
	if near := math.Round(paths*finest) / finest; math.Abs(paths-near) <= tolerance*paths {
		return near
	}
	paths, _ = strconv.ParseFloat(strconv.FormatFloat(paths, 'g', digits, 64), 64)
	return paths
}
