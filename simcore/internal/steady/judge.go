package steady

import (
	"math"

	"github.com/netdse/netdse/simcore/unit"
)

const (
	overloadReason = "a link is offered more than it can carry"
	backlogReason  = "the backlog keeps growing"
)

// settle measures windows of doubling length until one is steady, and leaves that one open. With refine it also
// lengthens that window until it is precise.
func (r *run) settle(refine bool) error {
	const strikesOut, overloadedWindows, doubledBacklog = 2, 3, 1.3
	strikes, previousBacklog := 0, math.Inf(1)
	for window := 1; ; window++ {
		r.backlog()
		queueBefore := r.queue
		if err := r.window(refine); err != nil {
			return err
		}
		if r.steady() && !r.Overloaded {
			if refine && !r.precise() {
				r.note("the run ended before it reached simulation.precision; see the intervals")
			}
			return nil
		}
		if strikes++; !r.fallingBehind(queueBefore) {
			strikes = 0
		}
		backlog := r.batches.meanBacklog()
		switch {
		case r.Overloaded && (strikes > 0 || window == overloadedWindows || r.spent()):
			return saturated(overloadReason)
		case strikes == strikesOut:
			return saturated(backlogReason)
		case r.spent() && !r.backlogged && r.batches.drift() > 0 && backlog > doubledBacklog*previousBacklog:
			return saturated(backlogReason)
		case r.spent():
			r.note("the network was slow to settle, as happens near saturation, so the intervals may be too narrow")
			return nil
		}
		previousBacklog, r.length = backlog, 2*r.length
	}
}

func (r *run) window(refine bool) error {
	r.open()
	for {
		for len(r.batches) < windowBatches {
			if err := r.runBatch(r.length); err != nil {
				return err
			}
		}
		if !refine || r.Overloaded || !r.steady() || r.precise() || r.spent() {
			return r.checkDeadlock()
		}
		r.batches, r.length = r.batches.halved(), 2*r.length
	}
}

func (r *run) spent() bool { return float64(r.now)*r.totalRate >= r.budget || r.now >= lastWindow }

// measured is the mean that the precision applies to.
func (r *run) measured() ratio {
	if r.backlogged {
		return bytesOf
	}
	return latencyOf
}

// steady reports whether the backlog holds its level and the batches are long enough to count as independent.
func (r *run) steady() bool {
	const slightDrift, slightCorrelation, waitsPerBatch = 0.05, 0.4, 4
	e, correlation := r.batches.estimate(r.measured())
	switch {
	case math.Abs(r.batches.drift()) > slightDrift:
		return false
	case correlation > slightCorrelation && e.HalfWidth > e.Mean*r.Simulation.Precision/4:
		return false
	case r.backlogged:
		return true
	}
	// A few sources can starve while the mean looks well.
	return float64(r.length) >= waitsPerBatch*(e.Mean-float64(r.Transit)) && r.queue.wait < (r.now-r.start)/3
}

func (r *run) precise() bool {
	e, _ := r.batches.estimate(r.measured())
	low, _ := r.batches.estimate(lowOf)
	return e.HalfWidth <= e.Mean*r.Simulation.Precision && low.HalfWidth <= r.Simulation.Precision/4
}

// fallingBehind reports whether the longest source queue grew in step with time over the window.
func (r *run) fallingBehind(before sourceQueue) bool {
	const fewestPackets, growth, leastShortfall = 32, 1.5, 0.02
	return r.batches.drift() > 0 && r.queue.packets >= max(fewestPackets, growth*before.packets) &&
		float64(r.queue.wait) >= leastShortfall*float64(r.now)
}

// fixedWindow measures for the given duration. If the backlog grew meanwhile, it runs on until it can tell a
// short warm-up from saturation.
func (r *run) fixedWindow() error {
	r.open()
	duration, step := r.Simulation.Duration, unit.Time(1)
	if period := r.Plan.Job.Burst.Period(); period > 0 && duration >= 2*period {
		step = period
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
	if err := r.checkDeadlock(); err != nil || r.backlogged {
		return err
	}
	if r.Overloaded {
		return saturated(overloadReason)
	}
	const clearDrift = 0.15
	if len(r.batches) == windowBatches && r.batches.drift() < clearDrift && r.queue.wait < duration/10 {
		return nil
	}
	grew, notes := r.batches.drift() >= clearDrift, r.result.Notes
	err := r.settle(false)
	if r.result.Notes = notes; err == nil && grew {
		r.note("the backlog was still rising in the measured time; lengthen simulation.warmup")
	}
	return err
}
