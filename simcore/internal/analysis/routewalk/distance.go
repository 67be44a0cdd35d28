package routewalk

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/routing"
)

// Distances describes the shortest paths between endpoints, in links between chips, whatever the routing.
type Distances struct {
	// Pairs counts the ordered pairs of distinct endpoints at each distance.
	Pairs []float64
	// Sampled says that only the pairs that start at some of the chips were counted.
	Sampled bool
}

// Diameter returns the longest distance.
func (d Distances) Diameter() int { return len(d.Pairs) - 1 }

// Mean returns the mean distance.
func (d Distances) Mean() float64 {
	var sum, pairs float64
	for distance, count := range d.Pairs {
		sum += float64(distance) * count
		pairs += count
	}
	return sum / max(pairs, 1)
}

// Measure searches breadth first from 64 chips at a time, one to a bit.
func Measure(f *fabric.Fabric) Distances {
	s := newSearch(f)
	starts := hosts(f)
	stride := random.Stride(len(starts))
	budget := 4 * exactBudget
	var batch []int32
	for i := range starts {
		batch = append(batch, starts[i*stride%len(starts)])
		if len(batch) < 64 && i < len(starts)-1 {
			continue
		}
		s.count(batch)
		batch = batch[:0]
		if i == 63 && s.work*(len(starts)/64) > budget {
			budget = sampleBudget
		}
		if budget == sampleBudget && s.work > budget {
			return Distances{Pairs: s.pairs, Sampled: i < len(starts)-1}
		}
	}
	return Distances{Pairs: s.pairs}
}

type search struct {
	fabric               *fabric.Fabric
	peer                 []int32
	seen, fresh, arrived []uint64 // by chip
	pairs                []float64
	work                 int
}

func newSearch(f *fabric.Fabric) *search {
	words := func() []uint64 { return make([]uint64, f.Chips()) }
	return &search{fabric: f, peer: routing.Peers(f), seen: words(), fresh: words(), arrived: words(), pairs: []float64{0}}
}

func (s *search) count(starts []int32) {
	type weighted struct {
		starts          uint64
		endpoints, lead int
	}
	var groups []weighted // starts with equally many endpoints are counted together
	for bit, chip := range starts {
		count := s.fabric.Chip(chip).Endpoints
		s.pairs[0] += float64(count) * float64(count-1)
		if len(groups) == 0 || groups[len(groups)-1].endpoints != count || groups[len(groups)-1].lead != s.lead(chip) {
			groups = append(groups, weighted{endpoints: count, lead: s.lead(chip)})
		}
		groups[len(groups)-1].starts |= 1 << bit
	}
	for distance, reached := range s.from(starts) {
		for _, chip := range reached {
			if count := s.fabric.Chip(chip).Endpoints; count > 0 {
				for _, g := range groups {
					s.add(max(0, distance-g.lead-s.lead(chip)), count*g.endpoints*bits.OnesCount64(s.fresh[chip]&g.starts))
				}
			}
		}
	}
}

// from yields each distance, with the chips that lie that far from some of the starts. Their bits in fresh say
// from which. No path passes through an adapter.
func (s *search) from(starts []int32) iter.Seq2[int, []int32] {
	return func(yield func(int, []int32) bool) {
		clear(s.seen)
		for bit, chip := range starts {
			s.seen[chip], s.fresh[chip] = 1<<bit, 1<<bit
		}
		frontier := slices.Clone(starts)
		next := []int32(nil)
		for distance := 1; len(frontier) > 0; distance++ {
			next = s.spread(frontier, next[:0])
			for _, chip := range next {
				s.fresh[chip], s.arrived[chip] = s.arrived[chip], 0
			}
			if !yield(distance, next) {
				return
			}
			frontier, next = slices.DeleteFunc(next, s.isAdapter), frontier
		}
	}
}

// lead returns the links from a chip to the first switch.
func (s *search) lead(chip int32) int {
	if s.isAdapter(chip) {
		return 1
	}
	return 0
}

func (s *search) add(distance, pairs int) {
	if pairs == 0 {
		return
	}
	for len(s.pairs) <= distance {
		s.pairs = append(s.pairs, 0)
	}
	s.pairs[distance] += float64(pairs)
}

func (s *search) isAdapter(chip int32) bool { return s.fabric.Chip(chip).Role == fabric.Adapter }

func (s *search) spread(frontier, next []int32) []int32 {
	for _, chip := range frontier {
		peers := s.peer[s.fabric.Out(chip, 0):s.fabric.Out(chip+1, 0)]
		s.work += len(peers)
		for _, peer := range peers {
			if peer < 0 {
				continue
			}
			if news := s.fresh[chip] &^ s.seen[peer]; news != 0 {
				if s.arrived[peer] == 0 {
					next = append(next, peer)
				}
				s.arrived[peer] |= news
				s.seen[peer] |= news
			}
		}
	}
	return next
}
