package links

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/internal/policy/sleep"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// groups is the state of POWAR, which uses only as many cables of each group as their load needs.
type groups struct {
	settings *model.Routing
	list     []group
	places   []place // by cable
}

type group struct {
	state  *sleep.Group
	cables []int32
}

// place is a cable's group, or None, and its position there.
type place struct{ group, position int32 }

func (s *Set) addGroups(settings *model.Routing, lessons *sleep.Lessons) {
	g := &groups{settings: settings, places: slices.Repeat([]place{{group: None}}, len(s.linkOf))}
	for i, members := range s.Plan.Groups() {
		var cables []int32
		for _, link := range members {
			for cable := s.trunks[link].First; cable < s.trunks[link].End(); cable++ {
				g.places[cable] = place{group: int32(i), position: int32(len(cables))}
				cables = append(cables, cable)
			}
		}
		g.list = append(g.list, group{state: lessons.Group(int32(len(cables)), settings), cables: cables})
	}
	s.groups = g
}

// selectable reports whether a cable is among those that its group's load needs.
func (s *Set) selectable(cable int32, now unit.Time) bool {
	at := s.groups.places[cable]
	if at.group == None {
		return true
	}
	g := &s.groups.list[at.group]
	if now >= g.state.Due {
		var sent unit.Time
		for _, member := range g.cables {
			_, busy, _ := s.outputs.Activity(member)
			sent += busy
		}
		g.state.Review(s.groups.settings, now, sent)
	}
	return at.position < g.state.Selectable
}

// POWAR ranks the cables on offer by their state. The lowest rank is best.
const (
	rankFree   = 0
	rankAsleep = 1
	rankBusy   = 2
	rankBarred = 3 // not selectable
)

// spare is POWAR's choice among the selectable cables of the hops on offer: of those awake and free the one idle
// longest, else the first that sleeps, else the least loaded. If none is selectable it takes the first, so that no
// packet lacks a way.
func (s *Set) spare(chip int32, now unit.Time) (best Way) {
	hops := s.hops
	if len(hops) > 1 && !s.Plan.Tree { // both ways round a ring
		hops[0] = routing.Pick(hops, s.streams[chip].Uint64())
		hops = hops[:1]
	}
	bestRank := math.MaxInt
	var bestCost float64
	for i := range hops {
		span := s.Span(chip, &hops[i])
		for cable := span.First; cable < span.End(); cable++ {
			rank := rankBarred
			var cost float64
			switch freeAt, _, wanted := s.outputs.Activity(cable); {
			case !s.selectable(cable, now):
			case freeAt > now || wanted:
				rank = rankBusy
				cost = s.outputs.Load(cable, now)
			case s.asleep(cable, freeAt, now):
				rank = rankAsleep
			default:
				rank = rankFree
				cost = float64(freeAt)
			}
			if rank < bestRank || rank == bestRank && cost < bestCost {
				best = Way{Hop: &hops[i], Cable: cable}
				bestRank = rank
				bestCost = cost
			}
			if rank == rankBarred { // and so are those after it
				break
			}
		}
	}
	return best
}
