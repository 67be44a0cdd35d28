// Package tables routes a graph of any shape from tables, and leads another router's packets round failed links.
//
// Freedom from deadlock comes from an order of the chips, in which every link rises or falls. Routes that only rise
// and then fall cannot wait for each other in a circle (Schroeder and others, Autonet, 1991), so a packet needs another
// class of virtual channel only where it turns from falling to rising. Router offers all such routes, Router.Single
// one for each endpoint, and Repair uses them to get round faults. Shortest needs no order: it spends a class on every
// hop.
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
	fabric *fabric.Fabric
	peer   []int32 // by link: the far chip, or none
	relays []bool  // by chip: whether routes may pass through, as they may through any but an adapter
	hosts  []int32 // the chips that have endpoints
	rises  []bool  // by link; nil until the graph is ordered
	// parent leads from each switch towards the top; nil unless the order has a single top in each component.
	parent []int32
}

// newGraph returns a graph that is not yet ordered.
func newGraph(f *fabric.Fabric) graph {
	g := graph{fabric: f, peer: routing.Peers(f), relays: make([]bool, f.Chips()), hosts: HostChips(f)}
	for chip := range g.relays {
		g.relays[chip] = f.Chip(int32(chip)).Role != fabric.Adapter
	}
	return g
}

func (g *graph) chips() int { return len(g.relays) }

// peersOf returns the far chip of each of a chip's ports.
func (g *graph) peersOf(chip int32) []int32 {
	return g.peer[g.fabric.Out(chip, 0):g.fabric.Out(chip+1, 0)]
}

// risesFrom says, for each of a chip's ports, whether its link rises.
func (g *graph) risesFrom(chip int32) []bool { return g.rises[g.fabric.Out(chip, 0):] }

func (g *graph) capacity(link int32) float64 {
	l := g.fabric.Link(link)
	return float64(l.Rate) * float64(l.Parallel)
}

// leaves returns the switches that serve endpoints, and for each chip how many it serves: its own endpoints, and its
// links to adapters.
func (g *graph) leaves() (leaves []int32, served []int) {
	served = make([]int, g.chips())
	for _, host := range g.hosts {
		if g.relays[host] {
			served[host] += g.fabric.Chip(host).Endpoints
			continue
		}
		for _, peer := range g.peersOf(host) {
			if peer != none && g.relays[peer] {
				served[peer]++
			}
		}
	}
	for chip, count := range served {
		if count > 0 {
			leaves = append(leaves, int32(chip))
		}
	}
	return leaves, served
}

// forest holds breadth-first trees over the switches.
type forest struct {
	depth, parent []int32 // by chip, or none
}

func (g *graph) newForest() forest {
	return forest{depth: slices.Repeat([]int32{none}, g.chips()), parent: slices.Repeat([]int32{none}, g.chips())}
}

// grow adds trees from some roots over the switches that are in none yet, and returns their switches.
func (g *graph) grow(f forest, roots ...int32) []int32 {
	reached := slices.Clone(roots)
	for _, root := range roots {
		f.depth[root] = 0
	}
	for i := 0; i < len(reached); i++ {
		chip := reached[i]
		for _, peer := range g.peersOf(chip) {
			if peer != none && g.relays[peer] && f.depth[peer] == none {
				f.depth[peer] = f.depth[chip] + 1
				f.parent[peer] = chip
				reached = append(reached, peer)
			}
		}
	}
	return reached
}

// ordered returns the graph in which the chips that compare lower lie higher. Adapters lie below all switches.
func (g graph) ordered(compare func(a, b int32) int) *graph {
	g.rises = make([]bool, len(g.peer))
	for chip := range int32(g.chips()) {
		rises := g.risesFrom(chip)
		for port, peer := range g.peersOf(chip) {
			switch {
			case peer == none:
			case g.relays[chip] != g.relays[peer]:
				rises[port] = g.relays[peer]
			default:
				rises[port] = cmp.Or(compare(peer, chip), cmp.Compare(peer, chip)) < 0
			}
		}
	}
	return &g
}

// orderedFromRoot orders the chips by their distance from one root in each component, so that any two are joined by a
// route that rises and then falls. The root has endpoints, because seen from a leaf all shortest paths of a fat tree
// are of that kind.
func (g graph) orderedFromRoot() *graph {
	leaves, _ := g.leaves()
	slices.SortStableFunc(leaves, func(a, b int32) int { return g.fabric.Chip(b).Ports - g.fabric.Chip(a).Ports })
	trees := g.newForest()
	for _, root := range leaves {
		if trees.depth[root] == none {
			g.grow(trees, root)
		}
	}
	g.parent = trees.parent
	return g.ordered(func(a, b int32) int { return cmp.Compare(trees.depth[a], trees.depth[b]) })
}

// orderedByHeight orders the chips by their height above the endpoints, which suits a tree that lacks some cables.
func (g graph) orderedByHeight() *graph {
	leaves, served := g.leaves()
	trees := g.newForest()
	g.grow(trees, leaves...)
	height := trees.depth
	return g.ordered(func(a, b int32) int {
		return cmp.Or(cmp.Compare(height[b], height[a]), cmp.Compare(served[a], served[b]))
	})
}
