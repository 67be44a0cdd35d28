package families

import "github.com/netdse/netdse/simcore/route"

// boardPlace is an accelerator's position along one dimension of a HammingMesh: its board, and its offset there.
type boardPlace struct{ board, offset int32 }

// hammingRouter takes a shortest way along the row and then along the column; if diverse, also the other way about, in
// classes of their own. On a board, a packet that has come from the dimension's switch has a higher class than one that
// may yet go there.
type hammingRouter struct {
	side        int32
	places      [][2]boardPlace // by accelerator, then by dimension
	trees       [2]*subtree     // by dimension; nil where one board spans it
	firstSwitch [2]int32        // by dimension
	diverse     bool
}

// The bits of a packet's state.
const (
	rowFirst route.State = 1 << iota
	columnFirst
	// pastSwitch, shifted left by a dimension, says that the packet has been through that dimension's tree.
	pastSwitch
)

// switchAt returns a switch's dimension, and its number in its line's tree.
func (r *hammingRouter) switchAt(chip int32) (d int, index int32) {
	if chip >= r.firstSwitch[1] {
		d = 1
	}
	return d, (chip - r.firstSwitch[d]) % int32(r.trees[d].chips())
}

// classesPerOrder is 1 where every accelerator is at an edge, so that no route through a switch crosses a board.
func (r *hammingRouter) classesPerOrder() uint8 {
	if r.side <= 2 {
		return 1
	}
	return 2
}

func (r *hammingRouter) Classes(_, _ int32) int {
	if r.diverse {
		return 2 * int(r.classesPerOrder())
	}
	return int(r.classesPerOrder())
}

func (r *hammingRouter) class(d int, state route.State) (class uint8) {
	if state&columnFirst != 0 {
		class = r.classesPerOrder()
	}
	if state&(pastSwitch<<d) != 0 {
		class += r.classesPerOrder() - 1
	}
	return class
}

func (r *hammingRouter) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	there := &r.places[dst]
	if int(chip) >= len(r.places) {
		d, index := r.switchAt(chip)
		return r.fromSwitch(hops, d, index, there[d], state|pastSwitch<<d)
	}
	here := &r.places[chip]
	alongRow := here[0] != there[0]
	alongColumn := here[1] != there[1]
	switch {
	case alongRow && alongColumn && r.diverse && state == 0:
		hops = r.fromBoard(hops, 0, here[0], there[0], rowFirst)
		return r.fromBoard(hops, 1, here[1], there[1], columnFirst)
	case alongRow && (!alongColumn || state&columnFirst == 0):
		return r.fromBoard(hops, 0, here[0], there[0], state)
	}
	return r.fromBoard(hops, 1, here[1], there[1], state)
}

// nearestEdges returns the edges of its board, 0 below and 1 above, to which a place is closest. They differ only in
// the very middle.
func (r *hammingRouter) nearestEdges(p boardPlace) (first, last int32) {
	below := p.offset
	above := r.side - 1 - p.offset
	if below > above {
		first = 1
	}
	if below >= above {
		last = 1
	}
	return first, last
}

// treeIsShorter reports whether the shortest way between two places on one board leads through their line's tree.
func (r *hammingRouter) treeIsShorter(d int, here, there boardPlace) bool {
	const throughSwitch = 2
	toEdge := func(p boardPlace) int32 { return min(p.offset, r.side-1-p.offset) }
	acrossBoard := max(here.offset-there.offset, there.offset-here.offset)
	return r.trees[d] != nil && toEdge(here)+throughSwitch+toEdge(there) < acrossBoard
}

func (r *hammingRouter) fromBoard(hops []route.Hop, d int, here, there boardPlace, state route.State) []route.Hop {
	hop := route.Hop{Port: int32(2 * d), Class: r.class(d, state), State: state}
	if here.board != there.board || r.treeIsShorter(d, here, there) {
		first, last := r.nearestEdges(here)
		hop.Port += first
		hop.Ports = last - first + 1
	} else if there.offset > here.offset {
		hop.Port++
	}
	return append(hops, hop)
}

// fromSwitch heads for the nearest edge of the destination's board. If both are as near, the choice waits for a leaf
// that has them both.
func (r *hammingRouter) fromSwitch(
	hops []route.Hop, d int, index int32, there boardPlace, state route.State,
) []route.Hop {
	t := r.trees[d]
	firstEdge, lastEdge := r.nearestEdges(there)
	first := 2*there.board + firstEdge
	last := 2*there.board + lastEdge
	if t.leafOf(last) != index {
		last = first
	} else if t.leafOf(first) != index {
		first = last
	}
	start := len(hops)
	hops = t.next(hops, index, first, r.diverse)
	for i := start; i < len(hops); i++ {
		hops[i].Ports = hops[i].Width() + last - first
		hops[i].Class = r.class(d, state)
		hops[i].State = state
	}
	return hops
}
