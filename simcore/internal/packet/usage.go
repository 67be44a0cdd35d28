package packet

import (
	"github.com/netdse/netdse/simcore/internal/steady"
	"github.com/netdse/netdse/simcore/unit"
)

type mark struct{ busy, low unit.Time }

func (e *Engine) markOf(id int32, now unit.Time) mark {
	l, sendingFrom := &e.links[id], now
	if e.sleepers != nil {
		sendingFrom = max(now, e.sleepers[id].awakeAt)
	}
	return mark{busy: l.busy - max(0, l.freeAt-sendingFrom), low: e.lowTime(id, now)}
}

// Mark starts the window that Usage reports on.
func (e *Engine) Mark(now unit.Time) {
	e.markedAt = now
	for id := range e.marks {
		e.marks[id] = e.markOf(int32(id), now)
	}
}

// Usage returns how each link of the fabric has spent the time since Mark, averaged over a trunk's cables.
func (e *Engine) Usage(now unit.Time) []steady.Usage {
	usage := make([]steady.Usage, len(e.trunks))
	for link, t := range e.trunks {
		span := float64(now-e.markedAt) * float64(t.count)
		for id := t.first; id < t.first+t.count; id++ {
			m := e.markOf(id, now)
			usage[link].Busy += float64(m.busy-e.marks[id].busy) / span
			usage[link].Low += float64(m.low-e.marks[id].low) / span
		}
	}
	return usage
}

// LowTime returns the mean time that the links able to sleep have spent in low power, in picoseconds.
func (e *Engine) LowTime(now unit.Time) float64 {
	var total, count float64
	for id := range e.sleepers {
		if e.sleepers[id].timing != nil {
			total, count = total+float64(e.lowTime(int32(id), now)), count+1
		}
	}
	return total / max(count, 1)
}
