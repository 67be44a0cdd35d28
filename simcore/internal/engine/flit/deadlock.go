package flit

import (
	"math/bits"

	"github.com/netdse/netdse/simcore/internal/routing"
)

// Buffered counts the packets that have a flit in a buffer, or on its way to one.
func (e *Engine) Buffered() (packets int64) {
	seen := make([]bool, len(e.packets))
	for id := range e.lanes {
		for record := e.lanes[id].flits.first; record != 0; record = e.trains.records[record].next {
			if handle := e.trains.records[record].packet; !seen[handle] {
				seen[handle] = true
				packets++
			}
		}
	}
	return packets
}

// Deadlock describes a circle of buffers that wait for each other, or returns "" if there is none. It finds one even
// while the rest of the network still moves.
func (e *Engine) Deadlock() string {
	awaited := map[int32][]int32{}
	for id := range int32(len(e.lanes)) {
		if lanes := e.awaited(id); lanes != nil {
			awaited[id] = lanes
		}
	}
	// A lane is stuck for good only if all that it waits for are. The others can be struck off in any order.
	waiters := map[int32][]int32{}
	var moving []int32
	for id, lanes := range awaited {
		for _, other := range lanes {
			waiters[other] = append(waiters[other], id)
			if awaited[other] == nil {
				moving = append(moving, id)
			}
		}
	}
	for i := 0; i < len(moving); i++ {
		if id := moving[i]; awaited[id] != nil {
			delete(awaited, id)
			moving = append(moving, waiters[id]...)
		}
	}
	if len(awaited) == 0 {
		return ""
	}
	successors := func(id int32, to []int32) []int32 { return append(to, awaited[id]...) }
	var cycle []routing.Channel
	for _, id := range routing.FindCycle(len(e.lanes), successors) {
		cycle = append(cycle, routing.Channel{Link: e.cables.Link(e.linkOf(id)), VC: e.vcOf(id)})
	}
	return routing.Describe(e.cables.Fabric, cycle)
}

// awaited returns lanes of which one must move before a lane can, or nil if it may move anyway.
func (e *Engine) awaited(id int32) []int32 {
	q := &e.lanes[id]
	switch {
	case q.state == active && q.left > 0 && e.lanes[q.out].starves:
		return []int32{q.out}
	case q.state == queued:
		return e.closed(e.headOf(q).output, q.wants, 0)
	case q.state != looking:
		return nil
	}
	var lanes []int32
	p := e.headOf(q)
	chip := e.links[e.linkOf(id)].to
	for _, hop := range e.cables.Plan.Router.Next(nil, chip, p.journey.Target(), p.journey.State) {
		span := e.cables.Span(chip, &hop)
		for out := span.First; out < span.End(); out++ {
			vcs := e.wires[e.links[out].wire].Channels(&hop, p.class, p.journey.Via)
			more := e.closed(out, vcs.Bits(), e.room(p, &hop))
			if more == nil {
				return nil
			}
			lanes = append(lanes, more...)
		}
	}
	return lanes
}

// closed returns the lanes of some virtual channels, if each must move before it can be had with room for so many
// flits. It goes by what the buffers hold, since credits on their way will arrive.
func (e *Engine) closed(out int32, vcs uint64, flits int32) (lanes []int32) {
	for ; vcs != 0; vcs &= vcs - 1 {
		vc := bits.TrailingZeros64(vcs)
		t := &e.lanes[e.laneOf(out, vc)]
		room := e.buffer
		for record := t.flits.first; record != 0; record = e.trains.records[record].next {
			room -= e.trains.records[record].count
		}
		owned := e.links[out].owned>>vc&1 != 0
		owner := &e.lanes[t.owner]
		// An atomic lane stays held while its packet's tail is in the buffer.
		tailSent := owner.left == 0 || owner.state == queued || owner.out != e.laneOf(out, vc)
		drains := owned && tailSent && room < e.buffer && !e.links[out].ejects
		if !t.starves && !drains && (owned || room >= flits) {
			return nil
		}
		lanes = append(lanes, e.laneOf(out, vc))
	}
	return lanes
}
