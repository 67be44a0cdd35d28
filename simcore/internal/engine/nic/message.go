package nic

import (
	"github.com/netdse/netdse/simcore/internal/engine/measure"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

// Record is the message that a packet is part of; or if it needs no record, minus its job.
type Record int32

// message is the record of one that is cut into several packets, or that an application waits for.
type message struct {
	arrivedAt unit.Time
	missing   int64 // packets
	tag       workload.Tag
	next      int32 // in the free list
	job       uint8
}

type messageAccount struct {
	wake  unit.Time
	bytes int64
}

// Cut takes the next packet from a queue. If that closes an application's message, the engine must tell Sent.
func (e *Endpoints) Cut(q *Queue, now unit.Time) (_ Record, closes bool) {
	j := &e.jobs[q.job]
	q.ServedAt = now
	if j.application != nil || q.message != 0 || q.Bytes > unit.Bytes(q.mtu) {
		return e.cutPiece(q, j)
	}
	j.Meter.Inject(q.Created)
	q.Message = j.Cursor.Next(q.rank)
	return -Record(q.job), false
}

func (e *Endpoints) cutPiece(q *Queue, j *job) (_ Record, closes bool) {
	if q.message == 0 {
		if e.freeMessage == 0 {
			e.freeMessage = int32(len(e.messages))
			e.messages = append(e.messages, message{})
		}
		m := &e.messages[e.freeMessage]
		q.message = e.freeMessage
		e.freeMessage = m.next
		*m = message{missing: int64(j.Pieces(float64(q.Bytes))), tag: q.Tag, job: q.job}
		j.Meter.Inject(q.Created)
	} else {
		j.Meter.InjectPiece()
	}
	record := Record(q.message)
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
		q.message = 0
	}
	return record, last && j.application != nil
}

// endTurn moves a rank of an application on to its next flow, after a packet that may be the last of its message.
func (e *Endpoints) endTurn(id int32, last bool) {
	q := &e.Queues[id]
	if last {
		e.flows.finish(id, q.ServedAt)
		e.openFlows(id, q.ServedAt)
	} else {
		e.flows.pass(id, q)
		e.giveTurn(id)
	}
}

// Sent says when the last byte of an application's message leaves.
func (e *Endpoints) Sent(record Record, at unit.Time) {
	m := &e.messages[record]
	j := &e.jobs[m.job]
	j.application.Sent(m.tag, at)
	e.setAlarm(j.queues[m.tag.From])
}

// Meter returns that of a packet that needs no record. The engine tells it of the delivery itself.
func (e *Endpoints) Meter(record Record) *measure.Meter { return e.jobs[-record].Meter }

// DeliverPiece notes that a packet with a record arrives at the given time, after so many switches.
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

// Explain reports the delays of a packet that is about to be delivered, whose slowest link took so many picoseconds for a
// byte. A message has the route of its last packet, the bytes of all, and the longest wake-up.
func (e *Endpoints) Explain(record Record, created unit.Time, d measure.Delays, bytes int32, slowest float64) {
	if record > 0 {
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
		record, *earlier = -Record(m.job), messageAccount{}
	}
	e.Meter(record).Explain(created, d)
}

// setAlarm makes sure that a rank of an application is advanced when it is due.
func (e *Endpoints) setAlarm(id int32) {
	q := &e.Queues[id]
	if due := e.jobs[q.job].application.Due(q.rank); due < q.alarmAt {
		q.alarmAt = due
		e.Schedule(due, e.fabric.Home(q.endpoint), RankDue, id, 0)
	}
}

// AdvanceRank runs a RankDue event.
func (e *Endpoints) AdvanceRank(id int32, now unit.Time) {
	q := &e.Queues[id]
	if q.alarmAt != now || e.budget.Exceeded(e.held) { // in one instant all ranks can release a message for each other
		return
	}
	application := e.jobs[q.job].application
	application.Advance(q.rank, now)
	for _, rank := range application.Woken() {
		e.setAlarm(e.jobs[q.job].queues[rank])
	}
	q.alarmAt = workload.Never
	e.setAlarm(id)
	wasIdle := q.Created == workload.Never
	e.openFlows(id, now)
	if wasIdle {
		e.Renew(q.endpoint, now)
	}
	progress := application.Progress()
	e.holdForMessages(&e.jobs[q.job], progress.Memory)
	if progress.Running == 0 {
		e.unended--
		e.ended = e.unended == 0
	}
}
