package families

import (
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/topology/twin"
)

// card is what one card of a wiring knows. Its own ports are numbered in the order of the node's, with the
// internal link last.
type card struct {
	// port maps a port of the node to the card's own, or to -1 if it is on the other card.
	port []int32
	// crossing gives the classes for entering the other card.
	crossing twin.Classes
}

// byDimension turns classes that are indexed by the steps of an order into those that the router reads.
func byDimension(classes twin.Classes, order twin.Order) twin.Classes {
	bySteps := slices.Clone(classes.Of)
	for step, d := range order {
		classes.Of[d] = bySteps[step]
	}
	return classes
}

func newCard(mask twin.Mask, order twin.Order, n, index int) *card {
	c := &card{port: make([]int32, 2*n), crossing: byDimension(twin.Runs(order.BySteps(mask), n, 1-index), order)}
	var next int32
	for port := range c.port {
		c.port[port] = -1
		if mask.Card(port) == index {
			c.port[port] = next
			next++
		}
	}
	return c
}

// buildNDT takes one mask for all nodes or one for each. Chip and endpoint 2v+c are card c of node v.
func buildNDT(torus twin.Torus, masks []twin.Mask) (*topology.Network, error) {
	n, order := len(torus.Sides), torus.Order
	r := &dort{grid: newGrid(torus.Sides), internal: int32(n), ties: torus.Ties, order: order}
	cards := map[twin.Mask][2]*card{}
	for node := range r.packed {
		mask := masks[node%len(masks)]
		if _, known := cards[mask]; !known {
			cards[mask] = [2]*card{newCard(mask, order, n, 0), newCard(mask, order, n, 1)}
		}
		r.cards = append(r.cards, cards[mask][0], cards[mask][1])
	}
	b := fabric.NewBuilder(len(r.cards), func(chip int) fabric.Chip {
		return fabric.Chip{Ports: n + 1, Endpoints: 1, Group: chip/2 + 1}
	})
	locate := func(node, port int) fabric.Port {
		chip := 2*node + masks[node%len(masks)].Card(port)
		return fabric.Port{Chip: chip, Port: int(r.cards[chip].port[port])}
	}
	for node, packed := range r.packed {
		b.ConnectInside(fabric.Port{Chip: 2 * node, Port: n}, fabric.Port{Chip: 2*node + 1, Port: n}, "internal")
		for d := range r.axes {
			a := &r.axes[d]
			b.Connect(locate(node, 2*d), locate(r.moved(node, a, (a.of(packed)+1)%a.side), 2*d+1), a.tier)
		}
	}
	f, err := b.Fabric()
	network := &topology.Network{Fabric: f, Minimal: r, Steps: r}
	if len(masks) == 1 && order.BySteps(masks[0]).IsCanonical(n) {
		frugal, two := *r, byDimension(twin.Two(n), order)
		frugal.shared = &two
		network.Frugal = &frugal
	}
	return network, err
}

// dort is dimension-order routing for twin nodes, after Andújar et al. (IEEE TC 64(10), 2015). The classes on
// the internal link are netdse's own.
type dort struct {
	*grid
	cards    []*card
	internal int32
	ties     route.Ties
	order    twin.Order
	// shared, if set, replaces each card's own classes for crossing.
	shared *twin.Classes
}

func (r *dort) crossing(chip int32) *twin.Classes {
	if r.shared != nil {
		return r.shared
	}
	return &r.cards[chip].crossing
}

func (r *dort) Classes(chip, port int32) int {
	if port == r.internal {
		return r.crossing(chip).Count
	}
	return 2
}

// A packet that crosses in order to take one way of a tie must not choose again, so its state holds that way.
const (
	mustRise route.State = iota + 1
	mustFall
)

func (r *dort) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	here, there := r.packed[chip/2], r.packed[dst/2]
	if here == there {
		return append(hops, route.Hop{Port: r.internal, Class: r.crossing(chip).Of[r.internal][0]})
	}
	d := r.firstAxis(here ^ there)
	for _, next := range r.order {
		if (here^there)&r.axes[next].mask != 0 {
			d = uint8(next)
			break
		}
	}
	a := &r.axes[d]
	x, y := a.of(here), a.of(there)
	rising, falling := r.ties.Ways(x, y, a.side)
	var rise, fall route.State
	if rising && falling {
		rise = mustRise
		fall = mustFall
	}
	if rising && state != mustFall {
		hops = append(hops, r.towards(chip, 2*d, y > x, rise))
	}
	if falling && state != mustRise {
		hops = append(hops, r.towards(chip, 2*d+1, y < x, fall))
	}
	return hops
}

// towards is the hop that leads to a port of the node. A ring's class is 1 once the route no longer wraps.
func (r *dort) towards(chip int32, port uint8, pastWrap bool, state route.State) route.Hop {
	var class uint8
	if pastWrap {
		class = 1
	}
	if own := r.cards[chip].port[port]; own >= 0 {
		return route.Hop{Port: own, Class: class}
	}
	return route.Hop{Port: r.internal, Class: r.crossing(chip).Of[port/2][class], State: state}
}

// Steps offers the card's own minimal ports, and the internal link if the other card has one or the destination.
func (r *dort) Steps(hops []route.Hop, chip, dst int32) []route.Hop {
	here, there := r.packed[chip/2], r.packed[dst/2]
	cross := here == there
	for diff := here ^ there; diff != 0; {
		d := r.firstAxis(diff)
		a := &r.axes[d]
		rising, falling := route.Split.Ways(a.of(here), a.of(there), a.side)
		for way, minimal := range [2]bool{rising, falling} {
			if own := r.cards[chip].port[2*int(d)+way]; minimal && own >= 0 {
				hops = append(hops, route.Hop{Port: own})
			} else if minimal {
				cross = true
			}
		}
		diff &^= a.mask
	}
	if cross {
		hops = append(hops, route.Hop{Port: r.internal})
	}
	return hops
}
