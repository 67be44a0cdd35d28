package tables

import (
	"slices"

	"github.com/netdse/netdse/simcore/route"
)

// A link's phase on a route is twice the number of turns from falling to rising that may follow it, plus one if it
// rises. Phases never grow along a route, and half of one is the link's class.
type phase = uint8

// mostClasses is the most virtual channels that a link can have.
const mostClasses = 64

// before returns the phase of a link that is followed by one of the given phase.
func before(next phase, rises bool) phase {
	if rises {
		return next | 1
	}
	return (next + 1) &^ 1
}

// entry is what a table knows of the way from one chip to its destination: two flags, a distance and a phase that no
// hop from there exceeds.
type entry uint32

const (
	// isGoal marks a chip at which the table's own routes end.
	isGoal entry = 1 << 31
	// hasDeadEnd marks a chip at which another router cannot go on in some state.
	hasDeadEnd entry = 1 << 30
	noWay      entry = hasDeadEnd - 1
	phaseBits        = 8
	entryBytes       = 4
)

func newEntry(distance int32, p phase) entry { return entry(distance)<<phaseBits | entry(p) }

func (e entry) distance() int32 { return int32(e & noWay >> phaseBits) }

func (e entry) phase() phase { return phase(e) }

// goal is a chip at which routes may end, and the distance that then remains.
type goal struct{ chip, distance int32 }

// search finds the shortest ways to one destination that need no more than so many classes.
type search struct {
	*graph
	home    int32
	highest phase
	// table holds the lowest phase with which each chip can do, until spend replaces it.
	table []entry
	most  []phase // by chip: the highest phase of any of its shortest ways
	order []int32 // the chips reached, the nearest first
}

// search goes breadth first from the goals, which must be sorted by distance.
func (g *graph) search(home int32, goals []goal, classes int) *search {
	s := &search{
		graph: g, home: home, highest: phase(2*classes - 1),
		table: slices.Repeat([]entry{noWay}, g.Chips()), most: make([]phase, g.Chips()), order: make([]int32, 0, g.Chips()),
	}
	for _, at := range goals {
		s.table[at.chip] = isGoal | newEntry(at.distance, 0)
	}
	mustFall := g.ancestors(home)
	for distance, done := int32(0), 0; done < len(s.order) || len(goals) > 0; distance++ {
		for ; len(goals) > 0 && goals[0].distance == distance; goals = goals[1:] {
			s.order = append(s.order, goals[0].chip)
		}
		for end := len(s.order); done < end; done++ {
			if chip := s.order[done]; s.passable(chip) {
				s.extend(chip, mustFall)
			}
		}
	}
	return s
}

// ancestors marks the switches between a destination and the top. As long as their routes only fall, every other chip can
// rise to one of them, so a single class always gives every chip a way.
func (g *graph) ancestors(home int32) []bool {
	marked := make([]bool, g.Chips())
	lowest := []int32{home}
	if !g.relays[home] {
		lowest = g.peersOf(home)
	}
	var chains [][]int32
	for _, chip := range lowest {
		var chain []int32
		for ; g.parent != nil && chip != none && g.relays[chip]; chip = g.parent[chip] {
			chain = append(chain, chip)
		}
		if chain != nil {
			chains = append(chains, chain)
		}
	}
	// Of an adapter's chains to one top, only the shortest is sure to be a shortest path.
	slices.SortStableFunc(chains, func(a, b []int32) int { return len(a) - len(b) })
	for _, chain := range chains {
		for i, top := 0, chain[len(chain)-1]; !marked[top]; i++ {
			marked[chain[i]] = true
		}
	}
	return marked
}

func (s *search) passable(chip int32) bool { return s.relays[chip] || chip == s.home }

// extend offers the way from a chip to its neighbours.
func (s *search) extend(chip int32, mustFall []bool) {
	here := s.table[chip]
	falls := s.rises[s.Out(chip, 0):]
	further := here.distance() + 1
	for port, peer := range s.peersOf(chip) {
		if peer == none {
			continue
		}
		known := s.table[peer]
		if known != noWay && known>>phaseBits != entry(further) {
			continue
		}
		s.most[peer] = max(s.most[peer], min(2*mostClasses, before(s.most[chip], !falls[port])))
		least := before(here.phase(), !falls[port])
		if least > s.highest || least > 0 && mustFall[peer] {
			continue
		}
		if known == noWay {
			s.order = append(s.order, peer)
		}
		s.table[peer] = min(known, newEntry(further, least))
	}
}

// classesWanted returns the classes that all shortest ways from the chips with endpoints would take together.
func (s *search) classesWanted() (classes int) {
	for _, host := range s.hosts {
		if s.table[host]&isGoal == 0 {
			classes = max(classes, int(s.most[host])/2+1)
		}
	}
	return classes
}

// spend returns the finished table. Going from the furthest chip inwards, it gives each the highest phase that those
// behind it can afford, so that as many ways as possible stay open. A chip that no route passes is left with no way.
func (s *search) spend() []entry {
	const unused = ^phase(0)
	allowed := slices.Repeat([]phase{unused}, s.Chips())
	for _, host := range s.hosts {
		allowed[host] = s.highest
	}
	for _, chip := range slices.Backward(s.order) {
		here := s.table[chip]
		if here&isGoal != 0 {
			continue
		}
		if allowed[chip] == unused {
			s.table[chip] = noWay
			continue
		}
		rises := s.rises[s.Out(chip, 0):]
		for port, peer := range s.peersOf(chip) {
			if peer == none || s.table[peer].distance() != here.distance()-1 || !s.passable(peer) {
				continue
			}
			if least := before(s.table[peer].phase(), rises[port]); least <= allowed[chip] {
				allowed[peer] = min(allowed[peer], least+(allowed[chip]-least)&^1)
			}
		}
		s.table[chip] = newEntry(here.distance(), allowed[chip])
	}
	return s.table
}

// next appends the hops that a table offers at a chip, with their classes counted from 0.
func (g *graph) next(hops []route.Hop, table []entry, chip, home int32) []route.Hop {
	here := table[chip]
	rises := g.rises[g.Out(chip, 0):]
	start := len(hops)
	nearer := here.distance() - 1
	for port, peer := range g.peersOf(chip) {
		if peer == none || table[peer].distance() != nearer || !g.relays[peer] && peer != home {
			continue
		}
		if p := before(table[peer].phase(), rises[port]); p <= here.phase() {
			hops = appendPort(hops, start, route.Hop{Port: int32(port), Class: p / 2})
		}
	}
	return hops
}

// appendPort appends a hop of one port, or widens the last one if that lies at start or beyond.
func appendPort(hops []route.Hop, start int, hop route.Hop) []route.Hop {
	if len(hops) > start {
		if last := &hops[len(hops)-1]; last.Port+last.Ports == hop.Port && last.Class == hop.Class && last.State == hop.State {
			last.Ports++
			return hops
		}
	}
	hop.Ports = 1
	return append(hops, hop)
}
