package tables

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/simcore/route"
)

// visit is a packet at a chip in one state.
type visit struct {
	chip  int32
	state route.State
}

// survivors finds which routes of a router to one destination are left, by a depth-first search that remembers the
// outcome of each visit.
type survivors struct {
	graph     *graph
	router    route.Router
	dst, home int32
	latest    []int32 // by chip: its last outcome, or none
	outcomes  []outcome
	hops      []route.Hop // a stack, with those of each visit under way
}

type outcome struct {
	visit   visit
	length  int32 // of the shortest route that survives, or none
	sibling int32 // an earlier outcome at the same chip, or none
}

func (r *Repaired) survivorsTo(dst int32) *survivors {
	g := r.graph
	s := &survivors{
		graph:    g,
		router:   r.inner,
		dst:      dst,
		home:     g.fabric.Home(dst),
		latest:   slices.Repeat([]int32{none}, g.chips()),
		outcomes: make([]outcome, 0, g.chips()),
	}
	for _, chip := range r.starts {
		s.length(visit{chip: chip})
	}
	return s
}

// length returns that of the shortest route from a visit which takes no adaptive hop, or none. It follows adaptive hops
// too, so that every visit which a packet can make has an outcome.
func (s *survivors) length(v visit) int32 {
	if v.chip == s.home {
		return 0
	}
	for i := s.latest[v.chip]; i != none; i = s.outcomes[i].sibling {
		if s.outcomes[i].visit.state == v.state {
			return s.outcomes[i].length
		}
	}
	index := len(s.outcomes)
	s.outcomes = append(s.outcomes, outcome{visit: v, length: none, sibling: s.latest[v.chip]})
	s.latest[v.chip] = int32(index)
	start := len(s.hops)
	s.hops = s.router.Next(s.hops, v.chip, s.dst, v.state)
	shortest := int32(none)
	for _, hop := range s.hops[start:] {
		for _, peer := range s.graph.peersOf(v.chip)[hop.Port:][:hop.Width()] {
			if peer == none {
				continue
			}
			rest := s.length(visit{chip: peer, state: hop.State})
			if rest != none && !hop.IsAdaptive() && (shortest == none || rest+1 < shortest) {
				shortest = rest + 1
			}
		}
	}
	s.hops = s.hops[:start]
	s.outcomes[index].length = shortest
	return shortest
}

// goals returns the chips from which a fresh route survives, the nearest first.
func (s *survivors) goals() []goal {
	goals := append(make([]goal, 0, len(s.outcomes)+1), goal{chip: s.home})
	for _, o := range s.outcomes {
		if o.visit.state == 0 && o.length != none {
			goals = append(goals, goal{chip: o.visit.chip, distance: o.length})
		}
	}
	slices.SortFunc(goals, func(a, b goal) int { return cmp.Compare(a.distance, b.distance) })
	return goals
}
