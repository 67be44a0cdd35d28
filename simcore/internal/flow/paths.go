package flow

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
)

// part is the share of a message's bytes that crosses one link.
type part struct {
	share float64
	link  int32
	// stage counts the links between chips that come before it. An endpoint's link has none.
	stage int32
}

// path is the way of a message between two chips. Where packets would be sprayed it has many branches, each with the
// share of the packets that would take it in an empty network.
type path struct {
	parts []part // by stage
	// hops and wire, in picoseconds, are means over the bytes.
	hops, wire float64
	// rate is the most that it can carry, in bytes a picosecond.
	rate float64
}

// mostIntermediates is how many intermediates a detour is split over.
const mostIntermediates = 64

// pathKey has a source chip unless routes differ by source, and likewise a destination.
type pathKey struct {
	from, to int32
	detour   bool
}

// branch is some of a message's bytes on their way to an endpoint's chip.
type branch struct {
	share        float64
	chip, target int32
	state        route.State
	sibling      int32 // another branch at the same chip, or none
}

// pathfinder follows the router, and remembers what it found.
type pathfinder struct {
	routing.Plan
	links  []link
	byChip bool
	seed   uint64

	known  map[pathKey]*path
	stored int // parts

	// Scratch space. An index in partAt or branchAt counts only if it leads back to its link or chip.
	parts            []part
	branches, onward []branch
	partAt, branchAt []int32
	hops             []route.Hop
}

func newPathfinder(plan routing.Plan, links []link, seed uint64) *pathfinder {
	byChip, ok := plan.Router.(route.ChipRouter)
	return &pathfinder{
		Plan: plan, links: links, seed: seed, byChip: ok && byChip.RoutesByChip() && plan.Choice != routing.PerFlow,
		known: map[pathKey]*path{}, partAt: make([]int32, len(links)), branchAt: make([]int32, plan.Fabric.Chips()),
	}
}

// between returns the path from one endpoint's chip to another's.
func (p *pathfinder) between(src, dst int32, detour bool) *path {
	const mostStored, overhead = 1 << 21, 8
	key := pathKey{src, dst, detour}
	if p.Choice != routing.PerFlow {
		key.from = p.Fabric.Home(src)
	}
	if p.byChip {
		key.to = p.Fabric.Home(dst)
	}
	found := p.known[key]
	if found != nil {
		return found
	}
	p.branches = append(p.branches[:0], branch{share: 1, chip: p.Fabric.Home(src), target: dst})
	if detour {
		p.scatter(src, dst, random.New(p.seed+uint64(key.from)<<32, int(key.to)))
	}
	found = p.follow(src, dst)
	if p.stored += len(found.parts) + overhead; p.stored > mostStored {
		clear(p.known)
		p.stored = 0
	}
	p.known[key] = found
	return found
}

// scatter splits the only branch evenly over intermediates, one drawn from each of so many runs of endpoints.
func (p *pathfinder) scatter(src, dst int32, stream random.Stream) {
	f, direct := p.Fabric, p.branches[0]
	count := min(f.Endpoints(), mostIntermediates)
	p.branches = p.branches[:0]
	for run := range count {
		via := int32((run*f.Endpoints() + int(random.Below(stream.Uint64(), int32(f.Endpoints())))) / count)
		if count == f.Endpoints() {
			via = int32(run)
		}
		if p.Detour == routing.Congested {
			if via, _, _ = p.Weigh(p.hops, src, dst, via); f.Home(via) == f.Home(src) || f.Home(via) == f.Home(dst) {
				continue
			}
		}
		p.branches = append(p.branches, branch{chip: direct.chip, target: via})
	}
	if len(p.branches) == 0 {
		p.branches = append(p.branches, direct)
	}
	for i := range p.branches {
		p.branches[i].share = 1 / float64(len(p.branches))
	}
}

// follow takes all branches on, one stage at a time, until they have reached the destination's chip.
func (p *pathfinder) follow(src, dst int32) *path {
	f := p.Fabric
	p.parts = p.parts[:0]
	for stage := int32(0); len(p.branches) > 0; stage++ {
		if int(stage) > 4*f.Links() {
			panic("a route runs in a loop") // that a walk of sampled destinations has missed
		}
		p.onward = p.onward[:0]
		for _, b := range p.branches {
			if b.target != dst && f.Home(b.target) == b.chip {
				b.target, b.state = dst, 0
			}
			if f.Home(b.target) != b.chip {
				p.step(b, src, dst, stage)
			}
		}
		p.branches, p.onward = p.onward, p.branches
	}
	found := &path{parts: append([]part(nil), p.parts...), rate: unlimited}
	for _, part := range found.parts {
		l := &p.links[part.link]
		found.hops += part.share
		found.wire += float64(part.share * float64(l.latency))
		found.rate = min(found.rate, l.capacity/part.share)
	}
	return found
}

// step shares a branch out among the ports that a packet would prefer.
func (p *pathfinder) step(b branch, src, dst, stage int32) {
	p.hops = p.Router.Next(p.hops[:0], b.chip, b.target, b.state)
	if p.Choice == routing.PerFlow {
		p.hops = append(p.hops[:0], routing.Pick(p.hops, routing.FlowBits(src, dst, b.chip)))
	}
	var ports [routing.Escape + 1]int32
	best := routing.Escape
	for _, hop := range p.hops {
		ports[routing.Preference(hop)] += hop.Width()
		best = min(best, routing.Preference(hop))
	}
	share := b.share / float64(ports[best])
	for _, hop := range p.hops {
		for port := hop.Port; routing.Preference(hop) == best && port < hop.Port+hop.Width(); port++ {
			link := p.Fabric.Out(b.chip, port)
			p.cross(part{share, link, stage})
			p.merge(branch{share: share, chip: p.links[link].to, target: b.target, state: hop.State})
		}
	}
}

func (p *pathfinder) cross(more part) {
	at := &p.partAt[more.link]
	if int(*at) < len(p.parts) && p.parts[*at].link == more.link {
		p.parts[*at].share += more.share
		return
	}
	*at = int32(len(p.parts))
	p.parts = append(p.parts, more)
}

func (p *pathfinder) merge(b branch) {
	at := &p.branchAt[b.chip]
	b.sibling = none
	if int(*at) < len(p.onward) && p.onward[*at].chip == b.chip {
		b.sibling = *at
	}
	for i := b.sibling; i != none; i = p.onward[i].sibling {
		if other := &p.onward[i]; other.target == b.target && other.state == b.state {
			other.share += b.share
			return
		}
	}
	*at = int32(len(p.onward))
	p.onward = append(p.onward, b)
}

func newLinks(f *fabric.Fabric) []link {
	links := make([]link, f.Links())
	for id := range links {
		if l := f.Link(int32(id)); l.Kind != fabric.Unwired {
			links[id] = link{capacity: float64(l.Parallel) / l.Rate.PicosecondsPerByte(), latency: l.Latency, to: l.To}
		}
	}
	return links
}
