package fabricfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// component is a set of nodes that forward to each other, with the endpoints that are cabled to them.
type component struct{ switches, endpoints []int32 }

// components returns them, the one with most endpoints first. An endpoint that does not forward may be in several.
func (g *Graph) components() []component {
	forwards := g.Forwarding()
	degree := g.Degrees()
	parent := make([]int32, len(g.Nodes))
	for node := range parent {
		parent[node] = int32(node)
	}
	root := func(node int32) int32 {
		for parent[node] != node {
			parent[node] = parent[parent[node]]
			node = parent[node]
		}
		return node
	}
	for _, l := range g.Links {
		if forwards[l.A] {
			parent[root(l.B)] = root(l.A)
		}
	}
	var all []component
	index := map[int32]int{}
	join := func(node, via int32) {
		i, known := index[root(via)]
		if !known {
			i = len(all)
			all = append(all, component{})
			index[root(via)] = i
		}
		c := &all[i]
		if !g.IsEndpoint(node) {
			c.switches = append(c.switches, node)
		} else if len(c.endpoints) == 0 || c.endpoints[len(c.endpoints)-1] != node {
			c.endpoints = append(c.endpoints, node)
		}
	}
	for _, l := range g.Links {
		if !forwards[l.A] {
			join(l.A, l.B)
		}
	}
	for node := range int32(len(g.Nodes)) {
		if forwards[node] || degree[node] == 0 {
			join(node, node)
		}
	}
	slices.SortStableFunc(all, func(a, b component) int { return len(b.endpoints) - len(a.endpoints) })
	return all
}

// checkConnected accepts several components only as planes: one reaches all endpoints, and each other one some.
func (g *Graph) checkConnected() error {
	all := g.components()
	if len(all[0].endpoints) == g.Endpoints && len(all[len(all)-1].endpoints) > 0 {
		if len(g.Links) == 0 {
			return errors.New("the file has no cable")
		}
		return nil
	}
	const mostListed = 8
	var parts []string
	members := 0
	for i, c := range all {
		members += len(c.endpoints)
		if i < mostListed {
			switches := g.describe(c.switches, "switch", "switches")
			endpoints := g.describe(c.endpoints, "endpoint", "endpoints")
			parts = append(parts, fmt.Sprintf("(%d) %s and %s", i+1, switches, endpoints))
		}
	}
	if len(all) > mostListed {
		parts = append(parts, fmt.Sprintf("and %d more", len(all)-mostListed))
	}
	if members > g.Endpoints {
		parts = append(parts, "some endpoints are in several, but no route passes through an endpoint")
	}
	return fmt.Errorf("the network is not connected: it has %d components: %s", len(all), strings.Join(parts, "; "))
}

func (g *Graph) describe(nodes []int32, one, many string) string {
	const mostNamed = 3
	var names []string
	for _, node := range nodes[:min(len(nodes), mostNamed)] {
		names = append(names, input.Quote(g.Nodes[node].Name))
	}
	switch {
	case len(nodes) == 0:
		return "no " + one
	case len(nodes) == 1:
		return fmt.Sprintf("1 %s (%s, line %d)", one, names[0], g.Nodes[nodes[0]].line)
	case len(nodes) > mostNamed:
		names = append(names, "...")
	}
	return fmt.Sprintf("%d %s (%s)", len(nodes), many, strings.Join(names, ", "))
}
