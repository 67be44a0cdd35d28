package routewalk

import (
	"math/bits"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/route"
)

// mostHops is the most virtual channels that a link can have.
const mostHops = 64

// TableBytes returns the memory that Shortest takes for a fabric in which so many chips have endpoints.
func TableBytes(chips, hosts int) float64 { return float64(chips) * float64(hosts) }

// Shortest returns a router that offers every shortest path of any graph, and the length of the longest. A hop's
// class is the number of hops that follow it, so no wait can come full circle. The router is nil if a path is too
// long for that.
func Shortest(f *fabric.Fabric) (route.Router, int) {
	s, targets := newSearch(f), hosts(f)
	r := &shortest{fabric: f, peer: s.peer, distances: make([][]uint8, f.Chips())}
	for batch := range slices.Chunk(targets, 64) {
		for _, target := range batch {
			r.distances[target] = slices.Repeat([]uint8{mostHops + 1}, f.Chips())
			r.distances[target][target] = 0
		}
		for distance, reached := range s.from(batch) {
			for _, chip := range reached {
				if f.Chip(chip).Endpoints > 0 {
					r.longest = max(r.longest, distance)
				}
				for from := s.fresh[chip]; from != 0 && distance <= mostHops; from &= from - 1 {
					r.distances[batch[bits.TrailingZeros64(from)]][chip] = uint8(distance)
				}
			}
		}
		if r.longest > mostHops {
			return nil, r.longest
		}
	}
	return r, r.longest
}

type shortest struct {
	fabric    *fabric.Fabric
	peer      []int32
	distances [][]uint8 // by the destination's chip, then by chip
	longest   int
}

func (r *shortest) RoutesByChip() bool { return true }

func (r *shortest) Classes(_, _ int32) int { return max(1, r.longest) }

func (r *shortest) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	home := r.fabric.Home(dst)
	distances, start := r.distances[home], len(hops)
	left := distances[chip] - 1
	for i, peer := range r.peer[r.fabric.Out(chip, 0):r.fabric.Out(chip+1, 0)] {
		if peer < 0 || distances[peer] != left || peer != home && r.fabric.Chip(peer).Role == fabric.Adapter {
			continue
		}
		if last := len(hops) - 1; last >= start && hops[last].Port+hops[last].Ports == int32(i) {
			hops[last].Ports++
		} else {
			hops = append(hops, route.Hop{Port: int32(i), Ports: 1, Class: left})
		}
	}
	return hops
}
