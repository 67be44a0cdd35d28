package tables

import "slices"

// goal is a chip at which routes may end, and the distance that then remains.
type goal struct{ chip, distance int32 }

// search finds the shortest ways to one destination that need no more than so many classes.
type search struct {
	graph   *graph
	home    int32
	highest phase // that the classes allow
	// least holds each chip's distance, and the lowest phase with which it can do.
	least table
	most  []phase // by chip: the highest phase of any of its shortest ways
	order []int32 // the chips reached, the nearest first
}

func (g *graph) searchTo(home int32, classes int) *search {
	return g.searchToGoals(home, []goal{{chip: home}}, classes)
}

// searchToGoals goes breadth first from the goals, which must be sorted by distance.
func (g *graph) searchToGoals(home int32, goals []goal, classes int) *search {
	s := &search{
		graph:   g,
		home:    home,
		highest: phase(2*classes - 1),
		least:   slices.Repeat(table{noWay}, g.chips()),
		most:    make([]phase, g.chips()),
		order:   make([]int32, 0, g.chips()),
	}
	for _, at := range goals {
		s.least[at.chip] = isGoal | newEntry(at.distance, 0)
	}
	mustFall := g.ancestors(home)
	done := 0
	for distance := int32(0); done < len(s.order) || len(goals) > 0; distance++ {
		for ; len(goals) > 0 && goals[0].distance == distance; goals = goals[1:] {
			s.order = append(s.order, goals[0].chip)
		}
		for end := len(s.order); done < end; done++ {
			if chip := s.order[done]; s.isPassable(chip) {
				s.extend(chip, mustFall)
			}
		}
	}
	return s
}

// ancestors marks the switches between a destination and the top. As long as their routes only fall, every other chip
// can rise to one of them, so a single class always gives every chip a way.
func (g *graph) ancestors(home int32) []bool {
	marked := make([]bool, g.chips())
	if g.parent == nil {
		return marked
	}
	lowest := []int32{home}
	if !g.relays[home] {
		lowest = g.peersOf(home)
	}
	var chains [][]int32
	for _, chip := range lowest {
		if chip != none && g.relays[chip] {
			chains = append(chains, g.chainToTop(chip))
		}
	}
	// Of an adapter's chains to one top, only the shortest is sure to be a shortest path.
	slices.SortStableFunc(chains, func(a, b []int32) int { return len(a) - len(b) })
	for _, chain := range chains {
		if top := chain[len(chain)-1]; !marked[top] {
			for _, chip := range chain {
				marked[chip] = true
			}
		}
	}
	return marked
}

func (g *graph) chainToTop(chip int32) (chain []int32) {
	for ; chip != none; chip = g.parent[chip] {
		chain = append(chain, chip)
	}
	return chain
}

func (s *search) isPassable(chip int32) bool { return s.graph.relays[chip] || chip == s.home }

// extend offers the way from a chip to its neighbours.
func (s *search) extend(chip int32, mustFall []bool) {
	here := s.least[chip]
	further := here.distance() + 1
	risesToPeer := s.graph.risesFrom(chip)
	for port, peer := range s.graph.peersOf(chip) {
		if peer == none {
			continue
		}
		known := s.least[peer]
		if known != noWay && known>>phaseBits != entry(further) { // it is nearer, or a goal
			continue
		}
		rises := !risesToPeer[port] // the route runs the other way
		s.most[peer] = max(s.most[peer], min(2*mostClasses, phaseBefore(s.most[chip], rises)))
		least := phaseBefore(here.phase(), rises)
		if least > s.highest || least > 0 && mustFall[peer] {
			continue
		}
		if known == noWay {
			s.order = append(s.order, peer)
		}
		s.least[peer] = min(known, newEntry(further, least))
	}
}

// classesWanted returns the classes that all shortest ways from the chips with endpoints would take together.
func (s *search) classesWanted() (classes int) {
	for _, host := range s.graph.hosts {
		if s.least[host]&isGoal == 0 {
			classes = max(classes, int(s.most[host])/2+1)
		}
	}
	return classes
}

// finish returns the table, and leaves nothing of the search but its order. Going from the furthest chip inwards, it
// gives each the highest phase that those behind it can afford, so that as many ways as possible stay open. A chip that
// no route passes is left with no way.
func (s *search) finish() table {
	const unused = ^phase(0)
	g := s.graph
	t := s.least // an entry is replaced only when no chip further out needs it any more
	s.least = nil
	allowed := slices.Repeat([]phase{unused}, g.chips())
	for _, host := range g.hosts {
		allowed[host] = s.highest
	}
	for _, chip := range slices.Backward(s.order) {
		here := t[chip]
		if here&isGoal != 0 {
			continue
		}
		if allowed[chip] == unused {
			t[chip] = noWay
			continue
		}
		rises := g.risesFrom(chip)
		for port, peer := range g.peersOf(chip) {
			if peer == none || t[peer].distance() != here.distance()-1 || !s.isPassable(peer) {
				continue
			}
			if least := phaseBefore(t[peer].phase(), rises[port]); least <= allowed[chip] {
				spareClasses := (allowed[chip] - least) / 2
				allowed[peer] = min(allowed[peer], least+2*spareClasses)
			}
		}
		t[chip] = newEntry(here.distance(), allowed[chip])
	}
	return t
}
