package tables

import (
	"math"

	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
)

// bonding shares a bonded host's packets among its cables by their rates, both those that it sends and those that it
// receives. A packet picks an address of its destination at its first switch, and keeps to it.
type bonding struct {
	single addressRouter
	all    *Router
}

// A packet's state is atSource, then undecided, and then that of its address.
const (
	atSource  route.State = 0
	undecided route.State = mostAddresses + 1
)

func stateOf(address int) route.State { return route.State(address + 1) }

func addressOf(state route.State) int { return int(state) - 1 }

func (b bonding) Classes(chip, port int32) int { return b.single.Classes(chip, port) }

func (b bonding) Tables() routing.Tables { return routing.TablesOf(b.single) }

func (b bonding) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	switch {
	case state == atSource && isBonded(b.all.graph.fabric, chip):
		return b.leaveHost(hops, chip, dst)
	case state == atSource || state == undecided:
		return b.pickAddress(hops, chip, dst)
	}
	return b.keepTo(hops, chip, dst, addressOf(state))
}

// leaveHost offers each of a host's own cables that starts a shortest path.
func (b bonding) leaveHost(hops []route.Hop, chip, dst int32) []route.Hop {
	g := b.all.graph
	start := len(hops)
	hops = b.all.Next(hops, chip, dst, 0)
	end := len(hops)
	slowest := math.Inf(1)
	for _, hop := range hops[start:end] {
		for port := hop.Port; port < hop.Port+hop.Ports; port++ {
			slowest = min(slowest, g.capacity(g.fabric.Out(chip, port)))
		}
	}
	for _, hop := range hops[start:end] {
		for port := hop.Port; port < hop.Port+hop.Ports; port++ {
			hops = append(hops, route.Hop{Port: port, Class: hop.Class, State: undecided})
			hops = repeatLast(hops, g.capacity(g.fabric.Out(chip, port))/slowest)
		}
	}
	hops = dropBetween(hops, start, end)
	b.pairCables(hops[start:], chip, dst)
	return hops
}

// pairCables gives each cable of a source its own address, if they are as many, all alike, and each can reach every
// one. Taking the cables in turn then takes the addresses in turn too.
func (b bonding) pairCables(hops []route.Hop, chip, dst int32) {
	g := b.all.graph
	home := g.fabric.Home(dst)
	count := g.addressCount(home)
	if len(hops) != count {
		return
	}
	for address, hop := range hops {
		peer := g.peersOf(chip)[hop.Port]
		if peer == home || b.single.reached(peer, dst) != 1<<count-1 {
			return
		}
		if g.addressCapacity(home, address) != g.addressCapacity(home, 0) {
			return
		}
	}
	for i := range hops {
		hops[i].State = stateOf((i + int(chip)) % count) // neighbouring sources differ, so that all routes are used
	}
}

// pickAddress offers the way to each address that can be reached from a chip.
func (b bonding) pickAddress(hops []route.Hop, chip, dst int32) []route.Hop {
	g := b.all.graph
	home := g.fabric.Home(dst)
	reached := b.single.reached(chip, dst)
	slowest := math.Inf(1)
	for rest := reached; rest != 0; rest = rest.withoutFirst() {
		slowest = min(slowest, g.addressCapacity(home, rest.first()))
	}
	for rest := reached; rest != 0; rest = rest.withoutFirst() {
		hops = b.keepTo(hops, chip, dst, rest.first())
		hops = repeatLast(hops, g.addressCapacity(home, rest.first())/slowest)
	}
	return hops
}

func (b bonding) keepTo(hops []route.Hop, chip, dst int32, address int) []route.Hop {
	hops = b.single.towards(hops, chip, dst, address)
	hops[len(hops)-1].State = stateOf(address)
	return hops
}

// repeatLast makes the last hop about so many times as likely to be taken.
func repeatLast(hops []route.Hop, times float64) []route.Hop {
	const mostRepeats = 16
	for range min(int(math.Round(times)), mostRepeats) - 1 {
		hops = append(hops, hops[len(hops)-1])
	}
	return hops
}
