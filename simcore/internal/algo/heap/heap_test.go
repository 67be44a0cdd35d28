package heap_test

import (
	standard "container/heap"
	"math/rand/v2"
	"testing"

	"github.com/netdse/netdse/simcore/internal/algo/heap"
)

type entry = heap.Entry[int, int]

// reference is the same heap by the standard library.
type reference []entry

func (r reference) Len() int      { return len(r) }
func (r reference) Swap(i, j int) { r[i], r[j] = r[j], r[i] }
func (r *reference) Push(x any)   { *r = append(*r, x.(entry)) }

func (r reference) Less(i, j int) bool {
	if r[i].Key != r[j].Key {
		return r[i].Key < r[j].Key
	}
	return r[i].Tie < r[j].Tie
}

func (r *reference) Pop() any {
	last := (*r)[len(*r)-1]
	*r = (*r)[:len(*r)-1]
	return last
}

func TestEntriesLeaveAsFromTheStandardHeapEvenWhereTheyAreEqual(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var h heap.Min[int, int]
	var r reference
	for step := 0; step < 5000 || len(r) > 0; step++ {
		if step < 5000 && (len(r) == 0 || rng.IntN(100) < 52) {
			e := entry{Key: rng.IntN(8), Tie: rng.Uint64N(2), Value: step}
			h.Push(e)
			standard.Push(&r, e)
			continue
		}
		first := h[0]
		got := h.Pop()
		want := standard.Pop(&r).(entry)
		if got != want || first != want {
			t.Fatalf("step %d: %v came first and %v was popped, want %v", step, first, got, want)
		}
	}
	if len(h) != 0 {
		t.Errorf("%d entries are left, want none", len(h))
	}
}

func TestAHeapThatHasBeenAsLargeDoesNotAllocate(t *testing.T) {
	var h heap.Min[int, int]
	allocations := testing.AllocsPerRun(3, func() {
		for i := range 100 {
			h.Push(entry{Key: -i})
		}
		for len(h) > 0 {
			h.Pop()
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations in each run, want none", allocations)
	}
}
