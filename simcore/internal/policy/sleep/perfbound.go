package sleep

import (
	"math"
	"math/bits"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Gaps are binned 20 to a decade from 0.1 us to 100 ms, with one bin below and one above.
const (
	bins              = 20*6 + 2
	shortest, longest = 100 * unit.Nanosecond, 100 * unit.Millisecond
	never             = unit.Time(math.MaxInt64 / 4)
)

// wakeUpsToLearnFrom is how many wake-ups a link's past must allow before its threshold counts as learnt. With a past
// that allows n, about n + 1/2 gaps outlast the threshold in as long a time, so the rate is then within 3% of its last.
const wakeUpsToLearnFrom = 16

// lowerEdge holds that of each bin, and then never. firstBin holds the bin of the least gap of each bit length.
var lowerEdge, firstBin = func() (edges [bins + 1]unit.Time, first [65]uint8) {
	for bin := 1; bin < bins; bin++ {
		edges[bin] = unit.Time(math.Round(float64(shortest) * math.Pow(10, float64(bin-1)/20)))
		for length := bits.Len64(uint64(edges[bin])) + 1; length < len(first); length++ {
			first[length] = uint8(bin)
		}
	}
	edges[bins] = never
	return edges, first
}()

func binOf(gap unit.Time) uint8 {
	bin := firstBin[bits.Len64(uint64(gap))]
	for gap >= lowerEdge[bin+1] {
		bin++
	}
	return bin
}

// FirstThreshold returns the threshold of a link that has seen no gap, on routes of so many links: the idle time
// that pays for one wake-up. Were it infinite, a link that no packet uses would never sleep.
func FirstThreshold(p *model.Power, links float64) unit.Time {
	return unit.Time(min(float64(p.Profile.LongestWake())*links/p.Bound, float64(1000*unit.Second)))
}

// PerfBound finds one link's threshold, after Saravanan and Carpenter (2018): the lowest at which the link's
// wake-ups would have taken no more than its part of the bound.
type PerfBound struct {
	// packets counts those sent, and parts adds up 1/h over them, for routes of h links.
	packets, parts float64
	wakesPerTime   float64   // allowed, were this link a whole route
	since, latest  unit.Time // bound the time that the counts cover
	// The bins from edge up hold above gaps, which is as many as may end in a wake-up.
	edge, above, total int32
	window             int32
	rings              bool
	aged               bool // its window has been full
	ring               []gap
	oldest             int32
	correction         *correction
	// floor is the least threshold, until the counts cover enough time to do without it.
	floor unit.Time
	// threshold is the latest, and idleBefore the part of the current gap that lay in earlier runs.
	threshold, idleBefore unit.Time
	counts                [bins]int32
}

type gap struct {
	end unit.Time
	bin uint8
}

// NewPerfBound returns the policy of one link.
func NewPerfBound(p *model.Power) *PerfBound {
	b := &PerfBound{wakesPerTime: p.Bound / float64(max(p.Profile.LongestWake(), 1)), edge: bins, window: int32(p.Window), rings: p.Ageing == "ring"}
	if p.Ageing == "none" {
		b.window = math.MaxInt32
	}
	if p.Policy == model.PerfBoundCorrect {
		b.correction = new(correction)
	}
	return b
}

// Footprint returns the most bytes that a link's policy needs.
func Footprint(p *model.Power) float64 {
	const fixed, perGap = 1000, 32
	switch {
	case !p.Learns():
		return 0
	case p.Ageing == "ring":
		return fixed + perGap*float64(p.Window)
	}
	return fixed
}

// Count notes a packet, given 1 over the links of its route.
func (b *PerfBound) Count(part float32) {
	b.packets++
	b.parts += float64(part)
}

// Learn notes an idle gap that has just ended under the given threshold, and returns the next threshold.
func (b *PerfBound) Learn(idle, now, threshold unit.Time) unit.Time {
	if b.idleBefore > 0 {
		if idle == now { // the gap began in an earlier run
			idle += b.idleBefore
		}
		b.idleBefore = 0
	}
	threshold = max(threshold, b.threshold) // the engine's is less if the link began the run idle
	b.record(binOf(idle), now)
	if b.parts == 0 { // the link's part of the bound is not known yet
		return threshold
	}
	allowed := b.allowed(now)
	for ; float64(b.above) > allowed; b.edge++ {
		b.above -= b.counts[b.edge]
	}
	for ; b.edge > 0 && float64(b.above+b.counts[b.edge-1]) <= allowed; b.edge-- {
		b.above += b.counts[b.edge-1]
	}
	if allowed >= wakeUpsToLearnFrom || b.total == b.window {
		b.floor = 0
	}
	b.threshold = max(lowerEdge[b.edge], b.floor)
	if b.correction != nil {
		b.threshold = b.correction.apply(idle, threshold, b.threshold)
	}
	return b.threshold
}

// allowed returns how many wake-ups fit the link's part of the bound, in the time that the counts cover.
func (b *PerfBound) allowed(now unit.Time) float64 {
	return b.wakesPerTime * b.parts / b.packets * float64(now-b.since)
}

func (b *PerfBound) unused() bool { return b.packets == 0 }

// rewind makes the given time 0. The link has then been idle for so long.
func (b *PerfBound) rewind(now, idle unit.Time) {
	if idle < now {
		b.idleBefore = 0
	}
	b.idleBefore += max(0, idle)
	// A run ends by waiting for its slowest rank, which no round does. So a link that is awake starts its next gap afresh.
	if !b.unused() && b.idleBefore <= b.threshold {
		b.idleBefore = 0
	}
	b.since -= now
	b.latest -= now
	for i := range b.ring {
		b.ring[i].end -= now
	}
}

// extrapolate gives a link that is still learning the threshold that it is heading for.
//
// A link that may wake less than once in the time that it has seen sets its threshold just above its longest gap so far.
// Each new record then costs a wake-up, far more often than the bound allows. The gaps between random arrivals have an
// exponential tail, in which the time that one gap in n outlasts goes with the logarithm of n. Gaps that have a limit
// are no worse off: they outlast neither threshold.
func (b *PerfBound) extrapolate(now unit.Time) {
	if b.unused() || b.total == 0 || b.aged || b.edge == bins {
		return
	}
	gaps := float64(b.total)
	wanted := max(b.allowed(now), gaps/float64(b.window))
	if wanted >= wakeUpsToLearnFrom {
		return
	}
	// Of as many gaps again, one more than those above the edge can be expected to outlast it.
	stretch := math.Log1p(gaps/wanted) / math.Log1p(gaps/(math.Floor(wanted)+1))
	b.floor = unit.Time(min(float64(lowerEdge[b.edge])*stretch, float64(longest)))
	b.threshold = max(b.threshold, b.floor)
}

func (b *PerfBound) record(bin uint8, now unit.Time) {
	full := b.total == b.window
	b.aged = b.aged || full
	switch {
	case b.rings && full:
		oldest := &b.ring[b.oldest]
		b.add(oldest.bin, -1)
		b.since, *oldest, b.oldest = oldest.end, gap{now, bin}, (b.oldest+1)%b.window
	case b.rings:
		b.ring = append(b.ring, gap{now, bin})
	case full:
		b.counts = [bins]int32{}
		b.above = 0
		b.total = 0
		b.since = b.latest
	}
	b.latest = now
	b.add(bin, 1)
}

func (b *PerfBound) add(bin uint8, count int32) {
	b.counts[bin] += count
	b.total += count
	if int32(bin) >= b.edge {
		b.above += count
	}
}

// correction is PerfBoundCorrect: it raises the threshold by the share of recent gaps that outlasted it, times the
// geometric mean of how far they did.
type correction struct {
	logRatios [32]float32 // of gap to threshold
	missed    uint32      // a bit for each
	seen      int
	factor    float64
}

func (c *correction) apply(idle, previous, next unit.Time) unit.Time {
	slot := c.seen % len(c.logRatios)
	changed := c.missed>>slot&1 != 0 || c.seen < len(c.logRatios)
	c.seen++
	c.missed = c.missed &^ (1 << slot)
	c.logRatios[slot] = 0
	if idle > previous {
		c.missed |= 1 << slot
		c.logRatios[slot] = float32(math.Log(float64(idle) / float64(max(previous, shortest))))
		changed = true
	}
	if misses := float64(bits.OnesCount32(c.missed)); misses == 0 {
		c.factor = 0
	} else if changed {
		var sum float64
		for _, x := range c.logRatios {
			sum += float64(x)
		}
		c.factor = misses / float64(min(c.seen, len(c.logRatios))) * math.Exp(sum/misses)
	}
	if next == never {
		return never
	}
	return unit.Time(min(float64(next)*(1+c.factor), float64(longest)))
}
