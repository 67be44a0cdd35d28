package fabricfile

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/netdse/netdse/simcore/unit"
)

// NS3Cable starts a line below the links of an ns-3 topology, where ns-3 has stopped reading. Two nodes, a rate and a
// delay follow. They are one of the parallel cables that the link between those nodes stands for.
const NS3Cable = "# cable"

// splitBundles replaces each link by the cables that the file lists for it.
func (r *ns3Reader) splitBundles(text string) error {
	if !strings.Contains(text, NS3Cable) {
		return nil
	}
	pairOf := func(l Link) [2]int32 { return [2]int32{min(l.A, l.B), max(l.A, l.B)} }
	bundles := map[[2]int32][]Link{}
	number := 0
	for line := range strings.Lines(text) {
		number++
		rest, isCable := strings.CutPrefix(strings.TrimSpace(line), NS3Cable+" ")
		fields := firstWords(nil, rest, 5)
		if !isCable || len(fields) != 4 {
			continue
		}
		a, errA := r.node(fields[0], number)
		b, errB := r.node(fields[1], number)
		rate, rateErr := r.rates.of(fields[2])
		delay, delayErr := r.delays.of(fields[3])
		if cmp.Or(errA, errB, rateErr, delayErr) == nil { // anything else is a comment like any other
			l := Link{A: a, B: b, Rate: rate, Latency: delay}
			bundles[pairOf(l)] = append(bundles[pairOf(l)], l)
		}
	}
	links := r.links
	r.links = nil
	for _, l := range links {
		cables := []Link{l}
		if addUpTo(bundles[pairOf(l)], l) {
			cables = bundles[pairOf(l)]
			delete(bundles, pairOf(l))
		}
		for _, c := range cables {
			if err := r.connect(c, 0); err != nil {
				return err
			}
		}
	}
	if len(bundles) > 0 {
		r.notef("for %d pairs of nodes the comments list cables that do not add up to their link, so the link holds",
			len(bundles))
	}
	return nil
}

// addUpTo reports whether a link has the summed rate of some cables, and the delay of the slowest.
func addUpTo(cables []Link, l Link) bool {
	const rounding = 1e-6
	var rate unit.Rate
	for _, c := range cables {
		rate += c.Rate
	}
	byLatency := func(a, b Link) int { return cmp.Compare(a.Latency, b.Latency) }
	return math.Abs(float64(rate/l.Rate)-1) < rounding && slices.MaxFunc(cables, byLatency).Latency == l.Latency
}
