package packet

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/simcore/internal/measure"
	"github.com/netdse/netdse/simcore/internal/qos"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

type job struct {
	measure.Job
	application workload.Application // nil for steady traffic
	queues      []int32              // by rank; none for a silent rank of a steady job
}

// queue is one rank of one job. It holds only its oldest message.
type queue struct {
	workload.Message  // Bytes is what has not left yet, with the next packet's header
	servedAt, alarmAt unit.Time
	source, rank      int32
	message           int32 // its record, once the first packet has left
	mtu               int32
	job, class        uint8
}

func (q *queue) nextBytes() int32 { return int32(min(q.Bytes, unit.Bytes(q.mtu))) }

// source is an endpoint's sending side, or one of its doors.
type source struct {
	// When its oldest message was created, and the oldest in any other queue.
	created, another unit.Time
	oldest           int32     // that message's queue
	dueAt            unit.Time // its next event; others for it are stale
	link             int32     // the cable that it waits for, or none
	first, end       int32     // its queues
	endpoint         int32
}

func (e *Engine) addSources(jobs []measure.Job) {
	f := e.fabric
	e.sources = slices.Repeat([]source{{created: workload.Never, dueAt: workload.Never, link: none}}, f.Endpoints()+len(e.links)-int(e.doors.firstLink))
	for endpoint := range int32(f.Endpoints()) {
		e.sources[endpoint].endpoint = endpoint
		for door, end := e.doors.of(f, endpoint); door < end; door++ {
			e.sources[door].endpoint = endpoint
		}
	}
	for i, j := range jobs {
		e.addQueues(uint8(i), j)
	}
	slices.SortStableFunc(e.queues, func(a, b queue) int { return cmp.Compare(a.source, b.source) })
	if e.doors.first != nil {
		e.doors.behind = make([]fifo, len(e.queues))
	}
	for id := range int32(len(e.queues)) {
		q := &e.queues[id]
		s, j := &e.sources[q.source], &e.jobs[q.job]
		if s.end == 0 {
			s.first = id
		}
		if s.end = id + 1; q.source != s.endpoint {
			continue
		}
		j.queues[q.rank] = id
		if e.renew(q.source, 0); j.application != nil {
			e.setAlarm(id)
		}
	}
}

func (e *Engine) addQueues(index uint8, j measure.Job) {
	application, _ := j.Cursor.(workload.Application)
	e.jobs = append(e.jobs, job{Job: j, application: application, queues: slices.Repeat([]int32{none}, len(j.Endpoint))})
	if e.queues = slices.Grow(e.queues, len(j.Endpoint)); application != nil {
		e.unended++
	}
	for rank, endpoint := range j.Endpoint {
		if application == nil && j.Pattern.Sends(int32(rank)) == 0 {
			continue
		}
		q := queue{
			Message: j.Cursor.Next(int32(rank)), alarmAt: workload.Never,
			source: endpoint, rank: int32(rank), mtu: int32(j.MTU), job: index, class: uint8(j.Class),
		}
		e.queues = append(e.queues, q)
		for door, end := e.doors.of(e.fabric, endpoint); application != nil && door < end; door++ {
			q.source, q.Created = door, workload.Never
			e.queues = append(e.queues, q)
		}
	}
}

// renew schedules a source whose queues have changed. It cannot send before the given time.
func (e *Engine) renew(index int32, earliest unit.Time) {
	s := &e.sources[index]
	created, another, oldest := e.queues[s.first].Created, workload.Never, s.first
	for id := s.first + 1; id < s.end; id++ {
		at := e.queues[id].Created
		oldest += (id - oldest) & int32((at-created)>>63) // without a branch, which could not be predicted
		created, another = min(created, at), min(another, max(created, at))
	}
	s.created, s.another, s.oldest = created, another, oldest
	e.remind(index, max(s.created, earliest))
}

func (e *Engine) remind(index int32, at unit.Time) {
	if s := &e.sources[index]; at < s.dueAt && at >= s.created {
		s.dueAt = at
		e.schedule(at, e.fabric.Home(s.endpoint), sourceDue, index)
	}
}

