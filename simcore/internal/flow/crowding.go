package flow

import (
	"slices"

	"github.com/netdse/netdse/simcore/unit"
)

// Caution makes a run watch for messages that would meet queues inside the network. Full buffers hold up packets for other
// outputs, which a fluid does not show.
type Caution struct {
	// Penalty is the part of such a message that is sent again, to show how much the result depends on it.
	Penalty float64
	// Crowded is set by the run: the largest share of any job's run time in which one of its messages met queues.
	Crowded float64
}

// crowding is the time in which some message of a job has met queues.
type crowding struct{ total, until unit.Time }

// noteRivals keeps the most flows with which a transfer has shared its NIC.
func (e *Engine) noteRivals(id int32) {
	r := e.rates
	t := &e.transfers[id]
	t.rivals = max(t.rivals, r.resources[r.flows[id].uses[0].resource].running)
}

// heldUp looks at a transfer whose message has just left, and reports whether it has a penalty to send first.
func (e *Engine) heldUp(id int32) bool {
	t := &e.transfers[id]
	if t.penalised || !e.isCrowded(id) {
		return false
	}
	c := &e.senders[t.sender].job.crowding
	c.total += e.now - max(t.startedAt, c.until)
	c.until = e.now
	if e.caution.Penalty == 0 {
		return false
	}
	t.penalised, t.left, t.since = true, e.caution.Penalty*float64(t.message.Bytes), e.now
	e.expect(id)
	return true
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

// reportCrowding follows the end of the last application.
func (e *Engine) reportCrowding() {
	for i := range e.jobs {
		j := &e.jobs[i]
		runtime := j.application.Progress().End - j.Plan.Job.Start
		e.caution.Crowded = max(e.caution.Crowded, float64(j.crowding.total)/float64(runtime))
	}
}
