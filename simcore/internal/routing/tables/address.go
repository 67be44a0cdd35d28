package tables

import (
	"math/bits"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/route"
)

// addressSet is a set of one destination's addresses.
//
// A bonded host is an endpoint with several cables. Each of them has an address, with a route of its own from every
// switch, as each port of an InfiniBand adapter has. Any other destination has just address 0.
type addressSet uint32

// mostAddresses is the size of a set. Cables beyond it share addresses.
const mostAddresses = 32

func (s addressSet) first() int { return bits.TrailingZeros32(uint32(s)) }

func (s addressSet) withoutFirst() addressSet { return s & (s - 1) }

func (s addressSet) has(address int) bool { return s>>address&1 != 0 }

// addressRouter gives one route to each address of each endpoint. Its Next is for endpoints that have only one.
type addressRouter interface {
	route.Router
	// reached returns the addresses of an endpoint to which a chip has a route.
	reached(chip, dst int32) addressSet
	// towards appends the hop for one of those.
	towards(hops []route.Hop, chip, dst int32, address int) []route.Hop
}

// HasBondedHosts reports whether some endpoint of a fabric has several cables.
func HasBondedHosts(f *fabric.Fabric) bool {
	for chip := range int32(f.Chips()) {
		if isBonded(f, chip) {
			return true
		}
	}
	return false
}

func isBonded(f *fabric.Fabric, chip int32) bool {
	c := f.Chip(chip)
	return c.Role.IsEndpoint() && c.Ports > 1
}

// addressCount returns how many addresses each endpoint of a chip has.
func (g *graph) addressCount(home int32) int {
	if isBonded(g.fabric, home) {
		return min(g.fabric.Chip(home).Ports, mostAddresses)
	}
	return 1
}

// addressCapacity returns that of the cable which an address stands for, or 1 if there is no other.
func (g *graph) addressCapacity(home int32, address int) float64 {
	if isBonded(g.fabric, home) {
		return g.capacity(g.fabric.Out(home, int32(address)))
	}
	return 1
}

// addressesBy returns those that a link leads on to, given those that each chip reaches.
func (g *graph) addressesBy(link, home int32, reached []addressSet) addressSet {
	switch {
	case g.peer[link] != home:
		return reached[g.peer[link]]
	case isBonded(g.fabric, home):
		return 1 << ((g.fabric.Link(link).Reverse - g.fabric.Out(home, 0)) % mostAddresses)
	}
	return 1
}

// addressesReached returns, for each chip, those at which its routes can end. It takes the table of a finished search.
func (s *search) addressesReached(t table) []addressSet {
	g := s.graph
	reached := make([]addressSet, g.chips())
	var hops []route.Hop
	for _, chip := range s.order[1:] {
		hops = g.next(hops[:0], t, chip, s.home)
		for _, hop := range hops {
			for port := hop.Port; port < hop.Port+hop.Ports; port++ {
				reached[chip] |= g.addressesBy(g.fabric.Out(chip, port), s.home, reached)
			}
		}
	}
	return reached
}
