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

// cayley is a Cayley graph of diameter 2: its vertices are the elements of a commutative group, and port i leads from
// any of them to its sum with steps[i]. It looks the same from every vertex, so its tables are indexed by the
// difference from one element to another.
type cayley struct {
	steps      []int32
	directPort []int32     // -1 if there is none
	firstPorts [][]int32   // of each path of two links, where there is no direct one
	chosenHop  []route.Hop // the first hop of one shortest path; set by choosePaths
}

func newCayley(order int, steps []int32, add func(a, b int32) int32) cayley {
	c := cayley{steps: steps, directPort: slices.Repeat([]int32{-1}, order), firstPorts: make([][]int32, order)}
	for port, step := range steps {
		c.directPort[step] = int32(port)
	}
	for port, first := range steps {
		for _, second := range steps {
			if sum := add(first, second); sum != 0 && c.directPort[sum] < 0 {
				c.firstPorts[sum] = append(c.firstPorts[sum], int32(port))
			}
		}
	}
	return c
}

// allHops appends the first hop of every shortest path.
func (c *cayley) allHops(hops []route.Hop, difference int32) []route.Hop {
	if port := c.directPort[difference]; port >= 0 {
		return append(hops, lastHop(port))
	}
	for _, port := range c.firstPorts[difference] {
		hops = append(hops, route.Hop{Port: port})
	}
	return hops
}

// choosePaths chooses a path for each difference, each time the one whose ports have been chosen least.
func (c *cayley) choosePaths(subtract func(a, b int32) int32) {
	c.chosenHop = make([]route.Hop, len(c.directPort))
	uses := make([]int, len(c.steps))
	for difference, firsts := range c.firstPorts {
		if firsts == nil {
			c.chosenHop[difference] = lastHop(c.directPort[difference])
			continue
		}
		second := func(first int32) int32 { return c.directPort[subtract(int32(difference), c.steps[first])] }
		pathUses := func(first int32) int { return uses[first] + uses[second(first)] }
		first := slices.MinFunc(firsts, func(a, b int32) int { return pathUses(a) - pathUses(b) })
		c.chosenHop[difference] = route.Hop{Port: first}
		uses[first]++
		uses[second(first)]++
	}
}

// mmsDegree is the size of the set X of McKay, Miller and Širáň (1998) in a field of order q = 4w + δ, where δ is
// -1, 0 or 1. That is (q - δ)/2.
func mmsDegree(q int) int { return (q + 1) / 4 * 2 }

// mmsGraph returns the Cayley graph of the set X, multiplied by a power of the field's generator. X holds the negative
// of each of its members, and X and its first multiple together hold every element but 0.
func mmsGraph(f *galois.Field, q, power int) cayley {
	steps := make([]int32, mmsDegree(q))
	for i := range steps {
		exponent := 2 * i
		if q%4 == 3 && 2*i >= len(steps) { // there -1 is an odd power
			exponent--
		}
		steps[i] = f.Power(exponent + power)
	}
	c := newCayley(q, steps, f.Add)
	c.choosePaths(f.Sub)
	return c
}
