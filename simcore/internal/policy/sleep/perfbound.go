package sleep

import (
	"math"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// perfBound gives each link, after Saravanan and Carpenter (2018), the lowest threshold at which its wake-ups would
// have taken no more than its part of the bound. The links of a route share the bound equally.
var perfBound = Policy{
	Name:      "perfbound",
	Help:      "each link learns the lowest threshold at which its wake-ups keep within the key bound",
	Reads:     perfBoundKeys,
	ImpliedBy: []string{"bound", "ageing", "window"},
	Learning:  perfBoundLearning(func(p *model.Power) Learner { return newBoundLearner(p) }),
}

// wakeUpsToLearnFrom is how many wake-ups a link's past must allow before its threshold counts as learnt. With a past
// that allows n, about n + 1/2 gaps outlast the threshold in as long a time, so the rate is then within 3% of its last.
const wakeUpsToLearnFrom = 16

func perfBoundKeys(p model.Power) model.Power {
	used := model.Power{Bound: p.Bound, Ageing: p.Ageing}
	if p.Ageing != noAgeing {
		used.Window = p.Window
	}
	return used
}

func perfBoundLearning(newLearner func(*model.Power) Learner) *Learning {
	return &Learning{
		New:   newLearner,
		First: timeForOneWakeUp,
		Time: func(p *model.Power, routeLinks float64) unit.Time {
			return wakeUpsToLearnFrom * timeForOneWakeUp(p, routeLinks)
		},
		Footprint: perfBoundFootprint,
		Formula:   perfBoundFormula,
	}
}

// timeForOneWakeUp returns the idle time that pays for one. It is the threshold of a link that has seen no gap: were
// that infinite, a link that no packet uses would never sleep.
func timeForOneWakeUp(p *model.Power, routeLinks float64) unit.Time {
	return unit.Time(min(float64(p.Profile.LongestWake())*routeLinks/p.Bound, float64(1000*unit.Second)))
}

func perfBoundFootprint(p *model.Power) float64 {
	const fixed, perGap = 1000, 32
	if p.Ageing == ringAgeing {
		return fixed + perGap*float64(p.Window)
	}
	return fixed
}

// perfBoundFormula returns the threshold that just as many gaps outlast as the link's part of the bound allows.
func perfBoundFormula(p *model.Power, routeLinks float64, gaps Gaps) float64 {
	allowed := p.Bound / routeLinks / max(1, float64(p.Profile.LongestWake()))
	if gaps.LongRate >= allowed {
		return gaps.LongLeast + float64(gaps.LongMean*math.Log(gaps.LongRate/allowed))
	}
	allowedShort := max(allowed-gaps.LongRate, math.SmallestNonzeroFloat64)
	threshold := gaps.ShortMean * max(0, math.Log(gaps.ShortRate/allowedShort))
	if gaps.LongRate > 0 {
		return min(threshold, gaps.LongLeast)
	}
	return threshold
}

// boundLearner is PerfBound on one link.
type boundLearner struct {
	wakesPerTime float64 // allowed, were this link a whole route
	// floor is the least threshold, until the counts cover enough time to do without it.
	floor unit.Time
	gaps  histogram
}

func newBoundLearner(p *model.Power) *boundLearner {
	return &boundLearner{wakesPerTime: p.Bound / float64(max(p.Profile.LongestWake(), 1)), gaps: newHistogram(p)}
}

// allowed returns how many wake-ups fit the link's part of the bound, in the time that the counts cover.
func (b *boundLearner) allowed(past Past, now unit.Time) float64 {
	return b.wakesPerTime * past.RouteShares / past.Packets * float64(now-b.gaps.since)
}

func (b *boundLearner) Learn(past Past, gap, now unit.Time) unit.Time {
	b.gaps.record(gap, now)
	if past.Packets == 0 { // the link's part of the bound is not known yet
		return past.Threshold
	}
	allowed := b.allowed(past, now)
	b.gaps.moveEdge(allowed)
	if allowed >= wakeUpsToLearnFrom || b.gaps.full() {
		b.floor = 0
	}
	return max(lowerEdge[b.gaps.edge], b.floor)
}

// Mature extrapolates.
//
// A link that may wake less than once in the time that it has seen sets its threshold just above its longest gap so
// far. Each new record then costs a wake-up, far more often than the bound allows. The gaps between random arrivals
// have an exponential tail, in which the time that one gap in n outlasts goes with the logarithm of n. Gaps that have a
// limit are no worse off: they outlast neither threshold.
func (b *boundLearner) Mature(past Past, now unit.Time) unit.Time {
	h := &b.gaps
	if past.Packets == 0 || h.total == 0 || h.aged || h.edge == bins {
		return past.Threshold
	}
	gaps := float64(h.total)
	wanted := max(b.allowed(past, now), gaps/float64(h.window))
	if wanted >= wakeUpsToLearnFrom {
		return past.Threshold
	}
	// Of as many gaps again, one more than those above the edge can be expected to outlast it.
	stretch := math.Log1p(gaps/wanted) / math.Log1p(gaps/(math.Floor(wanted)+1))
	b.floor = unit.Time(min(float64(lowerEdge[h.edge])*stretch, float64(longest)))
	return max(past.Threshold, b.floor)
}

func (b *boundLearner) Rewind(now unit.Time) { b.gaps.rewind(now) }
