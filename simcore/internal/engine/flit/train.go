package flit

import "github.com/netdse/netdse/simcore/unit"

// train is flits of one packet, or credits, that are due at even intervals.
type train struct {
	at, step unit.Time // the first, and from each to the next
	count    int32
	packet   int32
	next     int32
}

// inTime returns how many of a train's members are due in time for a train that leaves at start.
func (t *train) inTime(start, step unit.Time) int32 {
	slack := start - t.at
	switch {
	case slack < 0:
		return 0
	case t.step <= step:
		return t.count
	}
	return int32(min(unit.Time(t.count), slack/(t.step-step)+1))
}

// trainQueue lists trains by their records. Record 0 is none.
type trainQueue struct{ first, last int32 }

// trainStore holds the trains of all queues.
type trainStore struct {
	records    []train
	freeRecord int32
}

// push adds a train to a queue, as part of the last if it follows that in step.
func (s *trainStore) push(queue *trainQueue, at, step unit.Time, count, packet int32) {
	if queue.first != 0 {
		t := &s.records[queue.last]
		if t.packet == packet && t.step == step && t.at+unit.Time(t.count)*step == at {
			t.count += count
			return
		}
	}
	id := s.freeRecord
	if id == 0 {
		id = int32(len(s.records))
		s.records = append(s.records, train{})
	}
	t := &s.records[id]
	s.freeRecord = t.next
	t.at = at
	t.step = step
	t.count = count
	t.packet = packet
	t.next = 0
	if queue.first == 0 {
		queue.first = id
	} else {
		s.records[queue.last].next = id
	}
	queue.last = id
}

// drop removes the first so many members of a queue.
func (s *trainStore) drop(queue *trainQueue, count int32) {
	for count > 0 {
		id := queue.first
		t := &s.records[id]
		if count < t.count {
			t.at += unit.Time(count) * t.step
			t.count -= count
			return
		}
		count -= t.count
		queue.first = t.next
		t.next = s.freeRecord
		s.freeRecord = id
	}
}

// inTime returns how many members of a queue, up to most, are due in time for a train that leaves at start.
func (s *trainStore) inTime(queue trainQueue, start, step unit.Time, most int32) (count int32) {
	for id := queue.first; id != 0 && count < most; {
		t := &s.records[id]
		ready := t.inTime(start+unit.Time(count)*step, step)
		count += ready
		if ready < t.count {
			break
		}
		id = t.next
	}
	return min(count, most)
}

// countCredits counts the trains of credits that have reached the sender whole.
func (s *trainStore) countCredits(q *lane, now unit.Time) {
	for id := q.credits.first; id != 0; id = q.credits.first {
		t := &s.records[id]
		if t.at+unit.Time(t.count-1)*t.step > now {
			return
		}
		q.used -= t.count
		q.credits.first = t.next
		t.next = s.freeRecord
		s.freeRecord = id
	}
}

// held returns the flits of a buffer that the sender must take to be in use.
func (s *trainStore) held(q *lane, now unit.Time) int32 {
	s.countCredits(q, now)
	if q.credits.first == 0 {
		return q.used
	}
	return q.used - s.records[q.credits.first].inTime(now, 0)
}
