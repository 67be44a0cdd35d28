package flow

import "math"

const (
	none = -1
	// tolerance is the fraction by which two rates must differ to count as different.
	tolerance = 1e-9
)

var unlimited = math.Inf(1)

// resource is a capacity that flows share: a link, or a class's part of one.
type resource struct {
	capacity float64
	// Sums over the members: of share times rate, but for those that are rising; and of share times peak.
	used, demand float64
	// level is the rate of the members that it holds back.
	level        float64
	held, rising weight
	queuedAt     float64 // the level at which a solution will look at it next
	touched      bool
	members      []member
}

// weight adds up the shares of some members. The count keeps rounding from leaving a remainder.
type weight struct {
	sum   float64
	count int32
}

func (w *weight) add(share float64) { w.sum, w.count = w.sum+share, w.count+1 }

func (w *weight) remove(share float64) {
	w.sum, w.count = w.sum-share, w.count-1
	if w.count == 0 {
		w.sum = 0
	}
}

// tight reports whether the members could overfill it.
func (r *resource) tight() bool { return r.demand > r.capacity*(1+tolerance) }

// member is a flow as its resource sees it, and use the resource as the flow does. Each has the index of the other.
type member struct {
	share     float64
	flow, use int32
}

type use struct {
	share            float64
	resource, member int32
}

type flow struct {
	rate, peak float64
	// holder is the use whose resource holds the flow back, or none.
	holder int32
	// A flow is new until its first solution, and rising while one has yet to find its rate.
	new, rising bool
	uses        []use
}

// sharing keeps the rates of flows max-min fair as they come and go. A flow takes a fixed share of its rate from each of its
// resources. Between two solutions the rates fit the capacities, and may leave some unused.
type sharing struct {
	resources []resource
	flows     []flow
	// What the next solution starts from.
	arrived, touched []int32
	// changed lists the flows whose rates the last solution may have changed.
	changed []int32
	queue   levelQueue
	// work counts the steps of all solutions.
	work int64
}

func newSharing(capacities []float64) *sharing {
	s := &sharing{resources: make([]resource, len(capacities))}
	for i, capacity := range capacities {
		s.resources[i] = resource{capacity: capacity, queuedAt: unlimited}
	}
	return s
}

// stale reports whether the rates need a solution.
func (s *sharing) stale() bool { return len(s.arrived)+len(s.touched) > 0 }

// prepare returns a flow that is not running, to be given its uses.
func (s *sharing) prepare(id int32, peak float64) *flow {
	for int(id) >= len(s.flows) {
		s.flows = append(s.flows, flow{})
	}
	f := &s.flows[id]
	f.rate, f.peak, f.holder, f.uses = 0, peak, none, f.uses[:0]
	return f
}

// add starts a prepared flow, with what its resources have to spare if it may take that. It returns a guess at its fair rate.
func (s *sharing) add(id int32, takesSpare bool) (guess float64) {
	f := &s.flows[id]
	spare, guess := f.peak, f.peak
	f.new = !takesSpare
	for i := range f.uses {
		u := &f.uses[i]
		r := &s.resources[u.resource]
		u.member = int32(len(r.members))
		r.members = append(r.members, member{u.share, id, int32(i)})
		r.demand += float64(u.share * f.peak)
		if r.tight() || r.held.count > 0 {
			f.new = true
			spare, guess = min(spare, (r.capacity-r.used)/u.share), min(guess, f.peak*r.capacity/r.demand)
		}
	}
	if f.new {
		s.arrived = append(s.arrived, id)
	}
	if takesSpare && spare > tolerance*f.peak {
		f.rate = spare
		for _, u := range f.uses {
			s.resources[u.resource].used += float64(u.share * spare)
		}
	}
	return guess
}

// remove ends a flow, and reports whether that may let another go faster.
func (s *sharing) remove(id int32) (frees bool) {
	f := &s.flows[id]
	s.letGo(f)
	f.new = false
	for _, u := range f.uses {
		r := &s.resources[u.resource]
		last := len(r.members) - 1
		if last == 0 {
			r.members, r.used, r.demand = r.members[:0], 0, 0
			continue
		}
		moved := r.members[last]
		r.members[u.member], s.flows[moved.flow].uses[moved.use].member = moved, u.member
		r.members = r.members[:last]
		r.used -= float64(u.share * f.rate)
		r.demand -= float64(u.share * f.peak)
		if r.held.count > 0 {
			s.touch(u.resource)
			frees = true
		}
	}
	return frees
}

// resize changes the capacity of a resource.
func (s *sharing) resize(id int32, capacity float64) {
	s.resources[id].capacity = capacity
	s.touch(id)
}

func (s *sharing) touch(id int32) {
	if r := &s.resources[id]; !r.touched {
		r.touched = true
		s.touched = append(s.touched, id)
	}
}

func (s *sharing) letGo(f *flow) {
	if f.holder != none {
		u := &f.uses[f.holder]
		s.resources[u.resource].held.remove(u.share)
		f.holder = none
	}
}
