package flit

import (
	"testing"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Each allocator is watched in a busy torus. Whatever it pairs, no input and no output is used twice. A maximal
// matching leaves no bid whose input and output are both free, and a maximum one is as large as a search of all finds.
func TestAllocatorsMakeTheMatchingsThatTheyPromise(t *testing.T) {
	for name, match := range allocators {
		e := torus(4, model.Switch{Buffer: 256, Interleave: true, Allocator: name})
		contested := 0
		e.match = func(e *Engine, bids []bid, now unit.Time) {
			largest := largestMatching(e, bids, map[int32]bool{}, now)
			match(e, bids, now)
			used := map[int32]bool{}
			for i := range bids {
				b := &bids[i]
				if b.settled && (used[b.out] || used[^e.linkOf(b.lane)]) {
					t.Fatalf("%s uses a port twice", name)
				}
				if b.settled {
					used[b.out] = true
					used[^e.linkOf(b.lane)] = true
				} else if e.isFree(b, now) && (name == model.Maximal || name == model.Maximum) {
					t.Fatalf("%s leaves a bid whose ports are free", name)
				}
			}
			if pairs := len(used) / 2; name == model.Maximum && pairs != largest {
				t.Fatalf("%s makes %d pairs, and there can be %d", name, pairs, largest)
			}
			if largest < len(bids) {
				contested++
			}
		}
		if err := e.RunUntil(t.Context(), 30*unit.Microsecond); err != nil || contested == 0 {
			t.Errorf("%s: got %v after %d contested allocations", name, err, contested)
		}
	}
}

// largestMatching tries every subset of the bids. An input is marked as used by the complement of its link.
func largestMatching(e *Engine, bids []bid, used map[int32]bool, now unit.Time) int {
	if len(bids) == 0 {
		return 0
	}
	most := largestMatching(e, bids[1:], used, now)
	b := &bids[0]
	input := ^e.linkOf(b.lane)
	if used[input] || used[b.out] || !e.isFree(b, now) {
		return most
	}
	used[input] = true
	used[b.out] = true
	most = max(most, 1+largestMatching(e, bids[1:], used, now))
	used[input] = false
	used[b.out] = false
	return most
}

func TestAnAtomicLaneNeverHoldsTwoPackets(t *testing.T) {
	e := torus(4, model.Switch{Buffer: 32 * unit.KiB, AtomicVCs: true})
	for now := unit.Microsecond; now < 50*unit.Microsecond; now += 97 * unit.Nanosecond {
		if err := e.RunUntil(t.Context(), now); err != nil {
			t.Fatal(err)
		}
		for id := range e.lanes {
			queue := e.lanes[id].flits
			if queue.first != 0 && e.trains.records[queue.first].packet != e.trains.records[queue.last].packet {
				t.Fatalf("lane %d holds two packets at %s", id, now)
			}
		}
		if cycle := e.Deadlock(); cycle != "" {
			t.Fatalf("it reports the deadlock %s", cycle)
		}
	}
}
