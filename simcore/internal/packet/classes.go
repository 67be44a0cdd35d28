package packet

import (
	"math/bits"
	"slices"

	"github.com/netdse/netdse/simcore/internal/qos"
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

// admit charges a packet that finds its output idle, or has woken it. One that finds it just freed must wait for the others of this instant.
func (e *Engine) admit(out int32, p *packet, now unit.Time) bool {
	return e.links[out].freeAt != now && e.classes.Admit(out, p.class, p.bytes, false)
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
		e.schedule(o.freeAt, o.from, outputTurn, out)
	}
}

func (e *Engine) schedulePort(out int32, now unit.Time) {
	c, o := e.classes, &e.links[out]
	lists, waiting := c.lists[int(out)*c.count:], &c.waiting[out]
	var active uint32
	anyBlocked, busy := false, o.freeAt > now
	for left := *waiting; left != 0 && !busy; left &= left - 1 {
		class := bits.TrailingZeros32(left) & 31
		g, blocked := e.firstAble(&lists[class], out, now)
		if anyBlocked = anyBlocked || blocked; g.lane != none {
			e.grants[class], e.heads[class], active = g, e.headOf(g.lane).bytes, active|1<<class
		} else if lists[class].first == none {
			*waiting &^= 1 << class
		}
	}
	if active != 0 {
		if class := c.Pick(out, active, &e.heads, o.freeAt < now, false); class != qos.None {
			g := e.grants[class]
			if e.unlist(&lists[class], o, g.previous, g.lane); lists[class].first == none {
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
