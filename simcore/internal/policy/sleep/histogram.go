package sleep

import (
	"math"
	"math/bits"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Gaps are binned 20 to a decade from 0.1 us to 100 ms, with one bin below and one above.
const (
	binsPerDecade     = 20
	bins              = binsPerDecade*6 + 2
	shortest, longest = 100 * unit.Nanosecond, 100 * unit.Millisecond
	// endless is the upper edge of the last bin.
	endless = unit.Never / 2
)

// lowerEdge holds that of each bin, and then endless. firstBin holds the bin of the least gap of each bit length.
var lowerEdge, firstBin = func() (edges [bins + 1]unit.Time, first [65]uint8) {
	for bin := 1; bin < bins; bin++ {
		edges[bin] = unit.Time(math.Round(float64(shortest) * math.Pow(10, float64(bin-1)/binsPerDecade)))
		for length := bits.Len64(uint64(edges[bin])) + 1; length < len(first); length++ {
			first[length] = uint8(bin)
		}
	}
	edges[bins] = endless
	return edges, first
}()

func binOf(gap unit.Time) uint8 {
	bin := firstBin[bits.Len64(uint64(gap))]
	for gap >= lowerEdge[bin+1] {
		bin++
	}
	return bin
}

// histogram counts the idle gaps of one link, and forgets them as power.ageing says.
type histogram struct {
	since, latest unit.Time // bound the time that the counts cover
	// The bins from edge up hold above gaps, of the total.
	edge, above, total int32
	window             int32 // the most gaps that it holds
	aged               bool  // it has had to forget some
	// slides says that a full window forgets only its oldest gap, for which it lists them in the ring.
	slides bool
	oldest int32
	ring   []binnedGap
	counts [bins]int32
}

type binnedGap struct {
	end unit.Time
	bin uint8
}

// The values of power.ageing. Under the third, "clear", a full window is forgotten as a whole.
const noAgeing, ringAgeing = "none", "ring"

func newHistogram(p *model.Power) histogram {
	h := histogram{edge: bins, window: int32(p.Window), slides: p.Ageing == ringAgeing}
	if p.Ageing == noAgeing {
		h.window = math.MaxInt32
	}
	return h
}

func (h *histogram) full() bool { return h.total == h.window }

// record counts a gap that ends now.
func (h *histogram) record(gap, now unit.Time) {
	bin := binOf(gap)
	if h.slides || h.full() {
		h.age(binnedGap{end: now, bin: bin})
		return
	}
	h.latest = now
	h.add(bin, 1)
}

// age is record for a histogram that has to forget, now or later.
func (h *histogram) age(latest binnedGap) {
	h.aged = h.aged || h.full()
	switch {
	case !h.slides:
		h.counts = [bins]int32{}
		h.above = 0
		h.total = 0
		h.since = h.latest
	case h.full():
		oldest := &h.ring[h.oldest]
		h.add(oldest.bin, -1)
		h.since = oldest.end
		*oldest = latest
		h.oldest = (h.oldest + 1) % h.window
	default:
		h.ring = append(h.ring, latest)
	}
	h.latest = latest.end
	h.add(latest.bin, 1)
}

func (h *histogram) add(bin uint8, count int32) {
	h.counts[bin] += count
	h.total += count
	if int32(bin) >= h.edge {
		h.above += count
	}
}

// moveEdge moves the edge to the lowest bin from which no more than so many gaps are counted.
func (h *histogram) moveEdge(allowed float64) {
	for float64(h.above) > allowed {
		h.above -= h.counts[h.edge]
		h.edge++
	}
	for h.edge > 0 && float64(h.above+h.counts[h.edge-1]) <= allowed {
		h.edge--
		h.above += h.counts[h.edge]
	}
}

// rewind makes the given time 0.
func (h *histogram) rewind(now unit.Time) {
	h.since -= now
	h.latest -= now
	for i := range h.ring {
		h.ring[i].end -= now
	}
}
