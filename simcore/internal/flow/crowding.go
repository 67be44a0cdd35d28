package flow

import (
	"errors"
	"slices"

	"github.com/netdse/netdse/simcore/internal/measure"
	"github.com/netdse/netdse/simcore/unit"
)

// ErrCrowded ends a run of a wary engine whose result packets would not bear out.
var ErrCrowded = errors.New("queues build up inside the network")

// NewWary returns an engine of the flow model that gives a result only if no queues would have built up inside the network,
// but for a small part of each job's time. Full buffers hold up packets for other outputs, which a fluid does not show.
func NewWary(c measure.Config) *Engine {
	e := New(c)
	e.wary = true
	return e
}

// crowding is the time in which some message of a job has met queues.
type crowding struct{ total, until unit.Time }

// noteRivals keeps the most flows with which a transfer has shared its NIC.
func (e *Engine) noteRivals(id int32) {
	r := e.rates
	t := &e.transfers[id]
	t.rivals = max(t.rivals, r.resources[r.flows[id].uses[0].resource].running)
}

// noteCrowding looks at a transfer whose message has just left.
func (e *Engine) noteCrowding(id int32) {
	t := &e.transfers[id]
	if c := &e.senders[t.sender].job.crowding; e.isCrowded(id) {
		c.total += e.now - max(t.startedAt, c.until)
		c.until = e.now
	}
}

func (e *Engine) isCrowded(id int32) bool {
	const rounding = 0.99
	t := &e.transfers[id]
	turn := e.links[t.in].capacity / float64(max(1, t.rivals))
	if t.rate < rounding*min(t.peak, turn) {
		return true // something but its own NIC has held it back
	}
	if t.rivals > 1 && t.peak < rounding*turn && !e.paths.Fabric.InsideEndpoint(t.in) {
		return true // its packets back up into the NIC, in the way of the other flows
	}
	if !t.path.forks {
		return false
	}
	// Packets that are sprayed collide at random, long before a link is full.
	const busy = 0.5
	uses := e.rates.flows[id].uses
	return slices.ContainsFunc(uses[1:len(uses)-1], func(u use) bool {
		r := &e.rates.resources[u.resource]
		return r.running > 1 && r.used > busy*r.capacity
	})
}

// checkCrowding returns ErrCrowded unless all jobs, which have ended, were clear of queues for nearly all their messages' time.
func (e *Engine) checkCrowding() error {
	const tolerated = 0.05
	for i := range e.jobs {
		j := &e.jobs[i]
		if float64(j.crowding.total) > tolerated*float64(j.application.Report().Communicating) {
			return ErrCrowded
		}
	}
	return nil
}
