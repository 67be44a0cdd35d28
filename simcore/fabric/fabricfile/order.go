package fabricfile

import (
	"cmp"
	"slices"
	"strings"
)

func compareLinks(a, b Link) int {
	if a.A != b.A {
		return int(a.A - b.A)
	}
	if a.B != b.B {
		return int(a.B - b.B)
	}
	return cmp.Or(cmp.Compare(a.Rate, b.Rate), cmp.Compare(a.Latency, b.Latency), strings.Compare(a.Tier, b.Tier))
}

// order lists the endpoints, with those of a host next to its first, and then the switches.
func (d *draft) order() []int32 {
	var endpoints, switches []int32
	for node, n := range d.nodes {
		if n.endpoint {
			endpoints = append(endpoints, int32(node))
		} else {
			switches = append(switches, int32(node))
		}
	}
	if d.compare != nil {
		slices.SortFunc(endpoints, d.compare)
		slices.SortFunc(switches, d.compare)
	}
	place := make([]int, len(d.nodes))
	firstOf := map[string]int{}
	for i, node := range endpoints {
		host := cmp.Or(d.nodes[node].Host, d.nodes[node].card)
		if _, known := firstOf[host]; !known || host == "" {
			firstOf[host] = i
		}
		place[node] = firstOf[host]
	}
	slices.SortStableFunc(endpoints, func(a, b int32) int { return place[a] - place[b] })
	return append(endpoints, switches...)
}

// byName orders the nodes as compareNames does.
func (d *draft) byName(a, b int32) int { return compareNames(d.nodes[a].Name, d.nodes[b].Name) }

// compareNames orders names by the values of the numbers in them, so that node9 comes before node10.
func compareNames(a, b string) int {
	x, y := a, b
	for x != "" && y != "" {
		m, n := digitsOf(x), digitsOf(y)
		if m == "" || n == "" {
			if x[0] != y[0] {
				return int(x[0]) - int(y[0])
			}
			x = x[1:]
			y = y[1:]
			continue
		}
		x = x[len(m):]
		y = y[len(n):]
		m, n = strings.TrimLeft(m, "0"), strings.TrimLeft(n, "0")
		if order := cmp.Or(len(m)-len(n), strings.Compare(m, n)); order != 0 {
			return order
		}
	}
	return cmp.Or(len(x)-len(y), strings.Compare(a, b))
}

// digitsOf returns the digits that start a text.
func digitsOf(text string) string {
	end := 0
	for end < len(text) && text[end] >= '0' && text[end] <= '9' {
		end++
	}
	return text[:end]
}
