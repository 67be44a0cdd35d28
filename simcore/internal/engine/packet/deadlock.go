package packet

import (
	"math/bits"

	"github.com/netdse/netdse/simcore/internal/routing"
)

// Buffered counts the packets in buffers or on their way to one.
func (e *Engine) Buffered() (packets int64) {
	for id := range e.lanes {
		for handle := e.lanes[id].head; handle != 0; handle = e.packets[handle].next {
			packets++
		}
	}
	return packets
}

// Deadlock describes a circle of full buffers that wait for each other, or returns "" if there is none. It finds
// one even while the rest of the network still moves.
func (e *Engine) Deadlock() string {
	stuck := e.stuckLanes()
	if stuck == nil {
		return ""
	}
	awaited := func(id int32, to []int32) []int32 {
		if !stuck[id] {
			return to
		}
		first, _ := e.targets(id)
		return append(to, first)
	}
	var cycle []routing.Channel
	for _, id := range routing.FindCycle(len(e.lanes), awaited) {
		cycle = append(cycle, routing.Channel{Link: e.cables.Link(e.linkOf(id)), VC: int(e.vcOf(id))})
	}
	return routing.Describe(e.cables.Fabric, cycle)
}

// targets returns the lanes that the head of a waiting lane could move to.
func (e *Engine) targets(id int32) (first, end int32) {
	p := e.headOf(id)
	return e.laneOf(p.output, 0) + int32(p.vcs.First), e.laneOf(p.output, 0) + int32(p.vcs.End)
}

// stuckLanes marks the largest set of lanes whose heads fit into no lane that they may use, all of those being in
// the set too. It returns nil if the set is empty.
func (e *Engine) stuckLanes() []bool {
	var suspects []int32
	for input := range int32(len(e.links)) {
		for vcs := e.links[input].waitingVCs; vcs != 0; vcs &= vcs - 1 {
			if id := e.laneOf(input, int32(bits.TrailingZeros64(vcs))); e.fitsNowhere(id) {
				suspects = append(suspects, id)
			}
		}
	}
	if suspects == nil {
		return nil
	}
	stuck := make([]bool, len(e.lanes))
	for _, id := range suspects {
		stuck[id] = true
	}
	for count := 0; count != len(suspects); {
		count = len(suspects)
		kept := suspects[:0]
		for _, id := range suspects {
			for target, end := e.targets(id); target < end; target++ {
				stuck[id] = stuck[id] && stuck[target]
			}
			if stuck[id] {
				kept = append(kept, id)
			}
		}
		suspects = kept
	}
	if len(suspects) == 0 {
		return nil
	}
	return stuck
}

// fitsNowhere reports whether the head of a waiting lane fits into none of its targets. It goes by what the buffers
// hold, since credits on their way will arrive.
func (e *Engine) fitsNowhere(id int32) bool {
	p := e.headOf(id)
	if p.course == adaptive || e.links[p.output].ejects {
		return false
	}
	for target, end := e.targets(id); target < end; target++ {
		room := e.buffer - p.bytes
		if e.lanes[target].used <= room {
			return false
		}
		for handle := e.lanes[target].head; handle != 0; handle = e.packets[handle].next {
			room -= e.packets[handle].bytes
		}
		if room >= 0 {
			return false
		}
	}
	return true
}
