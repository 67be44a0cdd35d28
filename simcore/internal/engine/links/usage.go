package links

import (
	"github.com/netdse/netdse/simcore/internal/policy/sleep"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// spent returns how long a cable has been sending so far, and how long in each state of sleep.
func (s *Set) spent(id int32, now unit.Time) (unit.Time, sleep.Times) {
	times, awakeAt := s.napTimes(id, now)
	freeAt, busy, _ := s.outputs.Activity(id)
	return busy - max(0, freeAt-max(now, awakeAt)), times
}

// Mark starts the window that Usage reports on.
func (s *Set) Mark(now unit.Time) {
	s.markedAt = now
	if s.endless {
		s.retireUnused(now)
	}
	for id := range int32(len(s.Logical)) {
		var times sleep.Times
		s.marks[id], times = s.spent(id, now)
		if s.napMarks != nil {
			s.napMarks[id] = times
		}
	}
}

// Usage returns how each link of the fabric has spent the time since Mark, averaged over a trunk's cables.
func (s *Set) Usage(now unit.Time) []model.States {
	s.noteDraws()
	usage := make([]model.States, len(s.Trunks))
	for link, t := range s.Trunks {
		var sending unit.Time
		var naps sleep.Times
		for id := t.First; id < t.First+t.Count; id++ {
			busy, times := s.spent(id, now)
			sending += busy - s.marks[id]
			if s.napMarks != nil {
				mark := &s.napMarks[id]
				naps.Entering = naps.Entering + times.Entering - mark.Entering
				naps.Waking = naps.Waking + times.Waking - mark.Waking
				naps.Low = naps.Low + times.Low - mark.Low
				naps.Deep = naps.Deep + times.Deep - mark.Deep
			}
		}
		span := float64(now-s.markedAt) * float64(max(t.Count, 1))
		usage[link] = model.States{
			Utilisation: float64(sending) / span, Entering: float64(naps.Entering) / span, Waking: float64(naps.Waking) / span,
			LowPower: float64(naps.Low+naps.Deep) / span, Deep: float64(naps.Deep) / span,
			Idle: (span - float64(sending+naps.Entering+naps.Low+naps.Deep+naps.Waking)) / span,
		}
	}
	return usage
}

// LowTime returns the mean time that the links able to sleep have spent in low power, in picoseconds.
func (s *Set) LowTime(now unit.Time) float64 {
	var total, count float64
	for id := range int32(len(s.sleepers)) {
		if s.sleepers[id].profile != nil {
			times, _ := s.napTimes(id, now)
			total += float64(times.Low + times.Deep)
			count++
		}
	}
	return total / max(count, 1)
}
