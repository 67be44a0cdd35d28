package tables

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
)

// Part is a set of switches that are joined to each other, or an adapter that is joined to none.
type Part struct {
	Chips []int32
	// Endpoints counts those that can send into it.
	Endpoints int
}

// Split says how a fabric has fallen apart.
type Split struct {
	// Parts lists those that have endpoints, the largest first.
	Parts []Part
	// From and To are two chips with endpoints that no route joins.
	From, To int32
}

// FindSplit returns nil if a route joins every two endpoints. Switches that no endpoint needs may be cut off, and so
// may whole networks be from each other, as long as every two hosts have ports on a common one.
func FindSplit(f *fabric.Fabric) *Split {
	g := newGraph(f)
	parts, partsOf := g.parts()
	if slices.ContainsFunc(parts, func(p Part) bool { return p.Endpoints == f.Endpoints() }) {
		return nil
	}
	from, to, found := g.unjoinedHosts(partsOf)
	if !found {
		return nil
	}
	parts = slices.DeleteFunc(parts, func(p Part) bool { return p.Endpoints == 0 })
	slices.SortStableFunc(parts, func(a, b Part) int { return b.Endpoints - a.Endpoints })
	return &Split{Parts: parts, From: from, To: to}
}

// unjoinedHosts finds two chips with endpoints that share neither a part nor a cable. Of the hosts that are on the same
// parts it tries only one.
func (g *graph) unjoinedHosts(partsOf [][]int) (from, to int32, found bool) {
	var tried []int32
	represented := map[string]bool{}
	for _, host := range g.hosts {
		key := fmt.Sprint(partsOf[host])
		if represented[key] {
			continue
		}
		for _, other := range tried {
			if !overlap(partsOf[host], partsOf[other]) && !slices.Contains(g.peersOf(host), other) {
				return other, host, true
			}
		}
		// A cable between two adapters serves only them, so neither can stand for another host.
		represented[key] = g.relays[host] || !slices.ContainsFunc(g.peersOf(host), g.isAdapter)
		tried = append(tried, host)
	}
	return 0, 0, false
}

func (g *graph) isAdapter(chip int32) bool { return chip != none && !g.relays[chip] }

func overlap(a, b []int) bool {
	return slices.ContainsFunc(a, func(part int) bool { return slices.Contains(b, part) })
}

// parts returns the parts and, for each chip, those that it belongs to or has ports on.
func (g *graph) parts() (parts []Part, partsOf [][]int) {
	partsOf = make([][]int, g.chips())
	trees := g.newForest()
	for chip := range int32(g.chips()) {
		if !g.relays[chip] || trees.depth[chip] != none {
			continue
		}
		members := g.grow(trees, chip)
		own := []int{len(parts)}
		for _, member := range members {
			partsOf[member] = own
		}
		slices.Sort(members)
		parts = append(parts, Part{Chips: members})
	}
	for _, host := range g.hosts {
		if !g.relays[host] {
			partsOf[host] = g.partsBeside(host, partsOf)
		}
		if partsOf[host] == nil {
			partsOf[host] = []int{len(parts)}
			parts = append(parts, Part{Chips: []int32{host}})
		}
		for _, part := range partsOf[host] {
			parts[part].Endpoints += g.fabric.Chip(host).Endpoints
		}
	}
	return parts, partsOf
}

// partsBeside returns those of the switches to which an adapter has cables.
func (g *graph) partsBeside(adapter int32, partsOf [][]int) (beside []int) {
	for _, peer := range g.peersOf(adapter) {
		if peer != none && g.relays[peer] {
			beside = append(beside, partsOf[peer]...)
		}
	}
	slices.Sort(beside)
	return slices.Compact(beside)
}
