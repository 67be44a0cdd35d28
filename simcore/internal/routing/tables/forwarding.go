package tables

import "github.com/netdse/netdse/simcore/route"

// forwarding holds a step for each address of each endpoint at each chip, as a subnet manager's tables do.
type forwarding struct {
	steps          []step
	firstAddress   []int // by endpoint, with one more at the end: the number of its first address among all
	chips, classes int
}

// step is one entry of a forwarding table.
type step struct {
	port   uint16
	class  uint8
	exists bool
}

func newForwarding(g *graph, classes int) *forwarding {
	endpoints := g.fabric.Endpoints()
	first := make([]int, endpoints+1)
	for e := range endpoints {
		first[e+1] = first[e] + g.addressCount(g.fabric.Home(int32(e)))
	}
	steps := make([]step, first[endpoints]*g.chips())
	return &forwarding{steps: steps, firstAddress: first, chips: g.chips(), classes: classes}
}

// stepsTo returns the steps towards one address, by chip.
func (f *forwarding) stepsTo(dst int32, address int) []step {
	return f.steps[(f.firstAddress[dst]+address)*f.chips:][:f.chips]
}

func (f *forwarding) Classes(_, _ int32) int { return f.classes }

func (f *forwarding) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	return f.towards(hops, chip, dst, 0)
}

func (f *forwarding) reached(chip, dst int32) (reached addressSet) {
	for address := range f.firstAddress[dst+1] - f.firstAddress[dst] {
		if f.stepsTo(dst, address)[chip].exists {
			reached |= 1 << address
		}
	}
	return reached
}

func (f *forwarding) towards(hops []route.Hop, chip, dst int32, address int) []route.Hop {
	s := f.stepsTo(dst, address)[chip]
	if !s.exists {
		return hops
	}
	return append(hops, route.Hop{Port: int32(s.port), Class: s.class})
}
