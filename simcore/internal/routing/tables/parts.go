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

// FindSplit returns nil if a route joins every two endpoints. Switches that no endpoint needs may be cut off, and so may
// whole networks be from each other, as long as every two hosts have ports on a common one.
func FindSplit(f *fabric.Fabric) *Split {
	g := unordered(f)
	parts, partsOf := g.parts()
	if slices.ContainsFunc(parts, func(p Part) bool { return p.Endpoints == f.Endpoints() }) {
		return nil
	}
	var unlike []int32 // hosts that differ in their parts
	seen := map[string]bool{}
	for _, host := range g.hosts {
		key := fmt.Sprint(partsOf[host])
		if seen[key] {
			continue
		}
		for _, other := range unlike {
			shared := slices.ContainsFunc(partsOf[host], func(part int) bool { return slices.Contains(partsOf[other], part) })
			if !shared && !slices.Contains(g.peersOf(host), other) {
				slices.SortStableFunc(parts, func(a, b Part) int { return b.Endpoints - a.Endpoints })
				return &Split{Parts: slices.DeleteFunc(parts, func(p Part) bool { return p.Endpoints == 0 }), From: other, To: host}
			}
		}
		// A cable between two adapters serves only them, so neither can stand for another host.
		seen[key] = !slices.ContainsFunc(g.peersOf(host), func(peer int32) bool { return peer != none && !g.relays[peer] && !g.relays[host] })
		unlike = append(unlike, host)
	}
	return nil
}

// parts returns the parts and, for each chip, those that it belongs to or has ports on.
func (g *graph) parts() (parts []Part, partsOf [][]int) {
	partsOf = make([][]int, g.Chips())
	depth := slices.Repeat([]int32{none}, g.Chips())
	for chip := range int32(g.Chips()) {
		if !g.relays[chip] || depth[chip] != none {
			continue
		}
		depth[chip] = 0
		members := g.flood([]int32{chip}, depth, func(_, _ int32) {})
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
			parts[part].Endpoints += g.Chip(host).Endpoints
		}
	}
	return parts, partsOf
}

func (g *graph) partsBeside(adapter int32, partsOf [][]int) (beside []int) {
	for _, peer := range g.peersOf(adapter) {
		if peer != none && g.relays[peer] {
			beside = append(beside, partsOf[peer]...)
		}
	}
	slices.Sort(beside)
	return slices.Compact(beside)
}
