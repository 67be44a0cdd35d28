package steady

import (
	"context"
	"fmt"
	"math"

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
	// lastWindow keeps simulated time far from overflow.
	longestBatch, lastWindow = 1e15, 1e17
)

type run struct {
	Settings
	ctx    context.Context
	engine Engine
	meter  *Meter

	backlogged bool      // sources always have a packet
	rates      []float64 // by rank, in packets per picosecond
	totalRate  float64
	budget     float64 // packets

	now, start unit.Time // of the window
	length     unit.Time // of a batch
	batches    batches
	lowTime    float64
	queue      sourceQueue

	result model.Counters
	usage  []Usage
	// latency and p99 hold the intervals of the closed window, in picoseconds.
	latency, p99 model.Estimate
}

// sourceQueue describes the longest queue at any source.
type sourceQueue struct {
	packets float64
	wait    unit.Time
}

func newRun(ctx context.Context, engine Engine, meter *Meter, s Settings) *run {
	r := &run{Settings: s, ctx: ctx, engine: engine, meter: meter, backlogged: s.Plan.Job.Load.Saturate}
	r.result.Status = model.OK
	gap := s.Plan.Gap()
	for rank := range s.Plan.Endpoint {
		r.rates = append(r.rates, s.Plan.Pattern.Sends(int32(rank))/gap)
		r.totalRate += r.rates[rank]
	}
	r.length = r.wholePeriods(max(unit.Time(min(batchPackets/r.totalRate, longestBatch)), s.Transit, 1))
	const fewestWindows = 7 // the first and two doublings
	r.budget = min(usualBudget*math.Pow(usualPrecision/min(s.Simulation.Precision, loosest), 2), largestBudget)
	r.budget = max(r.budget, fewestWindows*windowBatches*float64(r.length)*r.totalRate)
	return r
}

func (r *run) wholePeriods(t unit.Time) unit.Time {
	if period := r.Plan.Job.Burst.Period(); period > 0 {
		return (t + period - 1) / period * period
	}
	return t
}

func (r *run) measure() error {
	if err := r.runFor(r.warmup()); err != nil {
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
	if r.backlogged {
		return nil
	}
	return r.drain()
}

func (r *run) warmup() unit.Time {
	if r.Simulation.Warmup != nil {
		return *r.Simulation.Warmup
	}
	doze := r.Doze
	if affordable := r.budget / 4 / r.totalRate; float64(doze) > affordable {
		doze = unit.Time(affordable)
		r.note("the sleep threshold is longer than the warm-up, so idle links may sleep more than shown")
	}
	return r.wholePeriods(max(3*r.Transit, r.length) + doze)
}

func (r *run) note(text string) { r.result.Notes = append(r.result.Notes, text) }

func (r *run) runFor(length unit.Time) error {
	r.now += length
	return r.engine.RunUntil(r.ctx, r.now)
}

// open starts a window, with all that went before as warm-up.
func (r *run) open() {
	r.start, r.batches = r.now, r.batches[:0]
	r.meter.batch, r.lowTime = tally{}, r.engine.LowTime(r.now)
	if r.usage == nil { // not when a fixed window has been measured already
		r.meter.from, r.meter.to, r.meter.outstanding, r.meter.window = r.now, workload.Never, 0, tally{}
		r.engine.Mark(r.now)
	}
}

func (r *run) runBatch(length unit.Time) error {
	if err := r.runFor(length); err != nil {
		return err
	}
	t, lowTime := &r.meter.batch, r.engine.LowTime(r.now)
	r.batches = append(r.batches, batch{
		length: float64(length), packets: t.packets, bytes: t.bytes, hops: t.hops, latency: t.latency,
		p99: t.p99() * t.packets, low: lowTime - r.lowTime, backlog: r.backlog(),
	})
	r.meter.batch, r.lowTime = tally{}, lowTime
	return nil
}

// backlog counts the packets in the network, and estimates those at sources from the age of the oldest.
func (r *run) backlog() float64 {
	packets := float64(r.meter.injected - r.meter.delivered)
	r.queue = sourceQueue{}
	for rank, endpoint := range r.Plan.Endpoint {
		if wait := r.now - r.engine.Oldest(endpoint); wait > 0 && !r.backlogged {
			queued := float64(float64(wait) * r.rates[rank])
			r.queue = sourceQueue{packets: max(r.queue.packets, queued), wait: max(r.queue.wait, wait)}
			packets += queued
		}
	}
	return packets
}

func (r *run) checkDeadlock() error {
	if cycle := r.engine.Deadlock(); cycle != "" {
		return &verdict{model.Deadlocked, fmt.Sprintf("by %s these buffers wait for each other: %s", r.now, cycle)}
	}
	return nil
}

// close ends the window, and records all but the latency, which waits for the window's packets to arrive.
func (r *run) close() {
	r.meter.to, r.usage = r.now, r.engine.Usage(r.now)
	c := &r.result
	c.Warmup, c.Duration = int64(r.start), int64(r.now-r.start)
	c.Latency, _ = r.batches.estimate(latencyOf)
	c.LatencyP99, _ = r.batches.estimate(p99Of)
	c.Hops, _ = r.batches.estimate(hopsOf)
	c.LowPower, _ = r.batches.estimate(lowOf)
	c.Accepted, _ = r.batches.estimate(bytesOf)
	c.Accepted = scaled(c.Accepted, 8*float64(unit.Second)/float64(r.Plan.Senders()))
	for _, b := range r.batches {
		c.Packets += int64(b.packets)
	}
	r.latency, r.p99, c.Latency, c.LatencyP99 = c.Latency, c.LatencyP99, model.Estimate{}, model.Estimate{}
}

func scaled(e model.Estimate, factor float64) model.Estimate {
	return model.Estimate{Mean: e.Mean * factor, HalfWidth: e.HalfWidth * factor}
}

// drain goes on, under the same traffic, until every packet created in the window has arrived.
func (r *run) drain() error {
	const patience, steps = 4, 16
	deadline := r.now + patience*(r.now+windowBatches*r.Transit)
	for step := r.Transit/4 + 1; !r.drained(); step += step / steps {
		if r.now > deadline {
			if err := r.checkDeadlock(); err != nil {
				return err
			}
			return saturated("some packets are held up without bound")
		}
		if err := r.runFor(step); err != nil {
			return err
		}
	}
	t, c := &r.meter.window, &r.result
	if t.packets == 0 {
		return &verdict{model.Failed, "no packet was created in the measured time; lengthen simulation.duration"}
	}
	r.latency.Mean, r.p99.Mean = t.latency/t.packets, t.p99()
	c.Latency, c.LatencyP99 = scaled(r.latency, 1/float64(unit.Nanosecond)), scaled(r.p99, 1/float64(unit.Nanosecond))
	c.Packets, c.Hops.Mean = int64(t.packets), t.hops/t.packets
	return nil
}

func (r *run) drained() bool {
	if r.meter.outstanding > 0 {
		return false
	}
	for _, endpoint := range r.Plan.Endpoint {
		if r.engine.Oldest(endpoint) < r.meter.to {
			return false
		}
	}
	return true
}
