package packet

import (
	"github.com/netdse/netdse/simcore/internal/engine/nic"
	"github.com/netdse/netdse/simcore/route"
)

const (
	// batchEvents is few enough for their state to stay in the nearest cache.
	batchEvents = 64
	// smallestBatch is where overlapping the misses starts to pay.
	smallestBatch = 8
)

// batch is scratch space for prepare.
type batch struct {
	heads            [batchEvents]head
	sources, waiting [batchEvents]int32 // endpoints, and links
	hops             [batchEvents]route.Hop
	sum              int32 // of what was read only to fetch it, so that the compiler keeps the reads
}

type head struct{ lane, packet int32 }

// prepare brings what the next events will need into the cache, and returns how many it has covered. It changes no result.
//
// An event alone would wait for one miss after another: its packet, then its output, then that one's lanes. Here each step is
// taken for all events in a loop that has no branch on what it reads, so that the processor waits for many misses at once.
func (e *Engine) prepare() (covered int) {
	if e.Left() < smallestBatch || !e.outgrowsCache {
		return e.Left()
	}
	b, events := &e.batch, e.Coming(batchEvents)
	var heads, sources, waiting uint
	for _, event := range events {
		k, id, value := event.About()
		b.heads[heads%batchEvents], b.sources[sources%batchEvents], b.waiting[waiting%batchEvents] = head{id, value}, id, id
		k &= 15
		heads += 1 << headReady >> k & 1
		sources += 1 << nic.SourceDue >> k & 1
		waiting += (1<<inputFree | 1<<outputFree | 1<<outputRetry | 1<<outputTurn) >> k & 1
	}
	e.fetchHeads(b.heads[:heads])
	e.fetchSources(b.sources[:sources])
	e.fetchWaiting(b.waiting[:waiting])
	if e.Plan.Choice < route.LeastLoaded {
		e.foresee(b.heads[:heads])
	}
	return len(events)
}

func (e *Engine) fetchHeads(heads []head) {
	var sum int32
	packets := e.packets
	links := e.links
	lanes := e.lanes
	shift := e.laneShift & 31
	for _, h := range heads {
		sum += packets[h.packet].dst + lanes[h.lane].head + links[h.lane>>shift].to
	}
	e.batch.sum += sum
}

func (e *Engine) fetchSources(endpoints []int32) {
	var sum int32
	for _, endpoint := range endpoints {
		out := e.Trunks[e.Fabric.Injection(endpoint)].First
		sum += e.Queues[e.Sources[endpoint].Oldest].Dst + e.nextLane(out).used
	}
	e.batch.sum += sum
}

// fetchWaiting fetches links that are wanted as outputs or as inputs, with the first that waits for each.
func (e *Engine) fetchWaiting(links []int32) {
	var sum int32
	for _, id := range links {
		waiter := max(0, e.links[id].waiting.first)
		sum += e.headOf(waiter).dst + e.links[waiter>>(e.laneShift&31)].to + e.nextLane(id).used
	}
	e.batch.sum += sum
}

// nextLane returns the lane that an output is likely to try first.
func (e *Engine) nextLane(out int32) *lane {
	return &e.lanes[out<<(e.laneShift&31)|int32(e.links[out].lastVC+1)&(1<<(e.laneShift&31)-1)]
}

// foresee routes the packets that have only one way on, and fetches their outputs.
func (e *Engine) foresee(heads []head) {
	b, routed := &e.batch, 0
	for _, h := range heads {
		p := &e.packets[h.packet]
		chip := e.links[h.lane>>(e.laneShift&31)].to
		target := e.targetOf(p, chip)
		if e.Fabric.Home(target) == chip {
			p.output, b.hops[routed] = e.Fabric.Ejection(target), route.Hop{}
		} else if e.Hops = e.Plan.Router.Next(e.Hops[:0], chip, target, p.state); len(e.Hops) == 1 && e.Hops[0].Ports <= 1 {
			p.output = e.Fabric.Out(chip, e.Hops[0].Port)
			b.hops[routed].Class = e.Hops[0].Class
			b.hops[routed].State = e.Hops[0].State
		} else {
			continue
		}
		heads[routed].packet = h.packet
		routed++
	}
	var sum int32
	for _, h := range heads[:routed] {
		sum += e.links[e.firstCable(e.packets[h.packet].output)].to
	}
	for i, h := range heads[:routed] {
		p := &e.packets[h.packet]
		out := e.firstCable(p.output)
		if !e.links[out].ejects {
			e.take(p, &b.hops[i], out)
		}
		p.course = foreseen
		sum += e.lanes[out<<(e.laneShift&31)|int32(p.vcs.After(e.links[out].lastVC))].used
	}
	b.sum += sum
}

func (e *Engine) firstCable(logical int32) int32 {
	if !e.Trunked {
		return logical
	}
	return e.Trunks[logical].First
}
