package flow

import (
	"github.com/netdse/netdse/simcore/internal/measure"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

// Where thousands of flows hold each other back, each start and end changes most rates a little. So solutions have a budget
// of steps: so many at first, and so many for each flow. While it is spent they are put off, and take in many changes at
// once. None waits for longer than the time of the message that caused it, divided by patience.
const (
	firstCredit   = 1 << 24
	creditPerFlow = 32
	patience      = 16
)

// rates decides when the rates of the transfers are brought up to date. Transfer i is flow i.
type rates struct {
	*sharing
	classes *classes // nil if all jobs are of one class
	stride  int32    // the resources of a link
	credit  int64
	// dueAt is when the changes so far must be solved, and eventAt the time of an event that will see to it.
	dueAt, eventAt unit.Time
	mostUses       int
	scratch        []use
}

func newRates(e *Engine) *rates {
	const bytesPerUse = 128 // with its member and its part, in slices that grow
	r := &rates{stride: 1, credit: firstCredit, dueAt: workload.Never, mostUses: int(e.config.Memory / bytesPerUse)}
	if r.classes = newClasses(e); r.classes != nil {
		r.stride = int32(len(r.classes.members))
	}
	capacities := make([]float64, len(e.links)*int(r.stride))
	for i := range capacities {
		capacities[i] = e.links[i/int(r.stride)].capacity
	}
	r.sharing = newSharing(capacities)
	return r
}

// routeFlow makes the flow of a transfer a member of the links of its way, or of none if it has no way.
func (e *Engine) routeFlow(id int32) {
	r, t := e.rates, &e.transfers[id]
	r.scratch = r.scratch[:0]
	if t.path != nil {
		class := e.senders[t.sender].job.class
		for part := range t.links {
			r.scratch = append(r.scratch, use{share: part.share, resource: part.link*r.stride + class})
		}
	}
	r.route(id, r.scratch)
}

// startFlow returns the rate at which a transfer starts.
func (e *Engine) startFlow(id int32) float64 {
	r, t := e.rates, &e.transfers[id]
	f := &r.flows[id]
	r.credit += creditPerFlow
	guess := r.start(id, t.peak, r.classes == nil || r.classes.alone(r.sharing, f))
	if f.new {
		r.dueAt = min(r.dueAt, e.now+timeFor(t.left, guess)/patience)
	}
	return f.rate
}

func (e *Engine) stopFlow(id int32) {
	r := e.rates
	alone := r.classes == nil || r.classes.alone(r.sharing, &r.flows[id])
	if r.stop(id) || !alone {
		r.dueAt = min(r.dueAt, e.now+(e.now-e.transfers[id].startedAt)/patience)
	}
}

// updateRates follows the events of one time.
func (e *Engine) updateRates() error {
	r := e.rates
	switch {
	case r.uses > r.mostUses:
		return measure.ErrFull
	case r.dueAt == workload.Never:
	case r.dueAt <= e.now || r.work < r.credit:
		r.dueAt = workload.Never
		for round := 0; r.classes != nil && r.classes.divide(r.sharing, round) || r.stale(); round++ {
			r.solve()
			for _, id := range r.changed {
				e.setRate(id, r.flows[id].rate)
			}
		}
	case r.dueAt < r.eventAt || r.eventAt <= e.now:
		r.eventAt = r.dueAt
		e.schedule(r.dueAt, ratesDue, 0)
	}
	return nil
}

// chooseWay decides as UGAL does (Singh, 2005), for a whole transfer: it goes round if the crowd on the busiest link of the
// direct route, times that route's length, exceeds the same for the detour. A link's crowd counts only beyond what it can
// carry, and beyond that on the endpoints' links, which no detour avoids.
func (e *Engine) chooseWay(id int32) {
	r, t := e.rates, &e.transfers[id]
	src := e.senders[t.sender].endpoint
	ends := min(e.links[t.in].capacity, e.links[t.out].capacity)
	crowd := func(parts ...part) (most float64) {
		for _, part := range parts {
			demand := float64(part.share * ends)
			for i := range r.stride {
				demand += r.resources[part.link*r.stride+i].demand
			}
			most = max(most, demand/e.links[part.link].capacity)
		}
		return most
	}
	unavoidable, chosen := max(1, crowd(part{share: 1, link: t.in}, part{share: 1, link: t.out})), t.direct
	if excess := crowd(chosen.parts...) - unavoidable; excess > tolerance {
		around := e.paths.find(request{src: src, dst: t.dst, detour: true, narrow: t.narrow})
		if excess*chosen.hops > (crowd(around.parts...)-unavoidable)*around.hops {
			chosen = around
		}
	}
	if chosen != t.path {
		e.setPath(id, chosen)
	}
}
