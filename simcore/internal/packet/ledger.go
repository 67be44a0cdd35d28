package packet

import (
	"github.com/netdse/netdse/simcore/internal/measure"
	"github.com/netdse/netdse/simcore/unit"
)

// ledger notes what delays each packet, in a run that is to explain its latency. It changes no timing.
type ledger struct {
	packets, messages []account // by handle
	rousedAt          []unit.Time
}

type account struct {
	measure.Delays
	// In picoseconds for each byte: the slowest link so far, the latest, and the sum of the steps down between links. Ahead
	// of a faster link a packet waits that difference for its own tail.
	slowest, latest, steps float64
	bytes                  int64 // of a message, so far
}

func accountOf(list *[]account, handle int32) *account {
	if int(handle) >= len(*list) {
		*list = append(*list, make([]account, int(handle)+1)...)
	}
	return &(*list)[handle]
}

// watch is told of a packet that starts on a link, if the design learns thresholds or the run keeps a ledger.
func (e *Engine) watch(out, handle int32, start unit.Time) {
	if e.learners != nil {
		e.count(out, handle)
	}
	if e.ledger == nil {
		return
	}
	p, o, a := &e.packets[handle], &e.links[out], accountOf(&e.ledger.packets, handle)
	w, since := &e.wires[o.wire], p.ready
	if p.hops == 0 {
		*a, since = account{}, p.created
	}
	if e.sleepers != nil {
		owner := min(out, e.partners[out])
		a.Wake += max(0, min(start, e.sleepers[owner].awakeAt)-max(since, e.ledger.rousedAt[owner]))
	}
	a.steps, a.latest = a.steps+max(0, a.latest-w.psPerByte), w.psPerByte
	if a.Wire, a.slowest = a.Wire+w.latency, max(a.slowest, w.psPerByte); o.ejects {
		e.settle(p, a)
	} else {
		a.Switch += w.untilReady - w.latency
	}
}

// settle reports a delivered packet. A message has the route of its last packet, the bytes of all, and the longest wake-up.
func (e *Engine) settle(p *packet, a *account) {
	job := -p.message
	if a.bytes = int64(p.bytes); p.message > 0 {
		m, sum := &e.messages[p.message], accountOf(&e.ledger.messages, p.message)
		if sum.bytes, sum.Wake = sum.bytes+a.bytes, max(sum.Wake, a.Wake); m.missing > 1 {
			return
		}
		job, a.bytes, a.Wake, *sum = int32(m.job), sum.bytes, sum.Wake, account{}
	}
	a.Serialisation = unit.Time(float64(float64(a.bytes-int64(p.bytes))*a.slowest) + float64(float64(p.bytes)*(a.steps+a.latest)) + 0.5)
	e.jobs[job].Meter.Explain(p.created, a.Delays)
}
