package routedraw

import (
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/traffic"
)

// mostTableWork is the most links that a router may look at to make its tables for all destinations. Beyond it a sample
// leads to only a few destinations.
const mostTableWork = 3 << 29

// Sample visits about count routes that together stand for a demand. It reports whether they are all that there are.
// Where each destination needs a table that takes long to make, the routes lead to only a few.
func (d *Drawer) Sample(demand traffic.Demand, count int, visit func(*Route)) (complete bool) {
	receivers := AllRanks(demand)
	if routing.TablesOf(d.plan.Router).Work > mostTableWork {
		receivers = d.keepToFewDestinations(demand)
	}
	pairs, total := Volume(demand, receivers)
	switch {
	case pairs == 0:
		return true
	case pairs <= count:
		return d.everyPair(demand, receivers, count/pairs, visit) && d.vias == nil
	}
	d.Stratified(demand, receivers, total/float64(count), visit)
	return false
}

// AllRanks lists the ranks of a demand.
func AllRanks(demand traffic.Demand) []int32 {
	ranks := make([]int32, len(demand.Endpoint))
	for rank := range ranks {
		ranks[rank] = int32(rank)
	}
	return ranks
}

// keepToFewDestinations returns an even spread of the ranks that receive, in rising order. Detours then go only by way
// of these too.
func (d *Drawer) keepToFewDestinations(demand traffic.Demand) (receivers []int32) {
	const few = 24
	ranks := len(demand.Endpoint)
	stride := random.Stride(ranks)
	d.vias = nil
	for i := 0; i < ranks && len(receivers) < few; i++ {
		if rank := int32(i * stride % ranks); len(demand.Pattern.Into(nil, rank)) > 0 {
			receivers = append(receivers, rank)
			d.vias = append(d.vias, demand.Endpoint[rank])
		}
	}
	slices.Sort(receivers)
	return receivers
}

// Volume returns the number of pairs that send to some ranks, and the sum of their traffic.
func Volume(demand traffic.Demand, receivers []int32) (pairs int, total float64) {
	var flows []traffic.Flow
	for _, rank := range receivers {
		flows = demand.Pattern.Into(flows[:0], rank)
		for _, flow := range flows {
			pairs += int(flow.End - flow.First)
			total += float64(flow.Weight * float64(flow.End-flow.First))
		}
	}
	return pairs, total
}

// everyPair draws so many routes for each pair that has a choice of them, and reports whether none had.
func (d *Drawer) everyPair(demand traffic.Demand, receivers []int32, draws int, visit func(*Route)) (complete bool) {
	complete = true
	var flows []traffic.Flow
	for _, rank := range receivers {
		dst := demand.Endpoint[rank]
		flows = demand.Pattern.Into(flows[:0], rank)
		for _, flow := range flows {
			for _, src := range demand.Endpoint[flow.First:flow.End] {
				r := d.Draw(src, dst)
				if r.Shared == len(r.Links) {
					r.Weight = flow.Weight
					visit(r)
					continue
				}
				complete = false
				r.Weight = flow.Weight / float64(draws)
				for range draws {
					visit(d.Draw(src, dst))
				}
			}
		}
	}
	return complete
}

// Stratified lays the traffic to some ranks end to end, cuts it into strata of the given weight, and visits one random
// route from each. Every pair thus gets its due number of routes, give or take two.
func (d *Drawer) Stratified(demand traffic.Demand, receivers []int32, weight float64, visit func(*Route)) {
	d.route.Weight = weight
	var flows []traffic.Flow
	var flowStart, stratum float64
	point := weight * random.Fraction(d.stream.Uint64())
	for _, rank := range receivers {
		flows = demand.Pattern.Into(flows[:0], rank)
		for _, flow := range flows {
			flowEnd := flowStart + float64(flow.Weight*float64(flow.End-flow.First))
			for point < flowEnd {
				sender := min(flow.First+int32((point-flowStart)/flow.Weight), flow.End-1)
				visit(d.Draw(demand.Endpoint[sender], demand.Endpoint[rank]))
				stratum++
				point = weight * (stratum + random.Fraction(d.stream.Uint64()))
			}
			flowStart = flowEnd
		}
	}
}
