package graph

import (
	"github.com/netdse/netdse/simcore/internal/collective"
	"github.com/netdse/netdse/simcore/unit"
)

// lane is a collective.Part under way.
type lane struct {
	chunk *chunk
	// ranks and chunks are those of the chunk's collective, and stride its chunks for each member: every message needs them.
	ranks  []int32
	chunks []chunk
	stride int32

	id, rank, round int32
	current         collective.Round
	// unsent counts its messages that have not left, and leftBy is when the others have.
	unsent   int32
	leftBy   unit.Time
	flushing bool
	// The lane is one of its phase's, and rings of those are rings.
	index, rings uint8
	part         collective.Part
	mail         [collective.Mailboxes]int32
}

// preparePhase gives a chunk its lanes, which start after the endpoint's delay.
func (c *Cursor) preparePhase(k *chunk, now unit.Time) {
	in := k.instance
	r, phase := in.Ranks[k.member], &in.plan.Phases[k.phase]
	data := c.graph.dataOf(&c.ranks[r].program.Steps[in.chunksOf(k.member)[0].step])
	for index := range phase.Lanes {
		id := c.lanes.take()
		if c.lanes.items[id] == nil {
			c.lanes.items[id] = &lane{id: id}
		}
		l := c.lanes.items[id]
		l.chunk, l.ranks, l.chunks, l.stride = k, in.Ranks, in.chunks, in.plan.Chunks
		l.rank, l.round, l.current, l.leftBy = r, -1, collective.Round{}, 0
		l.index, l.rings = uint8(index), uint8(phase.Rings)
		in.plan.Begin(&l.part, k.member, data, k.index, k.phase, index)
		k.lanes = append(k.lanes, l)
	}
	k.unended = phase.Lanes
	c.await(r, now+c.graph.settings.EndpointDelay, phaseStarts, k.lanes[0].id)
}

func (c *Cursor) startPhase(k *chunk, now unit.Time) {
	k.running, k.since = true, now
	early := k.early
	for k.early = 0; early != 0; {
		id, t := early, &c.tickets.items[early]
		if early = t.next; int32(t.phase) == k.phase {
			c.await(k.lanes[0].rank, now+c.intake(t), blockWaited, id)
		} else {
			t.next, k.early = k.early, id
		}
	}
	for _, l := range k.lanes {
		c.proceed(l, now)
	}
}

// proceed takes a lane through all rounds that wait for nothing more. It ends once its last message has left.
func (c *Cursor) proceed(l *lane, now unit.Time) {
	for !l.flushing && l.mail[l.current.Mailbox%collective.Mailboxes] >= l.current.Awaits {
		last := l.round+1 == l.part.Rounds
		if (last || l.current.Flush) && (l.unsent > 0 || l.leftBy > now) {
			if l.flushing = true; l.unsent == 0 {
				c.await(l.rank, l.leftBy, laneFlushed, l.id)
			}
			return
		}
		l.mail[l.current.Mailbox%collective.Mailboxes] -= l.current.Awaits
		if last {
			if l.chunk.unended--; l.chunk.unended == 0 {
				c.endPhase(l.chunk, now)
			}
			return
		}
		l.round++
		if l.current = l.part.Round(l.round); l.current.Sends > 0 {
			l.unsent += l.current.Sends
			c.release(l.rank, release{at: now, lane: l, index: l.round, count: l.current.Sends})
		}
	}
}

// addressBlock fills in the ticket of a release's next message.
func (c *Cursor) addressBlock(t *ticket, next *release) (to int32, bytes unit.Bytes) {
	l := next.lane
	k := l.chunk
	m := l.part.Message(k.member, next.index, next.taken)
	t.sender, t.chunk, t.reduction = l, &l.chunks[m.To*l.stride+k.index], 0
	t.phase, t.lane, t.mailbox, t.rings = uint8(k.phase), l.index, m.Mailbox, l.rings
	if m.Reduced {
		t.reduction = after(0, float64(m.Bytes)*c.reduction)
	}
	return l.ranks[m.To], m.Bytes
}

// intake returns how long a block takes from its arrival to its use, without any wait for the memory.
func (c *Cursor) intake(t *ticket) unit.Time {
	if c.run.Unshared {
		return c.graph.settings.EndpointDelay + t.reduction
	}
	return c.graph.settings.EndpointDelay
}

// takeIn handles a block whose intake has passed. That time counts only from the start of the block's phase.
func (c *Cursor) takeIn(r, id int32, now unit.Time) {
	t := &c.tickets.items[id]
	switch k := t.chunk; {
	case !k.running || k.phase != int32(t.phase):
		t.next, k.early = k.early, id
	case k.since+c.intake(t) > now:
		c.await(r, k.since+c.intake(t), blockWaited, id)
	case t.reduction > 0 && !c.run.Unshared:
		free := &c.ranks[r].memoryFree
		*free = after(max(now, *free), float64(t.reduction))
		c.await(r, *free, blockReduced, id)
	default:
		c.accept(id, now)
	}
}

func (c *Cursor) accept(id int32, now unit.Time) {
	t := &c.tickets.items[id]
	l := t.chunk.lanes[t.lane]
	l.mail[t.mailbox%collective.Mailboxes]++
	c.tickets.give(id)
	c.proceed(l, now)
}
