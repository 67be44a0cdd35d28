package measure

import (
	"fmt"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

const (
	overloadReason = "a link is offered more than it can carry"
	backlogReason  = "the backlog keeps growing"
	impreciseNote  = "the budget of packets ended before the run reached simulation.precision, " +
		"as happens near saturation; the intervals give the precision that it has"
)

// goal says how far settle goes.
type goal uint8

const (
	untilSteady  goal = iota // until a window is steady
	untilPrecise             // and then lengthens that window until it is precise
)

// measureSteady measures traffic that never ends.
func (r *run) measureSteady() error {
	if err := r.warmUp(); err != nil {
		return err
	}
	if err := r.measureWindow(); err != nil {
		return err
	}
	if err := r.drain(); err != nil {
		return err
	}
	if r.any(func(j *job) bool { return j.paced() && j.meter.Window.Packets == 0 }) {
		const reason = "a job created no packet in the measured time; give a longer simulation.duration"
		return &verdict{status: model.Failed, reason: reason}
	}
	return nil
}

// warmUp runs until the network has filled and its links have settled. Where a threshold takes longer to pass, or to
// learn, than the run can afford, Config.Endless and Lessons.Mature stand in for the rest of that time.
func (r *run) warmUp() error {
	const mostSparing = 2e9 // the packets that a warm-up sends while it waits for POWAR
	s := &r.settings
	if s.Simulation.Warmup != nil {
		return r.runFor(*s.Simulation.Warmup)
	}
	if packets := float64(s.Sparing) * r.totalRate; packets > mostSparing {
		return fmt.Errorf("%w: powar takes up to %s to settle, in which %.3g packets are sent; "+
			"shorten routing.period, or set simulation.warmup", ErrTooLong, s.Sparing, packets)
	}
	affordable := r.budget / 4
	if s.Lessons != nil {
		affordable = r.budget
	}
	settling := s.Sparing + unit.Time(min(float64(s.Settling), affordable/r.totalRate))
	var lastStart unit.Time
	for _, j := range r.jobs {
		lastStart = max(lastStart, j.start())
	}
	r.budget += float64(float64(lastStart+settling) * r.pacedRate)
	filling := max(3*s.Transit, r.batchLength)
	if err := r.runFor(lastStart + r.wholePeriods(filling+settling)); err != nil {
		return err
	}
	s.Lessons.Mature(r.now)
	return nil
}

// measureWindow measures and closes the window that is reported.
func (r *run) measureWindow() error {
	simulation := &r.settings.Simulation
	if simulation.Duration <= 0 {
		if err := r.settle(untilPrecise); err != nil {
			return err
		}
		r.close()
		return nil
	}
	if simulation.Warmup == nil {
		if err := r.settle(untilSteady); err != nil {
			return err
		}
	}
	return r.fixedWindow()
}

// settle measures windows of doubling length until one is steady, and leaves that one open.
func (r *run) settle(until goal) error {
	const strikesOut, overloadedWindows = 2, 3
	overloaded := r.settings.Overloaded
	strikes := 0 // the latest windows in a row in which a job fell behind
	for window := 1; ; window++ {
		for _, j := range r.jobs {
			j.lookAtBacklog(r.engine, r.now)
			j.queueBefore = j.queue
		}
		if err := r.fillWindow(until); err != nil {
			return err
		}
		if r.all(r.steady) && !overloaded {
			if until == untilPrecise && !r.all(r.precise) {
				r.note(impreciseNote)
			}
			return nil
		}
		if r.any(r.fallingBehind) {
			strikes++
		} else {
			strikes = 0
		}
		switch {
		case overloaded && (strikes > 0 || window == overloadedWindows || r.spent()):
			return r.blame(r.unsettled, overloadReason)
		case strikes == strikesOut, r.spent() && r.any(swollen):
			return r.blame(r.unsettled, backlogReason)
		case r.spent():
			if until == untilPrecise {
				r.correlated = true
				r.note(impreciseNote)
			}
			return nil
		}
		for _, j := range r.jobs {
			j.backlogBefore = j.batches.meanBacklog()
		}
		r.batchLength *= 2
	}
}

// fillWindow opens a window and runs its batches. If precision is the goal, it doubles a steady window for as long as
// that lacks it.
func (r *run) fillWindow(until goal) error {
	r.open()
	for {
		for len(r.jobs[0].batches) < windowBatches {
			if err := r.runBatch(r.batchLength); err != nil {
				return err
			}
		}
		refinable := until == untilPrecise && !r.settings.Overloaded && r.all(r.steady)
		if !refinable || r.all(r.precise) || r.spent() {
			return r.checkDeadlock()
		}
		for _, j := range r.jobs {
			j.batches = j.batches.halved()
		}
		r.batchLength *= 2
	}
}

// fixedWindow measures for simulation.duration, in batches of whole bursts if it holds several.
func (r *run) fixedWindow() error {
	r.open()
	duration := r.settings.Simulation.Duration
	step := unit.Time(1)
	if r.period > 0 && duration >= 2*r.period {
		step = r.period
	}
	if r.wholePeriods(duration) != duration {
		r.note("simulation.duration is not a whole number of burst periods, " +
			"so the load measured differs from the load asked")
	}
	end := r.now + duration
	for left := min(duration/step, windowBatches); left > 0; left-- {
		length := (end - r.now) / step / left * step
		if left == 1 {
			length = end - r.now
		}
		if err := r.runBatch(length); err != nil {
			return err
		}
	}
	r.close()
	if err := r.checkDeadlock(); err != nil {
		return err
	}
	return r.judgeFixedWindow()
}

// judgeFixedWindow runs on if the backlog grew in the window, until it can tell a short warm-up from saturation.
func (r *run) judgeFixedWindow() error {
	const clearDrift = 0.15
	if !r.any((*job).paced) {
		return nil
	}
	grew := func(j *job) bool { return j.paced() && j.batches.drift() >= clearDrift }
	doubtful := func(j *job) bool { return grew(j) || j.queue.wait >= r.settings.Simulation.Duration/10 }
	if r.settings.Overloaded {
		return r.blame(doubtful, overloadReason)
	}
	if len(r.jobs[0].batches) == windowBatches && !r.any(doubtful) {
		return nil
	}
	rising := r.any(grew)
	if err := r.settle(untilSteady); err != nil {
		return err
	}
	if rising {
		r.note("the backlog was still rising in the measured time; lengthen simulation.warmup")
	}
	return nil
}
