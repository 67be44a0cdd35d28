package sleep

import (
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Lessons holds what the links of a network have learnt, and carries it from one run to the next. Each run must ask
// for its links and groups in the same order. With a nil Lessons everything starts afresh.
type Lessons struct {
	links  []lesson
	groups []*Group
	// The links and the groups that the current run has asked for.
	linksTaken, groupsTaken int
}

type lesson struct {
	policy *PerfBound
	// idle returns how long the link has had nothing to do, in the current run.
	idle func(now unit.Time) unit.Time
}

// Link returns the policy of the next link that learns, and how long after the start of the run the link begins to
// sleep if nothing wants it. That is negative if it is asleep already. The function gives the link's idle time.
func (l *Lessons) Link(p *model.Power, routeLinks float64, idle func(now unit.Time) unit.Time) (*PerfBound, unit.Time) {
	if l == nil {
		return NewPerfBound(p), FirstThreshold(p, routeLinks)
	}
	if l.linksTaken == len(l.links) {
		policy := NewPerfBound(p)
		policy.threshold = FirstThreshold(p, routeLinks)
		l.links = append(l.links, lesson{policy: policy})
	}
	link := &l.links[l.linksTaken]
	l.linksTaken++
	link.idle = idle
	if link.policy.unused() && link.policy.idleBefore > 0 {
		return link.policy, LongAsleep(p.Profile)
	}
	return link.policy, link.policy.threshold - link.policy.idleBefore
}

// Group returns the state of the next of POWAR's groups.
func (l *Lessons) Group(size int32, r *model.Routing) *Group {
	if l == nil {
		return new(NewGroup(size, r))
	}
	if l.groupsTaken == len(l.groups) {
		l.groups = append(l.groups, new(NewGroup(size, r)))
	}
	l.groupsTaken++
	return l.groups[l.groupsTaken-1]
}

// EndRun ends a run at the given time, which becomes time 0 of the next.
func (l *Lessons) EndRun(r *model.Routing, now unit.Time) {
	for i, link := range l.links {
		link.policy.rewind(now, link.idle(now))
		l.links[i].idle = nil // it holds the whole engine
	}
	for _, group := range l.groups {
		group.rewind(r, now)
	}
	l.linksTaken = 0
	l.groupsTaken = 0
}

// Mature ends the learning at the given time. A link that has had less time than it needs gets the threshold that it is
// heading for.
func (l *Lessons) Mature(now unit.Time) {
	for i := 0; l != nil && i < len(l.links); i++ {
		l.links[i].policy.extrapolate(now)
	}
}

// LongAsleep returns a threshold at which an idle link has reached its deepest mode already.
func LongAsleep(p *model.Profile) unit.Time { return -descent(p) }
