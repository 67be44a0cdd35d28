package calendar

import (
	"math/bits"
	"slices"
)

// sorter orders the events of a slot. Comparing them would cost a mispredicted branch at every other step, so it first
// deals them into more buckets than there are events, which leaves few out of order.
type sorter struct {
	unsorted []Event
	buckets  []int32
}

func (s *sorter) sort(events []Event) {
	const few = 6
	if len(events) > few {
		s.deal(events)
	}
	for i := 1; i < len(events); i++ {
		if ev := events[i]; ev.before(events[i-1]) {
			j := i
			for ; j > 0 && ev.before(events[j-1]); j-- {
				events[j] = events[j-1]
			}
			events[j] = ev
		}
	}
}

// deal is a counting sort by the leading bits of the place.
func (s *sorter) deal(events []Event) {
	s.unsorted = append(s.unsorted[:0], events...)
	low, high := events[0].place, events[0].place
	for _, ev := range events {
		low = min(low, ev.place)
		high = max(high, ev.place)
	}
	shift := max(0, bits.Len64(high-low)-bits.Len(uint(2*len(events)))) & 63
	count := int((high-low)>>shift) + 1
	s.buckets = slices.Grow(s.buckets[:0], count)
	buckets := s.buckets[:count]
	clear(buckets)
	for _, ev := range events {
		buckets[(ev.place-low)>>shift]++
	}
	var start int32
	for i, size := range buckets {
		buckets[i] = start
		start += size
	}
	for _, ev := range s.unsorted {
		at := &buckets[(ev.place-low)>>shift]
		events[*at] = ev
		*at++
	}
}
