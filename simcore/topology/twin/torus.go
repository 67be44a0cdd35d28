package twin

import (
	"math/big"

	"github.com/netdse/netdse/simcore/route"
)

// Torus is an nD Twin torus under dimension-order routing. A route's nodes do not depend on the wiring, so one
// count of the turns serves every wiring. Endpoint 2v+c sits on card c of node v.
type Torus struct {
	// Sides gives the nodes in a ring of each dimension. Dimension 0 varies fastest in the numbers of the nodes.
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
	// Every pair of ranks has the base weight, which is counted ring by ring. The listed flows differ from it.
	base := flows.Uniform
	listed := flows.Listed
	switch {
	case flows.Uniform > 0:
		t.countUniform(tally, flows.Uniform)
	case flows.exceptions < flows.Listed:
		base = flows.Lightest
		listed = flows.exceptions
		t.countCommon(tally, flows.ranksAt(2*len(tally.PerNode)), base)
	}
	if listed > 0 {
		for flow := range flows.beyond(base, t.samplingStride(listed)) {
			t.CountFlow(tally, flow)
		}
	}
}

// samplingStride returns how far apart the destinations lie that stand for all, given so many flows.
func (t Torus) samplingStride(flows int) int {
	const mostFlows = 1 << 26
	if flows <= mostFlows {
		return 1
	}
	// A stride with a factor in common with a side would see only part of that ring.
	endpoints := 2 * int(t.Nodes())
	stride := flows/mostFlows + 1
	for !big.NewInt(int64(stride)).ProbablyPrime(0) || endpoints%stride == 0 {
		stride++
	}
	return stride
}

// CountFlow adds one flow between two different endpoints.
func (t Torus) CountFlow(tally *Tally, flow Flow) {
	node := flow.Src / 2
	// A tie splits the path, and the halves meet again at the corner, having entered by opposite ports.
	entries := [2]int{tally.Total.Endpoint(flow.Src % 2)}
	entryShare := [2]float64{1}
	turn := func(to int, share float64) {
		for i, from := range entries {
			tally.add(node, from, to, flow.Weight*entryShare[i]*share)
		}
	}
	for step := range t.Sides {
		d := t.Order.At(step)
		side := t.Sides[d]
		stride := t.stride(d)
		x := node / stride % side
		y := flow.Dst / 2 / stride % side
		if x == y {
			continue
		}
		share, length := t.ways(x, y, side)
		for way, advance := range [2]int{1, side - 1} {
			if share[way] == 0 {
				continue
			}
			exit := 2*d + way
			turn(exit, share[way])
			tally.Total.Add(opposite(exit), exit, flow.Weight*share[way]*float64(length[way]-1))
			for hop := 1; hop < length[way]; hop++ {
				passed := node + ((x+hop*advance)%side-x)*stride
				tally.PerNode[passed].Add(opposite(exit), exit, flow.Weight*share[way])
			}
		}
		node += (y - x) * stride
		entries = [2]int{2*d + 1, 2 * d}
		entryShare = share
	}
	turn(tally.Total.Endpoint(flow.Dst%2), 1)
}

// Diameter returns the longest route between endpoints, in links between cards, if every node has one wiring.
func (t Torus) Diameter(m Mask) int {
	var longest [2]int // by the card on which it stands
	for step := range t.Sides {
		d := t.Order.At(step)
		side := t.Sides[d]
		before := longest
		for way := range 2 {
			hops := side / 2
			leaves := m.Card(2*d + way)
			enters := m.Card(2*d + 1 - way)
			if way == 1 && t.Ties == route.Positive {
				hops = (side - 1) / 2
			}
			toTheExit := max(before[leaves], before[1-leaves]+1)
			crossings := (hops - 1) * (leaves ^ enters) // in the nodes that it passes through
			longest[enters] = max(longest[enters], toTheExit+hops+crossings)
		}
	}
	return max(longest[0], longest[1]) + 1
}
