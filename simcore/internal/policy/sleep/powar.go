package sleep

import (
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Group is POWAR's state for one set of equivalent links, after Andújar et al.: it lets only as many be chosen as
// their load needs, so that the others can sleep.
type Group struct {
	// Selectable is how many of the first links may be chosen.
	Selectable int32
	size       int32
	// Due is the end of the current period.
	Due  unit.Time
	sent unit.Time // by the start of the period
}

// NewGroup returns a group of the given size at time 0.
func NewGroup(size int32, r *model.Routing) *Group {
	g := &Group{Selectable: 1, size: size, Due: r.Period}
	if *r.ThresholdOn == 0 {
		g.Selectable = size
	}
	return g
}

// Review ends the periods that are over. It must be called before any link is chosen at or after Due, with the time
// that the group's links have spent sending, added up.
func (g *Group) Review(r *model.Routing, now, sent unit.Time) {
	use := float64(sent-g.sent) / (float64(g.Selectable) * float64(r.Period))
	count := int64(g.Selectable)
	silent := int64((now - g.Due) / r.Period)
	if use > *r.ThresholdOn {
		count = min(count+1, int64(g.size))
	} else if use < *r.ThresholdOff {
		count--
	}
	if *r.ThresholdOff > 0 {
		count -= silent
	}
	g.Selectable = int32(max(count, 1))
	g.sent = sent
	g.Due += unit.Time(silent+1) * r.Period
}

// rewind makes the given time 0. The period that it cuts short starts again.
func (g *Group) rewind(r *model.Routing, now unit.Time) {
	if now >= g.Due+r.Period { // the periods after the one that was due were silent
		g.Due += r.Period
		g.Review(r, now, g.sent)
	}
	g.Due = r.Period
	g.sent = 0
}

// SparingTime returns how long a group of so many links takes to find its count. That moves by one link in a period,
// and the backlog from the way up can carry it to the top before it comes down.
func SparingTime(size int, r *model.Routing) unit.Time {
	if *r.ThresholdOn == 0 {
		return 0
	}
	return 2 * unit.Time(size) * r.Period
}
