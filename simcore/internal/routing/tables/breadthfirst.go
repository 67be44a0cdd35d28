package tables

import (
	"iter"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
)

// MostStarts is the number of chips from which a BreadthFirst can search at once.
const MostStarts = 64

// BreadthFirst searches a fabric from many chips at once. Each start has one bit in a word for every chip, so one look
// at a link serves them all. No path passes through an adapter.
type BreadthFirst struct {
	// Work counts the links looked at, over all searches.
	Work int

	fabric *fabric.Fabric
	peer   []int32 // by link: the far chip, or none
	// By chip, the starts that have reached it: at any distance, at the current one, and at the next.
	seen, current, next []uint64
}

// NewBreadthFirst returns a search of a fabric, which may be run many times.
func NewBreadthFirst(f *fabric.Fabric) *BreadthFirst {
	return &BreadthFirst{
		fabric:  f,
		peer:    routing.Peers(f),
		seen:    make([]uint64, f.Chips()),
		current: make([]uint64, f.Chips()),
		next:    make([]uint64, f.Chips()),
	}
}

// From yields each distance from 1 upwards, with the chips that lie that far from some of the starts. StartsAt says
// from which. The starts are distinct, and no more than MostStarts.
func (s *BreadthFirst) From(starts []int32) iter.Seq2[int, []int32] {
	return func(yield func(int, []int32) bool) {
		clear(s.seen)
		for bit, chip := range starts {
			s.seen[chip] = 1 << bit
			s.current[chip] = 1 << bit
		}
		frontier := slices.Clone(starts)
		var reached []int32
		for distance := 1; len(frontier) > 0; distance++ {
			reached = s.advance(frontier, reached[:0])
			for _, chip := range reached {
				s.current[chip] = s.next[chip]
				s.next[chip] = 0
			}
			if !yield(distance, reached) {
				return
			}
			reached = slices.DeleteFunc(reached, s.isAdapter)
			frontier, reached = reached, frontier
		}
	}
}

// StartsAt returns the starts that lie at the current distance from a chip which From has just yielded. Bit i stands
// for start i.
func (s *BreadthFirst) StartsAt(chip int32) uint64 { return s.current[chip] }

func (s *BreadthFirst) isAdapter(chip int32) bool { return s.fabric.Chip(chip).Role == fabric.Adapter }

// advance appends the neighbours of the frontier that some start reaches for the first time.
func (s *BreadthFirst) advance(frontier, reached []int32) []int32 {
	for _, chip := range frontier {
		peers := s.peer[s.fabric.Out(chip, 0):s.fabric.Out(chip+1, 0)]
		s.Work += len(peers)
		for _, peer := range peers {
			if peer == none {
				continue
			}
			if newcomers := s.current[chip] &^ s.seen[peer]; newcomers != 0 {
				if s.next[peer] == 0 {
					reached = append(reached, peer)
				}
				s.next[peer] |= newcomers
				s.seen[peer] |= newcomers
			}
		}
	}
	return reached
}

// HostChips returns the chips that have endpoints, in rising order.
func HostChips(f *fabric.Fabric) (chips []int32) {
	for chip := range int32(f.Chips()) {
		if f.Chip(chip).Endpoints > 0 {
			chips = append(chips, chip)
		}
	}
	return chips
}
