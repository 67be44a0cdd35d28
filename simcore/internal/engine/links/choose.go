package links

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/policy/sleep"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// Detour returns the intermediate of a new packet under a plan that has detours, or None. UGAL (Singh, 2005)
// compares the queue at the first port of each route, times the route's length.
func (s *Set) Detour(src, dst int32, now unit.Time) int32 {
	chip := s.Fabric.Home(src)
	drawn := random.Below(s.Streams[chip].Uint64(), int32(s.Fabric.Endpoints()))
	if s.Plan.Detour == route.DetourAlways {
		return drawn
	}
	if s.Fabric.Home(dst) == chip {
		return None
	}
	directQueue := s.firstQueue(chip, dst, now)
	if directQueue == 0 {
		return None
	}
	via, direct, around := s.Plan.Weigh(s.Hops, s.Fabric.Owner(src), dst, drawn)
	if s.Fabric.Home(via) == chip || s.Fabric.Home(via) == s.Fabric.Home(dst) ||
		int64(direct)*directQueue <= int64(around)*s.firstQueue(chip, via, now)+s.bias {
		return None
	}
	return via
}

func (s *Set) firstQueue(chip, dst int32, now unit.Time) int64 {
	s.Hops = s.Plan.Router.Next(s.Hops[:0], chip, dst, 0)
	return s.outputs.Queue(s.Fabric.Out(chip, s.Hops[0].Port), now)
}

// groups is the state of POWAR.
type groups struct {
	settings *model.Routing
	list     []group
	places   []place // by cable
}

type group struct {
	*sleep.Group
	cables []int32
}

// place is a cable's group, or None, and its position there.
type place struct{ group, position int32 }

func (s *Set) addGroups(settings *model.Routing, lessons *sleep.Lessons) {
	s.groups = &groups{settings: settings, places: slices.Repeat([]place{{group: None}}, len(s.Logical))}
	for i, members := range s.Plan.Groups() {
		var cables []int32
		for _, link := range members {
			for t, cable := s.Trunks[link], int32(0); cable < t.Count; cable++ {
				s.groups.places[t.First+cable], cables = place{int32(i), int32(len(cables))}, append(cables, t.First+cable)
			}
		}
		s.groups.list = append(s.groups.list, group{lessons.Group(int32(len(cables)), settings), cables})
	}
}

func (s *Set) selectable(id int32, now unit.Time) bool {
	at := s.groups.places[id]
	if at.group == None {
		return true
	}
	g := &s.groups.list[at.group]
	if now >= g.Due {
		var sent unit.Time
		for _, member := range g.cables {
			_, busy, _ := s.outputs.Activity(member)
			sent += busy
		}
		g.Review(s.groups.settings, now, sent)
	}
	return at.position < g.Selectable
}

// Spare is POWAR's choice among the selectable cables of Hops: of those awake and free the one idle longest, else
// the first that sleeps, else the least loaded. If none is selectable it takes the first, so no packet lacks a way.
func (s *Set) Spare(chip int32, now unit.Time) (best *route.Hop, bestOut int32) {
	const free, asleep, busy, barred = 0, 1, 2, 3
	hops := s.Hops
	if len(hops) > 1 && !s.Plan.Tree { // both ways round a ring
		hops[0], hops = routing.Pick(hops, s.Streams[chip].Uint64()), hops[:1]
	}
	bestState, bestCost := barred+1, math.Inf(1)
	for i := range hops {
		last := s.Trunks[s.Fabric.Out(chip, hops[i].Port+hops[i].Width()-1)]
		for out, state := s.Trunks[s.Fabric.Out(chip, hops[i].Port)].First, free; out < last.First+last.Count && state != barred; out++ {
			var cost float64
			switch freeAt, _, wanted := s.outputs.Activity(out); {
			case !s.selectable(out, now):
				state = barred
			case freeAt > now || wanted:
				state, cost = busy, s.outputs.Load(out, now)
			case s.asleep(out, freeAt, now):
				state = asleep
			default:
				state = free
				cost = float64(freeAt)
			}
			if state < bestState || state == bestState && cost < bestCost {
				best = &hops[i]
				bestOut = out
				bestState = state
				bestCost = cost
			}
		}
	}
	return best, bestOut
}

func (s *Set) asleep(id int32, freeAt, now unit.Time) bool {
	return s.Sleeps() && now-freeAt > s.Brief && s.idleFor(id, now) > s.sleepers[s.owner(id)].threshold
}
