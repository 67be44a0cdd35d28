package packet

import (
	"github.com/netdse/netdse/simcore/internal/power"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// spent returns how long a link has been sending so far, and how long in each state of sleep.
func (e *Engine) spent(id int32, now unit.Time) (unit.Time, power.Times) {
	times, awakeAt := e.napTimes(id, now)
	return e.links[id].busy - max(0, e.links[id].freeAt-max(now, awakeAt)), times
}

// Mark starts the window that Usage reports on.
func (e *Engine) Mark(now unit.Time) {
	e.markedAt = now
	for id := range int32(len(e.links)) {
		var times power.Times
		if e.marks[id], times = e.spent(id, now); e.napMarks != nil {
			e.napMarks[id] = times
		}
	}
}

// Usage returns how each link of the fabric has spent the time since Mark, averaged over a trunk's cables.
func (e *Engine) Usage(now unit.Time) []model.States {
	usage := make([]model.States, len(e.trunks))
	for link, t := range e.trunks {
		var sending unit.Time
		var naps power.Times
		for id := t.first; id < t.first+t.count; id++ {
			busy, times := e.spent(id, now)
			if sending += busy - e.marks[id]; e.napMarks != nil {
				mark := &e.napMarks[id]
				naps.Entering, naps.Waking = naps.Entering+times.Entering-mark.Entering, naps.Waking+times.Waking-mark.Waking
				naps.Low, naps.Deep = naps.Low+times.Low-mark.Low, naps.Deep+times.Deep-mark.Deep
			}
		}
		span := float64(now-e.markedAt) * float64(max(t.count, 1))
		usage[link] = model.States{
			Utilisation: float64(sending) / span, Entering: float64(naps.Entering) / span, Waking: float64(naps.Waking) / span,
			LowPower: float64(naps.Low+naps.Deep) / span, Deep: float64(naps.Deep) / span,
			Idle: (span - float64(sending+naps.Entering+naps.Low+naps.Deep+naps.Waking)) / span,
		}
	}
	return usage
}

// LowTime returns the mean time that the links able to sleep have spent in low power, in picoseconds.
func (e *Engine) LowTime(now unit.Time) float64 {
	var total, count float64
	for id := range int32(len(e.sleepers)) {
		if e.sleepers[id].profile != nil {
			times, _ := e.napTimes(id, now)
			total, count = total+float64(times.Low+times.Deep), count+1
		}
	}
	return total / max(count, 1)
}
