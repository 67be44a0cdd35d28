package links

import (
	"github.com/netdse/netdse/simcore/internal/policy/sleep"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// spent returns how long a cable has been sending so far, and how long in each state of sleep.
func (s *Set) spent(cable int32, now unit.Time) (sending unit.Time, slept sleep.Times) {
	sendsFrom := now // what is left of its packet
	if s.Sleeps() {
		state := s.power.stateOf(cable)
		slept = state.SpentIdle(s.idleFor(cable, now), now)
		sendsFrom = max(now, state.AwakeAt())
	}
	freeAt, busy, _ := s.outputs.Activity(cable)
	return busy - max(0, freeAt-sendsFrom), slept
}

// Mark starts the window that Usage reports on.
func (s *Set) Mark(now unit.Time) {
	s.markedAt = now
	if s.power.endless {
		s.retireUnused(now)
	}
	for cable := range s.marks {
		sending, slept := s.spent(int32(cable), now)
		s.marks[cable] = sending
		if s.Sleeps() {
			s.power.marks[cable] = slept
		}
	}
}

// Usage returns how each link of the fabric has spent the time since Mark, averaged over a trunk's cables. It also
// tells Config.Chance whether any choice so far was left to the seed.
func (s *Set) Usage(now unit.Time) []model.States {
	s.noteDraws()
	usage := make([]model.States, len(s.trunks))
	for link, trunk := range s.trunks {
		usage[link] = s.usageOf(trunk, now)
	}
	return usage
}

func (s *Set) usageOf(t Trunk, now unit.Time) model.States {
	var sending unit.Time
	var slept sleep.Times
	for cable := t.First; cable < t.End(); cable++ {
		busy, times := s.spent(cable, now)
		sending += busy - s.marks[cable]
		if s.Sleeps() {
			slept = slept.Plus(times.Minus(s.power.marks[cable]))
		}
	}
	span := float64(now-s.markedAt) * float64(max(t.Count, 1))
	return model.States{
		Utilisation: float64(sending) / span,
		Idle:        (span - float64(sending+slept.Entering+slept.LowPower()+slept.Waking)) / span,
		Entering:    float64(slept.Entering) / span,
		LowPower:    float64(slept.LowPower()) / span,
		Deep:        float64(slept.Deep) / span,
		Waking:      float64(slept.Waking) / span,
	}
}

// LowTime returns the mean time that the cables able to sleep have spent in low power, in picoseconds.
func (s *Set) LowTime(now unit.Time) float64 {
	var total, count float64
	for cable := range int32(len(s.power.states)) {
		if state := s.power.stateOf(cable); state.CanSleep() {
			total += float64(state.SpentIdle(s.idleFor(cable, now), now).LowPower())
			count++
		}
	}
	return total / max(count, 1)
}
