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

// trains is a queue of them. Record 0 is none.
type trains struct{ first, last int32 }

// yard stores the trains of all queues.
type yard struct {
	records    []train
	freeRecord int32
}

// push adds a train to a queue, as part of the last if it follows that in step.
func (y *yard) push(queue *trains, at, step unit.Time, count, packet int32) {
	if queue.first != 0 {
		if t := &y.records[queue.last]; t.packet == packet && t.step == step && t.at+unit.Time(t.count)*step == at {
			t.count += count
			return
		}
	}
	id := y.freeRecord
	if id == 0 {
		id = int32(len(y.records))
		y.records = append(y.records, train{})
	}
	t := &y.records[id]
	y.freeRecord = t.next
	t.at = at
	t.step = step
	t.count = count
	t.packet = packet
	t.next = 0
	if queue.first == 0 {
		queue.first = id
	} else {
		y.records[queue.last].next = id
	}
	queue.last = id
}

// drop removes the first so many members of a queue.
func (y *yard) drop(queue *trains, count int32) {
	for count > 0 {
		id := queue.first
		t := &y.records[id]
		if count < t.count {
			t.at += unit.Time(count) * t.step
			t.count -= count
			return
		}
		count -= t.count
		queue.first = t.next
		t.next = y.freeRecord
		y.freeRecord = id
	}
}

// inTime returns how many members of a queue, up to most, are due in time for a train that leaves at start.
func (y *yard) inTime(queue trains, start, step unit.Time, most int32) (count int32) {
	for id := queue.first; id != 0 && count < most; {
		t := &y.records[id]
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
func (y *yard) countCredits(q *lane, now unit.Time) {
	for id := q.credits.first; id != 0; id = q.credits.first {
		t := &y.records[id]
		if t.at+unit.Time(t.count-1)*t.step > now {
			return
		}
		q.used -= t.count
		q.credits.first = t.next
		t.next = y.freeRecord
		y.freeRecord = id
	}
}

// held returns the flits of a buffer that the sender must take to be in use.
func (y *yard) held(q *lane, now unit.Time) int32 {
	y.countCredits(q, now)
	if q.credits.first == 0 {
		return q.used
	}
	return q.used - y.records[q.credits.first].inTime(now, 0)
}
