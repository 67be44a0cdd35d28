package flow

import (
	"math/bits"

	"github.com/netdse/netdse/simcore/unit"
)

// kind is what an event is about. It has no bearing on their order.
type kind uint8

const (
	rankDue      kind = iota // id is a sender
	messageReady             // the first message of a transfer has been created
	stageAwake               // the links that a transfer has waited for have woken
	messageSent              // a transfer's message may have left
	ratesDue                 // a solution that was put off is due
	fluidDue                 // a fluid starts, or changes its pace
)

type event struct {
	at   unit.Time
	id   int32
	kind kind
}

// agenda is a radix heap (Ahuja, Mehlhorn, Orlin and Tarjan, 1990). The ranks of a collective move in step, and events
// of one time pass through it together, in the order in which they were scheduled.
type agenda struct {
	now unit.Time
	// Bucket b holds the events whose time first differs from now in bit b-1, so bucket 0 holds those of now.
	buckets  [64][]event
	earliest [64]unit.Time
	filled   uint64
}

// schedule adds an event, at now if its time has passed.
func (a *agenda) schedule(at unit.Time, kind kind, id int32) {
	at = max(at, a.now)
	b := bits.Len64(uint64(at^a.now)) & 63
	if len(a.buckets[b]) == 0 || at < a.earliest[b] {
		a.earliest[b] = at
	}
	a.buckets[b] = append(a.buckets[b], event{at: at, id: id, kind: kind})
	a.filled |= 1 << b
}

// advance moves now to the next events, and reports whether they lie before the limit. They stay until dismiss.
func (a *agenda) advance(limit unit.Time) bool {
	b := bits.TrailingZeros64(a.filled)
	if a.filled == 0 || a.earliest[b] >= limit {
		return false
	}
	if b > 0 {
		moved := a.buckets[b]
		a.now = a.earliest[b]
		a.buckets[b] = moved[:0]
		a.filled &^= 1 << b
		for _, e := range moved {
			a.schedule(e.at, e.kind, e.id)
		}
	}
	return true
}

// due returns the events of now.
func (a *agenda) due() []event { return a.buckets[0] }

// dismiss forgets the events of now.
func (a *agenda) dismiss() {
	a.buckets[0] = a.buckets[0][:0]
	a.filled &^= 1
}
