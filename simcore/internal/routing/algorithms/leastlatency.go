package algorithms

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/heap"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// leastLatency gives each pair of chips the one route with the least sum of link latencies. Among equal routes it
// prefers the chips with low numbers, as BookSim's anynet does, and so it makes no attempt to spread the load.
//
// One class serves if those routes cannot wait for each other in a circle. Otherwise a route takes the next class
// wherever it turns from falling to rising numbers of chips, which a circle must do somewhere.
type leastLatency struct {
	fabric  *fabric.Fabric
	ports   [][]int32 // by chip, and then by the destination's chip
	classes int
}

// The state of a packet is its class, and whether its last hop led to a lower number.
const (
	falling    route.State = 1
	classShift uint        = 1
)

func newLeastLatency(basis route.Basis) (route.Router, error) {
	const (
		mostChips   = 2048
		mostClasses = 64
	)
	f := basis.Fabric
	if f.Chips() > mostChips {
		return nil, fmt.Errorf("its tables are for up to %d switches, and there are %d", mostChips, f.Chips())
	}
	r := &leastLatency{fabric: f, ports: make([][]int32, f.Chips()), classes: 1}
	for chip := range r.ports {
		r.ports[chip] = firstPorts(f, int32(chip))
	}
	if r.hasCircle() {
		r.classes = r.mostTurns() + 1
	}
	if r.classes > mostClasses {
		return nil, fmt.Errorf("it needs %d VCs, and a link can have %d", r.classes, mostClasses)
	}
	return r, nil
}

// firstPorts returns the port by which a chip reaches each other, by Dijkstra's algorithm.
func firstPorts(f *fabric.Fabric, from int32) []int32 {
	ports := make([]int32, f.Chips())
	earliest := slices.Repeat([]unit.Time{unit.Never}, f.Chips())
	earliest[from] = 0
	open := heap.Min[unit.Time, int32]{{Value: from}}
	for len(open) > 0 {
		nearest := open.Pop()
		chip := nearest.Value
		if nearest.Key > earliest[chip] || chip != from && f.Chip(chip).Role == fabric.Adapter {
			continue
		}
		for port := range int32(f.Chip(chip).Ports) {
			link := f.Link(f.Out(chip, port))
			at := nearest.Key + max(1, link.Latency) // links that take no time at all could lead in a loop
			if link.Kind == fabric.Unwired || at >= earliest[link.To] {
				continue
			}
			earliest[link.To] = at
			ports[link.To] = ports[chip]
			if chip == from {
				ports[link.To] = port
			}
			open.Push(heap.Entry[unit.Time, int32]{Key: at, Tie: uint64(link.To), Value: link.To})
		}
	}
	return ports
}

// onward returns the link by which a packet leaves a chip for another.
func (r *leastLatency) onward(chip, home int32) int32 { return r.fabric.Out(chip, r.ports[chip][home]) }

// eachTurn calls visit for each pair of consecutive links of the routes to a chip, from the far end onwards. It stops
// on a route where visit returns false.
func (r *leastLatency) eachTurn(home int32, visit func(in, out int32) bool) {
	f := r.fabric
	for from := range int32(f.Chips()) {
		if from == home || f.Chip(from).Endpoints == 0 || f.Chip(home).Endpoints == 0 {
			continue
		}
		for in := r.onward(from, home); f.Link(in).To != home; {
			out := r.onward(f.Link(in).To, home)
			if !visit(in, out) {
				break
			}
			in = out
		}
	}
}

// hasCircle reports whether the routes could deadlock on one class.
func (r *leastLatency) hasCircle() bool {
	f := r.fabric
	follows := make([][]int32, f.Ports())
	seenFor := slices.Repeat([]int32{-1}, f.Ports())
	for home := range int32(f.Chips()) {
		r.eachTurn(home, func(in, out int32) bool {
			if seenFor[in] == home {
				return false
			}
			seenFor[in] = home
			if !slices.Contains(follows[in], out) {
				follows[in] = append(follows[in], out)
			}
			return true
		})
	}
	successors := func(link int32, to []int32) []int32 { return append(to, follows[link]...) }
	return routing.FindCycle(len(follows), successors) != nil
}

// mostTurns returns how often a route turns from falling to rising numbers, at most.
func (r *leastLatency) mostTurns() (most int) {
	f := r.fabric
	before := make([]int, f.Ports()) // the most turns that a route has made when it takes a link
	for home := range int32(f.Chips()) {
		for chip := range int32(f.Chips()) {
			if chip != home {
				before[r.onward(chip, home)] = 0
			}
		}
		r.eachTurn(home, func(in, out int32) bool {
			turns := before[in]
			if l := f.Link(out); l.From < f.Link(in).From && l.From < l.To {
				turns++
			}
			before[out] = max(before[out], turns)
			most = max(most, turns)
			return true
		})
	}
	return most
}

func (r *leastLatency) RoutesByChip() bool { return true }

func (r *leastLatency) Classes(_, _ int32) int { return r.classes }

func (r *leastLatency) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	hop := route.Hop{Port: r.ports[chip][r.fabric.Home(dst)]}
	if r.classes == 1 {
		return append(hops, hop)
	}
	class := state >> classShift
	if r.fabric.Link(r.fabric.Out(chip, hop.Port)).To < chip {
		hop.State = falling
	} else if state&falling != 0 {
		class++
	}
	hop.State |= class << classShift
	hop.Class = uint8(class)
	return append(hops, hop)
}
