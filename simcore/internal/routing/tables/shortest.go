package tables

import (
	"math/bits"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/route"
)

// ShortestBytes returns the memory that Shortest takes for a fabric in which so many chips have endpoints.
func ShortestBytes(chips, hosts int) float64 { return float64(chips) * float64(hosts) }

// Shortest returns a router that offers every shortest path of any graph, and the length of the longest. A hop's
// class is the number of hops that follow it. Classes thus fall along every route, and no wait can come full circle.
// The router is nil if a path has more hops than a link can have classes.
func Shortest(f *fabric.Fabric) (router route.Router, longest int) {
	search := NewBreadthFirst(f)
	r := &shortest{fabric: f, peer: search.peer, distances: make([][]uint8, f.Chips())}
	for homes := range slices.Chunk(HostChips(f), MostStarts) {
		r.measure(search, homes)
		if r.longest > mostClasses {
			return nil, r.longest
		}
	}
	return r, r.longest
}

type shortest struct {
	fabric    *fabric.Fabric
	peer      []int32   // by link: the far chip, or none
	distances [][]uint8 // by the destination's chip, then by chip
	longest   int
}

// measure fills in the distances to some of the chips with endpoints.
func (r *shortest) measure(search *BreadthFirst, homes []int32) {
	const tooFar = mostClasses + 1
	for _, home := range homes {
		r.distances[home] = slices.Repeat([]uint8{tooFar}, r.fabric.Chips())
		r.distances[home][home] = 0
	}
	for distance, reached := range search.From(homes) {
		for _, chip := range reached {
			if r.fabric.Chip(chip).Endpoints > 0 {
				r.longest = max(r.longest, distance)
			}
			for starts := search.StartsAt(chip); starts != 0 && distance < tooFar; starts &= starts - 1 {
				home := homes[bits.TrailingZeros64(starts)]
				r.distances[home][chip] = uint8(distance)
			}
		}
	}
}

func (r *shortest) RoutesByChip() bool { return true }

func (r *shortest) Classes(_, _ int32) int { return max(1, r.longest) }

func (r *shortest) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	home := r.fabric.Home(dst)
	distances := r.distances[home]
	hopsLeft := distances[chip] - 1
	start := len(hops)
	for port, peer := range r.peer[r.fabric.Out(chip, 0):r.fabric.Out(chip+1, 0)] {
		if peer == none || distances[peer] != hopsLeft {
			continue
		}
		if peer != home && r.fabric.Chip(peer).Role == fabric.Adapter {
			continue
		}
		if last := len(hops) - 1; last >= start && hops[last].Port+hops[last].Ports == int32(port) {
			hops[last].Ports++
		} else {
			hops = append(hops, route.Hop{Port: int32(port), Ports: 1, Class: hopsLeft})
		}
	}
	return hops
}
