package sleep

import (
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Lessons holds what the links of a network have learnt, and carries it from one run to the next. Each run must ask
// for its cables and groups in the same order. With a nil Lessons everything starts afresh.
type Lessons struct {
	cables []*lesson
	groups []*Group
	// The cables and the groups that the current run has asked for.
	cablesTaken, groupsTaken int
}

// lesson is what one cable has learnt.
type lesson struct {
	past    Past
	learner Learner
	// idleBefore is the part of the current gap that lay in earlier runs.
	idleBefore unit.Time
	// idleFor returns how long the cable has had nothing to do, in the current run.
	idleFor func(now unit.Time) unit.Time
}

// next returns the lesson of the next cable that learns.
func (l *Lessons) next(p *model.Power, routeLinks float64) *lesson {
	if l == nil {
		return newLesson(p, routeLinks)
	}
	if l.cablesTaken == len(l.cables) {
		l.cables = append(l.cables, newLesson(p, routeLinks))
	}
	l.cablesTaken++
	return l.cables[l.cablesTaken-1]
}

// Group returns the state of the next of POWAR's groups.
func (l *Lessons) Group(size int32, r *model.Routing) *Group {
	if l == nil {
		return NewGroup(size, r)
	}
	if l.groupsTaken == len(l.groups) {
		l.groups = append(l.groups, NewGroup(size, r))
	}
	l.groupsTaken++
	return l.groups[l.groupsTaken-1]
}

// EndRun ends a run at the given time, which becomes time 0 of the next.
func (l *Lessons) EndRun(r *model.Routing, now unit.Time) {
	for _, cable := range l.cables {
		cable.endRun(now)
	}
	for _, group := range l.groups {
		group.rewind(r, now)
	}
	l.cablesTaken = 0
	l.groupsTaken = 0
}

// Mature ends the time for learning. A link that has had less than it needs gets the threshold that it is heading for.
func (l *Lessons) Mature(now unit.Time) {
	if l == nil {
		return
	}
	for _, cable := range l.cables {
		cable.past.Threshold = cable.learner.Mature(cable.past, now)
	}
}

func newLesson(p *model.Power, routeLinks float64) *lesson {
	learning := policyOf(p).Learning
	return &lesson{past: Past{Threshold: learning.First(p, routeLinks)}, learner: learning.New(p)}
}

// firstThreshold returns how long after the start of a run the cable begins to sleep if nothing wants it. That is
// negative if it is asleep already.
func (l *lesson) firstThreshold(profile *model.Profile) unit.Time {
	if l.past.Packets == 0 && l.idleBefore > 0 { // a whole run has not used it, and neither would any number
		return -descent(profile)
	}
	return l.past.Threshold - l.idleBefore
}

// wholeGap returns the length of an idle gap that ends now, with any part of it that lay in earlier runs.
func (l *lesson) wholeGap(idle, now unit.Time) unit.Time {
	if idle == now {
		idle += l.idleBefore
	}
	l.idleBefore = 0
	return idle
}

func (l *lesson) endRun(now unit.Time) {
	idle := l.idleFor(now)
	l.idleFor = nil // it holds the whole engine
	if idle < now {
		l.idleBefore = 0
	}
	l.idleBefore += max(0, idle)
	// A run ends by waiting for its slowest rank, which no round does. So a link that is awake starts its gap afresh.
	if l.past.Packets > 0 && l.idleBefore <= l.past.Threshold {
		l.idleBefore = 0
	}
	l.learner.Rewind(now)
}
