package executor

import (
	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/traffic"
)

// pattern is a job's traffic, as a traffic.Pattern. An exchange among all of a line is kept once for each
// of its members, and not for each pair.
type pattern struct {
	// By rank: the bytes that it sends, those that it gets from single ranks, and the lines that it is in.
	sent           []float64
	flows          [][]traffic.Flow
	lines          [][]line
	total, senders float64
}

// line is every stride-th of some ranks, each of which sends so many bytes to each other.
type line struct {
	ranks  []int32
	stride int32
	bytes  float64
}

func newPattern(ranks int) *pattern {
	return &pattern{
		sent:  make([]float64, ranks),
		flows: make([][]traffic.Flow, ranks),
		lines: make([][]line, ranks),
	}
}

// add must be called in the order of the sources.
func (p *pattern) add(src, dst int32, bytes float64) {
	p.sent[src] += bytes
	flows := p.flows[dst]
	if last := len(flows) - 1; last >= 0 && flows[last].First == src {
		flows[last].Weight += bytes
	} else {
		p.flows[dst] = append(flows, traffic.Flow{First: src, End: src + 1, Weight: bytes})
	}
}

func (p *pattern) addLine(src int32, l line) {
	p.lines[src] = append(p.lines[src], l)
	others := (len(l.ranks) - 1) / int(l.stride)
	p.sent[src] += float64(l.bytes * float64(others))
}

func (p *pattern) finish() {
	for _, bytes := range p.sent {
		p.total += bytes
		if bytes > 0 {
			p.senders++
		}
	}
}

// weight returns bytes as a multiple of the mean sender's.
func (p *pattern) weight(bytes float64) float64 { return bytes / (p.total / p.senders) }

func (p *pattern) Sends(src int32) float64 { return p.weight(p.sent[src]) }

func (p *pattern) Into(flows []traffic.Flow, dst int32) []traffic.Flow {
	for _, flow := range p.flows[dst] {
		flow.Weight = p.weight(flow.Weight)
		flows = append(flows, flow)
	}
	for _, l := range p.lines[dst] {
		first := len(flows)
		for i := 0; i < len(l.ranks); i += int(l.stride) {
			switch src := l.ranks[i]; {
			case src == dst:
			case len(flows) > first && flows[len(flows)-1].End == src:
				flows[len(flows)-1].End++
			default:
				flows = append(flows, traffic.Flow{First: src, End: src + 1, Weight: p.weight(l.bytes)})
			}
		}
	}
	return flows
}

// Draw searches all destinations. No engine calls it, since a job that ends sends its own messages.
func (p *pattern) Draw(src int32, bits uint64) (drawn int32) {
	left := random.Fraction(bits) * p.Sends(src)
	for dst := 0; dst < len(p.sent) && left >= 0; dst++ {
		for _, flow := range p.Into(nil, int32(dst)) {
			if flow.First <= src && src < flow.End {
				drawn = int32(dst)
				left -= flow.Weight
			}
		}
	}
	return drawn
}
