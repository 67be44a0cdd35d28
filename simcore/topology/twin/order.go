package twin

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// Order lists the dimensions as routes correct them. It moves no node, so the same ranks talk to each other under
// every order. Nil stands for the rising one.
type Order []int

// At returns the dimension that is corrected at a step.
func (o Order) At(step int) int {
	if o == nil {
		return step
	}
	return o[step]
}

// Step returns when a dimension is corrected.
func (o Order) Step(dimension int) int {
	if o == nil {
		return dimension
	}
	return slices.Index(o, dimension)
}

// BySteps returns a wiring with its dimensions numbered by their steps, which is how virtual channels see it.
func (o Order) BySteps(m Mask) (routed Mask) {
	if o == nil {
		return m
	}
	for step, d := range o {
		pair := m >> (2 * d) & 0b11
		routed |= pair << (2 * step)
	}
	return routed
}

// Canonical returns the wiring that puts the first n ports, step by step, on card 0.
func (o Order) Canonical(n int) (m Mask) {
	for port := range n {
		m |= 1 << (2*o.At(port/2) + port%2)
	}
	return m
}

// VCsNeeded is the function of that name under this order.
func (o Order) VCsNeeded(masks []Mask, n int) int {
	routed := make([]Mask, len(masks))
	for i, m := range masks {
		routed[i] = o.BySteps(m)
	}
	return VCsNeeded(routed, n)
}

// String lists the dimensions as ParseOrder reads them.
func (o Order) String() string { return strings.Trim(fmt.Sprint([]int(o)), "[]") }

// ParseOrder reads a list of n dimensions, such as "0 2 1".
func ParseOrder(text string, n int) (Order, error) {
	var order Order
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" ,[]", r) })
	for _, word := range words {
		d, err := strconv.Atoi(word)
		if err != nil || d < 0 || d >= n || slices.Contains(order, d) {
			break
		}
		order = append(order, d)
	}
	if len(order) != n || len(words) != n {
		return nil, fmt.Errorf("the order %s is neither optimal nor a list of the dimensions 0 to %d, each once",
			input.Quote(text), n-1)
	}
	return order.nilIfRising(), nil
}

// nilIfRising gives the rising order its one spelling.
func (o Order) nilIfRising() Order {
	if slices.IsSorted(o) {
		return nil
	}
	return o
}

// Orders returns the orders of n dimensions, the rising one first. Dimensions that are alike keep their places among
// each other. It fails if there would be too many to try with every wiring.
func Orders(n int, alike func(a, b int) bool) (orders []Order, err error) {
	const mostOrders, mostTrials = 720, 1 << 24
	most := max(1, min(mostOrders, int(mostTrials/CountWirings(n, true))))
	var extend func(start Order)
	extend = func(start Order) {
		if len(start) == n {
			orders = append(orders, slices.Clone(start).nilIfRising())
		}
		var tried []int
		for d := 0; d < n && len(orders) <= most; d++ {
			likeThis := func(other int) bool { return alike(other, d) }
			if !slices.Contains(start, d) && !slices.ContainsFunc(tried, likeThis) {
				tried = append(tried, d)
				extend(append(start, d))
			}
		}
	}
	extend(nil)
	if len(orders) > most {
		return nil, fmt.Errorf("the %d dimensions have more than %d different orders, which are too many to try; list one",
			n, most)
	}
	return orders, nil
}
