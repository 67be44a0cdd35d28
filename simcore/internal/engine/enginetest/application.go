package enginetest

import (
	"slices"

	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

// Scatter is an application in which rank 0 releases all its messages at time 0. It ends when the last has arrived.
type Scatter struct {
	// SentAt and ArrivedAt hold, by message, what the engine has told of it, or unit.Never.
	SentAt, ArrivedAt []unit.Time

	messages     []workload.Message
	released     *script
	lastReceiver int32
	started      bool
	ended        bool
}

// NewScatter returns such a job. Of each message only the bytes and the destination are read.
func NewScatter(ranks int, messages ...workload.Message) (engine.Job, *Scatter) {
	untold := slices.Repeat([]unit.Time{unit.Never}, len(messages))
	s := &Scatter{SentAt: untold, ArrivedAt: slices.Clone(untold), released: newScript(nil)}
	for i, m := range messages {
		tag := workload.Tag{To: m.Dst, Ticket: int32(i)}
		s.messages = append(s.messages, workload.Message{Bytes: m.Bytes, Dst: m.Dst, Tag: tag})
	}
	job := Uniform(ranks, unit.Gbps)
	job.Job.Application = "scatter"
	job.Cursor = s
	return job, s
}

// Next implements workload.Cursor.
func (s *Scatter) Next(rank int32) workload.Message { return s.released.Next(rank) }

// Sent implements workload.Application.
func (s *Scatter) Sent(tag workload.Tag, at unit.Time) { s.SentAt[tag.Ticket] = at }

// Delivered implements workload.Application.
func (s *Scatter) Delivered(tag workload.Tag, at unit.Time) {
	s.ArrivedAt[tag.Ticket] = at
	s.lastReceiver = tag.To
}

// Due implements workload.Application. The receiver of the message that was delivered last ends the job.
func (s *Scatter) Due(rank int32) unit.Time {
	if rank == 0 && !s.started {
		return 0
	}
	if s.ended || rank != s.lastReceiver {
		return unit.Never
	}
	return slices.Max(s.ArrivedAt)
}

// Advance implements workload.Application.
func (s *Scatter) Advance(_ int32, now unit.Time) {
	if !s.started {
		s.started = true
		s.released = newScript(s.messages)
	}
	s.ended = now >= slices.Max(s.ArrivedAt)
}

// Woken implements workload.Application.
func (s *Scatter) Woken() []int32 { return nil }

// Rings implements workload.Application.
func (s *Scatter) Rings(workload.Tag) int { return 1 }

// Progress implements workload.Application.
func (s *Scatter) Progress() workload.Progress {
	if !s.ended {
		return workload.Progress{Running: 1}
	}
	end := slices.Max(s.ArrivedAt)
	return workload.Progress{End: end, Horizon: end}
}

// Report implements workload.Application.
func (s *Scatter) Report() workload.Report { return workload.Report{} }
