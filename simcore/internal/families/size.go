package families

import (
	"math"
	"slices"
	"strconv"

	"github.com/netdse/netdse/simcore/param"
)

const (
	maxDimensions = 24
	maxSide       = 1 << 24
	maxPorts      = 1 << 16
	// huge is where counts stop growing. It is far beyond what can be built, and safe from overflow.
	huge = 1 << 40
)

func product(factors ...int) int {
	p := 1.0
	for _, f := range factors {
		p = min(p*float64(f), huge)
	}
	return int(p)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// evenSides returns n rising sides with at least count points: the fewest points among shapes whose longest
// side is at most twice the shortest and, among those, the most even. With exact it prefers any shape of just
// count points.
func evenSides(count, n int, exact bool) []int {
	if exact {
		if sides := bestSides(count, n, true); sides != nil {
			return sides
		}
	}
	return bestSides(count, n, false)
}

func bestSides(count, n int, exact bool) []int {
	var best []int
	sides := make([]int, n)
	consider := func() {
		if best == nil || product(sides...) < product(best...) ||
			product(sides...) == product(best...) && sum(sides) < sum(best) {
			best = slices.Clone(sides)
		}
	}
	var extend func(d, shortest, left int)
	extend = func(d, shortest, left int) {
		if d == n-1 {
			sides[d] = max(shortest, left)
			if exact && left >= shortest || !exact && sides[d] <= 2*sides[0] {
				consider()
			}
			return
		}
		longest := max(shortest, int(math.Ceil(math.Pow(float64(left), 1/float64(n-d)))))
		for side := shortest; side <= longest && (exact || d == 0 || side <= 2*sides[0]); side++ {
			if !exact || left%side == 0 {
				sides[d] = side
				extend(d+1, side, ceilDiv(left, side))
			}
		}
	}
	if count >= 1<<n {
		extend(0, 2, count) // a side of 1 would drop a dimension that was asked for
	} else {
		extend(0, 1, count)
	}
	return best
}

func sum(values []int) (total int) {
	for _, v := range values {
		total += v
	}
	return total
}

// givenSides reads a list of sides, where one number stands for all n of them. It returns nil if none is given.
func givenSides(values param.Values, name string) ([]int, error) {
	sides, n := values.Ints(name), values.Int("n")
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

func dimensionTier(d int) string { return "dim" + strconv.Itoa(d) }
