// Package nic is the endpoints of the packet and flit engines: their queues, the cutting of messages into packets, and
// the alarms of applications.
package nic

import (
	"cmp"
	"context"
	"slices"

	"github.com/netdse/netdse/simcore/internal/memory"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/engine/calendar"
	"github.com/netdse/netdse/simcore/internal/engine/measure"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

// The events that Endpoints schedules. An engine answers the first with AdvanceRank, and the second by sending.
const (
	RankDue   calendar.Kind = 1 + iota // id is a queue
	SourceDue                          // id is an endpoint
)

const none = -1

// Endpoints is those of one simulation, with its calendar.
type Endpoints struct {
	calendar.Calendar
	Sources []Source // by endpoint
	Queues  []Queue

	fabric  *fabric.Fabric
	jobs    []job
	unended int  // applications
	ended   bool // the last one has, and Stop has yet to say so

	flows       flows
	messages    []message
	freeMessage int32
	accounts    []messageAccount

	budget *memory.Budget
	// held is the memory that the traffic needs, and short says that the budget does not cover it yet.
	held, heldByMessages unit.Bytes
	short                bool
}

type job struct {
	measure.Job
	application workload.Application // nil for steady traffic
	queues      []int32              // by rank; none for a silent rank of a steady job
	window      int32                // the flows that a rank may have open
	held        unit.Bytes           // by its application
}

// Queue is one rank of one job. It holds its oldest message or, in an application, that of the flow whose turn it is.
type Queue struct {
	workload.Message  // Bytes is what has not left yet, with the next packet's header
	ServedAt, alarmAt unit.Time
	endpoint, rank    int32
	message           int32 // its record, once the first packet has left
	mtu               int32
	job, Class        uint8
}

// NextBytes returns the size of the next packet.
func (q *Queue) NextBytes() int32 { return int32(min(q.Bytes, unit.Bytes(q.mtu))) }

// Source is an endpoint's sending side.
type Source struct {
	// When its oldest message was created, and the oldest in any other queue.
	Created, Another unit.Time
	DueAt            unit.Time // its next event; others for it are stale
	Oldest           int32     // that message's queue
	Link             int32     // the cable that it waits for, or -1
	First, End       int32     // its queues
}

// Start makes the calendar, with slots of at most the given width, and schedules the first event of each rank.
func (e *Endpoints) Start(c measure.Config, slot unit.Time) {
	e.fabric = c.Plan.Fabric
	e.messages = make([]message, 1)
	e.budget = c.Budget
	e.Init(slot)
	for i, j := range c.Jobs {
		application, _ := j.Cursor.(workload.Application)
		e.jobs = append(e.jobs, job{
			Job: j, application: application, queues: slices.Repeat([]int32{none}, len(j.Endpoint)),
			window: int32(max(leastFlows, mostFlows/len(j.Endpoint))),
		})
		e.Queues = slices.Grow(e.Queues, len(j.Endpoint))
		if application != nil {
			e.unended++
		}
		for rank, endpoint := range j.Endpoint {
			if application != nil || j.Pattern.Sends(int32(rank)) > 0 {
				e.Queues = append(e.Queues, Queue{
					Message: j.Cursor.Next(int32(rank)), alarmAt: workload.Never,
					endpoint: endpoint, rank: int32(rank), mtu: int32(j.MTU), job: uint8(i), Class: uint8(j.Class),
				})
			}
		}
	}
	slices.SortStableFunc(e.Queues, func(a, b Queue) int { return cmp.Compare(a.endpoint, b.endpoint) })
	if e.unended > 0 {
		e.flows = flows{entries: make([]entry, 1), rotas: make([]rota, len(e.Queues)), byPeer: map[flowKey]int32{}}
	}
	e.Sources = slices.Repeat([]Source{{Created: workload.Never, DueAt: workload.Never, Link: none}}, e.fabric.Sources())
	for id := range int32(len(e.Queues)) {
		q := &e.Queues[id]
		s, j := &e.Sources[q.endpoint], &e.jobs[q.job]
		if s.End == 0 {
			s.First = id
		}
		s.End = id + 1
		j.queues[q.rank] = id
		e.Renew(q.endpoint, 0)
		if j.application != nil {
			e.setAlarm(id)
		}
	}
}

// Stop returns why a run must stop after so many slots, or nil.
func (e *Endpoints) Stop(ctx context.Context, slots int) error {
	if slots%256 != 0 && !e.ended && !e.short {
		return nil
	}
	return e.stop(ctx)
}

func (e *Endpoints) stop(ctx context.Context) error {
	if e.short {
		if err := e.extendBudget(ctx); err != nil {
			return err
		}
	}
	if e.ended {
		e.ended = false
		return measure.ErrEnded
	}
	return ctx.Err()
}

// Renew schedules a source whose queues have changed. It cannot send before the given time.
func (e *Endpoints) Renew(endpoint int32, earliest unit.Time) {
	s := &e.Sources[endpoint]
	created := e.Queues[s.First].Created
	another := workload.Never
	oldest := s.First
	for id := s.First + 1; id < s.End; id++ {
		at := e.Queues[id].Created
		oldest += (id - oldest) & int32((at-created)>>63) // without a branch, which could not be predicted
		created, another = min(created, at), min(another, max(created, at))
	}
	s.Created = created
	s.Another = another
	s.Oldest = oldest
	e.Remind(endpoint, max(s.Created, earliest))
}

// Remind makes a source try to send at the given time, if it has a message by then and is not due earlier.
func (e *Endpoints) Remind(endpoint int32, at unit.Time) {
	if s := &e.Sources[endpoint]; at < s.DueAt && at >= s.Created {
		s.DueAt = at
		e.Schedule(at, e.fabric.Home(endpoint), SourceDue, endpoint, 0)
	}
}

// Turns holds a queue for each traffic class.
type Turns [32]int32

// Ready returns a bit for each class that has a message, and notes the queue whose turn it is there. It also returns when
// the next message of another queue is created.
func (e *Endpoints) Ready(endpoint int32, now unit.Time, turns *Turns) (classes uint32, next unit.Time) {
	s, next := &e.Sources[endpoint], workload.Never
	for id := s.First; id < s.End; id++ {
		q := &e.Queues[id]
		if turn := &turns[q.Class&31]; q.Created > now {
			next = min(next, q.Created)
		} else if classes>>q.Class&1 == 0 || q.ServedAt < e.Queues[*turn].ServedAt {
			classes, *turn = classes|1<<q.Class, id
		}
	}
	return classes, next
}

// Oldest returns when the oldest message still at a rank was created, which may be in the future.
func (e *Endpoints) Oldest(job int, rank int32) unit.Time {
	if id := e.jobs[job].queues[rank]; id != none {
		return e.Queues[id].Created
	}
	return workload.Never
}
