package executor

import (
	"unsafe"

	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

// Run is what differs between runs of a graph.
type Run struct {
	// Endpoint holds the endpoint of each rank.
	Endpoint []int32
	Start    unit.Time
	Seed     uint64
	// Unshared lets a rank's reductions run side by side, each at the full bandwidth of its memory, and lets it send to
	// receivers that are not ready.
	Unshared bool
}

// Cursor is one run of a graph. It implements workload.Application. An engine may run ranks a little out of
// step with each other, so what one rank learns of another carries its time.
type Cursor struct {
	graph *Graph
	run   Run
	ranks []rank
	// ready holds the steps of the rank in hand that wait for nothing more.
	ready []int32
	woken []int32

	tickets pool[ticket]
	post    post
	// remoteFree is when each shared remote memory has served all that wait for it.
	remoteFree []unit.Time

	communicators []communicator // by group
	lanes         pool[*lane]
	// reduction is the time that a byte takes to reduce, in picoseconds.
	reduction float64

	timersSet, timersPending uint64
	// onTheirWay counts the messages that have been released and have not arrived, ever since busyFrom.
	onTheirWay    int64
	busyFrom      unit.Time
	communicating span
	progress      workload.Progress
	work          model.Work
	unequal       bool // the members of some collective gave different sizes
}

type rank struct {
	timers timers
	outbox []release
	// The next message is the nth of the release after those taken.
	taken          int
	nth            int32
	round, unended int32
	contested      []uint16 // the resources that have a step to grant
	// memoryFree is when its memory has done all reductions that wait for it.
	memoryFree unit.Time

	program *program.Program
	// needs counts the dependencies that each step still waits for, or is ended.
	needs      []int32
	roundBegan unit.Time
	resources  []resource // by number, from 1
	wildcards  uint8
	// occupied is the time in which it computes, pauses or waits for memory.
	computing, occupied span
	// clash describes a collective that it cannot join.
	clash string
}

// release stands for messages that became ready at one time: those of a lane's round, or without a lane a Send.
type release struct {
	at   unit.Time
	lane *lane
	// index is the round or the step. The messages are the round's from first to end-1.
	index, first, end int32
}

// ticket is a message from its release until it has been taken in.
type ticket struct {
	// For a block of a collective: the lane that sends it, until it has left, and where it goes.
	sender               *lane
	chunk                *chunk
	reduction            unit.Time
	phase, lane, mailbox uint8
	rings                uint8
	// next is the following ticket in a chunk's list of early blocks, or in a Send's channel.
	next int32

	envelope
	step int32 // the Send
	// overtaking says that an earlier message of its channel is still on its way, and arrived that it is not itself.
	overtaking, arrived bool
}

// Start returns a run of the graph.
func (g *Graph) Start(run Run) *Cursor {
	c := &Cursor{graph: g, run: run, ranks: make([]rank, len(g.Ranks)), post: newPost(), communicators: make([]communicator, len(g.groups))}
	c.progress.Running = len(c.ranks)
	c.progress.End = run.Start + 1 // even an empty job lasts one tick
	if rate := g.settings.MemoryBandwidth; rate > 0 {
		const passes = 3 // two operands are read and their sum is written
		c.reduction = passes * rate.PicosecondsPerByte()
	}
	if shared := g.Remote.SharedBy; shared > 0 {
		c.remoteFree = make([]unit.Time, len(c.ranks)/shared+1)
	}
	for r, own := range g.Ranks {
		s := g.programs[own]
		c.ranks[r] = rank{program: own, round: -1, needs: make([]int32, len(own.Steps)), resources: make([]resource, s.resources+1), wildcards: s.wildcards}
		c.await(int32(r), run.Start, jobStarts, 0)
	}
	c.progress.Horizon = c.progress.End
	return c
}

// Progress says how far the run has come. A message on its way keeps the job running.
func (c *Cursor) Progress() workload.Progress {
	p := &c.progress
	return workload.Progress{
		Running: max(p.Running, int(min(1, c.onTheirWay))), End: p.End, Horizon: p.Horizon, Computing: p.Computing,
		Memory:  c.memory(),
		Stalled: c.onTheirWay == 0 && c.timersPending == 0 && p.Running > 0,
	}
}

// memory counts for each ticket a timer and a place in an outbox, and for each lane its chunk.
func (c *Cursor) memory() unit.Bytes {
	const perTicket = unsafe.Sizeof(ticket{}) + unsafe.Sizeof(timer{}) + unsafe.Sizeof(workload.Message{})
	const perLane = (unsafe.Sizeof(lane{}) + unsafe.Sizeof(chunk{})) / 2 // these are never copied to grow
	tickets := uintptr(len(c.tickets.items))
	lanes := uintptr(len(c.lanes.items))
	posted := uintptr(len(c.post.entries.items))
	return unit.Bytes(tickets*perTicket + lanes*perLane + posted*unsafe.Sizeof(entry{}))
}

// Woken returns the ranks that the last Advance has cleared to send.
func (c *Cursor) Woken() []int32 { return c.woken }

// Rings returns the rings of a message's collective.
func (c *Cursor) Rings(tag workload.Tag) int { return int(c.tickets.items[tag.Ticket].rings) }

// Next returns the rank's oldest message that is ready. An empty one travels as one byte.
func (c *Cursor) Next(r int32) workload.Message {
	state := &c.ranks[r]
	if state.taken == len(state.outbox) {
		return workload.Message{Created: workload.Never}
	}
	next := &state.outbox[state.taken]
	id := c.tickets.take()
	var to int32
	var bytes unit.Bytes
	if next.lane != nil {
		to, bytes = c.addressBlock(&c.tickets.items[id], next.lane, next.index, next.first+state.nth)
	} else {
		to, bytes = c.addressSend(id, r, next.index)
	}
	c.work.Bytes += float64(bytes)
	created := next.at
	state.nth++
	if next.first+state.nth == next.end {
		state.dropRelease()
	}
	return workload.Message{Created: created, Bytes: max(1, bytes), Dst: c.run.Endpoint[to], Tag: workload.Tag{From: r, To: to, Ticket: id}}
}

// dropRelease forgets the oldest release, and reuses the outbox once half of it is spent.
func (r *rank) dropRelease() {
	r.nth = 0
	r.taken++
	switch {
	case r.taken == len(r.outbox):
		r.outbox = r.outbox[:0]
		r.taken = 0
	case 2*r.taken > len(r.outbox):
		r.outbox = append(r.outbox[:0], r.outbox[r.taken:]...)
		r.taken = 0
	}
}

// Sent says when the last byte of a message leaves.
func (c *Cursor) Sent(tag workload.Tag, at unit.Time) {
	t := &c.tickets.items[tag.Ticket]
	l := t.sender
	if l == nil {
		c.await(tag.From, at, stepEnds, t.step)
		return
	}
	l.leftBy = max(l.leftBy, at)
	l.unsent--
	if l.unsent == 0 && l.flushing {
		c.await(tag.From, l.leftBy, laneFlushed, l.id)
	}
}

// Delivered says when the last byte of a message reaches its rank.
func (c *Cursor) Delivered(tag workload.Tag, at unit.Time) {
	if t := &c.tickets.items[tag.Ticket]; t.chunk != nil {
		c.await(tag.To, at+c.intake(t), blockArrives, tag.Ticket)
	} else {
		c.await(tag.To, at, messageArrives, tag.Ticket)
	}
}

func (c *Cursor) await(r int32, at unit.Time, e event, id int32) {
	c.timersSet++
	c.timersPending++
	c.ranks[r].timers.push(timer{at: at, order: c.timersSet<<8 | uint64(e), id: id})
	c.progress.Horizon = max(c.progress.Horizon, at)
}

func (c *Cursor) release(r int32, messages release) {
	c.ranks[r].outbox = append(c.ranks[r].outbox, messages)
	if c.onTheirWay == 0 {
		c.busyFrom = messages.at
	}
	c.onTheirWay += int64(messages.end - messages.first)
}

func (c *Cursor) countArrival(now unit.Time) {
	c.onTheirWay--
	if c.onTheirWay == 0 {
		c.communicating.add(c.busyFrom, now)
	}
}

// Due returns when the rank next needs Advance.
func (c *Cursor) Due(r int32) unit.Time {
	if timers := c.ranks[r].timers; len(timers) > 0 {
		return timers[0].at
	}
	return workload.Never
}

// Advance does all that is due at the rank. Resources are granted last, when all steps of the instant have asked.
func (c *Cursor) Advance(r int32, now unit.Time) {
	state := &c.ranks[r]
	c.woken = c.woken[:0]
	for {
		switch {
		case len(state.timers) > 0 && state.timers[0].at <= now:
			c.timersPending--
			c.fire(r, state.timers.pop(), now)
		case len(state.contested) > 0:
			c.grant(r, now)
		default:
			return
		}
		if len(c.ready) > 0 || state.unended == 0 {
			c.settle(r, now)
		}
	}
}

func (c *Cursor) fire(r int32, t timer, now unit.Time) {
	switch event(t.order) {
	case blockArrives:
		c.countArrival(now)
		c.takeIn(r, t.id, now)
	case blockWaited:
		c.takeIn(r, t.id, now)
	case blockReduced:
		c.accept(t.id, now)
	case phaseStarts:
		c.startPhase(c.lanes.items[t.id].chunk, now)
	case laneFlushed:
		l := c.lanes.items[t.id]
		l.flushing = false
		c.proceed(l, now)
	case receiverMoves:
		l := c.lanes.items[t.id]
		c.releaseToReady(l, now)
		c.proceed(l, now)
	case messageArrives:
		c.countArrival(now)
		c.progress.End = max(c.progress.End, now)
		c.arrive(t.id)
	case stepEnds:
		c.end(r, t.id)
	case jobStarts:
	}
}
