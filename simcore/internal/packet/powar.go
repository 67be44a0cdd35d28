package packet

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/internal/power"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// groups is the state of POWAR.
type groups struct {
	settings *model.Routing
	list     []group
	places   []place // by link
}

type group struct {
	power.Group
	links []int32
}

// place is a link's group, or none, and its position there.
type place struct{ group, position int32 }

func (e *Engine) addGroups(settings *model.Routing) {
	e.groups = &groups{settings: settings, places: slices.Repeat([]place{{group: none}}, len(e.links))}
	for i, members := range e.plan.Groups() {
		var links []int32
		for _, logical := range members {
			for t, cable := e.trunks[logical], int32(0); cable < t.count; cable++ {
				e.groups.places[t.first+cable], links = place{int32(i), int32(len(links))}, append(links, t.first+cable)
			}
		}
		e.groups.list = append(e.groups.list, group{power.NewGroup(int32(len(links)), settings), links})
	}
}

func (e *Engine) selectable(id int32, now unit.Time) bool {
	at := e.groups.places[id]
	if at.group == none {
		return true
	}
	g := &e.groups.list[at.group]
	if now >= g.Due {
		var sent unit.Time
		for _, member := range g.links {
			sent += e.links[member].busy
		}
		g.Review(e.groups.settings, now, sent)
	}
	return at.position < g.Selectable
}

// spare picks among the selectable cables of the hops on offer: of those awake and free the one idle longest, else
// the first that sleeps, else the least loaded. If none is selectable it takes the first, so no packet lacks a way.
func (e *Engine) spare(p *packet, chip int32, now unit.Time) int32 {
	const free, asleep, busy, barred = 0, 1, 2, 3
	hops := e.hops
	if len(hops) > 1 && !e.plan.Tree { // both ways round a ring
		hops[0], hops = routing.Pick(hops, e.streams[chip].Uint64()), hops[:1]
	}
	var best *route.Hop
	bestOut, bestState, bestCost := int32(none), barred+1, math.Inf(1)
	for i := range hops {
		last := e.trunks[e.fabric.Out(chip, hops[i].Port+hops[i].Width()-1)]
		for out, state := e.trunks[e.fabric.Out(chip, hops[i].Port)].first, free; out < last.first+last.count && state != barred; out++ {
			var cost float64
			switch o := &e.links[out]; {
			case !e.selectable(out, now):
				state = barred
			case o.freeAt > now || o.backlog > 0:
				state, cost = busy, e.load(out, now)
			case e.sleepers != nil && e.asleep(out, now):
				state = asleep
			default:
				state, cost = free, float64(o.freeAt)
			}
			if state < bestState || state == bestState && cost < bestCost {
				best, bestOut, bestState, bestCost = &hops[i], out, state, cost
			}
		}
	}
	e.take(p, best, bestOut)
	return bestOut
}
