package measure

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

const (
	windowBatches = 12
	batchPackets  = 1000
	// usualBudget is the packets after which a run at the usual precision stops refining. It grows with the
	// square of the precision asked for, from that of the loosest up to largestBudget.
	usualBudget, usualPrecision, loosest, largestBudget = 1.5e6, 0.02, 0.05, 2e8
	// mostSparing is the most packets that a warm-up sends while it waits for POWAR.
	mostSparing = 2e9
	// lastWindow keeps simulated time far from overflow.
	longestBatch, lastWindow = 1e15, 1e17
)

type run struct {
	Settings
	ctx     context.Context
	engine  Engine
	streams []*stream

	// The packets that are offered in a picosecond, once cut: by all steady jobs, and by those with a set load.
	totalRate, pacedRate float64
	budget               float64 // packets
	period               unit.Time

	now, start unit.Time // of the window
	length     unit.Time // of a batch
	lowTime    float64

	// wanders says that the budget has ended before the batches were long enough to count as independent.
	wanders bool

	result model.Counters
	usage  []model.States
}

func newRun(ctx context.Context, engine Engine, settings Settings) *run {
	r := &run{Settings: settings, ctx: ctx, engine: engine}
	r.result.Status = model.OK
	var sharing float64 // the backlogged jobs, which share the links that each alone would fill
	for i, job := range r.Jobs {
		r.streams = append(r.streams, &stream{Job: job, index: i, backlogged: job.Job.Load.Saturate, backlogBefore: math.Inf(1)})
		r.addPeriod(job.Job.Burst.Period())
		if job.Job.Load.Saturate {
			sharing++
		}
	}
	for _, s := range r.streams {
		if s.ends() {
			continue
		}
		gap := s.Gap()
		pieces := s.Pieces(s.Job.Job.Packet.Average())
		if s.backlogged {
			gap *= sharing
		}
		for rank := range s.Endpoint {
			s.rates = append(s.rates, s.Pattern.Sends(int32(rank))/gap)
			r.totalRate += float64(s.rates[rank] * pieces)
			if s.paced() {
				r.pacedRate += float64(s.rates[rank] * pieces)
			}
		}
	}
	r.length = r.wholePeriods(max(unit.Time(min(batchPackets/r.totalRate, longestBatch)), r.Transit, 1))
	const fewestWindows = 7 // the first and two doublings
	r.budget = min(usualBudget*math.Pow(usualPrecision/min(r.Simulation.Precision, loosest), 2), largestBudget)
	r.budget = max(r.budget, fewestWindows*windowBatches*float64(r.length)*r.totalRate)
	return r
}

// addPeriod makes batches hold whole bursts of one more job or, if that would make them too long, of the slower.
func (r *run) addPeriod(period unit.Time) {
	const mostPeriods = 16
	long := max(r.period, period)
	short := min(r.period, period)
	r.period = long
	for n := unit.Time(1); short > 0 && n <= mostPeriods; n++ {
		if n*long%short == 0 {
			r.period = n * long
			return
		}
	}
}

func (r *run) any(is func(*stream) bool) bool { return slices.ContainsFunc(r.streams, is) }

func (r *run) all(is func(*stream) bool) bool {
	return !r.any(func(s *stream) bool { return !is(s) })
}

func (r *run) wholePeriods(t unit.Time) unit.Time {
	if r.period > 0 {
		return (t + r.period - 1) / r.period * r.period
	}
	return t
}

func (r *run) measureSteady() error {
	if err := r.warmUp(); err != nil {
		return err
	}
	fixed := r.Simulation.Duration > 0
	if !fixed || r.Simulation.Warmup == nil {
		if err := r.settle(!fixed); err != nil {
			return err
		}
	}
	if fixed {
		if err := r.fixedWindow(); err != nil {
			return err
		}
	} else {
		r.close()
	}
	if err := r.drain(); err != nil {
		return err
	}
	if r.any(func(s *stream) bool { return s.paced() && s.Meter.window.packets == 0 }) {
		return &verdict{model.Failed, "a job created no packet in the measured time; give a longer simulation.duration"}
	}
	return nil
}

