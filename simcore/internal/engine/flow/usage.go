package flow

import (
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Mark starts the window that Usage reports on. No message is under way yet.
func (e *Engine) Mark(now unit.Time) {
	e.markedAt = now
	for i := range e.fluids {
		e.fluids[i].early = e.fluids[i].sent
	}
	for id := 0; e.sleep != nil && id < len(e.links); id++ {
		t := &e.sleep.trunks[id]
		for i := range t.cables {
			t.cables[i].timesAtStart = e.sleep.timesOf(t, i, now)
		}
	}
}

// Usage returns how each link of the fabric has spent the time since Mark, averaged over a trunk's cables. A link of the
// ideal model can carry more than fits, and is then taken to send whenever it is awake.
func (e *Engine) Usage(now unit.Time) []model.States {
	for id := range e.transfers {
		e.book(&e.transfers[id])
	}
	for i := range e.fluids {
		f := &e.fluids[i]
		for _, part := range f.parts {
			e.links[part.link].carried += float64(part.share * (f.sent - f.early))
		}
		f.early = f.sent
	}
	usage := make([]model.States, len(e.links))
	span := float64(max(now-e.markedAt, 1))
	for id, l := range e.links {
		u := &usage[id]
		for i := 0; e.sleep != nil && i < len(e.sleep.trunks[id].cables); i++ {
			t := &e.sleep.trunks[id]
			times := e.sleep.timesOf(t, i, now)
			before := t.cables[i].timesAtStart
			whole := span * float64(len(t.cables))
			u.Entering += float64(times.Entering-before.Entering) / whole
			u.Waking += float64(times.Waking-before.Waking) / whole
			u.LowPower += float64(times.Low-before.Low+times.Deep-before.Deep) / whole
			u.Deep += float64(times.Deep-before.Deep) / whole
		}
		awake := max(0, 1-u.Entering-u.Waking-u.LowPower)
		if l.carried > 0 {
			u.Utilisation = min(awake, l.carried/l.capacity/span)
		}
		u.Idle = awake - u.Utilisation
	}
	return usage
}

// LowTime returns the mean time that the links able to sleep have spent in low power, in picoseconds.
func (e *Engine) LowTime(now unit.Time) float64 {
	var total, count float64
	for id := 0; e.sleep != nil && id < len(e.links); id++ {
		t := &e.sleep.trunks[id]
		for i := range t.cables {
			times := e.sleep.timesOf(t, i, now)
			total += float64(times.Low + times.Deep)
			count++
		}
	}
	return total / max(count, 1)
}
