package host

import (
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/traffic"
)

// part is the traffic of a pattern that stays inside hosts, or that which leaves them. A rank's Sends is a fraction of
// that of the whole.
type part struct {
	whole  traffic.Pattern
	hosts  []int32           // by rank
	mates  map[int32][]int32 // by host: its ranks, rising
	sends  []float64
	inside bool
}

// Split divides a pattern into what leaves its host and what does not. The hosts are by rank.
func Split(whole traffic.Pattern, hosts []int32) (outward, inward traffic.Pattern) {
	const rounding = 1e-9
	in := &part{whole: whole, hosts: hosts, mates: map[int32][]int32{}, sends: make([]float64, len(hosts)), inside: true}
	for rank, host := range hosts {
		in.mates[host] = append(in.mates[host], int32(rank))
	}
	var flows []traffic.Flow
	for dst := range hosts {
		flows = in.Into(flows[:0], int32(dst))
		for _, flow := range flows {
			in.sends[flow.First] += flow.Weight
		}
	}
	out := &part{whole: whole, hosts: hosts, mates: in.mates, sends: make([]float64, len(hosts))}
	for rank, inside := range in.sends {
		if all := whole.Sends(int32(rank)); all-inside > rounding*all {
			out.sends[rank] = all - inside
		}
	}
	return out, in
}

func (p *part) Sends(src int32) float64 { return p.sends[src] }

// Draw draws again until the destination is on the right side. A rank needs more tries only as it sends here less
// often.
func (p *part) Draw(src int32, bits uint64) int32 {
	for stream := random.Stream(bits); ; bits = stream.Uint64() {
		if dst := p.whole.Draw(src, bits); (p.hosts[dst] == p.hosts[src]) == p.inside {
			return dst
		}
	}
}

// Into cuts the whole pattern's flows at the ranks of the destination's host, and keeps one side.
func (p *part) Into(flows []traffic.Flow, dst int32) []traffic.Flow {
	start := len(flows)
	flows = p.whole.Into(flows, dst)
	end := len(flows)
	mates := p.mates[p.hosts[dst]]
	for _, flow := range flows[start:end] {
		i, _ := slices.BinarySearch(mates, flow.First)
		for ; i < len(mates) && mates[i] < flow.End; i++ {
			if p.inside {
				flows = append(flows, traffic.Flow{First: mates[i], End: mates[i] + 1, Weight: flow.Weight})
			} else if flow.First < mates[i] {
				flows = append(flows, traffic.Flow{First: flow.First, End: mates[i], Weight: flow.Weight})
			}
			flow.First = mates[i] + 1
		}
		if !p.inside && flow.First < flow.End {
			flows = append(flows, flow)
		}
	}
	return slices.Delete(flows, start, end)
}
