package trace

import (
	"container/heap"
	"slices"

	"github.com/netdse/netdse/simcore/unit"
)

// place is an operation of some rank.
type place struct{ rank, op int32 }

// envelope is what a send and a receive must agree on. The source and the tag may be none, for any.
type envelope struct {
	src, dst, tag int32
	bytes         unit.Bytes
}

// rehearsal pairs messages as they would be paired on a network that takes next to no time. The pairs are then the same
// for every design, and hold no deadlock that the program itself could not meet.
type rehearsal struct {
	*Trace
	bySize, wildcards bool
	// sends and receives queue those that have no partner yet. A send stands under each envelope that fits it.
	sends, receives map[envelope][]posted
	posts           int32
	steps           [][]rehearsed
	agenda          agenda
}

type rehearsed struct {
	ready     unit.Time
	waiting   int32 // for so many operations; negative once it has begun
	followers []int32
}

type posted struct {
	place
	turn int32
}

// matchMessages fills in the Match of each send and receive, and the Peer of a receive from any rank. Messages with the
// same ends and tag, and with bySize the same size, are received in the order in which they are sent.
func (t *Trace) matchMessages(bySize bool) error {
	h := rehearsal{Trace: t, bySize: bySize, sends: map[envelope][]posted{}, receives: map[envelope][]posted{}}
	var messages, open int
	for r := range t.Ranks {
		for i := range t.Ranks[r].Ops {
			op := &t.Ranks[r].Ops[i]
			if op.Kind != Send && op.Kind != Receive {
				continue
			}
			if int(op.Peer) >= len(t.Ranks) {
				return t.Ranks[r].errorf(int32(i), "its peer is rank %d, but the trace has ranks 0 to %d", op.Peer, len(t.Ranks)-1)
			}
			if op.Match, messages = none, messages+1; op.Kind == Receive && op.Peer == none {
				open++
			}
			h.wildcards = h.wildcards || !bySize && (op.Peer == none || op.tag == none)
		}
	}
	if messages == 0 {
		return nil
	}
	h.run()
	if open > 0 {
		t.warnf("%d of the trace's receives take a message from any rank; each is given the one that would come first on an instant network, in every design", open)
	}
	if lost := t.Count(func(op *Op) bool { return op.Kind == Send && op.Match == none }); lost > 0 {
		t.warnf("no receive fits %d of the trace's sends; their messages cross the network all the same", lost)
	}
	return nil
}

func (h *rehearsal) run() {
	for r := range h.Ranks {
		h.steps = append(h.steps, rehearse(&h.Ranks[r]))
		for i, step := range h.steps[r] {
			if step.waiting == 0 {
				heap.Push(&h.agenda, start{place: place{int32(r), int32(i)}})
			}
		}
	}
	for len(h.agenda) > 0 {
		next := heap.Pop(&h.agenda).(start)
		h.begin(next.place, next.at)
	}
	// What a deadlock keeps from starting is paired too, so that the stall can name the partners.
	for r := range h.Ranks {
		for _, i := range h.Ranks[r].Order {
			if at := (place{int32(r), i}); h.steps[r][i].waiting >= 0 {
				h.post(at)
			}
		}
	}
}

func rehearse(r *Rank) []rehearsed {
	steps := make([]rehearsed, len(r.Ops))
	for i := range int32(len(steps)) {
		for _, need := range r.Needs(i) {
			steps[i].waiting++
			steps[need].followers = append(steps[need].followers, i)
		}
	}
	return steps
}

func (h *rehearsal) op(at place) *Op { return &h.Ranks[at.rank].Ops[at.op] }

func (h *rehearsal) begin(at place, now unit.Time) {
	h.steps[at.rank][at.op].waiting = -1
	if receive, paired := h.post(at); paired {
		h.end(receive, now+unit.Nanosecond)
	}
	if op := h.op(at); op.Kind != Receive {
		h.end(at, min(now+op.Time, 1<<62))
	}
}

func (h *rehearsal) end(at place, now unit.Time) {
	for _, next := range h.steps[at.rank][at.op].followers {
		step := &h.steps[at.rank][next]
		step.ready = max(step.ready, now)
		if step.waiting--; step.waiting == 0 {
			heap.Push(&h.agenda, start{step.ready, place{at.rank, next}})
		}
	}
}

// post offers a send or a receive to those that wait for a partner. If one fits, it returns the pair's receive.
func (h *rehearsal) post(at place) (receive place, paired bool) {
	op := h.op(at)
	if op.Kind != Send && op.Kind != Receive {
		return at, false
	}
	own := envelope{src: at.rank, dst: op.Peer, tag: op.tag}
	mine, theirs := h.sends, h.receives
	if op.Kind == Receive {
		own.src, own.dst, mine, theirs = own.dst, own.src, theirs, mine
	}
	if h.bySize {
		own.bytes = op.Bytes
	}
	fitting := append(make([]envelope, 0, 4), own)
	if op.Kind == Send && h.wildcards {
		fitting = append(fitting, envelope{src: none, dst: own.dst, tag: own.tag}, envelope{src: own.src, dst: own.dst, tag: none}, envelope{src: none, dst: own.dst, tag: none})
	}
	var partner posted
	var under envelope
	for _, e := range fitting {
		if first, found := h.oldest(theirs, e); found && (!paired || first.turn < partner.turn) {
			partner, under, paired = first, e, true
		}
	}
	if !paired {
		h.posts++
		for _, e := range fitting {
			mine[e] = append(mine[e], posted{at, h.posts})
		}
		return at, false
	}
	other := h.op(partner.place)
	op.Peer, op.Match, other.Peer, other.Match = partner.rank, partner.op, at.rank, at.op
	h.oldest(theirs, under) // drops it
	if op.Kind == Send {
		return partner.place, true
	}
	return at, true
}

// oldest returns the first of a queue that has no partner, and drops those before it.
func (h *rehearsal) oldest(queues map[envelope][]posted, e envelope) (first posted, found bool) {
	queue := queues[e]
	switch i := slices.IndexFunc(queue, func(p posted) bool { return h.op(p.place).Match == none }); {
	case i < 0:
		delete(queues, e)
		return first, false
	case i > 0:
		queues[e], queue = queue[i:], queue[i:]
	}
	return queue[0], true
}

// start is when an operation may begin.
type start struct {
	at unit.Time
	place
}

// agenda is a heap.
type agenda []start

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(x any)   { *a = append(*a, x.(start)) }

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}

func (a agenda) Less(i, j int) bool {
	switch x, y := &a[i], &a[j]; {
	case x.at != y.at:
		return x.at < y.at
	case x.rank != y.rank:
		return x.rank < y.rank
	default:
		return x.op < y.op
	}
}
