package twin

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/traffic"
)

// Flows is a demand in two parts: an equal flow between every two endpoints, which can be counted without being
// listed, and the rest.
type Flows struct {
	// Uniform is the weight of the first part's flows, and Lightest the least whole weight of any flow.
	Uniform, Lightest float64
	// Listed is the number of flows in the rest.
	Listed int

	// exceptions counts the pairs of ranks that have another weight than Lightest, or none.
	exceptions int
	demand     traffic.Demand
	scale      float64
}

// Flow is traffic from one endpoint to another.
type Flow struct {
	Src, Dst int
	Weight   float64
}

// NewFlows takes a demand on a machine of so many endpoints apart. What an endpoint sends itself is left out.
func NewFlows(demand traffic.Demand, endpoints int) Flows {
	f := Flows{demand: demand, scale: 1, Lightest: math.Inf(1)}
	pairs := 0
	for run := range f.sending() {
		f.Lightest = min(f.Lightest, run.Weight)
		pairs += int(run.End - run.First)
	}
	ranks := len(demand.Endpoint)
	f.exceptions = ranks*(ranks-1) - pairs
	if f.exceptions == 0 && f.oneRankAtEach(endpoints) {
		f.Uniform = f.Lightest
	}
	for run := range f.sending() {
		if Less(f.Uniform, run.Weight) {
			f.Listed += int(run.End - run.First)
		}
		if Less(f.Lightest, run.Weight) {
			f.exceptions += int(run.End - run.First)
		}
	}
	return f
}

// Times returns the flows with every weight multiplied.
func (f Flows) Times(factor float64) Flows {
	f.Uniform *= factor
	f.Lightest *= factor
	f.scale *= factor
	return f
}

// ranksAt returns how many ranks sit at each of so many endpoints.
func (f Flows) ranksAt(endpoints int) []float64 {
	counts := make([]float64, endpoints)
	for _, endpoint := range f.demand.Endpoint {
		counts[endpoint]++
	}
	return counts
}

func (f Flows) oneRankAtEach(endpoints int) bool {
	return !slices.ContainsFunc(f.ranksAt(endpoints), func(count float64) bool { return count != 1 })
}

// Rest yields the listed flows into every stride-th rank, scaled up to stand for all.
func (f Flows) Rest(stride int) iter.Seq[Flow] {
	if f.Listed == 0 {
		return func(func(Flow) bool) {}
	}
	return f.beyond(f.Uniform, stride)
}

// beyond is Rest for what each pair of ranks has beyond a base, which is negative if it has no flow.
func (f Flows) beyond(base float64, stride int) iter.Seq[Flow] {
	return func(yield func(Flow) bool) {
		endpoint := f.demand.Endpoint
		for dst, run := range f.spans(stride) {
			if !Less(base, run.Weight) && !Less(run.Weight, base) {
				continue
			}
			weight := (run.Weight - base) * float64(stride)
			for _, src := range endpoint[run.First:run.End] {
				if src == endpoint[dst] {
					continue
				}
				if !yield(Flow{Src: int(src), Dst: int(endpoint[dst]), Weight: weight}) {
					return
				}
			}
		}
	}
}

// sending yields the runs of spans in which the ranks send something.
func (f Flows) sending() iter.Seq[traffic.Flow] {
	return func(yield func(traffic.Flow) bool) {
		for _, run := range f.spans(1) {
			if run.Weight > 0 && !yield(run) {
				return
			}
		}
	}
}

// spans yields every stride-th rank as a destination, with all other ranks as its sources. These come in runs of one
// weight that do not overlap, as a pattern's own may.
func (f Flows) spans(stride int) iter.Seq2[int32, traffic.Flow] {
	return func(yield func(int32, traffic.Flow) bool) {
		ranks := int32(len(f.demand.Endpoint))
		var flows []traffic.Flow
		var edges []edge
		for dst := int32(0); dst < ranks; dst += int32(stride) {
			flows = f.demand.Pattern.Into(flows[:0], dst)
			edges = appendEdges(edges[:0], flows, dst, ranks)
			var open int32
			var weight float64
			for i, e := range edges[:len(edges)-1] {
				open += e.opens
				weight += e.weight
				if open == 0 {
					weight = 0 // and not what rounding has left
				}
				end := edges[i+1].at
				if end == e.at || e.at == dst {
					continue
				}
				if !yield(dst, traffic.Flow{First: e.at, End: end, Weight: weight * f.scale}) {
					return
				}
			}
		}
	}
}

// edge is a rank at which a run ends and the next begins.
type edge struct {
	at int32
	// opens is 1 where a flow begins and -1 where it ends, and weight is the change that this makes.
	opens  int32
	weight float64
}

// appendEdges gives an empty list the edges of the flows, of the destination and of all ranks, in order.
func appendEdges(edges []edge, flows []traffic.Flow, dst, ranks int32) []edge {
	edges = append(edges, edge{at: dst}, edge{at: dst + 1}, edge{at: 0}, edge{at: ranks})
	for _, flow := range flows {
		if flow.Weight > 0 {
			edges = append(edges, edge{at: flow.First, opens: 1, weight: flow.Weight})
			edges = append(edges, edge{at: flow.End, opens: -1, weight: -flow.Weight})
		}
	}
	slices.SortFunc(edges, func(a, b edge) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.opens, b.opens))
	})
	return edges
}
