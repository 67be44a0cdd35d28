package tables

import (
	"math"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/route"
)

// Single returns a router that takes one of the paths for each endpoint, chosen so that the links are evenly loaded. An
// endpoint with several cables has a path for each, and uses them all.
func (r *Router) Single() route.Router {
	single := r.addressing()
	if HasBondedHosts(r.graph.Fabric) {
		return bonding{addressing: single, paths: r}
	}
	return single
}

func (r *Router) addressing() addressing {
	const mostEntries, mostWork = 1 << 25, 1 << 29
	g := r.graph
	first := make([]int, g.Endpoints()+1)
	for e := range g.Endpoints() {
		first[e+1] = first[e] + g.inletCount(g.Home(int32(e)))
	}
	addresses := first[g.Endpoints()]
	if r.Sampled || addresses*g.Chips() > mostEntries {
		return newDealt(r)
	}
	b := &balancer{Router: r, weight: make([]float64, g.Ports()), load: make([]float64, g.Ports()), nodes: make([]node, g.Chips())}
	b.aim(g.hosts[0])
	if addresses*len(b.options) > mostWork {
		return newDealt(r)
	}
	return b.balance(&forwarding{steps: make([]step, addresses*g.Chips()), first: first, chips: g.Chips(), classes: r.classes})
}

func capacity(l fabric.Link) float64 { return float64(l.Rate) * float64(l.Parallel) }

// step is one entry of a forwarding table.
type step struct {
	port  uint16
	class uint8
	leads bool
}

// forwarding holds a step for each inlet of each endpoint at each chip, as a subnet manager's tables do.
type forwarding struct {
	steps          []step
	first          []int // by endpoint: the number of its first inlet among all
	chips, classes int
}

func (f *forwarding) Classes(_, _ int32) int { return f.classes }

// table returns the steps towards one inlet, by chip.
func (f *forwarding) table(dst int32, inlet int) []step {
	return f.steps[(f.first[dst]+inlet)*f.chips:][:f.chips]
}

func (f *forwarding) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	return f.towards(hops, chip, dst, 0)
}

func (f *forwarding) reached(chip, dst int32) (reached inlets) {
	for inlet := range f.first[dst+1] - f.first[dst] {
		if f.table(dst, inlet)[chip].leads {
			reached |= 1 << inlet
		}
	}
	return reached
}

func (f *forwarding) towards(hops []route.Hop, chip, dst int32, inlet int) []route.Hop {
	s := f.table(dst, inlet)[chip]
	if !s.leads {
		return hops
	}
	return append(hops, route.Hop{Port: int32(s.port), Class: s.class})
}

// balancer routes one endpoint after another over the paths on which those before it have left the least load, after
// Hoefler, Schneider and Lumsdaine (2009). A link's price is the square of its utilisation, so that the peak counts most.
type balancer struct {
	*Router
	weight, load []float64 // by link: what one flow adds to its utilisation, and its flows

	home    int32
	order   []int32 // the chips that have a way to home, the nearest first
	nodes   []node  // by chip
	options []option
	reach   []inlets // by chip
}

type node struct {
	first, end  int32 // of its options
	price, flow float64
	// starting is the flows to one endpoint that pick their inlet here, for each unit of an inlet's capacity.
	starting float64
}

type option struct {
	link, to int32
	inlets   inlets
	class    uint8
}

func (b *balancer) aim(home int32) {
	g, s := b.graph, b.graph.searchTo(home, b.classes)
	table := s.spend()
	b.home, b.order, b.options, b.nodes[home] = home, b.order[:0], b.options[:0], node{}
	b.reach = s.inletsReached()
	var hops []route.Hop
	for _, chip := range s.order[1:] {
		first := len(b.options)
		hops = g.next(hops[:0], table, chip, home)
		for _, hop := range hops {
			for link := g.Out(chip, hop.Port); link < g.Out(chip, hop.Port+hop.Ports); link++ {
				b.options = append(b.options, option{link: link, to: g.peer[link], inlets: g.inletsBy(link, home, b.reach), class: hop.Class})
			}
		}
		if len(hops) > 0 {
			b.nodes[chip] = node{first: int32(first), end: int32(len(b.options))}
			b.order = append(b.order, chip)
		}
	}
	b.startFlows()
}

// startFlows lets one flow set out from every endpoint. That of a bonded host is shared among its cables.
func (b *balancer) startFlows() {
	g := b.graph
	for _, chip := range b.order {
		n := &b.nodes[chip]
		if !isBonded(g.Fabric, chip) {
			n.starting += float64(g.Chip(chip).Endpoints)
			continue
		}
		var total float64
		for _, o := range b.options[n.first:n.end] {
			total += capacity(g.Link(o.link))
		}
		for _, o := range b.options[n.first:n.end] {
			b.nodes[o.to].starting += capacity(g.Link(o.link)) / total
		}
	}
	for _, chip := range b.order {
		var total float64
		for rest := b.reach[chip]; rest != 0; rest &= rest - 1 {
			total += g.inletCapacity(b.home, rest.first())
		}
		b.nodes[chip].starting /= total
	}
}

func (b *balancer) balance(f *forwarding) *forwarding {
	g := b.graph
	for link, peer := range g.peer {
		if peer != none {
			b.weight[link] = capacity(g.Link(g.Injection(0))) / capacity(g.Link(int32(link)))
		}
	}
	byChip := make([][]int, g.Chips())
	for e := range g.Endpoints() {
		home := g.Home(int32(e))
		byChip[home] = append(byChip[home], e)
	}
	for _, home := range g.hosts {
		b.aim(home)
		for _, e := range byChip[home] {
			for inlet := range g.inletCount(home) {
				steps := f.table(int32(e), inlet)
				b.choose(steps, 1<<inlet)
				b.carry(steps, g.inletCapacity(home, inlet))
			}
		}
	}
	return f
}

// choose gives each chip its cheapest way to an inlet, if it has one.
func (b *balancer) choose(steps []step, inlet inlets) {
	for _, chip := range b.order {
		if b.reach[chip]&inlet == 0 {
			continue
		}
		n := &b.nodes[chip]
		n.price = math.Inf(1)
		var best option
		for _, o := range b.options[n.first:n.end] {
			used := (b.load[o.link] + 1) * b.weight[o.link]
			if price := float64(used*used) + b.nodes[o.to].price; price < n.price && o.inlets&inlet != 0 {
				n.price, best = price, o
			}
		}
		steps[chip] = step{port: uint16(best.link - b.graph.Out(chip, 0)), class: best.class, leads: true}
	}
}

// carry adds the flows to an inlet of the given capacity to the links on their way.
func (b *balancer) carry(steps []step, inletCapacity float64) {
	for i := len(b.order) - 1; i >= 0; i-- {
		chip := b.order[i]
		if !steps[chip].leads {
			continue
		}
		link := b.graph.Out(chip, int32(steps[chip].port))
		flow := b.nodes[chip].flow + float64(inletCapacity*b.nodes[chip].starting)
		b.load[link] += flow
		b.nodes[b.graph.peer[link]].flow += flow
		b.nodes[chip].flow = 0
	}
}
