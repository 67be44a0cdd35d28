package families

import (
	"cmp"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/param"
)

// givenSides reads a list of sides, where one number stands for all n of them. It returns nil if none is given.
func givenSides(values param.Values, name string) ([]int, error) {
	sides := values.Ints(name)
	n := values.Int("n")
	switch {
	case len(sides) == 1 && n > 1:
		return slices.Repeat(sides, n), nil
	case len(sides) > maxDimensions:
		return nil, paramErrorf(name, "%s lists %d dimensions; the limit is %d", name, len(sides), maxDimensions)
	case sides != nil && n != 0 && n != len(sides):
		return nil, paramErrorf(name, "%s lists %d dimensions, but n is %d", name, len(sides), n)
	}
	return sides, nil
}

// evenSides returns the n rising sides of a grid with at least count points. It has the fewest points among the grids
// whose longest side is at most twice the shortest and, among those, the most nearly equal sides. With exact, any grid
// of just count points is preferred.
func evenSides(count, n int, exact bool) []int {
	shortest := 1
	if count >= 1<<n {
		shortest = 2 // a side of 1 would drop a dimension that was asked for
	}
	search := sideSearch{sides: make([]int, n), exact: exact}
	search.extend(0, shortest, count)
	if search.best == nil && exact {
		return evenSides(count, n, false)
	}
	return search.best
}

// sideSearch tries rising lists of sides, depth first.
type sideSearch struct {
	exact       bool
	sides, best []int
}

// extend tries the sides from dimension d on, which are at least so long and must together hold so many points.
func (s *sideSearch) extend(d, shortest, points int) {
	left := len(s.sides) - d
	if left == 1 {
		s.sides[d] = max(shortest, points)
		if s.exact && points >= shortest || !s.exact && s.sides[d] <= 2*s.sides[0] {
			s.consider()
		}
		return
	}
	longest := max(shortest, int(math.Ceil(math.Pow(float64(points), 1/float64(left)))))
	if !s.exact && d > 0 {
		longest = min(longest, 2*s.sides[0])
	}
	for side := shortest; side <= longest; side++ {
		if !s.exact || points%side == 0 {
			s.sides[d] = side
			s.extend(d+1, side, ceilDiv(points, side))
		}
	}
}

func (s *sideSearch) consider() {
	if s.best == nil || cmp.Or(product(s.sides...)-product(s.best...), sum(s.sides)-sum(s.best)) < 0 {
		s.best = slices.Clone(s.sides)
	}
}
