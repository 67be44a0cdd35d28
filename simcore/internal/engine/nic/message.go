package nic

import (
	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

// Record is what a packet carries so that its delivery can be booked. A packet that is a whole message of steady
// traffic needs only its job, which the record holds negated. Any other has the number of its message, from 1.
type Record int32

// IsWhole reports whether the packet is a whole message of steady traffic.
func (r Record) IsWhole() bool { return r <= 0 }

func wholeOf(job uint8) Record { return -Record(job) }

// message is the record of one that is cut into several packets, or that an application waits for.
type message struct {
	arrivedAt unit.Time
	missing   int64 // packets
	tag       workload.Tag
	next      int32 // in the free list
	job       uint8
}

// messageAccount is what the packets of a message that have arrived add to its delays.
type messageAccount struct {
	wake  unit.Time
	bytes int64
}

// Cut takes the next packet from a queue. If that closes an application's message, the engine must tell Sent.
func (e *Endpoints) Cut(q *Queue, now unit.Time) (_ Record, closes bool) {
	j := &e.jobs[q.job]
	q.servedAt = now
	if j.application != nil || q.record != 0 || q.Bytes > unit.Bytes(q.mtu) {
		return e.cutPiece(q, j)
	}
	j.Meter.Inject(q.Created)
	q.Message = j.Cursor.Next(q.rank)
	return wholeOf(q.job), false
}

func (e *Endpoints) cutPiece(q *Queue, j *job) (_ Record, closes bool) {
	if q.record == 0 {
		q.record = e.newMessage()
		e.messages[q.record] = message{missing: int64(j.Pieces(float64(q.Bytes))), tag: q.Tag, job: q.job}
		j.Meter.Inject(q.Created)
	} else {
		j.Meter.InjectPiece()
	}
	record := Record(q.record)
	q.Bytes -= unit.Bytes(q.NextBytes())
	last := q.Bytes == 0
	if !last {
		q.Bytes += j.Header
	}
	switch {
	case j.application != nil:
		e.endTurn(j.queues[q.rank], last)
	case last:
		q.Message = j.Cursor.Next(q.rank)
		q.record = 0
	}
	return record, last && j.application != nil
}

func (e *Endpoints) newMessage() int32 {
	id := e.freeMessage
	if id == 0 {
		e.messages = append(e.messages, message{})
		return int32(len(e.messages) - 1)
	}
	e.freeMessage = e.messages[id].next
	return id
}

// Meter returns that of a packet that IsWhole. The engine tells it of the delivery itself.
func (e *Endpoints) Meter(record Record) *engine.Meter { return e.jobs[-record].Meter }

// DeliverPiece notes that any other packet arrives at the given time, after so many switches.
func (e *Endpoints) DeliverPiece(record Record, created, at unit.Time, bytes, switches int32) {
	m := &e.messages[record]
	j := &e.jobs[m.job]
	m.arrivedAt = max(m.arrivedAt, at)
	m.missing--
	if m.missing > 0 {
		j.Meter.DeliverPiece(bytes-int32(j.Header), switches)
		return
	}
	j.Meter.Deliver(created, m.arrivedAt, bytes, switches)
	if j.application != nil {
		j.application.Delivered(m.tag, m.arrivedAt)
		e.setAlarm(j.queues[m.tag.To])
	}
	m.next = e.freeMessage
	e.freeMessage = int32(record)
}

// Explain reports the delays of a packet that is about to be delivered, whose slowest link took so many picoseconds for
// a byte. A message has the route of its last packet, the bytes of all, and the longest wake-up.
func (e *Endpoints) Explain(record Record, created unit.Time, d engine.Delays, bytes int32, slowest float64) {
	if record.IsWhole() {
		e.Meter(record).Explain(created, d)
		return
	}
	for int(record) >= len(e.accounts) {
		e.accounts = append(e.accounts, messageAccount{})
	}
	m := &e.messages[record]
	earlier := &e.accounts[record]
	d.Wake = max(d.Wake, earlier.wake)
	if m.missing > 1 {
		earlier.wake = d.Wake
		earlier.bytes += int64(bytes)
		return
	}
	d.Serialisation += unit.Time(float64(earlier.bytes) * slowest)
	*earlier = messageAccount{}
	e.jobs[m.job].Meter.Explain(created, d)
}
