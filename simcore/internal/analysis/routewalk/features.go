package routewalk

import (
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing/tables"
)

// feature gives each link a number that says something of where it lies.
type feature []int32

// linkFeatures returns what may set a link's load apart: the ports and the chips at its ends, the places of those chips
// in their groups, and its coordinates if the chips with endpoints form a grid of the given sides.
func linkFeatures(f *fabric.Fabric, grid []int) (features []feature) {
	add := func(valueOf func(link int32, l fabric.Link) int32) {
		values := make(feature, f.Ports())
		for link := range int32(f.Ports()) {
			if l := f.Link(link); l.Kind != fabric.Unwired {
				values[link] = valueOf(link, l)
			}
		}
		features = append(features, values)
	}
	add(func(link int32, l fabric.Link) int32 { return link - f.Out(l.From, 0) })
	add(func(_ int32, l fabric.Link) int32 { return l.Reverse - f.Out(l.To, 0) })
	add(func(_ int32, l fabric.Link) int32 { return l.From })
	add(func(_ int32, l fabric.Link) int32 { return l.To })
	if place := placesInGroups(f); slices.Max(place) > 0 {
		add(func(_ int32, l fabric.Link) int32 { return place[l.From] })
		add(func(_ int32, l fabric.Link) int32 { return place[l.To] })
	}
	points := 1
	for _, side := range grid {
		points *= side
	}
	stride := int32(max(1, len(tables.HostChips(f))/points))
	for _, side := range grid {
		add(func(_ int32, l fabric.Link) int32 { return min(l.From, l.To) / stride % int32(side) })
		stride *= int32(side)
	}
	return features
}

// placesInGroups returns, for each chip, how many of its group come before it.
func placesInGroups(f *fabric.Fabric) []int32 {
	places := make([]int32, f.Chips())
	for chip := int32(1); int(chip) < f.Chips(); chip++ {
		if group := f.Chip(chip).Group; group != 0 && group == f.Chip(chip-1).Group {
			places[chip] = places[chip-1] + 1
		}
	}
	return places
}
