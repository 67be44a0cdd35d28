package measure

import (
	"errors"
	"fmt"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// headway changes whenever an application gets anywhere.
type headway struct {
	bytes   float64
	horizon unit.Time
}

// measureToEnd measures from the start of the first application to the end of the last, as one batch.
func (r *run) measureToEnd() error {
	first := unit.Time(lastWindow)
	for _, s := range r.streams {
		if s.ends() {
			first = min(first, s.Job.Job.Start)
		}
	}
	if first > 0 {
		if err := r.runFor(first); err != nil {
			return err
		}
	}
	r.open()
	if err := r.runToEnd(); !errors.Is(err, ErrEnded) {
		return err
	}
	// Beside steady jobs the engine has gone a few nanoseconds further, and the links' books with it.
	r.now = r.engine.Reached()
	if r.all((*stream).ends) {
		r.now = r.headway().horizon
	}
	r.endBatch(r.now - r.start)
	r.close()
	for _, s := range r.streams {
		s.queueBefore = s.queue
	}
	if err := r.drain(); err != nil {
		return err
	}
	stillGrowing := func(s *stream) bool {
		s.backlog(r.engine, r.now)
		return s.queue.packets >= max(fewestQueued, s.queueBefore.packets) && r.lagging(s)
	}
	if r.any(stillGrowing) {
		return r.blame(stillGrowing, backlogReason)
	}
	return nil
}

// runToEnd returns ErrEnded if all is well.
func (r *run) runToEnd() error {
	const transitsPerStep, starvedSteps = 16, 8
	for stalls := 0; ; stalls++ {
		before := r.headway()
		if err := r.runFor(max(0, before.horizon-r.now) + transitsPerStep*(r.Transit+1)<<stalls); err != nil {
			return err
		}
		if err := r.checkStall(); err != nil {
			return err
		}
		if r.headway() != before {
			stalls = -1
		} else if err := r.checkDeadlock(); err != nil {
			return err
		}
		if stalls >= starvedSteps && !r.all((*stream).ends) && !r.any(func(s *stream) bool { return s.Meter.Moving }) {
			return saturated("an application never ends, since steady traffic takes all its turns")
		}
		if r.now > lastWindow {
			return fmt.Errorf("%w: an application has not ended after a day of simulated time", ErrTooLong)
		}
	}
}

func (r *run) checkStall() error {
	for _, s := range r.streams {
		if s.ends() && s.progress().Stalled {
			job := "the job"
			if name := s.Job.Job.Name; name != "" {
				job = "job " + name
			}
			return &verdict{model.Deadlocked, job + " " + s.report().Stall}
		}
	}
	return nil
}

func (r *run) headway() (h headway) {
	for _, s := range r.streams {
		if s.ends() {
			h.bytes, h.horizon = h.bytes+s.Meter.batch.bytes, max(h.horizon, s.progress().Horizon)
		}
	}
	return h
}
