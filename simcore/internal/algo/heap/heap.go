// Package heap is a binary min-heap for loops that must not allocate. The standard container/heap allocates for each
// push, and calls through an interface for each comparison.
package heap

import "cmp"

// Entry is a value with its place in the order: by Key, and among equal keys by Tie.
type Entry[K cmp.Ordered, V any] struct {
	Key   K
	Tie   uint64
	Value V
}

func (e *Entry[K, V]) before(other *Entry[K, V]) bool {
	return e.Key < other.Key || e.Key == other.Key && e.Tie < other.Tie
}

// Min is a heap whose first element is its least. The zero value is empty. No key may be NaN.
//
// Entries that are equal in both Key and Tie leave in the order in which container/heap would give them. That is
// not the order in which they came, but the same pushes and pops always give the same one.
type Min[K cmp.Ordered, V any] []Entry[K, V]

// Push adds an entry. It allocates only when the heap is larger than it has ever been.
func (h *Min[K, V]) Push(entry Entry[K, V]) {
	*h = append(*h, entry)
	entries := *h
	hole := len(entries) - 1
	for hole > 0 {
		parent := (hole - 1) >> 1
		if !entry.before(&entries[parent]) {
			break
		}
		entries[hole] = entries[parent]
		hole = parent
	}
	entries[hole] = entry
}

// Pop removes the least entry and returns it. The heap must not be empty.
func (h *Min[K, V]) Pop() Entry[K, V] {
	entries := *h
	size := len(entries) - 1
	least := entries[0]
	last := entries[size]
	hole := 0
	for child := 1; child < size; child = 2*hole + 1 {
		// A right child at the very end is the last entry itself, at which the loop stops as it should.
		if entries[child+1].before(&entries[child]) {
			child++
		}
		if !entries[child].before(&last) {
			break
		}
		entries[hole] = entries[child]
		hole = child
	}
	entries[hole] = last
	*h = entries[:size]
	return least
}
