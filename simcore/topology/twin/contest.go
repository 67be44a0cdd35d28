package twin

import (
	"cmp"
	"iter"
	"math"
	"slices"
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
	Load float64
	// Transit counts the paths that cross in passing through a twin, and Crossings all that cross, over all twins.
	Transit, Crossings float64
}

// Compare puts the lower load first, then the fewer paths in transit, then the fewer of all kinds, then the lower mask.
func (s Standing) Compare(other Standing) int {
	return cmp.Or(cmp.Compare(s.Load, other.Load), cmp.Compare(s.Transit, other.Transit),
		cmp.Compare(s.Crossings, other.Crossings), cmp.Compare(s.Mask, other.Mask))
}

// AtBest returns the standing that a wiring would have if no internal link were the busiest.
func (c Contest) AtBest(m Mask) Standing {
	all := c.Total.Cross(m)
	return Standing{Mask: m, Load: Tidy(c.Floor), Transit: Tidy(all.Transit), Crossings: Tidy(all.Total())}
}

// Stand returns the standing of a wiring.
func (c Contest) Stand(m Mask) Standing {
	s := c.AtBest(m)
	load := c.Floor
	for _, kind := range c.Kinds {
		load = max(load, kind.Cross(m).Peak())
	}
	s.Load = Tidy(load)
	return s
}

// Leaders returns the best so many of some wirings, in order. It gives a wiring up at the first twin that rules it out,
// and tries such twins earlier on the next.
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
// crossings depend on its own wiring alone: the least load, and within that the fewest crossings. A kind keeps the
// given single wiring unless it gains by another. If fits is not nil, only the others that it accepts are tried.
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
