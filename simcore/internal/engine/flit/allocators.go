package flit

import (
	"math"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// allocators holds the values of switch.allocator. Each is given the bids of one instant, in the order of their lanes.
// Only the first knows of traffic classes.
var allocators = map[string]func(*Engine, []bid, unit.Time){
	model.InputFirst:  (*Engine).matchInputsFirst,
	model.OutputFirst: (*Engine).matchOutputsFirst,
	model.Maximal:     (*Engine).matchMaximal,
	model.Maximum:     (*Engine).matchMaximum,
}

// bidRange is the bids of one input, from first up to end.
type bidRange struct{ first, end int32 }

// rangeAround returns the bids of the same input as one.
func (e *Engine) rangeAround(bids []bid, i int32) bidRange {
	input := e.linkOf(bids[i].lane)
	r := bidRange{first: i, end: i + 1}
	for r.first > 0 && e.linkOf(bids[r.first-1].lane) == input {
		r.first--
	}
	for int(r.end) < len(bids) && e.linkOf(bids[r.end].lane) == input {
		r.end++
	}
	return r
}

// listInputs fills e.inputs.
func (e *Engine) listInputs(bids []bid) {
	e.inputs = e.inputs[:0]
	for i := int32(0); int(i) < len(bids); i = e.inputs[len(e.inputs)-1].end {
		e.inputs = append(e.inputs, e.rangeAround(bids, i))
	}
}

// connect sends the lane that is next in turn of those that an input has for an output.
func (e *Engine) connect(bids []bid, input bidRange, out int32, now unit.Time) {
	last := e.inputOf(&bids[input.first]).lastLane
	var best *bid
	for i := input.first; i < input.end; i++ {
		b := &bids[i]
		if b.out == out && !b.settled && (best == nil || turnOf(b.lane, last) < turnOf(best.lane, last)) {
			best = b
		}
	}
	best.settled = true
	e.send(best.lane, e.trainLength(best.lane, now), now)
}

func (e *Engine) matchOutputsFirst(bids []bid, now unit.Time) {
	e.listInputs(bids)
	e.grantAndAccept(bids, now)
}

func (e *Engine) matchMaximal(bids []bid, now unit.Time) {
	e.listInputs(bids)
	for e.grantAndAccept(bids, now) {
	}
}

// grantAndAccept is one iteration of iSLIP (McKeown, 1999): each free output grants itself to one of the free inputs
// that want it, in turn, and each input accepts one of its grants in turn. It reports whether it made a pair.
func (e *Engine) grantAndAccept(bids []bid, now unit.Time) (paired bool) {
	for i := range bids {
		b := &bids[i]
		if b.settled || !e.isFree(b, now) {
			continue
		}
		o := &e.links[b.out]
		last := e.portOf(b.out, 0).lastInput
		if o.bids == none || turnOf(e.linkOf(b.lane), last) < turnOf(e.linkOf(bids[o.bids].lane), last) {
			o.bids = int32(i)
		}
	}
	for _, input := range e.inputs {
		last := e.inputOf(&bids[input.first]).lastOutput
		accepted := int32(none)
		nearest := uint32(math.MaxUint32)
		for i := input.first; i < input.end; i++ {
			out := bids[i].out
			if e.links[out].bids != i {
				continue
			}
			e.links[out].bids = none
			if turnOf(out, last) <= nearest {
				accepted = out
				nearest = turnOf(out, last)
			}
		}
		if accepted != none {
			e.connect(bids, input, accepted, now)
			paired = true
		}
	}
	return paired
}

// matchMaximum finds a largest matching by augmenting paths. An input that is matched stays so, and the inputs take
// turns at being the first.
func (e *Engine) matchMaximum(bids []bid, now unit.Time) {
	e.listInputs(bids)
	for i := range bids {
		bids[i].next = none
	}
	first := int(now / e.wires[e.links[bids[0].out].wire].cycle)
	for i := range e.inputs {
		e.augment(bids, e.inputs[(first+i)%len(e.inputs)], int32(i), now)
	}
	for _, input := range e.inputs {
		for i := input.first; i < input.end; i++ {
			if out := bids[i].out; e.links[out].bids == i {
				e.links[out].bids = none
				e.connect(bids, input, out, now)
			}
		}
	}
}

// augment finds an output for an input, if need be by moving others, and notes the bid with that output. The field next
// of an input's first bid holds the last search that has come to it.
func (e *Engine) augment(bids []bid, input bidRange, search int32, now unit.Time) bool {
	if bids[input.first].next == search {
		return false
	}
	bids[input.first].next = search
	for _, displaces := range [...]bool{false, true} {
		for i := input.first; i < input.end; i++ {
			if bids[i].settled || !e.isFree(&bids[i], now) {
				continue
			}
			o := &e.links[bids[i].out]
			if o.bids == none || displaces && e.augment(bids, e.rangeAround(bids, o.bids), search, now) {
				o.bids = i
				return true
			}
		}
	}
	return false
}
