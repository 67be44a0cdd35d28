package flow

import (
	"slices"

	"github.com/netdse/netdse/simcore/internal/measure"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

// transfer carries the messages from one rank to one peer, in order, as a queue pair does. In the ideal model it carries
// one message at a time.
type transfer struct {
	sender, dst int32
	narrow      bool
	// What follows from its path. The peak is in bytes a picosecond, and wire and switches are the latencies of its links
	// and of its chips.
	peak, hops     float64
	wire, switches unit.Time
	// carried counts the bytes that are yet to be booked to its links.
	carried float64
	wake    unit.Time // for which its message waited
	// checkAt is the time of its next event, and others for it are stale.
	checkAt unit.Time

	// At the time since, its message had so many bytes left, which go at the rate.
	message          workload.Message
	left, rate       float64
	since, startedAt unit.Time

	// later holds the messages after that, from the index taken on.
	later []workload.Message
	taken int
	// The links of its two endpoints, the path between them, and the one that it has in an empty network.
	in, out      int32
	path, direct *path
}

// links lists the links of a transfer from end to end.
func (t *transfer) links(yield func(part) bool) {
	more := yield(part{share: 1, link: t.in, stage: none})
	for i := 0; more && i < len(t.path.parts); i++ {
		more = yield(t.path.parts[i])
	}
	if more {
		yield(part{share: 1, link: t.out, stage: none})
	}
}

func (t *transfer) push(m workload.Message) {
	if 2*t.taken > len(t.later) {
		t.later, t.taken = slices.Delete(t.later, 0, t.taken), 0
	}
	t.later = append(t.later, m)
}

// setPath changes the path of a transfer that is not running. Without one it is unused.
func (e *Engine) setPath(id int32, p *path) {
	t := &e.transfers[id]
	e.book(t)
	if t.path = p; p != nil {
		in, out := &e.links[t.in], &e.links[t.out]
		t.peak, t.hops = min(p.rate, in.capacity, out.capacity), p.hops
		t.wire, t.switches = in.latency+rounded(p.wire)+out.latency, rounded((p.hops+1)*float64(e.switchLatency))
	}
	if e.rates != nil {
		e.routeFlow(id)
	}
}

func (e *Engine) book(t *transfer) {
	if t.carried > 0 {
		for part := range t.links {
			e.links[part.link].carried += float64(part.share * t.carried)
		}
		t.carried = 0
	}
}

// begin wakes the route of a transfer, once its message has been created.
func (e *Engine) begin(id int32) {
	t := &e.transfers[id]
	if t.message.Created > e.now {
		e.schedule(t.message.Created, messageReady, id)
		return
	}
	if e.rates != nil && e.paths.Detour == routing.Congested {
		e.chooseWay(id)
	}
	if e.sleep != nil {
		t.wake = e.sleep.hold(t, e.now)
	}
	if t.wake > 0 {
		e.schedule(e.now+t.wake, routeAwake, id)
	} else {
		e.start(id)
	}
}

func (e *Engine) start(id int32) {
	t := &e.transfers[id]
	t.rate = t.peak
	e.load(t)
	if e.rates != nil {
		t.rate = e.startFlow(id)
	}
	e.expect(id)
}

// load puts a transfer's message under way.
func (e *Engine) load(t *transfer) {
	t.left = e.senders[t.sender].job.onWire(t.message.Bytes)
	t.since, t.startedAt = e.now, e.now
}

// setRate changes the rate of a transfer from now on.
func (e *Engine) setRate(id int32, rate float64) {
	if t := &e.transfers[id]; rate != t.rate {
		t.left -= float64(t.rate * float64(e.now-t.since))
		t.rate, t.since = rate, e.now
		e.expect(id)
	}
}

// endsAt returns when the message under way will have left, at its present rate.
func (t *transfer) endsAt() unit.Time { return t.since + timeFor(t.left, t.rate) }

// expect schedules that. An event that now comes too early stays, to look again.
func (e *Engine) expect(id int32) {
	t := &e.transfers[id]
	if at := t.endsAt(); at < t.checkAt && at < unit.Time(horizon) {
		t.checkAt = at
		e.schedule(at, messageSent, id)
	}
}

func (e *Engine) check(id int32) {
	t := &e.transfers[id]
	if t.checkAt != e.now {
		return
	}
	t.checkAt = workload.Never
	if t.endsAt() > e.now {
		e.expect(id)
		return
	}
	sender := t.sender
	e.buffered--
	e.deliver(e.senders[sender].job, t, t.message, e.now)
	t.wake = 0
	more := t.taken < len(t.later)
	if more {
		t.message = t.later[t.taken]
		t.taken++
	}
	if more && t.message.Created <= e.now { // at the same rate, which spares a solution
		e.load(t)
		e.expect(id)
	} else if e.stop(id); more {
		e.begin(id)
	} else {
		e.rest(id)
	}
	e.setAlarm(sender)
}

// stop takes a transfer off its links.
func (e *Engine) stop(id int32) {
	if e.sleep != nil {
		e.sleep.release(&e.transfers[id], e.now)
	}
	if e.rates != nil {
		e.stopFlow(id)
	}
}

// deliver reports a message whose last byte leaves at the given time. The caller sets the sender's alarm.
func (e *Engine) deliver(j *job, t *transfer, m workload.Message, sent unit.Time) {
	bytes, arrival := j.onWire(m.Bytes), sent+t.wire+t.switches
	t.carried += bytes
	j.Meter.DeliverMessage(m.Created, arrival, m.Bytes, t.hops)
	if e.config.Explain {
		j.Meter.Explain(m.Created, measure.Delays{Wire: t.wire, Switch: t.switches, Serialisation: timeFor(bytes, t.peak), Wake: t.wake})
	}
	j.application.Sent(m.Tag, sent)
	j.application.Delivered(m.Tag, arrival)
	e.setAlarm(j.first + m.Tag.To)
}
