package tables

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/route"
)

// balancer fills forwarding tables for uniform traffic. It routes one address after another over the paths on which
// those before it have left the least load, after Hoefler, Schneider and Lumsdaine (2009). A link's price is the square
// of its utilisation, so that the peak counts most.
type balancer struct {
	graph   *graph
	classes int
	perFlow []float64 // by link: what one flow adds to its utilisation
	flows   []float64 // by link

	// The rest describes the paths to the chip home.
	home    int32
	order   []int32 // the chips that have a way there, the nearest first
	nodes   []node  // by chip
	options []option
	reached []addressSet // by chip
}

// node is a chip on the way to home.
type node struct {
	firstOption, endOption int32
	price                  float64 // of its cheapest way to the current address
	passing                float64 // the flows that others send through it
	// starting is the flows to one endpoint that pick their address here, for each unit of an address's capacity.
	starting float64
}

// option is a link that a chip may take towards home.
type option struct {
	link, to  int32
	addresses addressSet
	class     uint8
}

func newBalancer(g *graph, classes int) *balancer {
	b := &balancer{
		graph:   g,
		classes: classes,
		perFlow: make([]float64, len(g.peer)),
		flows:   make([]float64, len(g.peer)),
		nodes:   make([]node, g.chips()),
	}
	for link, peer := range g.peer {
		if peer != none {
			b.perFlow[link] = g.capacity(g.fabric.Injection(0)) / g.capacity(int32(link))
		}
	}
	return b
}

func (b *balancer) balance() *forwarding {
	g := b.graph
	tables := newForwarding(g, b.classes)
	endpointsOf := make([][]int32, g.chips())
	for e := range int32(g.fabric.Endpoints()) {
		home := g.fabric.Home(e)
		endpointsOf[home] = append(endpointsOf[home], e)
	}
	for _, home := range g.hosts {
		b.aim(home)
		for _, dst := range endpointsOf[home] {
			for address := range g.addressCount(home) {
				steps := tables.stepsTo(dst, address)
				b.choose(steps, 1<<address)
				b.carry(steps, g.addressCapacity(home, address))
			}
		}
	}
	return tables
}

func (b *balancer) optionsOf(n *node) []option { return b.options[n.firstOption:n.endOption] }

// aim lists the paths to another chip.
func (b *balancer) aim(home int32) {
	g := b.graph
	s := g.searchTo(home, b.classes)
	t := s.finish()
	b.home = home
	b.order = b.order[:0]
	b.options = b.options[:0]
	b.nodes[home] = node{}
	b.reached = s.addressesReached(t)
	var hops []route.Hop
	for _, chip := range s.order[1:] {
		hops = g.next(hops[:0], t, chip, home)
		if len(hops) > 0 {
			b.addNode(chip, hops)
		}
	}
	b.startFlows()
}

func (b *balancer) addNode(chip int32, hops []route.Hop) {
	g := b.graph
	first := len(b.options)
	for _, hop := range hops {
		for port := hop.Port; port < hop.Port+hop.Ports; port++ {
			link := g.fabric.Out(chip, port)
			addresses := g.addressesBy(link, b.home, b.reached)
			b.options = append(b.options, option{link: link, to: g.peer[link], addresses: addresses, class: hop.Class})
		}
	}
	b.nodes[chip] = node{firstOption: int32(first), endOption: int32(len(b.options))}
	b.order = append(b.order, chip)
}

// startFlows lets one flow set out from every endpoint. That of a bonded host is shared among its cables.
func (b *balancer) startFlows() {
	g := b.graph
	for _, chip := range b.order {
		n := &b.nodes[chip]
		if !isBonded(g.fabric, chip) {
			n.starting += float64(g.fabric.Chip(chip).Endpoints)
			continue
		}
		var total float64
		for _, o := range b.optionsOf(n) {
			total += g.capacity(o.link)
		}
		for _, o := range b.optionsOf(n) {
			b.nodes[o.to].starting += g.capacity(o.link) / total
		}
	}
	for _, chip := range b.order {
		var total float64
		for rest := b.reached[chip]; rest != 0; rest = rest.withoutFirst() {
			total += g.addressCapacity(b.home, rest.first())
		}
		b.nodes[chip].starting /= total
	}
}

// choose gives each chip its cheapest way to an address, if it has one.
func (b *balancer) choose(steps []step, address addressSet) {
	for _, chip := range b.order {
		if b.reached[chip]&address == 0 {
			continue
		}
		n := &b.nodes[chip]
		n.price = math.Inf(1)
		var best option
		for _, o := range b.optionsOf(n) {
			utilisation := (b.flows[o.link] + 1) * b.perFlow[o.link]
			price := float64(utilisation*utilisation) + b.nodes[o.to].price
			if price < n.price && o.addresses&address != 0 {
				n.price = price
				best = o
			}
		}
		steps[chip] = step{port: uint16(best.link - b.graph.fabric.Out(chip, 0)), class: best.class, exists: true}
	}
}

// carry adds the flows to an address of the given capacity to the links on their way.
func (b *balancer) carry(steps []step, capacity float64) {
	for _, chip := range slices.Backward(b.order) {
		if !steps[chip].exists {
			continue
		}
		n := &b.nodes[chip]
		link := b.graph.fabric.Out(chip, int32(steps[chip].port))
		flows := n.passing + float64(capacity*n.starting)
		b.flows[link] += flows
		b.nodes[b.graph.peer[link]].passing += flows
		n.passing = 0
	}
}
