package twin

import (
	"math"

	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
)

// Torus is an nD Twin torus under dimension-order routing. A route's nodes do not depend on the wiring, so one
// count of the turns serves every wiring. Endpoint 2v+c sits on card c of node v.
type Torus struct {
	Sides []int
	Ties  route.Ties
}

// Nodes returns the number of nodes.
func (t Torus) Nodes() float64 {
	nodes := 1.0
	for _, side := range t.Sides {
		nodes *= float64(side)
	}
	return nodes
}

// ways returns the share of the paths from x to y that rises and that falls, and the length of each way.
func (t Torus) ways(x, y, side int) (share [2]float64, length [2]int) {
	rising, falling := t.Ties.Ways(int32(x), int32(y), int32(side))
	switch {
	case rising && falling:
		share = [2]float64{0.5, 0.5}
	case rising:
		share[0] = 1
	default:
		share[1] = 1
	}
	return share, [2]int{(y - x + side) % side, (x - y + side) % side}
}

// Tally holds the paths of one or more demands.
type Tally struct {
	// Total sums the turns of all nodes. PerNode, unless nil, holds those of each.
	Total   Turns
	PerNode []Turns
}

// NewTally returns an empty tally, with or without the turns of each node.
func (t Torus) NewTally(perNode bool) *Tally {
	tally := &Tally{Total: NewTurns(len(t.Sides))}
	if perNode {
		tally.PerNode = make([]Turns, int(t.Nodes()))
		for node := range tally.PerNode {
			tally.PerNode[node] = NewTurns(len(t.Sides))
		}
	}
	return tally
}

func (tally *Tally) add(node, from, to int, paths float64) {
	tally.Total.Add(from, to, paths)
	if tally.PerNode != nil {
		tally.PerNode[node].Add(from, to, paths)
	}
}

// Count adds a demand to the tally, each flow multiplied by scale.
func (t Torus) Count(tally *Tally, demand traffic.Demand, scale float64) {
	if weight, ok := uniformWeight(demand); ok && float64(len(demand.Endpoint)) == 2*t.Nodes() {
		t.CountUniform(tally, weight*scale)
		return
	}
	var flows []traffic.Flow
	for rank, dst := range demand.Endpoint {
		flows = demand.Pattern.Into(flows[:0], int32(rank))
		for _, flow := range flows {
			for _, src := range demand.Endpoint[flow.First:flow.End] {
				t.countFlow(tally, int(src), int(dst), flow.Weight*scale)
			}
		}
	}
}

// uniformWeight returns the weight of every flow, if there is one and the same between any two ranks.
func uniformWeight(demand traffic.Demand) (weight float64, uniform bool) {
	var flows []traffic.Flow
	ranks := int32(len(demand.Endpoint))
	for dst := range ranks {
		flows = demand.Pattern.Into(flows[:0], dst)
		var next int32
		for _, flow := range flows {
			if weight == 0 {
				weight = flow.Weight
			}
			if next == dst && flow.First > dst {
				next++
			}
			if flow.First != next || math.Abs(flow.Weight-weight) > 1e-12*weight {
				return 0, false
			}
			next = flow.End
		}
		if next != ranks && (next != dst || dst != ranks-1) {
			return 0, false
		}
	}
	return weight, true
}

func (t Torus) countFlow(tally *Tally, src, dst int, weight float64) {
	if src == dst {
		return
	}
	node, stride := src/2, 1
	// A tie splits the path, and the halves meet again at the corner, having entered by opposite ports.
	entries, entryShare := [2]int{tally.Total.Endpoint(src % 2)}, [2]float64{1}
	turn := func(to int, share float64) {
		for i, from := range entries {
			tally.add(node, from, to, weight*entryShare[i]*share)
		}
	}
	for d, side := range t.Sides {
		x, y := node/stride%side, dst/2/stride%side
		if x != y {
			share, length := t.ways(x, y, side)
			for way, step := range [2]int{1, side - 1} {
				if share[way] == 0 {
					continue
				}
				port := 2*d + way
				turn(port, share[way])
				tally.Total.Add(port^1, port, weight*share[way]*float64(length[way]-1))
				for hop := 1; tally.PerNode != nil && hop < length[way]; hop++ {
					tally.PerNode[node+((x+hop*step)%side-x)*stride].Add(port^1, port, weight*share[way])
				}
			}
			node, entries, entryShare = node+(y-x)*stride, [2]int{2*d + 1, 2 * d}, share
		}
		stride *= side
	}
	turn(tally.Total.Endpoint(dst%2), 1)
}

// BestPerNode returns each node's best wiring and the crossings that remain. This is the exact optimum, since a
// node's crossings depend on its own wiring alone. A node keeps the best single wiring unless it gains by
// another.
func (tally *Tally) BestPerNode() (masks []Mask, crossings float64) {
	single, _ := tally.Total.Best()
	masks = make([]Mask, len(tally.PerNode))
	for node, turns := range tally.PerNode {
		mask, fewest := turns.Best()
		if !Less(fewest, turns.Cross(single).Total()) {
			mask = single
		}
		masks[node], crossings = mask, crossings+fewest
	}
	return masks, crossings
}
