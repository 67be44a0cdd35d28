package packet

import (
	"math/bits"
	"slices"

	"github.com/netdse/netdse/simcore/internal/policy/qos"
	"github.com/netdse/netdse/simcore/unit"
)

// classes keeps the waiters of each output by traffic class, and the scheduler that picks among them.
type classes struct {
	*qos.Ports
	count   int
	lists   []waiters // by link, then by class
	feeders []feeder  // likewise
	waiting []uint32  // by link: a bit for each list that is not empty
}

type feeder struct {
	freeAt unit.Time
	turn   inputTurn
}

func newClasses(plan *qos.Plan, links int) *classes {
	count := plan.Resolved.Count()
	return &classes{
		Ports: plan.Start(links), count: count, waiting: make([]uint32, links),
		lists: slices.Repeat([]waiters{{first: none}}, links*count), feeders: make([]feeder, links*count),
	}
}

// admit reports whether a packet that finds its output idle, or has woken it, may go. One that finds it just freed must
// wait for the others of this instant. The link notes the packet in waiting.last, which classes leave unused, and it is
// charged only if a rival comes: the scheduler's state is seldom in the cache.
func (e *Engine) admit(out int32, class uint8, bytes int32, nic bool, now unit.Time) bool {
	o := &e.links[out]
	if o.freeAt == now {
		return false
	}
	if e.classes.Forgiving>>(class&31)&1 == 0 {
		return e.classes.Admit(out, class, bytes, nic)
	}
	o.waiting.last = bytes<<classBits | int32(class)
	return true
}

const classBits = 5

// pick charges the packet that admit noted, and returns the class that an output serves next.
func (e *Engine) pick(out int32, active uint32, rested, nic bool) int {
	if noted := &e.links[out].waiting.last; *noted != 0 {
		e.classes.Admit(out, uint8(*noted&(1<<classBits-1)), *noted>>classBits, nic)
		*noted = 0
	}
	return e.classes.Pick(out, active, &e.heads, rested, nic)
}

// Each traffic class of an input has its own way into the crossbar, or an input that knows nothing of classes would
// decide between them, and not the scheduler. The link holds the state of the one that is busy longest, with its class in
// input.lastServed, so that the feeders are fetched only when classes overlap.

// inputTurn returns the round-robin state of a class at an input.
func (e *Engine) inputTurn(input int32, class uint8) *inputTurn {
	if c := e.classes; c != nil {
		return &c.feeder(input, class).turn
	}
	return &e.links[input].input
}

func (c *classes) feeder(input int32, class uint8) *feeder {
	return &c.feeders[int(input)*c.count+int(class)]
}

// inputFreeAt returns when a class of an input can next feed the crossbar, or some earlier time if it can now.
func (e *Engine) inputFreeAt(input int32, class uint8, now unit.Time) unit.Time {
	in := &e.links[input]
	if e.classes == nil || in.inputFreeAt <= now || in.input.lastServed == class {
		return in.inputFreeAt
	}
	return e.classes.feeder(input, class).freeAt
}

// feed keeps a class of an input busy until the given time, with a packet from the given channel.
func (c *classes) feed(in *link, input int32, class, vc uint8, until, now unit.Time) {
	if in.waitingVCs != 0 {
		c.feeder(input, class).turn.lastServed = vc
	}
	if in.inputFreeAt > until {
		c.feeder(input, class).freeAt = until
		return
	}
	if in.inputFreeAt > now {
		c.feeder(input, in.input.lastServed).freeAt = in.inputFreeAt
	}
	in.inputFreeAt = until
	in.input.lastServed = class
}

// listOfClass returns the list that a packet is about to join.
func (e *Engine) listOfClass(out int32, class uint8) *waiters {
	e.links[out].waiting.first = 0
	e.classes.waiting[out] |= 1 << class
	return &e.classes.lists[int(out)*e.classes.count+int(class)]
}

// arbitrateClasses lets an output that comes free choose last in its instant. The packet behind the one just sent
// asks only then, and a class that looked idle would lose its turn.
func (e *Engine) arbitrateClasses(out int32, now unit.Time) {
	if o := &e.links[out]; o.freeAt < now {
		e.schedulePort(out, now)
	} else if !o.outputWake {
		o.outputWake = true
		e.Schedule(o.freeAt, o.from, outputTurn, out, 0)
	}
}

func (e *Engine) schedulePort(out int32, now unit.Time) {
	c, o := e.classes, &e.links[out]
	lists := c.lists[int(out)*c.count:]
	waiting := &c.waiting[out]
	var active uint32
	anyBlocked, busy := false, o.freeAt > now
	for left := *waiting; left != 0 && !busy; left &= left - 1 {
		class := bits.TrailingZeros32(left) & 31
		g, blocked := e.firstAble(&lists[class], out, now)
		anyBlocked = anyBlocked || blocked
		if g.lane != none {
			e.grants[class], e.heads[class], active = g, e.headOf(g.lane).bytes, active|1<<class
		} else if lists[class].first == none {
			*waiting &^= 1 << class
		}
	}
	if active != 0 {
		if class := e.pick(out, active, o.freeAt < now, false); class != qos.None {
			g := e.grants[class]
			e.unlist(&lists[class], o, g.previous, g.lane)
			if lists[class].first == none {
				*waiting &^= 1 << class
			}
			e.forward(g.lane, out, g.vc, now)
			busy = true
		}
	}
	switch {
	case *waiting == 0:
		o.waiting.first = none
	case busy:
		e.arbitrateClasses(out, now)
	case anyBlocked:
		e.awaitRoom(out, now)
	}
}
