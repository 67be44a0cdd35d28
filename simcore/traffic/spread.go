package traffic

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
)

var uniformKind = Kind{
	Name: "uniform",
	Help: "each packet goes to a random rank",
	New: func(r program.Ranks, _ param.Values) (Pattern, error) {
		return Uniform(r), nil
	},
}

// Uniform returns the pattern in which each packet goes to a random rank.
func Uniform(r program.Ranks) Pattern { return uniform{ranks: int32(r.Count), self: r.Self} }

type uniform struct {
	ranks int32
	self  bool
}

func (u uniform) Sends(int32) float64 {
	if u.ranks == 1 && !u.self {
		return 0
	}
	return 1
}

func (u uniform) Draw(src int32, bits uint64) int32 {
	if u.self {
		return random.Below(bits, u.ranks)
	}
	dst := random.Below(bits, u.ranks-1)
	if dst >= src {
		dst++
	}
	return dst
}

func (u uniform) Into(flows []Flow, dst int32) []Flow {
	if u.self {
		return append(flows, Flow{End: u.ranks, Weight: 1 / float64(u.ranks)})
	}
	return appendAllBut(flows, dst, u.ranks, 1/float64(u.ranks-1))
}

// appendAllBut appends equal flows from all ranks but one.
func appendAllBut(flows []Flow, skipped, ranks int32, weight float64) []Flow {
	if skipped > 0 {
		flows = append(flows, Flow{End: skipped, Weight: weight})
	}
	if skipped+1 < ranks {
		flows = append(flows, Flow{First: skipped + 1, End: ranks, Weight: weight})
	}
	return flows
}

var hotspotKind = Kind{
	Name: "hotspot",
	Help: "a share of the packets goes to a few ranks, the rest to any",
	Params: []param.Decl{
		{Name: "hotspots", Kind: param.IntsKind, Default: param.Ints(0), Help: "the ranks that attract traffic"},
		{
			Name: "fraction", Kind: param.FloatKind, Default: param.Float(1), Max: 1,
			Help: "the share of the packets that goes to the hotspots",
		},
	},
	New: func(r program.Ranks, values param.Values) (Pattern, error) {
		h := &hotspot{uniform: uniform{ranks: int32(r.Count), self: r.Self}, fraction: values.Float("fraction")}
		for _, rank := range values.Ints("hotspots") {
			if rank >= r.Count {
				return nil, fmt.Errorf("hotspot %d is not among the ranks 0 to %d", rank, r.Count-1)
			}
			h.spots = append(h.spots, int32(rank))
		}
		slices.Sort(h.spots)
		h.spots = slices.Compact(h.spots)
		return h, nil
	},
}

// hotspot never lets a hot rank pick itself unless self is set. A lone hot rank therefore sends only uniform
// traffic, or nothing if there is none.
type hotspot struct {
	// uniform is where the packets go that go to no hotspot.
	uniform  uniform
	spots    []int32
	fraction float64
}

// choices returns how many hot ranks src may pick, and its own index among them if it must skip itself.
func (h *hotspot) choices(src int32) (count, skip int32) {
	count = int32(len(h.spots))
	if i, hot := slices.BinarySearch(h.spots, src); hot && !h.uniform.self {
		return count - 1, int32(i)
	}
	return count, count
}

func (h *hotspot) Sends(src int32) float64 {
	if count, _ := h.choices(src); count == 0 && h.fraction == 1 {
		return 0
	}
	return h.uniform.Sends(src)
}

func (h *hotspot) Draw(src int32, bits uint64) int32 {
	count, skip := h.choices(src)
	if count == 0 || random.Fraction(random.Mix(bits)) >= h.fraction {
		return h.uniform.Draw(src, bits)
	}
	i := random.Below(bits, count)
	if i >= skip {
		i++
	}
	return h.spots[i]
}

func (h *hotspot) Into(flows []Flow, dst int32) []Flow {
	ranks := h.uniform.ranks
	if h.fraction < 1 {
		start := len(flows)
		flows = h.uniform.Into(flows, dst)
		for i := start; i < len(flows); i++ {
			flows[i].Weight *= 1 - h.fraction
		}
		if lone := h.spots[0]; len(h.spots) == 1 && !h.uniform.self && dst != lone {
			flows = append(flows, Flow{First: lone, End: lone + 1, Weight: h.fraction / float64(ranks-1)})
		}
	}
	if _, hot := slices.BinarySearch(h.spots, dst); !hot {
		return flows
	}
	share := h.fraction / float64(len(h.spots))
	if h.uniform.self {
		return append(flows, Flow{End: ranks, Weight: share})
	}
	flows = appendAllBut(flows, dst, ranks, share)
	for _, other := range h.spots {
		if other != dst { // it has one choice fewer
			flows = append(flows, Flow{First: other, End: other + 1, Weight: share / float64(len(h.spots)-1)})
		}
	}
	return flows
}

var adversarialKind = Kind{
	Name:    "dragonfly-adversarial",
	Aliases: []string{"adversarial"},
	Help:    "each packet goes to a random rank of the next group",
	Params:  groupLayout.Params(),
	Layout:  groupLayout,
	New: func(r program.Ranks, values param.Values) (Pattern, error) {
		size := groupLayout.Filled(r, values).Int("group")
		if 2*size > r.Count {
			return nil, fmt.Errorf("it needs two groups, but %d ranks fill fewer of %d", r.Count, size)
		}
		return nextGroup{ranks: int32(r.Count), size: int32(size)}, nil
	},
}

// nextGroup sends each group's traffic to as many ranks, one group further round the circle. So every rank receives
// the same, even where the last group is short.
type nextGroup struct{ ranks, size int32 }

func (g nextGroup) Sends(int32) float64 { return 1 }

func (g nextGroup) bounds(rank int32) (first, end int32) {
	first = rank - rank%g.size
	return first, min(first+g.size, g.ranks)
}

func (g nextGroup) Draw(src int32, bits uint64) int32 {
	first, end := g.bounds(src)
	return (first + g.size + random.Below(bits, end-first)) % g.ranks
}

func (g nextGroup) Into(flows []Flow, dst int32) []Flow {
	first, end := g.bounds((dst + g.ranks - g.size) % g.ranks)
	return append(flows, Flow{First: first, End: end, Weight: 1 / float64(end-first)})
}
