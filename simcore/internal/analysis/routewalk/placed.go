package routewalk

import (
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing/tables"
	"github.com/netdse/netdse/simcore/traffic"
)

// placed is a demand seen chip by chip.
type placed struct {
	traffic.Demand
	fabric   *fabric.Fabric
	hosts    []int32   // the chips that have endpoints
	rank     []int32   // by endpoint: its first, or -1
	nextRank []int32   // by rank: another at the same endpoint, or -1
	runEnd   []int32   // by rank: the next rank on another chip
	run      []int32   // by rank: how many runs of ranks on one chip come before its own
	sentBy   []float64 // by chip
	received []float64 // by endpoint
	flows    int
	buffer   []traffic.Flow
}

func newPlaced(f *fabric.Fabric, demand traffic.Demand) *placed {
	p := &placed{
		Demand: demand, fabric: f, hosts: tables.HostChips(f), rank: make([]int32, f.Endpoints()), runEnd: make([]int32, len(demand.Endpoint)),
		nextRank: make([]int32, len(demand.Endpoint)), sentBy: make([]float64, f.Chips()), received: make([]float64, f.Endpoints()),
	}
	for e := range p.rank {
		p.rank[e] = -1
	}
	for rank := int32(len(p.runEnd)) - 1; rank >= 0; rank-- {
		e := p.Endpoint[rank]
		p.rank[e], p.nextRank[rank], p.runEnd[rank] = rank, p.rank[e], rank+1
		if int(rank)+1 < len(p.runEnd) && f.Home(p.Endpoint[rank+1]) == f.Home(e) {
			p.runEnd[rank] = p.runEnd[rank+1]
		}
		p.sentBy[f.Home(e)] += p.Pattern.Sends(rank)
		p.buffer = p.Pattern.Into(p.buffer[:0], rank)
		for _, flow := range p.buffer {
			p.received[e] += flow.Weight * float64(flow.End-flow.First)
			p.flows += int(flow.End - flow.First)
		}
	}
	p.run = make([]int32, len(p.runEnd))
	for rank := 1; rank < len(p.run); rank++ {
		p.run[rank] = p.run[rank-1]
		if p.runEnd[rank] != p.runEnd[rank-1] {
			p.run[rank]++
		}
	}
	return p
}

// into adds to each chip what it sends to the endpoints first to end-1.
func (p *placed) into(offered []float64, first, end int32) {
	p.buffer = p.flowsInto(p.buffer[:0], first, end)
	for _, flow := range flattened(p.buffer, len(p.Endpoint)) {
		for rank := flow.First; rank < flow.End; rank = p.runEnd[rank] {
			offered[p.fabric.Home(p.Endpoint[rank])] += float64(flow.Weight * float64(min(p.runEnd[rank], flow.End)-rank))
		}
	}
}

// eachSource is into for traffic that comes from few chips. It may name a chip several times.
func (p *placed) eachSource(first, end int32, sends func(chip int32, flow float64)) {
	p.buffer = p.flowsInto(p.buffer[:0], first, end)
	for _, flow := range p.buffer {
		for rank := flow.First; rank < flow.End; rank = p.runEnd[rank] {
			sends(p.fabric.Home(p.Endpoint[rank]), float64(flow.Weight*float64(min(p.runEnd[rank], flow.End)-rank)))
		}
	}
}

// flowsInto appends the flows to the endpoints first to end-1.
func (p *placed) flowsInto(flows []traffic.Flow, first, end int32) []traffic.Flow {
	for _, dst := range p.rank[first:end] {
		for ; dst >= 0; dst = p.nextRank[dst] {
			// Neighbouring destinations often hear from the same ranks, who then need to be visited only once.
			known := len(flows)
			flows = p.Pattern.Into(flows, dst)
			if len(flows) == known+1 && known > 0 && flows[known].First == flows[known-1].First && flows[known].End == flows[known-1].End {
				flows[known-1].Weight += flows[known].Weight
				flows = flows[:known]
			}
		}
	}
	return flows
}

// flattened returns flows that do not overlap, where that saves much time: on a large machine, if a few cover the ranks
// many times over.
func flattened(flows []traffic.Flow, ranks int) []traffic.Flow {
	const worthwhile = 1 << 18
	covered := 0
	for _, flow := range flows {
		covered += int(flow.End - flow.First)
	}
	if covered < max(worthwhile, 2*ranks) || len(flows)*len(flows) > ranks {
		return flows
	}
	var bounds []int32
	for _, flow := range flows {
		bounds = append(bounds, flow.First, flow.End)
	}
	slices.Sort(bounds)
	bounds = slices.Compact(bounds)
	flat := make([]traffic.Flow, len(bounds)-1)
	for i := range flat {
		flat[i].First = bounds[i]
		flat[i].End = bounds[i+1]
		for _, flow := range flows {
			if flow.First <= bounds[i] && bounds[i] < flow.End {
				flat[i].Weight += flow.Weight
			}
		}
	}
	return flat
}

// atEndpoints returns loads that hold only the injection and ejection links, which no routing changes.
func (p *placed) atEndpoints() Loads {
	links := make([]float64, p.fabric.Links())
	for rank, e := range p.Endpoint {
		links[p.fabric.Injection(e)] += p.Pattern.Sends(int32(rank))
		links[p.fabric.Ejection(e)] = p.received[e]
	}
	return Loads{Links: links}
}
