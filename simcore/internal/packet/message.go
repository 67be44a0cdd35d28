package packet

import (
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

// message is the record of one that is cut into several packets, or that an application waits for.
type message struct {
	arrivedAt unit.Time
	missing   int64 // packets
	tag       workload.Tag
	next      int32 // in the free list
	job       uint8
}

// injectPiece notes that a packet has been cut from a queue's message, and has left by the given time.
func (e *Engine) injectPiece(id int32, p *packet, leftAt unit.Time) {
	q := &e.queues[id]
	j := &e.jobs[q.job]
	if q.message == 0 {
		if e.freeMessage == 0 {
			e.freeMessage, e.messages = int32(len(e.messages)), append(e.messages, message{})
		}
		m := &e.messages[e.freeMessage]
		q.message, e.freeMessage = e.freeMessage, m.next
		*m = message{missing: int64(j.Pieces(float64(q.Bytes))), tag: q.Tag, job: q.job}
		j.Meter.Inject(q.Created)
	} else {
		j.Meter.InjectPiece()
	}
	p.message = q.message
	if q.Bytes -= unit.Bytes(p.bytes); q.Bytes > 0 {
		q.Bytes += j.Header
		return
	}
	if j.application != nil {
		j.application.Sent(q.Tag, leftAt)
		e.setAlarm(j.queues[q.rank])
	}
	if q.message = 0; j.application != nil && e.doors.first != nil {
		q.Message = e.doors.behind[id].pop()
	} else {
		q.Message = j.Cursor.Next(q.rank)
	}
}

func (e *Engine) deliverPiece(p *packet, at unit.Time) {
	m := &e.messages[p.message]
	j := &e.jobs[m.job]
	m.arrivedAt = max(m.arrivedAt, at)
	if m.missing--; m.missing > 0 {
		j.Meter.DeliverPiece(p.bytes-int32(j.Header), p.hops)
		return
	}
	j.Meter.Deliver(p.created, m.arrivedAt, p.bytes, p.hops)
	if j.application != nil {
		j.application.Delivered(m.tag, m.arrivedAt)
		e.setAlarm(j.queues[m.tag.To])
	}
	m.next, e.freeMessage = e.freeMessage, p.message
}

// setAlarm makes sure that a rank of an application is advanced when it is due.
func (e *Engine) setAlarm(id int32) {
	q := &e.queues[id]
	if due := e.jobs[q.job].application.Due(q.rank); due < q.alarmAt {
		q.alarmAt = due
		e.schedule(due, e.fabric.Home(q.source), rankDue, id)
	}
}

func (e *Engine) advanceRank(id int32, now unit.Time) {
	q := &e.queues[id]
	if q.alarmAt != now {
		return
	}
	application := e.jobs[q.job].application
	application.Advance(q.rank, now)
	for _, rank := range application.Woken() {
		e.setAlarm(e.jobs[q.job].queues[rank])
	}
	q.alarmAt = workload.Never
	if e.setAlarm(id); e.doors.first != nil {
		e.dealMessages(id, now)
	} else if q.Created == workload.Never {
		q.Message = application.Next(q.rank)
		e.renew(q.source, now)
	}
	if application.Progress().Running == 0 {
		e.unended--
		e.ended = e.unended == 0
	}
}
