package packet

import (
	"github.com/netdse/netdse/simcore/internal/measure"
	"github.com/netdse/netdse/simcore/unit"
)

// ledger notes what delays each packet, in a run that is to explain its latency. It changes no timing. The usual hop costs one
// addition, so whatever else is rare has a list of its own.
type ledger struct {
	wire []unit.Time // by packet
	// accounts is by packet too, and nil in a network that has nothing to put there.
	accounts []account
	messages []messageAccount
	rousedAt []unit.Time // by link
	switches unit.Time   // the least latency of one
}

type account struct {
	wake, centre unit.Time
	// In picoseconds for each byte: the slowest link so far, and the sum of the steps down between links. Ahead of a faster
	// link a packet waits that difference for its own tail.
	slowest, steps float32
}

type messageAccount struct {
	wake  unit.Time
	bytes int64
}

func (e *Engine) openLedger() {
	e.ledger = &ledger{wire: make([]unit.Time, 1), rousedAt: make([]unit.Time, len(e.sleepers)), switches: e.wires[0].untilReady - e.wires[0].latency}
	if e.sleepers != nil || e.delays {
		e.ledger.accounts = make([]account, 1)
	}
}

func (l *ledger) addPacket() {
	if l.wire = append(l.wire, 0); l.accounts != nil {
		l.accounts = append(l.accounts, account{})
	}
}

// noteWait charges to waking what a packet's wait for a link has overlapped the latest wake-up.
func (e *Engine) noteWait(out, handle int32, start unit.Time) {
	owner := min(out, e.partners[out])
	e.ledger.accounts[handle].wake += max(0, min(start, e.sleepers[owner].awakeAt)-max(e.packets[handle].ready, e.ledger.rousedAt[owner]))
}

func (l *ledger) noteRates(handle int32, in, out *wire) {
	a := &l.accounts[handle]
	a.slowest, a.steps = max(a.slowest, float32(in.psPerByte)), a.steps+float32(max(0, in.psPerByte-out.psPerByte))
}

// settle reports a packet that leaves by its last link. A message has the route of its last packet, the bytes of all, and the
// longest wake-up.
func (e *Engine) settle(handle int32, last *wire) {
	l, p := e.ledger, &e.packets[handle]
	d := measure.Delays{Wire: l.wire[handle], Switch: unit.Time(p.hops) * l.switches, Serialisation: last.serialisation(p.bytes)}
	var a account
	if l.wire[handle] = 0; l.accounts != nil {
		a, l.accounts[handle] = l.accounts[handle], account{}
		d.Wake, d.Switch, d.Serialisation = a.wake, d.Switch+a.centre, d.Serialisation+unit.Time(float64(p.bytes)*float64(a.steps))
	}
	job := -p.message
	if p.message > 0 {
		for int(p.message) >= len(l.messages) {
			l.messages = append(l.messages, messageAccount{})
		}
		m, earlier := &e.messages[p.message], &l.messages[p.message]
		if d.Wake = max(d.Wake, earlier.wake); m.missing > 1 {
			earlier.wake, earlier.bytes = d.Wake, earlier.bytes+int64(p.bytes)
			return
		}
		d.Serialisation += unit.Time(float64(earlier.bytes) * max(float64(a.slowest), last.psPerByte))
		job, *earlier = int32(m.job), messageAccount{}
	}
	e.jobs[job].Meter.Explain(p.created, d)
}
