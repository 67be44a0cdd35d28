package measure

import (
	"math"

	"github.com/netdse/netdse/simcore/unit"
)

const (
	overloadReason = "a link is offered more than it can carry"
	backlogReason  = "the backlog keeps growing"
	impreciseNote  = "the budget of packets ended before the run reached simulation.precision, as happens near saturation; the intervals give the precision that it has"

	slightDrift  = 0.05
	fewestQueued = 32 // packets, for a source's queue to count
)

// settle measures windows of doubling length until one is steady, and leaves that one open. With refine it also
// lengthens that window until it is precise.
func (r *run) settle(refine bool) error {
	const strikesOut, overloadedWindows, doubledBacklog = 2, 3, 1.3
	swollen := func(s *stream) bool {
		return s.paced() && s.batches.drift() > 0 && s.batches.meanBacklog() > doubledBacklog*s.backlogBefore
	}
	unsettled := func(s *stream) bool {
		return swollen(s) || r.starving(s) || s.batches.drift() > slightDrift && r.lagging(s)
	}
	for window, strikes := 1, 0; ; window++ {
		for _, s := range r.streams {
			s.backlog(r.engine, r.now)
			s.queueBefore = s.queue
		}
		if err := r.window(refine); err != nil {
			return err
		}
		if r.all(r.steady) && !r.Overloaded {
			if refine && !r.all(r.precise) {
				r.note(impreciseNote)
			}
			return nil
		}
		strikes++
		if !r.any(r.fallingBehind) {
			strikes = 0
		}
		switch {
		case r.Overloaded && (strikes > 0 || window == overloadedWindows || r.spent()):
			return r.blame(unsettled, overloadReason)
		case strikes == strikesOut, r.spent() && r.any(swollen):
			return r.blame(unsettled, backlogReason)
		case r.spent():
			r.wanders = refine
			if refine {
				r.note(impreciseNote)
			}
			return nil
		}
		for _, s := range r.streams {
			s.backlogBefore = s.batches.meanBacklog()
		}
		r.length *= 2
	}
}

func (r *run) window(refine bool) error {
	r.open()
	for {
		for len(r.streams[0].batches) < windowBatches {
			if err := r.runBatch(r.length); err != nil {
				return err
			}
		}
		if !refine || r.Overloaded || !r.all(r.steady) || r.all(r.precise) || r.spent() {
			return r.checkDeadlock()
		}
		for _, s := range r.streams {
			s.batches = s.batches.halved()
		}
		r.length *= 2
	}
}

// spent charges a backlogged job for what it has sent, which may be far less than its link could.
func (r *run) spent() bool {
	packets := float64(float64(r.now) * r.pacedRate)
	for _, s := range r.streams {
		if s.backlogged {
			packets += float64(float64(s.Meter.injected) * s.Pieces(s.Job.Job.Packet.Average()))
		}
	}
	return packets >= r.budget || r.now >= lastWindow
}

// steady reports whether a job's backlog holds its level and the batches are long enough to count as independent.
func (r *run) steady(s *stream) bool {
	const slightCorrelation, waitsPerBatch = 0.4, 4
	e, correlation := s.batches.estimate(s.measured())
	switch {
	case math.Abs(s.batches.drift()) > slightDrift:
		return false
	case correlation > slightCorrelation && e.HalfWidth > e.Mean*r.Simulation.Precision/4:
		return false
	case s.backlogged:
		return true
	}
	return float64(r.length) >= waitsPerBatch*(e.Mean-float64(r.Transit)) && !r.starving(s)
}

// starving catches a few sources that are stuck while the mean looks well.
func (r *run) starving(s *stream) bool { return s.queue.wait >= (r.now-r.start)/3 }

func (r *run) precise(s *stream) bool {
	e, _ := s.batches.estimate(s.measured())
	low, _ := s.batches.estimate(lowOf)
	allowed := e.Mean * r.Simulation.Precision
	if s.backlogged && len(r.streams) > 1 { // what counts is its share, in points of the whole
		var total, packets float64
		for _, other := range r.streams {
			bytes, _ := other.batches.estimate(bytesOf)
			total, packets = total+bytes.Mean, packets+float64(bytes.Mean*float64(r.length)/other.PacketBytes())
		}
		if packets < batchPackets { // too few to see the whole of a table
			return false
		}
		allowed = total * r.Simulation.Precision / 8
	}
	return e.HalfWidth <= allowed && (e.Mean > 0 || s.backlogged) && low.HalfWidth <= r.Simulation.Precision/4
}

// fallingBehind reports whether a job's longest source queue grew in step with time over the window.
func (r *run) fallingBehind(s *stream) bool {
	const growth = 1.5
	return s.batches.drift() > 0 && s.queue.packets >= max(fewestQueued, growth*s.queueBefore.packets) && r.lagging(s)
}

func (r *run) lagging(s *stream) bool {
	const leastShortfall = 0.02
	return float64(s.queue.wait) >= leastShortfall*float64(r.now-s.Job.Job.Start)
}

// fixedWindow measures for the given duration. If the backlog grew meanwhile, it runs on until it can tell a
// short warm-up from saturation.
func (r *run) fixedWindow() error {
	r.open()
	duration := r.Simulation.Duration
	step := unit.Time(1)
	if r.period > 0 && duration >= 2*r.period {
		step = r.period
	}
	if r.wholePeriods(duration) != duration {
		r.note("simulation.duration is not a whole number of burst periods, so the load measured differs from the load asked")
	}
	steps, end := duration/step, r.now+duration
	for left := min(steps, windowBatches); left > 0; left-- {
		length := (end - r.now) / step / left * step
		if left == 1 {
			length = end - r.now
		}
		if err := r.runBatch(length); err != nil {
			return err
		}
	}
	r.close()
	if err := r.checkDeadlock(); err != nil || !r.any((*stream).paced) {
		return err
	}
	const clearDrift = 0.15
	grew := func(s *stream) bool { return s.paced() && s.batches.drift() >= clearDrift }
	doubtful := func(s *stream) bool { return grew(s) || s.queue.wait >= duration/10 }
	if r.Overloaded {
		return r.blame(doubtful, overloadReason)
	}
	if steps >= windowBatches && !r.any(doubtful) {
		return nil
	}
	rising, notes := r.any(grew), r.result.Notes
	err := r.settle(false)
	r.result.Notes = notes
	if err == nil && rising {
		r.note("the backlog was still rising in the measured time; lengthen simulation.warmup")
	}
	return err
}
