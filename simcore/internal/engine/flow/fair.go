package flow

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/heap"
)

const (
	none = -1
	// tolerance is the fraction by which two rates must differ to count as different.
	tolerance = 1e-9
)

var unlimited = math.Inf(1)

// resource is a capacity that flows share: a link, or a class's part of one. It fills one cache line.
type resource struct {
	capacity float64
	// Sums over the members: of share times rate, but for those that are rising; and of share times peak.
	used, demand float64
	// level is the rate of the members that it holds back.
	level float64
	// The shares of the members that it holds back and of those that are rising, and how many they are. A sum is cleared
	// with its count, so that rounding leaves no remainder.
	heldShare, risingShare float64
	held, rising, running  int32
	touched                bool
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

// flow stays a member of its resources while it rests, with a peak of 0, since most will soon run again.
type flow struct {
	rate, peak float64
	// holder is the use whose resource holds the flow back, or none.
	holder int32
	// A flow is unsolved from its start until the next solution, unless nothing can hold it back. It is rising while a
	// solution has yet to find its rate.
	unsolved, rising bool
	uses             []use
}

// sharing keeps the rates of flows max-min fair as they start and stop. A flow takes a fixed share of its rate from
// each of its resources. Between two solutions the rates fit the capacities, and may leave some unused.
type sharing struct {
	resources []resource
	members   [][]member // by resource
	queuedAt  []float64  // by resource: the level at which a solution will look at it next
	flows     []flow
	uses      int // of all flows
	// What the next solution starts from.
	arrived, touched []int32
	// changed lists the flows whose rates the last solution may have changed.
	changed []int32
	// queue holds resources by that level.
	queue heap.Min[float64, int32]
	// work counts the steps of all solutions.
	work int64
}

func newSharing(capacities []float64) *sharing {
	n := len(capacities)
	s := &sharing{
		resources: make([]resource, n),
		members:   make([][]member, n),
		queuedAt:  slices.Repeat([]float64{unlimited}, n),
	}
	for i, capacity := range capacities {
		s.resources[i].capacity = capacity
	}
	return s
}

// stale reports whether the rates need a solution.
func (s *sharing) stale() bool { return len(s.arrived)+len(s.touched) > 0 }

// route replaces the uses of a flow that is not running. It copies them, and sets their member.
func (s *sharing) route(id int32, uses []use) {
	for int(id) >= len(s.flows) {
		s.flows = append(doubled(s.flows), flow{holder: none})
	}
	f := &s.flows[id]
	for _, u := range f.uses {
		members := s.members[u.resource]
		moved := members[len(members)-1]
		members[u.member] = moved
		s.flows[moved.flow].uses[moved.use].member = u.member
		s.members[u.resource] = members[:len(members)-1]
	}
	s.uses += len(uses) - len(f.uses)
	f.uses = append(f.uses[:0], uses...)
	for i, u := range uses {
		f.uses[i].member = int32(len(s.members[u.resource]))
		s.members[u.resource] = append(s.members[u.resource], member{share: u.share, flow: id, use: int32(i)})
	}
}

// start runs a flow, with what its resources have to spare if it may take that. It returns a guess at its fair rate.
func (s *sharing) start(id int32, peak float64, takesSpare bool) (guess float64) {
	f := &s.flows[id]
	spare := peak
	guess = peak
	f.peak = peak
	f.unsolved = !takesSpare
	for _, u := range f.uses {
		r := &s.resources[u.resource]
		r.running++
		r.demand += float64(u.share * peak)
		if r.tight() || r.held > 0 {
			f.unsolved = true
			spare = min(spare, (r.capacity-r.used)/u.share)
			guess = min(guess, peak*r.capacity/r.demand)
		}
	}
	if f.unsolved {
		s.arrived = append(s.arrived, id)
	}
	if takesSpare && spare > tolerance*peak {
		f.rate = spare
		for _, u := range f.uses {
			s.resources[u.resource].used += float64(u.share * spare)
		}
	}
	return guess
}

// stop lets a flow rest, and reports whether another may now go faster.
func (s *sharing) stop(id int32) (frees bool) {
	f := &s.flows[id]
	s.letGo(f)
	for _, u := range f.uses {
		r := &s.resources[u.resource]
		r.used -= float64(u.share * f.rate)
		r.demand -= float64(u.share * f.peak)
		r.running--
		if r.running == 0 {
			r.used = 0
			r.demand = 0
		} else if r.held > 0 {
			s.touch(u.resource)
			frees = true
		}
	}
	f.rate = 0
	f.peak = 0
	f.unsolved = false
	return frees
}

// resize changes the capacity of a resource.
func (s *sharing) resize(id int32, capacity float64) {
	s.resources[id].capacity = capacity
	s.touch(id)
}

// touch lists a resource for the solution to look at.
func (s *sharing) touch(id int32) {
	if r := &s.resources[id]; !r.touched {
		r.touched = true
		s.touched = append(s.touched, id)
	}
}

// letGo frees a flow from the resource that holds it back.
func (s *sharing) letGo(f *flow) {
	if f.holder == none {
		return
	}
	u := &f.uses[f.holder]
	r := &s.resources[u.resource]
	r.heldShare -= u.share
	r.held--
	if r.held == 0 {
		r.heldShare = 0
	}
	f.holder = none
}
