package measure

import (
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

// stream is what is measured of one job.
type stream struct {
	Job
	index      int
	backlogged bool      // its sources always have a packet
	rates      []float64 // by rank, in packets per picosecond; nil for an application
	// closed keeps the batches of the window that is reported.
	batches, closed batches
	// queue is as it stands, and the two after it as they were one window ago.
	queue, queueBefore sourceQueue
	backlogBefore      float64
	saturated          bool
}

// sourceQueue describes the longest queue at any source.
type sourceQueue struct {
	packets float64
	wait    unit.Time
}

func (s *stream) ends() bool { return s.Job.Job.Ends() }

// paced reports whether the job offers a set load, which the network may fail to carry.
func (s *stream) paced() bool { return !s.backlogged && !s.ends() }

func (s *stream) progress() workload.Progress { return s.Cursor.(workload.Application).Progress() }

func (s *stream) report() workload.Report { return s.Cursor.(workload.Application).Report() }

// backlog counts the packets in the network, and estimates those at sources from the age of the oldest.
func (s *stream) backlog(engine Engine, now unit.Time) float64 {
	packets := float64(s.Meter.injected - s.Meter.delivered)
	s.queue = sourceQueue{}
	for rank := 0; s.paced() && rank < len(s.rates); rank++ {
		if wait := now - engine.Oldest(s.index, int32(rank)); wait > 0 {
			queued := float64(float64(wait) * s.rates[rank])
			s.queue = sourceQueue{packets: max(s.queue.packets, queued), wait: max(s.queue.wait, wait)}
			packets += queued
		}
	}
	return packets
}

// undrained reports whether a packet that was created in the window has yet to arrive.
func (s *stream) undrained(engine Engine) bool {
	for rank := 0; s.paced() && rank < len(s.rates); rank++ {
		if s.Meter.outstanding > 0 || engine.Oldest(s.index, int32(rank)) < s.Meter.to {
			return true
		}
	}
	return false
}

// measured is the mean that the precision applies to.
func (s *stream) measured() ratio {
	if s.backlogged {
		return bytesOf
	}
	return latencyOf
}
