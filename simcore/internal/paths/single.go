package paths

import (
	"math"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
)

// Single returns a router that takes one of the paths for each endpoint, chosen so that the links are evenly loaded.
func (r *Router) Single() route.Router {
	const mostEntries, mostWork = 1 << 25, 1 << 29
	g := r.graph
	if r.Sampled || g.Endpoints()*g.Chips() > mostEntries {
		return newDealt(r)
	}
	b := &balancer{Router: r, weight: make([]float64, g.Ports()), load: make([]float64, g.Ports()), nodes: make([]node, g.Chips())}
	if b.aim(g.hosts[0]); g.Endpoints()*len(b.options) > mostWork {
		return newDealt(r)
	}
	return b.balance()
}

func capacity(l fabric.Link) float64 { return float64(l.Rate) * float64(l.Parallel) }

// dealt serves graphs that are too large to balance: each chip deals the endpoints of another out to the ports on offer, in
// proportion to their capacity.
type dealt struct {
	paths    *Router
	capacity []float32 // by link
}

func newDealt(r *Router) dealt {
	d := dealt{paths: r, capacity: make([]float32, r.graph.Ports())}
	for link := range d.capacity {
		d.capacity[link] = float32(capacity(r.graph.Link(int32(link))))
	}
	return d
}

func (d dealt) Classes(_, _ int32) int { return d.paths.classes }

func (d dealt) Tables() routing.Tables { return d.paths.Tables() }

func (d dealt) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	g, start := d.paths.graph, len(hops)
	hops = d.paths.Next(hops, chip, dst, 0)
	if len(hops) == start || len(hops) == start+1 && hops[start].Ports == 1 {
		return hops
	}
	capacities, sum, least := d.capacity[g.Out(chip, 0):], 0.0, math.Inf(1)
	for _, hop := range hops[start:] {
		for port := hop.Port; port < hop.Port+hop.Ports; port++ {
			c := float64(capacities[port])
			sum, least = sum+c, min(least, c)
		}
	}
	turns := uint64(math.Round(sum / least))
	turn := (uint64(dst) + random.Mix(uint64(chip)<<32|uint64(g.Home(dst)))>>1) % turns
	left := (float64(turn) + 0.5) / float64(turns) * sum
	var chosen route.Hop
	for _, hop := range hops[start:] {
		for port := hop.Port; port < hop.Port+hop.Ports && left > 0; port++ {
			left -= float64(capacities[port])
			chosen = route.Hop{Port: port, Class: hop.Class}
		}
	}
	return append(hops[:start], chosen)
}

// step is one entry of a forwarding table.
type step struct {
	port  uint16
	class uint8
	leads bool
}

// forwarding holds a step for each endpoint at each chip, as a subnet manager's tables do.
type forwarding struct {
	steps          []step
	chips, classes int
}

func (f *forwarding) Classes(_, _ int32) int { return f.classes }

func (f *forwarding) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	s := f.steps[int(dst)*f.chips+int(chip)]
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
}

type node struct {
	first, end  int32 // of its options
	price, flow float64
}

type option struct {
	link, to int32
	class    uint8
}

func (b *balancer) aim(home int32) {
	g, s := b.graph, b.graph.searchTo(home, b.classes)
	table := s.spend()
	b.home, b.order, b.options, b.nodes[home] = home, b.order[:0], b.options[:0], node{}
	var hops []route.Hop
	for _, chip := range s.order[1:] {
		first := len(b.options)
		hops = g.next(hops[:0], table, chip, home)
		for _, hop := range hops {
			for link := g.Out(chip, hop.Port); link < g.Out(chip, hop.Port+hop.Ports); link++ {
				b.options = append(b.options, option{link: link, to: g.peer[link], class: hop.Class})
			}
		}
		if len(hops) > 0 {
			b.nodes[chip] = node{first: int32(first), end: int32(len(b.options))}
			b.order = append(b.order, chip)
		}
	}
}

func (b *balancer) balance() *forwarding {
	g := b.graph
	for link, peer := range g.peer {
		if peer != none {
			b.weight[link] = capacity(g.Link(g.Injection(0))) / capacity(g.Link(int32(link)))
		}
	}
	f := &forwarding{steps: make([]step, g.Endpoints()*g.Chips()), chips: g.Chips(), classes: b.classes}
	byChip := make([][]int, g.Chips())
	for e := range g.Endpoints() {
		home := g.Home(int32(e))
		byChip[home] = append(byChip[home], e)
	}
	for _, home := range g.hosts {
		b.aim(home)
		for _, e := range byChip[home] {
			steps := f.steps[e*f.chips:][:f.chips]
			b.choose(steps)
			b.carry(steps, 1)
		}
	}
	return f
}

// choose gives each chip its cheapest way.
func (b *balancer) choose(steps []step) {
	for _, chip := range b.order {
		n := &b.nodes[chip]
		n.price = math.Inf(1)
		var best option
		for _, o := range b.options[n.first:n.end] {
			used := (b.load[o.link] + 1) * b.weight[o.link]
			if price := float64(used*used) + b.nodes[o.to].price; price < n.price {
				n.price, best = price, o
			}
		}
		steps[chip] = step{port: uint16(best.link - b.graph.Out(chip, 0)), class: best.class, leads: true}
	}
}

// carry adds so many flows from every endpoint to the links on its way.
func (b *balancer) carry(steps []step, flows float64) {
	for i := len(b.order) - 1; i >= 0; i-- {
		chip := b.order[i]
		link := b.graph.Out(chip, int32(steps[chip].port))
		flow := b.nodes[chip].flow + flows*float64(b.graph.Chip(chip).Endpoints)
		b.load[link] += flow
		b.nodes[b.graph.peer[link]].flow += flow
		b.nodes[chip].flow = 0
	}
}
