package flow

import (
	"slices"

	"github.com/netdse/netdse/simcore/internal/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

// A rank sends to all its peers at once. An all-to-all of many ranks would have too many flows for that, so there each
// rank sends to a random sample of them, and draws another whenever it has done with one. The sample is its part of
// mostTransfers, and at least leastWindow and the ports of its chip.
const mostTransfers, leastWindow = 1 << 20, 32

// peer is an endpoint to which a rank has a transfer.
type peer struct{ dst, transfer int32 }

// transfer carries the messages from one rank to one peer, in order, as a queue pair does. In the ideal model it carries
// one message.
type transfer struct {
	way
	sender   int32
	messages []workload.Message
	first    int // the message under way

	// At the time since, that message had so many bytes left, which go at the rate.
	left, rate float64
	since      unit.Time
	startedAt  unit.Time
	wake       unit.Time // for which it waited
	// endsAt is when it will have left. checkAt is the time of its next event, and others for it are stale.
	endsAt, checkAt unit.Time
}

// admit gives a rank's waiting messages to transfers, as far as its window allows.
func (e *Engine) admit(sender int32) {
	s := &e.senders[sender]
	for e.rates != nil && len(s.open) < s.window && len(s.open)+len(s.waiting) > s.window {
		drawn, last := random.Below(s.stream.Uint64(), int32(len(s.waiting))), len(s.waiting)-1
		m := s.waiting[drawn]
		s.waiting[drawn], s.waiting = s.waiting[last], s.waiting[:last]
		e.enqueue(sender, m)
	}
	if len(s.open) < s.window {
		for _, m := range s.waiting {
			e.enqueue(sender, m)
		}
		s.waiting = s.waiting[:0]
	}
}

func (e *Engine) enqueue(sender int32, m workload.Message) {
	s := &e.senders[sender]
	for _, p := range s.open {
		if p.dst == m.Dst {
			t := &e.transfers[p.transfer]
			if 2*t.first > len(t.messages) { // of a transfer that never runs dry
				t.messages, t.first = slices.Delete(t.messages, 0, t.first), 0
			}
			t.messages = append(t.messages, m)
			return
		}
	}
	if len(e.unused) == 0 {
		e.unused = append(e.unused, int32(len(e.transfers)))
		e.transfers = append(e.transfers, transfer{checkAt: workload.Never})
	}
	id := e.unused[len(e.unused)-1]
	e.unused = e.unused[:len(e.unused)-1]
	t := &e.transfers[id]
	t.way, t.sender, t.messages, t.first = *e.wayTo(s, m.Dst), sender, append(t.messages[:0], m), 0
	if e.rates != nil {
		s.open = append(s.open, peer{m.Dst, id})
	}
	e.begin(id)
}

// begin wakes the route of a transfer, once its first message has been created.
func (e *Engine) begin(id int32) {
	t := &e.transfers[id]
	if created := t.messages[t.first].Created; created > e.now {
		e.schedule(created, messageReady, id)
		return
	}
	if e.rates != nil && e.paths.Detour == routing.Congested {
		t.way = e.chooseWay(&e.senders[t.sender], t.dst)
	}
	if t.wake = 0; e.sleep != nil {
		t.wake = e.sleep.hold(&t.way, e.now)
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
		t.rate = e.addFlow(id)
	}
	e.expect(id)
}

// load puts the first message of a transfer under way.
func (e *Engine) load(t *transfer) {
	t.left = e.senders[t.sender].job.onWire(t.messages[t.first].Bytes)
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

// expect works out when the message under way will have left. An event that now comes too early stays, to look again.
func (e *Engine) expect(id int32) {
	t := &e.transfers[id]
	t.endsAt = t.since + timeFor(t.left, t.rate)
	if t.endsAt < t.checkAt && t.endsAt < unit.Time(horizon) {
		t.checkAt = t.endsAt
		e.schedule(t.endsAt, messageSent, id)
	}
}

func (e *Engine) check(id int32) {
	t := &e.transfers[id]
	if t.checkAt != e.now {
		return
	}
	t.checkAt = workload.Never
	if t.endsAt > e.now {
		e.expect(id)
		return
	}
	sender := t.sender
	e.buffered--
	e.deliver(e.senders[sender].job, &t.way, t.messages[t.first], e.now, t.wake)
	t.first++
	if t.first < len(t.messages) && t.messages[t.first].Created <= e.now {
		t.wake = 0
		e.load(t)
		e.expect(id)
	} else {
		e.stop(id)
	}
	e.setAlarm(sender)
}

// stop takes a transfer off its links, and ends it unless it has a message to come.
func (e *Engine) stop(id int32) {
	t := &e.transfers[id]
	if e.sleep != nil {
		e.sleep.release(&t.way, e.now)
	}
	if e.rates != nil {
		e.removeFlow(id)
	}
	if t.first < len(t.messages) {
		e.begin(id)
		return
	}
	e.unused = append(e.unused, id)
	s := &e.senders[t.sender]
	if i := slices.Index(s.open, peer{t.dst, id}); i >= 0 {
		last := len(s.open) - 1
		s.open[i], s.open = s.open[last], s.open[:last]
		e.admit(t.sender)
	}
}