// warmUp runs until the network has filled and its links have settled. Where a threshold takes longer to pass, or to
// learn, than the run can afford, Config.Endless and Lessons.Mature stand in for the rest of that time.
func (r *run) warmUp() error {
	if r.Simulation.Warmup != nil {
		return r.runFor(*r.Simulation.Warmup)
	}
	if packets := float64(r.Sparing) * r.totalRate; packets > mostSparing {
		return fmt.Errorf("%w: powar takes up to %s to settle, in which %.3g packets are sent; shorten routing.period, or set simulation.warmup",
			ErrTooLong, r.Sparing, packets)
	}
	affordable := r.budget / 4
	if r.Lessons != nil {
		affordable = r.budget
	}
	settling := r.Sparing + unit.Time(min(float64(r.Doze), affordable/r.totalRate))
	var start unit.Time
	for _, job := range r.Jobs {
		start = max(start, job.Job.Start)
	}
	r.budget += float64(float64(start+settling) * r.pacedRate)
	if err := r.runFor(start + r.wholePeriods(max(3*r.Transit, r.length)+settling)); err != nil {
		return err
	}
	r.Lessons.Mature(r.now)
	return nil
}

func (r *run) note(text string) { r.result.Notes = append(r.result.Notes, text) }

func (r *run) runFor(length unit.Time) error {
	if err := r.ctx.Err(); err != nil { // an engine may not look during a short stretch
		return err
	}
	r.now += length
	return r.engine.RunUntil(r.ctx, r.now)
}

// open starts a window, with all that went before as warm-up.
func (r *run) open() {
	r.start = r.now
	measured := r.usage != nil // a fixed window, already
	for _, s := range r.streams {
		s.batches, s.Meter.batch = s.batches[:0], (tally{})
		if !measured {
			s.Meter.from, s.Meter.to, s.Meter.outstanding, s.Meter.window = r.now, workload.Never, 0, tally{}
		}
	}
	if !measured {
		r.engine.Mark(r.now)
	}
	r.lowTime = r.engine.LowTime(r.now) // after Mark, which may put unused links to sleep
}

func (r *run) runBatch(length unit.Time) error {
	err := r.runFor(length)
	if err == nil {
		r.endBatch(length)
	}
	return err
}

func (r *run) endBatch(length unit.Time) {
	lowTime := r.engine.LowTime(r.now)
	for _, s := range r.streams {
		t := &s.Meter.batch
		s.batches = append(s.batches, batch{
			length: float64(length), packets: t.packets, bytes: t.bytes, hops: t.hops, latency: t.latency,
			p99: t.p99() * t.packets, low: lowTime - r.lowTime, backlog: s.backlog(r.engine, r.now),
		})
		*t = tally{}
	}
	r.lowTime = lowTime
}

func (r *run) checkDeadlock() error {
	if cycle := r.engine.Deadlock(); cycle != "" {
		return &verdict{model.Deadlocked, fmt.Sprintf("by %s these buffers wait for each other: %s", r.now, cycle)}
	}
	return nil
}

// close ends the window. Its latencies are complete only once its packets have arrived.
func (r *run) close() {
	r.usage = r.engine.Usage(r.now)
	r.result.Warmup = int64(r.start)
	r.result.Duration = int64(r.now - r.start)
	for _, s := range r.streams {
		s.Meter.to = r.now
		s.closed = slices.Clone(s.batches)
		if r.wanders { // three long batches give a wide interval, where twelve that resemble their neighbours give a false one
			s.closed = s.closed.halved().halved()
		}
	}
}

// drain goes on, under the same traffic, until every packet created in the window has arrived.
func (r *run) drain() error {
	const patience, steps = 4, 16
	deadline := r.now + patience*(r.now+windowBatches*r.Transit)
	undrained := func(s *stream) bool { return s.undrained(r.engine) }
	for step := r.Transit/4 + 1; r.any(undrained); step += step / steps {
		if r.now > deadline {
			if err := r.checkDeadlock(); err != nil {
				return err
			}
			return r.blame(undrained, "some packets are held up without bound")
		}
		if err := r.runFor(step); err != nil {
			return err
		}
	}
	return nil
}

// blame marks some jobs as saturated, and returns that verdict.
func (r *run) blame(is func(*stream) bool, reason string) error {
	for _, s := range r.streams {
		s.saturated = !s.backlogged && is(s)
	}
	return saturated(reason)
}
