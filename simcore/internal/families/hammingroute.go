package families

import "github.com/netdse/netdse/simcore/route"

// place is an accelerator's position along one dimension of a HammingMesh.
type place struct{ board, at int32 }

// hammingRouter takes a shortest way along the row and then along the column; if diverse, also the other way about, in
// classes of their own. On a board, a packet that has come from the dimension's switch has a higher class than one that
// may yet go there.
type hammingRouter struct {
	side    int32
	places  [][2]place
	lines   [2]subtree // zero where one board spans the dimension
	first   [2]int32   // the first switch of each dimension
	diverse bool
}

// The bits of a packet's state. The last is shifted by the dimension.
const (
	rowFirst route.State = 1 << iota
	columnFirst
	switched
)

// switchAt returns a switch's dimension, and its number in its line's tree.
func (r *hammingRouter) switchAt(chip int32) (d int, index int32) {
	if chip >= r.first[1] {
		d = 1
	}
	return d, (chip - r.first[d]) % int32(r.lines[d].chips())
}

// boardClasses is 1 where every accelerator is at an edge, so that no route through a switch crosses a board.
func (r *hammingRouter) boardClasses() uint8 {
	if r.side <= 2 {
		return 1
	}
	return 2
}

func (r *hammingRouter) Classes(_, _ int32) int {
	if r.diverse {
		return 2 * int(r.boardClasses())
	}
	return int(r.boardClasses())
}

func (r *hammingRouter) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	there := &r.places[dst]
	if int(chip) >= len(r.places) {
		d, index := r.switchAt(chip)
		return r.fromSwitch(hops, d, index, there[d], state|switched<<d)
	}
	here := &r.places[chip]
	row := here[0] != there[0]
	column := here[1] != there[1]
	switch {
	case row && column && r.diverse && state == 0:
		return r.fromBoard(r.fromBoard(hops, 0, here[0], there[0], rowFirst), 1, here[1], there[1], columnFirst)
	case row && (!column || state&columnFirst == 0):
		return r.fromBoard(hops, 0, here[0], there[0], state)
	}
	return r.fromBoard(hops, 1, here[1], there[1], state)
}

func (r *hammingRouter) class(d int, state route.State) (class uint8) {
	if state&columnFirst != 0 {
		class = r.boardClasses()
	}
	if state&(switched<<d) != 0 {
		class += r.boardClasses() - 1
	}
	return class
}

// nearestEdges returns the edges of its board, 0 below and 1 above, to which a place is closest.
func (r *hammingRouter) nearestEdges(p place) (first, last int32) {
	below, above := p.at, r.side-1-p.at
	if below > above {
		first = 1
	}
	if below >= above {
		last = 1
	}
	return first, last
}

func (r *hammingRouter) fromBoard(hops []route.Hop, d int, here, there place, state route.State) []route.Hop {
	const throughSwitch = 2
	toEdge := func(p place) int32 { return min(p.at, r.side-1-p.at) }
	hop := route.Hop{Port: int32(2 * d), Class: r.class(d, state), State: state}
	across := max(here.at-there.at, there.at-here.at)
	if here.board != there.board || r.lines[d].Network != nil && toEdge(here)+throughSwitch+toEdge(there) < across {
		first, last := r.nearestEdges(here)
		hop.Port += first
		hop.Ports = last - first + 1
	} else if there.at > here.at {
		hop.Port++
	}
	return append(hops, hop)
}

func (r *hammingRouter) fromSwitch(hops []route.Hop, d int, index int32, there place, state route.State) []route.Hop {
	line, start := r.lines[d], len(hops)
	first, last := r.nearestEdges(there)
	first = 2*there.board + first
	last = 2*there.board + last
	if line.Fabric.Home(first) != index || line.Fabric.Home(last) != index { // the choice of edge waits for the leaf
		if line.Fabric.Home(last) == index {
			first = last
		}
		last = first
	}
	hops = line.next(hops, index, first, r.diverse)
	for i := start; i < len(hops); i++ {
		hops[i].Ports, hops[i].Class, hops[i].State = hops[i].Width()+last-first, r.class(d, state), state
	}
	return hops
}
