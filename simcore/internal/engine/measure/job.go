package measure

import (
	"math"

	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

// job is what is measured of one job. It is an application, is backlogged, or is paced.
type job struct {
	index       int
	placed      *workload.Placed
	meter       *engine.Meter
	application workload.Application // nil for steady traffic
	backlogged  bool                 // its sources always have a packet
	rates       []float64            // by rank, in packets per picosecond; nil for an application

	// batches holds those of the open window, and closed those of the window that is reported.
	batches, closed batches
	// queue is as it stands. The two after it are as they were one window ago.
	queue, queueBefore sourceQueue
	backlogBefore      float64
	saturated          bool
}

// sourceQueue describes the longest queue at any source.
type sourceQueue struct {
	packets float64
	wait    unit.Time
}

func newJob(index int, from engine.Job) *job {
	j := &job{
		index: index, placed: from.Placed, meter: from.Meter,
		backlogged: from.Job.Load.Saturate, backlogBefore: math.Inf(1),
	}
	if from.Job.Ends() {
		j.application = from.Cursor.(workload.Application)
	}
	return j
}

func (j *job) ends() bool { return j.application != nil }

// paced reports whether the job offers a set load, which the network may fail to carry.
func (j *job) paced() bool { return !j.backlogged && !j.ends() }

func (j *job) start() unit.Time { return j.placed.Job.Start }

// pieces returns those into which a steady job's mean packet is cut.
func (j *job) pieces() float64 { return j.placed.Pieces(j.placed.Job.Packet.Average()) }

// lookAtBacklog brings the job's queue up to date, and returns its packets that are created and not delivered. Those at
// the sources are estimated from the age of the oldest.
func (j *job) lookAtBacklog(e engine.Engine, now unit.Time) float64 {
	packets := float64(j.meter.Undelivered())
	j.queue = sourceQueue{}
	if !j.paced() {
		return packets
	}
	for rank, rate := range j.rates {
		wait := now - e.Oldest(j.index, int32(rank))
		if wait <= 0 {
			continue
		}
		queued := float64(float64(wait) * rate)
		j.queue.packets = max(j.queue.packets, queued)
		j.queue.wait = max(j.queue.wait, wait)
		packets += queued
	}
	return packets
}

// undrained reports whether a packet that was created in the window has yet to arrive.
func (j *job) undrained(e engine.Engine) bool {
	if !j.paced() {
		return false
	}
	if j.meter.Outstanding() > 0 {
		return true
	}
	for rank := range j.rates {
		if e.Oldest(j.index, int32(rank)) < j.meter.WindowEnd() {
			return true
		}
	}
	return false
}

// measured is the mean that the precision applies to.
func (j *job) measured() ratio {
	if j.backlogged {
		return bytesOf
	}
	return latencyOf
}
