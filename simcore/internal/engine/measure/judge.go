package measure

import "math"

const (
	// slightDrift is the change of a backlog over a window, as a fraction of it, that still counts as steady.
	slightDrift = 0.05
	// fewestQueued is the packets that a source's queue must hold to count.
	fewestQueued = 32
)

// spent reports whether the run has used its budget. A backlogged job is charged for what it has sent, which may be far
// less than its link could.
func (r *run) spent() bool {
	packets := float64(float64(r.now) * r.pacedRate)
	for _, j := range r.jobs {
		if j.backlogged {
			packets += float64(float64(j.meter.Injected()) * j.pieces())
		}
	}
	return packets >= r.budget || r.now >= lastWindow
}

// steady reports whether a job's backlog holds its level and the batches are long enough to count as independent.
func (r *run) steady(j *job) bool {
	const slightCorrelation, waitsPerBatch = 0.4, 4
	e, correlation := j.batches.estimate(j.measured())
	switch {
	case math.Abs(j.batches.drift()) > slightDrift:
		return false
	case correlation > slightCorrelation && e.HalfWidth > e.Mean*r.settings.Simulation.Precision/4:
		return false
	case j.backlogged:
		return true
	}
	wait := e.Mean - float64(r.settings.Transit)
	return float64(r.batchLength) >= waitsPerBatch*wait && !r.starving(j)
}

// precise reports whether a job's mean, and the links' time in low power, are known to simulation.precision.
func (r *run) precise(j *job) bool {
	precision := r.settings.Simulation.Precision
	e, _ := j.batches.estimate(j.measured())
	low, _ := j.batches.estimate(lowOf)
	allowed := e.Mean * precision
	if j.backlogged && len(r.jobs) > 1 { // what counts is its share, in points of the whole
		rate, packets := r.throughput()
		if packets < batchPackets { // too few to see the whole of a table
			return false
		}
		allowed = rate * precision / 8
	}
	return e.HalfWidth <= allowed && (e.Mean > 0 || j.backlogged) && low.HalfWidth <= precision/4
}

// throughput returns what all jobs deliver together: the bytes in a picosecond, and the packets in a batch.
func (r *run) throughput() (rate, packets float64) {
	for _, j := range r.jobs {
		bytes, _ := j.batches.estimate(bytesOf)
		rate += bytes.Mean
		packets += float64(bytes.Mean * float64(r.batchLength) / j.placed.PacketBytes())
	}
	return rate, packets
}

// starving catches a few sources that are stuck while the mean looks well.
func (r *run) starving(j *job) bool { return j.queue.wait >= (r.now-r.windowStart)/3 }

// lagging reports whether a job's slowest source is behind by a part of the whole run that is no longer slight.
func (r *run) lagging(j *job) bool {
	const leastShortfall = 0.02
	return float64(j.queue.wait) >= leastShortfall*float64(r.now-j.start())
}

// fallingBehind reports whether a job's longest source queue grew in step with time over the window.
func (r *run) fallingBehind(j *job) bool {
	const growth = 1.5
	grown := j.queue.packets >= max(fewestQueued, growth*j.queueBefore.packets)
	return j.batches.drift() > 0 && grown && r.lagging(j)
}

// swollen reports whether a job's backlog is rising, and is well above that of the window before.
func swollen(j *job) bool {
	const growth = 1.3
	return j.paced() && j.batches.drift() > 0 && j.batches.meanBacklog() > growth*j.backlogBefore
}

// unsettled reports whether a job is among those to blame for a network that has not settled.
func (r *run) unsettled(j *job) bool {
	return swollen(j) || r.starving(j) || j.batches.drift() > slightDrift && r.lagging(j)
}
