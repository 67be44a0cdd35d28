package packet

import (
	"github.com/netdse/netdse/simcore/internal/engine/measure"
	"github.com/netdse/netdse/simcore/unit"
)

// ledger notes what delays each packet, in a run that is to explain its latency. It changes no timing. The usual hop costs one
// addition, so whatever else is rare has a list of its own.
type ledger struct {
	wire []unit.Time // by packet
	// accounts is by packet too, and nil in a network that has nothing to put there.
	accounts []account
	switches unit.Time // the least latency of one
}

type account struct {
	wake, centre unit.Time
	// In picoseconds for each byte: the slowest link so far, and the sum of the steps down between links. Ahead of a faster
	// link a packet waits that difference for its own tail.
	slowest, steps float32
}

func (e *Engine) openLedger(switchLatency unit.Time) {
	e.ledger = &ledger{wire: make([]unit.Time, 1), switches: switchLatency}
	if e.Sleeps() || e.delays {
		e.ledger.accounts = make([]account, 1)
	}
}

func (l *ledger) addPacket() {
	l.wire = append(l.wire, 0)
	if l.accounts != nil {
		l.accounts = append(l.accounts, account{})
	}
}

func (l *ledger) noteRates(handle int32, in, out *wire) {
	a := &l.accounts[handle]
	a.slowest = max(a.slowest, float32(in.PsPerByte))
	a.steps += float32(max(0, in.PsPerByte-out.PsPerByte))
}

// settle reports a packet that leaves by its last link.
func (e *Engine) settle(handle int32, last *wire) {
	l, p := e.ledger, &e.packets[handle]
	d := measure.Delays{Wire: l.wire[handle], Switch: unit.Time(p.hops) * l.switches, Serialisation: last.Serialisation(p.bytes)}
	var a account
	l.wire[handle] = 0
	if l.accounts != nil {
		a = l.accounts[handle]
		l.accounts[handle] = account{}
		d.Wake = a.wake
		d.Switch += a.centre
		d.Serialisation += unit.Time(float64(p.bytes) * float64(a.steps))
	}
	e.Explain(p.message, p.created, d, p.bytes, max(float64(a.slowest), last.PsPerByte))
}
