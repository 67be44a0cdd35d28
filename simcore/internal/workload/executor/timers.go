package executor

import "github.com/netdse/netdse/simcore/unit"

// event is what a timer does when it is due.
type event uint8

const (
	jobStarts      event = iota
	stepEnds             // id is the step
	messageArrives       // of a Send; this and the next three have a ticket as their id
	blockArrives         // of a collective, with the time to take it in
	blockWaited          // the same, for one that came before its phase
	blockReduced
	phaseStarts   // id is the phase's first lane
	laneFlushed   // id is the lane
	receiverMoves // id is the lane that waits for it
)

type timer struct {
	at unit.Time
	// order keeps timers of one instant in the order in which they were set, and holds the event in its lowest byte.
	order uint64
	id    int32
}

func (t *timer) before(other *timer) bool {
	return t.at < other.at || t.at == other.at && t.order < other.order
}

// timers is a binary heap. It is written out because container/heap allocates for each push.
type timers []timer

func (h *timers) push(t timer) {
	heap := append(*h, t)
	i := len(heap) - 1
	for ; i > 0 && t.before(&heap[(i-1)/2]); i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i], *h = t, heap
}

func (h *timers) pop() timer {
	heap, size := *h, len(*h)-1
	first, last := heap[0], heap[size]
	i := 0
	for child := 1; child < size; child = 2*i + 1 {
		if child+1 < size && heap[child+1].before(&heap[child]) {
			child++
		}
		if !heap[child].before(&last) {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i], *h = last, heap[:size]
	return first
}

// after returns the time so many picoseconds later, or one that no run reaches.
func after(t unit.Time, picoseconds float64) unit.Time {
	const unreached = 1e18
	return min(t+unit.Time(min(picoseconds+0.5, unreached)), unreached)
}

// span measures the time that is covered by intervals, which are added in the order of their starts.
type span struct{ covered, until unit.Time }

func (s *span) add(from, to unit.Time) {
	if to > s.until {
		s.covered = s.covered + to - max(from, s.until)
		s.until = to
	}
}

// pool hands out numbered values, and takes them back. Number 0 is never used, so that it can mean none.
type pool[T any] struct {
	items []T
	free  []int32
}

// take returns a number whose value is as it was left. It may move the items.
func (p *pool[T]) take() int32 {
	if len(p.free) == 0 {
		p.grow()
	}
	id := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	return id
}

func (p *pool[T]) grow() {
	var zero T
	if len(p.items) == 0 {
		p.items = append(p.items, zero)
	}
	p.free = append(p.free, int32(len(p.items)))
	p.items = append(p.items, zero)
}

func (p *pool[T]) give(id int32) { p.free = append(p.free, id) }
