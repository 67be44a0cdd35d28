package sleep

import (
	"math"
	"math/bits"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// perfBoundCorrect raises PerfBound's threshold by the share of recent gaps that outlasted it, times the geometric mean
// of how far they did. The analytic model takes it for PerfBound.
var perfBoundCorrect = Policy{
	Name:  "perfbound-correct",
	Help:  "as perfbound, but a link raises its threshold while recent idle gaps have outlasted it",
	Reads: perfBoundKeys,
	Learning: perfBoundLearning(func(p *model.Power) Learner {
		return &correctingLearner{bound: *newBoundLearner(p)}
	}),
}

const recentGaps = 32

// correctingLearner is PerfBoundCorrect on one link. A miss is a gap that has outlasted the threshold.
type correctingLearner struct {
	bound     boundLearner
	logRatios [recentGaps]float32 // of gap to threshold, for each miss
	missed    uint32              // a bit for each
	seen      int
	factor    float64
}

func (c *correctingLearner) Learn(past Past, gap, now unit.Time) unit.Time {
	next := c.bound.Learn(past, gap, now)
	if past.Packets == 0 {
		return next
	}
	c.record(gap, past.Threshold)
	if next == endless {
		return endless
	}
	return unit.Time(min(float64(next)*(1+c.factor), float64(longest)))
}

// record puts a gap in the place of the oldest, and brings the factor up to date.
func (c *correctingLearner) record(gap, threshold unit.Time) {
	slot := c.seen % recentGaps
	changed := c.missed>>slot&1 != 0 || c.seen < recentGaps
	c.seen++
	c.missed &^= 1 << slot
	c.logRatios[slot] = 0
	if gap > threshold {
		c.missed |= 1 << slot
		c.logRatios[slot] = float32(math.Log(float64(gap) / float64(max(threshold, shortest))))
		changed = true
	}
	switch {
	case c.missed == 0:
		c.factor = 0
	case changed:
		var sum float64
		for _, x := range c.logRatios {
			sum += float64(x)
		}
		misses := float64(bits.OnesCount32(c.missed))
		c.factor = misses / float64(min(c.seen, recentGaps)) * math.Exp(sum/misses)
	}
}

func (c *correctingLearner) Mature(past Past, now unit.Time) unit.Time {
	return c.bound.Mature(past, now)
}

func (c *correctingLearner) Rewind(now unit.Time) { c.bound.Rewind(now) }
