package families

import (
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/galois"
	"github.com/netdse/netdse/simcore/route"
)

// twoHops is part of a router whose routes have at most two links. The last has class 1, and waits for no other link.
type twoHops struct{}

func (twoHops) RoutesByChip() bool { return true }

func (twoHops) Classes(_, _ int32) int { return 2 }

func lastHop(port int32) route.Hop { return route.Hop{Port: port, Class: 1} }

// cayley is a graph of diameter 2 on a commutative group, in which port i adds steps[i]. Its tables are indexed by the
// difference from one element to another.
type cayley struct {
	steps  []int32
	direct []int32     // the port, or -1
	firsts [][]int32   // the first port of each path of two links, where there is no direct one
	one    []route.Hop // set by spread
}

func newCayley(order int, steps []int32, add func(a, b int32) int32) cayley {
	c := cayley{steps: steps, direct: slices.Repeat([]int32{-1}, order), firsts: make([][]int32, order)}
	for port, step := range steps {
		c.direct[step] = int32(port)
	}
	for port, first := range steps {
		for _, second := range steps {
			if sum := add(first, second); sum != 0 && c.direct[sum] < 0 {
				c.firsts[sum] = append(c.firsts[sum], int32(port))
			}
		}
	}
	return c
}

// all appends the first hop of every shortest path.
func (c *cayley) all(hops []route.Hop, difference int32) []route.Hop {
	if port := c.direct[difference]; port >= 0 {
		return append(hops, lastHop(port))
	}
	for _, port := range c.firsts[difference] {
		hops = append(hops, route.Hop{Port: port})
	}
	return hops
}

// spread chooses one of those hops for each difference, each time on the path whose ports have been chosen least.
func (c *cayley) spread(sub func(a, b int32) int32) {
	c.one = make([]route.Hop, len(c.direct))
	uses := make([]int, len(c.steps))
	for difference, firsts := range c.firsts {
		if firsts == nil {
			c.one[difference] = lastHop(c.direct[difference])
			continue
		}
		second := func(first int32) int32 { return c.direct[sub(int32(difference), c.steps[first])] }
		first := slices.MinFunc(firsts, func(a, b int32) int { return uses[a] + uses[second(a)] - uses[b] - uses[second(b)] })
		c.one[difference] = route.Hop{Port: first}
		uses[first]++
		uses[second(first)]++
	}
}

// halfDegree is the size of the set X in a field of order q = 4w + δ, where δ is -1, 0 or 1: that is (q - δ)/2.
func halfDegree(q int) int { return (q + 1) / 4 * 2 }

// halfField returns the Cayley graph of McKay, Miller and Širáň's set X, multiplied by a power of the generator. X and
// its first multiple together hold every element but 0.
func halfField(f *galois.Field, q, power int) cayley {
	steps := make([]int32, halfDegree(q))
	for i := range steps {
		exponent := 2 * i
		if q%4 == 3 && 2*i >= len(steps) {
			exponent--
		}
		steps[i] = f.Power(exponent + power)
	}
	c := newCayley(q, steps, f.Add)
	c.spread(f.Sub)
	return c
}
