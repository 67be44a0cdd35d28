package measure

import (
	"context"
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

const (
	windowBatches = 12
	// batchPackets is the least that a batch of steady traffic holds.
	batchPackets = 1000
	// usualBudget is the packets after which a run at the usual precision stops refining. The budget grows with the
	// square of the precision asked for, from that of the loosest up to largestBudget.
	usualBudget, usualPrecision = 1.5e6, 0.02
	loosestPrecision            = 0.05
	largestBudget               = 2e8
	// These keep simulated time far from overflow. They are in picoseconds.
	longestBatch, lastWindow = 1e15, 1e17
)

// run is the state of one measurement.
type run struct {
	settings Settings
	ctx      context.Context
	engine   engine.Engine
	jobs     []*job

	// The packets that are offered in a picosecond, once cut: by all steady jobs, and by those with a set load.
	totalRate, pacedRate float64
	budget               float64 // packets
	// period is a time in which bursts repeat, or 0.
	period unit.Time

	now, windowStart, batchLength unit.Time
	// lowTime is the engine's LowTime at the start of the batch.
	lowTime float64
	// correlated says that the budget has ended before the batches were long enough to count as independent.
	correlated bool

	result model.Counters
	usage  []model.States // of the window that is reported
}

func newRun(ctx context.Context, e engine.Engine, settings Settings) *run {
	r := &run{settings: settings, ctx: ctx, engine: e}
	r.result.Status = model.OK
	for i, given := range settings.Jobs {
		r.jobs = append(r.jobs, newJob(i, given))
		r.addPeriod(given.Job.Burst.Period())
	}
	r.findRates()
	filled := unit.Time(min(batchPackets/r.totalRate, longestBatch))
	r.batchLength = r.wholePeriods(max(filled, settings.Transit, 1))

	const fewestWindows = 7 // the first and two doublings
	finer := usualPrecision / min(settings.Simulation.Precision, loosestPrecision)
	r.budget = min(usualBudget*(finer*finer), largestBudget)
	r.budget = max(r.budget, fewestWindows*windowBatches*float64(r.batchLength)*r.totalRate)
	return r
}

// findRates works out how many packets the steady jobs offer.
func (r *run) findRates() {
	var backlogged float64 // such jobs share the links that each alone would fill
	for _, j := range r.jobs {
		if j.backlogged {
			backlogged++
		}
	}
	for _, j := range r.jobs {
		if j.ends() {
			continue
		}
		gap := j.placed.Gap()
		if j.backlogged {
			gap *= backlogged
		}
		pieces := j.pieces()
		for rank := range j.placed.Endpoint {
			rate := j.placed.Pattern.Sends(int32(rank)) / gap
			j.rates = append(j.rates, rate)
			r.totalRate += float64(rate * pieces)
			if j.paced() {
				r.pacedRate += float64(rate * pieces)
			}
		}
	}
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

// wholePeriods rounds a time up to them.
func (r *run) wholePeriods(t unit.Time) unit.Time {
	if r.period > 0 {
		return (t + r.period - 1) / r.period * r.period
	}
	return t
}

func (r *run) any(is func(*job) bool) bool { return slices.ContainsFunc(r.jobs, is) }

func (r *run) all(is func(*job) bool) bool {
	return !r.any(func(j *job) bool { return !is(j) })
}

func (r *run) note(text string) { r.result.Notes = append(r.result.Notes, text) }

func (r *run) runFor(length unit.Time) error {
	if err := r.ctx.Err(); err != nil { // an engine may not look during a short stretch
		return err
	}
	r.now += length
	return r.engine.RunUntil(r.ctx, r.now)
}

// hasClosed reports whether the window that will be reported is over.
func (r *run) hasClosed() bool { return r.usage != nil }

// open starts a window, with all that went before as warm-up. One that follows the reported window only serves to judge
// the backlog, and leaves the books of that one alone.
func (r *run) open() {
	r.windowStart = r.now
	for _, j := range r.jobs {
		j.batches = j.batches[:0]
		j.meter.Batch = engine.Tally{}
	}
	if !r.hasClosed() {
		for _, j := range r.jobs {
			j.meter.OpenWindow(r.now)
		}
		r.engine.Mark(r.now)
	}
	r.lowTime = r.engine.LowTime(r.now) // after Mark, which may put unused links to sleep
}

func (r *run) runBatch(length unit.Time) error {
	if err := r.runFor(length); err != nil {
		return err
	}
	r.endBatch(length)
	return nil
}

func (r *run) endBatch(length unit.Time) {
	lowTime := r.engine.LowTime(r.now)
	for _, j := range r.jobs {
		t := &j.meter.Batch
		j.batches = append(j.batches, batch{
			length: float64(length), packets: t.Packets, bytes: t.Bytes, hops: t.Hops, latency: t.Latency,
			p99: t.P99() * t.Packets, low: lowTime - r.lowTime, backlog: j.lookAtBacklog(r.engine, r.now),
		})
		*t = engine.Tally{}
	}
	r.lowTime = lowTime
}

// close ends the window. Its latencies are complete only once its packets have arrived.
func (r *run) close() {
	r.usage = r.engine.Usage(r.now)
	r.result.Warmup = int64(r.windowStart)
	r.result.Duration = int64(r.now - r.windowStart)
	for _, j := range r.jobs {
		j.meter.CloseWindow(r.now)
		j.closed = slices.Clone(j.batches)
		if r.correlated {
			// Three long batches give a wide interval, where twelve that resemble their neighbours give a false one.
			j.closed = j.closed.halved().halved()
		}
	}
}

// drain goes on, under the same traffic, until every packet created in the window has arrived.
func (r *run) drain() error {
	const patience, slowGrowth = 4, 16
	transit := r.settings.Transit
	deadline := r.now + patience*(r.now+windowBatches*transit)
	undrained := func(j *job) bool { return j.undrained(r.engine) }
	for step := transit/4 + 1; r.any(undrained); step += step / slowGrowth {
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

func (r *run) checkDeadlock() error {
	if cycle := r.engine.Deadlock(); cycle != "" {
		return deadlocked(fmt.Sprintf("by %s these buffers wait for each other: %s", r.now, cycle))
	}
	return nil
}

// blame marks some jobs as saturated, and returns that verdict.
func (r *run) blame(is func(*job) bool, reason string) error {
	for _, j := range r.jobs {
		j.saturated = !j.backlogged && is(j)
	}
	return saturated(reason)
}