func (e *Engine) inject(index int32, now unit.Time) {
	s := &e.sources[index]
	if s.dueAt != now {
		return
	}
	s.dueAt = workload.Never
	start := now
	if s.link == none {
		if s.link = e.cable(e.fabric.Injection(s.endpoint), now); index != s.endpoint {
			s.link = e.doors.firstLink + index - int32(e.fabric.Endpoints())
		}
		if e.sleepers != nil {
			start = e.rouse(s.link, now)
		}
	}
	o := &e.links[s.link]
	o.waiting.first = 0 // keeps the cable awake
	if o.freeAt > start {
		e.remind(index, o.freeAt)
		return
	}
	id, vc, w := s.oldest, int32(none), &e.wires[o.wire]
	if q := &e.queues[id]; s.another > now { // it has no rival
		vc = e.pickVC(s.link, w.ranges[q.class], q.nextBytes(), start)
		if vc != none && e.classes != nil && !e.admit(s.link, q.class, q.nextBytes(), true, now) {
			vc = none
		}
	}
	if vc == none {
		id, vc = e.pickQueue(index, start, now)
	}
	if vc == none {
		if e.awaitRoom(s.link, now); start > now {
			e.remind(index, start)
		}
		return
	}
	if e.freePacket == 0 {
		if e.freePacket, e.packets = int32(len(e.packets)), append(e.packets, packet{}); e.ledger != nil {
			e.ledger.addPacket()
		}
	}
	handle, q := e.freePacket, &e.queues[id]
	p, j := &e.packets[handle], &e.jobs[q.job]
	e.freePacket = p.next
	p.created, p.ready, p.src, p.dst, p.via, p.hops, p.state = q.Created, q.Created, s.endpoint, q.Dst, none, 0, 0
	p.bytes, p.class, p.message, q.servedAt = q.nextBytes(), q.class, -int32(q.job), now
	if e.plan.Detour != routing.Never {
		p.via = e.detour(p, now)
	}
	if e.learners != nil {
		e.measureRoute(handle)
	}
	e.send(handle, s.link, vc, w.serialisation(p.bytes), now)
	if j.application == nil && q.message == 0 && q.Bytes == unit.Bytes(p.bytes) {
		j.Meter.Inject(q.Created)
		q.Message = j.Cursor.Next(q.rank)
	} else {
		e.injectPiece(id, p, o.freeAt)
	}
	o.waiting.first, s.link = none, none
	if e.trunked {
		e.renew(index, now)
	} else {
		e.renew(index, o.freeAt)
	}
}

// pickQueue returns the queue that a NIC serves now, and its packet's virtual channel or none. The scheduler picks the
// class, and the jobs of a class take turns.
func (e *Engine) pickQueue(index int32, start, now unit.Time) (id, vc int32) {
	s := &e.sources[index]
	o := &e.links[s.link]
	var ready, active uint32
	next := workload.Never
	for id := s.first; id < s.end; id++ {
		q := &e.queues[id]
		if g := &e.grants[q.class&31]; q.Created > now {
			next = min(next, q.Created)
		} else if ready>>q.class&1 == 0 || q.servedAt < e.queues[g.lane].servedAt {
			ready, g.lane = ready|1<<q.class, id
		}
	}
	for class, ranges := 0, e.wires[o.wire].ranges; ready>>class != 0; class++ {
		if g := &e.grants[class]; ready>>class&1 != 0 {
			e.heads[class] = e.queues[g.lane].nextBytes()
			if g.vc = e.pickVC(s.link, ranges[class], e.heads[class], start); g.vc != none {
				active |= 1 << class
			}
		}
	}
	class := 0
	if active != 0 && e.classes != nil {
		class = e.pick(s.link, active, o.freeAt != now, true)
	}
	if active == 0 || class == qos.None {
		e.remind(index, next)
		return none, none
	}
	return e.grants[class].lane, e.grants[class].vc
}

// Oldest returns when the oldest message still at a rank was created, which may be in the future.
func (e *Engine) Oldest(job int, rank int32) unit.Time {
	if id := e.jobs[job].queues[rank]; id != none {
		return e.queues[id].Created
	}
	return workload.Never
}
