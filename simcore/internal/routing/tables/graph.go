// Package tables routes a graph of any shape from tables, and leads another router's packets round failed links.
//
// Freedom from deadlock comes from an order of the chips, in which every link rises or falls. Routes that only rise
// and then fall cannot wait for each other in a circle (Schroeder and others, Autonet, 1991), so a packet needs another
// class of virtual channel only where it turns from falling to rising.
package tables

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
)

const none = -1

// graph is a fabric with an order of its chips.
type graph struct {
	*fabric.Fabric
	peer   []int32 // by link: the far chip, or none
	relays []bool  // by chip: whether routes may pass through
	hosts  []int32 // the chips that have endpoints
	rises  []bool  // by link
	// parent leads from each switch towards the top; nil unless the order has a single top in each component.
	parent []int32
}

func unordered(f *fabric.Fabric) graph {
	g := graph{Fabric: f, peer: routing.Peers(f), relays: make([]bool, f.Chips())}
	for chip := range int32(f.Chips()) {
		g.relays[chip] = f.Chip(chip).Role != fabric.Adapter
		if f.Chip(chip).Endpoints > 0 {
			g.hosts = append(g.hosts, chip)
		}
	}
	return g
}

func (g *graph) peersOf(chip int32) []int32 { return g.peer[g.Out(chip, 0):g.Out(chip+1, 0)] }

// served returns, for each switch, its endpoints and its links to adapters.
func (g *graph) served() []int {
	served := make([]int, g.Chips())
	for _, host := range g.hosts {
		if g.relays[host] {
			served[host] += g.Chip(host).Endpoints
			continue
		}
		for _, peer := range g.peersOf(host) {
			if peer != none && g.relays[peer] {
				served[peer]++
			}
		}
	}
	return served
}

// flood visits the switches that have no depth yet breadth first, from those in the queue, and returns them all.
func (g *graph) flood(queue, depth []int32, found func(chip, from int32)) []int32 {
	for i := 0; i < len(queue); i++ {
		for _, peer := range g.peersOf(queue[i]) {
			if peer != none && g.relays[peer] && depth[peer] == none {
				depth[peer] = depth[queue[i]] + 1
				queue = append(queue, peer)
				found(peer, queue[i])
			}
		}
	}
	return queue
}

// ordered returns the graph in which the chips that compare lower lie higher. Adapters lie below all switches.
func (g graph) ordered(compare func(a, b int32) int) *graph {
	g.rises = make([]bool, len(g.peer))
	for chip := range int32(g.Chips()) {
		for port, peer := range g.peersOf(chip) {
			switch link := g.Out(chip, int32(port)); {
			case peer == none:
			case g.relays[chip] != g.relays[peer]:
				g.rises[link] = g.relays[peer]
			default:
				g.rises[link] = cmp.Or(compare(peer, chip), cmp.Compare(peer, chip)) < 0
			}
		}
	}
	return &g
}

// rooted orders the chips by their distance from one root in each component, so that any two are joined by a route that
// rises and then falls. The root has endpoints, because seen from a leaf all shortest paths of a fat tree are of that kind.
func (g graph) rooted() *graph {
	var roots []int32
	served := g.served()
	for chip := range int32(g.Chips()) {
		if served[chip] > 0 {
			roots = append(roots, chip)
		}
	}
	slices.SortStableFunc(roots, func(a, b int32) int { return g.Chip(b).Ports - g.Chip(a).Ports })
	depth := slices.Repeat([]int32{none}, g.Chips())
	g.parent = slices.Clone(depth)
	for _, root := range roots {
		if depth[root] == none {
			depth[root] = 0
			g.flood([]int32{root}, depth, func(chip, from int32) { g.parent[chip] = from })
		}
	}
	return g.ordered(func(a, b int32) int { return cmp.Compare(depth[a], depth[b]) })
}

// layered orders the chips by their height above the endpoints, which suits a tree that lacks some of its cables.
func (g graph) layered() *graph {
	var leaves []int32
	served := g.served()
	height := slices.Repeat([]int32{none}, g.Chips())
	for chip := range int32(g.Chips()) {
		if served[chip] > 0 {
			height[chip] = 0
			leaves = append(leaves, chip)
		}
	}
	g.flood(leaves, height, func(_, _ int32) {})
	return g.ordered(func(a, b int32) int {
		return cmp.Or(cmp.Compare(height[b], height[a]), cmp.Compare(served[a], served[b]))
	})
}
