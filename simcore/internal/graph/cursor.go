package graph

import (
	"slices"

	"github.com/netdse/netdse/simcore/internal/random"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

// Cursor is one run of a graph. It implements workload.Application. A call touches only the rank that it names, so
// an engine may run ranks out of step with each other.
type Cursor struct {
	graph    *Graph
	endpoint []int32
	seed     uint64
	ranks    []rank
	// early counts the messages that have arrived for a round that their rank has not begun.
	early    map[address]int32
	progress workload.Progress
	tickets  []ticket
	unused   []int32
}

// address says which step of which rank a message is for.
type address struct{ Rank, Round, Step int32 }

type ticket struct {
	to      address
	closing int32 // the step that ends once it has left, or -1
}

// Woken returns no rank, since ranks meet only through messages.
func (c *Cursor) Woken() []int32 { return nil }

// Rings returns 1.
func (c *Cursor) Rings(workload.Tag) int { return 1 }

type rank struct {
	round, unended int32
	steps          []progress
	timers         []timer // by time
	outbox         []release
	taken          int // from the outbox
	computesUntil  unit.Time
}

type progress struct {
	needs                    int32 // steps that have not ended; -1 once this one has
	released, sent, received int32 // messages
	flushed                  bool  // its time has passed, or its last message has left
}

// release stands for messages of one step that became ready at one time.
type release struct {
	at          unit.Time
	step, count int32
}

type timer struct {
	at      unit.Time
	tag     address // a round of -1 starts the job
	arrival bool
}

// Start returns a run of the graph with its ranks on the given endpoints.
func (g *Graph) Start(endpoint []int32, start unit.Time, seed uint64) *Cursor {
	c := &Cursor{graph: g, endpoint: endpoint, seed: seed, ranks: make([]rank, len(g.Ranks)), early: map[address]int32{}}
	c.progress.Running = len(c.ranks)
	for r := range c.ranks {
		c.ranks[r] = rank{round: -1, steps: make([]progress, len(g.Ranks[r]))}
		c.await(int32(r), timer{at: start, tag: address{Round: -1}})
	}
	return c
}

// Progress says how far the run has come.
func (c *Cursor) Progress() workload.Progress { return c.progress }

// Next returns the rank's oldest message that is ready.
func (c *Cursor) Next(r int32) workload.Message {
	state := &c.ranks[r]
	if state.taken == len(state.outbox) {
		state.outbox, state.taken = state.outbox[:0], 0
		return workload.Message{Created: workload.Never}
	}
	next := &state.outbox[state.taken]
	step, p, ranks := &c.graph.Ranks[r][next.step], &state.steps[next.step], int32(len(c.ranks))
	peer, match, bytes := step.message(r, ranks, next.step, p.sent)
	p.sent++
	t := ticket{to: address{Rank: peer, Round: state.round, Step: match}, closing: -1}
	if sends, _ := step.exchanges(ranks); p.sent == sends {
		t.closing = next.step
	}
	if len(c.unused) == 0 {
		c.unused, c.tickets = append(c.unused, int32(len(c.tickets))), append(c.tickets, ticket{})
	}
	number := c.unused[len(c.unused)-1]
	c.unused, c.tickets[number] = c.unused[:len(c.unused)-1], t
	if next.count--; next.count == 0 {
		state.taken++
	}
	return workload.Message{Created: next.at, Bytes: bytes, Dst: c.endpoint[peer], Tag: workload.Tag{From: r, To: peer, Ticket: number}}
}

// Sent says when the last byte of the message from Next leaves.
func (c *Cursor) Sent(tag workload.Tag, at unit.Time) {
	if step := c.tickets[tag.Ticket].closing; step >= 0 {
		c.await(tag.From, timer{at: at, tag: address{Round: c.ranks[tag.From].round, Step: step}})
	}
}

// Delivered says when the last byte of a message reaches its rank.
func (c *Cursor) Delivered(tag workload.Tag, at unit.Time) {
	c.await(tag.To, timer{at: at, tag: c.tickets[tag.Ticket].to, arrival: true})
	c.unused = append(c.unused, tag.Ticket)
}

func (c *Cursor) await(r int32, t timer) {
	timers := c.ranks[r].timers
	i := len(timers)
	for i > 0 && timers[i-1].at > t.at {
		i--
	}
	c.ranks[r].timers = slices.Insert(timers, i, t)
	c.progress.Horizon = max(c.progress.Horizon, t.at)
}

// Due returns when the rank next needs Advance.
func (c *Cursor) Due(r int32) unit.Time {
	if timers := c.ranks[r].timers; len(timers) > 0 {
		return timers[0].at
	}
	return workload.Never
}

// Advance does all that is due at the rank.
func (c *Cursor) Advance(r int32, now unit.Time) {
	state := &c.ranks[r]
	for c.Due(r) <= now {
		t := state.timers[0]
		state.timers = slices.Delete(state.timers, 0, 1)
		switch {
		case t.tag.Round < 0:
		case t.tag.Round > state.round:
			c.early[t.tag]++
		case t.arrival:
			state.steps[t.tag.Step].received++
			c.update(r, t.tag.Step, now)
		default:
			state.steps[t.tag.Step].flushed = true
			c.update(r, t.tag.Step, now)
		}
		for state.unended == 0 && state.round < c.graph.Rounds {
			c.beginRound(r, now)
		}
	}
}

func (c *Cursor) beginRound(r int32, now unit.Time) {
	state, steps := &c.ranks[r], c.graph.Ranks[r]
	if state.round++; state.round == c.graph.Rounds {
		c.progress.Running--
		c.progress.End = max(c.progress.End, now)
		return
	}
	state.unended = int32(len(steps))
	for i := range steps {
		state.steps[i] = progress{needs: steps[i].needs}
		if steps[i].Kind >= Receive && len(c.early) > 0 {
			key := address{Rank: r, Round: state.round, Step: int32(i)}
			state.steps[i].received = c.early[key]
			delete(c.early, key)
		}
	}
	for i := range steps {
		if steps[i].needs == 0 {
			c.begin(r, int32(i), now)
		}
	}
}

func (c *Cursor) begin(r, index int32, now unit.Time) {
	state, step := &c.ranks[r], &c.graph.Ranks[r][index]
	tag := address{Round: state.round, Step: index}
	switch step.Kind {
	case Compute:
		// The draw depends on nothing that a design could change.
		draw := random.Fraction(random.Mix(uint64(random.New(c.seed, int(r))) + random.Mix(uint64(state.round)<<32|uint64(index))))
		length := step.Time + unit.Time(float64(step.Time)*c.graph.Jitter*(2*draw-1))
		state.computesUntil = max(now, state.computesUntil) + length
		c.progress.Computing += float64(length)
		c.await(r, timer{at: state.computesUntil, tag: tag})
	case Pause:
		c.await(r, timer{at: now + step.Time, tag: tag})
	default:
		state.steps[index].flushed = step.Kind == Receive
		c.update(r, index, now)
	}
}

// update releases the messages that a step may now send, and ends the step if nothing is left of it.
func (c *Cursor) update(r, index int32, now unit.Time) {
	state, step := &c.ranks[r], &c.graph.Ranks[r][index]
	p := &state.steps[index]
	if p.needs != 0 {
		return
	}
	ready, receives := step.exchanges(int32(len(c.ranks)))
	if step.Kind == AllReduce { // each chunk is passed on once the one before has come in
		ready = min(ready, p.received+1)
	}
	if ready > p.released {
		state.outbox, p.released = append(state.outbox, release{at: now, step: index, count: ready - p.released}), ready
	}
	if !p.flushed || p.received < receives {
		return
	}
	p.needs = -1
	state.unended--
	for _, next := range step.next {
		if state.steps[next].needs--; state.steps[next].needs == 0 {
			c.begin(r, next, now)
		}
	}
}
