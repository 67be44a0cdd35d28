package twin

import (
	"math/big"

	"github.com/netdse/netdse/simcore/route"
)

// Torus is an nD Twin torus under dimension-order routing. A route's nodes do not depend on the wiring, so one
// count of the turns serves every wiring. Endpoint 2v+c sits on card c of node v.
type Torus struct {
	Sides []int
	Ties  route.Ties
	Order Order
}

// stride returns how far apart the numbers of neighbours in a dimension are.
func (t Torus) stride(d int) int {
	stride := 1
	for _, side := range t.Sides[:d] {
		stride *= side
	}
	return stride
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
	// Total sums the turns of all nodes, and PerNode holds those of each.
	Total   Turns
	PerNode []Turns
}

// NewTally returns an empty tally.
func (t Torus) NewTally() *Tally {
	tally := &Tally{Total: NewTurns(len(t.Sides)), PerNode: make([]Turns, int(t.Nodes()))}
	for node := range tally.PerNode {
		tally.PerNode[node] = NewTurns(len(t.Sides))
	}
	return tally
}

func (tally *Tally) add(node, from, to int, paths float64) {
	tally.Total.Add(from, to, paths)
	tally.PerNode[node].Add(from, to, paths)
}

// Count adds flows to the tally. Of very many that follow no rule it takes a sample.
func (t Torus) Count(tally *Tally, flows Flows) {
	const mostFlows = 1 << 26
	base, listed := flows.Uniform, flows.Listed
	switch {
	case flows.Uniform > 0:
		t.countUniform(tally, flows.Uniform)
	case flows.exceptions < flows.Listed:
		base = flows.Lightest
		listed = flows.exceptions
		t.countCommon(tally, flows.ranksAt(2*len(tally.PerNode)), base)
	}
	stride := 1
	if listed > mostFlows {
		// A stride with a factor in common with a side would see only part of that ring.
		for stride = listed/mostFlows + 1; !big.NewInt(int64(stride)).ProbablyPrime(0) || 2*int(t.Nodes())%stride == 0; {
			stride++
		}
	}
	if listed > 0 {
		for flow := range flows.beyond(base, stride) {
			t.CountFlow(tally, flow)
		}
	}
}

// CountFlow adds one flow between two different endpoints.
func (t Torus) CountFlow(tally *Tally, flow Flow) {
	src := flow.Src
	dst := flow.Dst
	weight := flow.Weight
	node := src / 2
	// A tie splits the path, and the halves meet again at the corner, having entered by opposite ports.
	entries := [2]int{tally.Total.Endpoint(src % 2)}
	entryShare := [2]float64{1}
	turn := func(to int, share float64) {
		for i, from := range entries {
			tally.add(node, from, to, weight*entryShare[i]*share)
		}
	}
	for step := range t.Sides {
		d := t.Order.At(step)
		side, stride := t.Sides[d], t.stride(d)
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
				for hop := 1; hop < length[way]; hop++ {
					tally.PerNode[node+((x+hop*step)%side-x)*stride].Add(port^1, port, weight*share[way])
				}
			}
			node += (y - x) * stride
			entries = [2]int{2*d + 1, 2 * d}
			entryShare = share
		}
	}
	turn(tally.Total.Endpoint(dst%2), 1)
}

// Diameter returns the longest route between endpoints, in links between cards, if every node has one wiring.
func (t Torus) Diameter(m Mask) int {
	var longest [2]int // by the card on which it stands
	for step := range t.Sides {
		d := t.Order.At(step)
		side, before := t.Sides[d], longest
		for way := range 2 {
			hops := side / 2
			leaves := m.Card(2*d + way)
			enters := m.Card(2*d + 1 - way)
			if way == 1 && t.Ties == route.Positive {
				hops = (side - 1) / 2
			}
			longest[enters] = max(longest[enters], max(before[leaves], before[1-leaves]+1)+hops+(hops-1)*(leaves^enters))
		}
	}
	return max(longest[0], longest[1]) + 1
}
