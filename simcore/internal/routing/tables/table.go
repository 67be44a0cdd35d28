package tables

import "github.com/netdse/netdse/simcore/route"

// mostClasses is the most virtual channels that a link can have.
const mostClasses = 64

// A link's phase on a route is twice the number of turns from falling to rising that may follow it, plus one if it
// rises. Phases never grow along a route, and half of one is the link's class. So within a class a route rises and then
// falls, and it moves only to lower classes.
type phase = uint8

// phaseBefore returns the lowest phase of a link that is followed by one of the given phase.
func phaseBefore(next phase, rises bool) phase {
	if rises {
		return next | 1
	}
	return (next + 1) &^ 1
}

// table holds the ways to one destination, by chip. It lists no ports: a hop is on offer if it leads to a chip that is
// one link nearer, within the phase of the chip that it leaves.
type table []entry

// entry is what a table knows of one chip: two flags, a distance and a phase that no hop from there exceeds.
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

// next appends the hops that a table offers at a chip, with their classes counted from 0.
func (g *graph) next(hops []route.Hop, t table, chip, home int32) []route.Hop {
	here := t[chip]
	rises := g.risesFrom(chip)
	start := len(hops)
	nearer := here.distance() - 1
	for port, peer := range g.peersOf(chip) {
		if peer == none || t[peer].distance() != nearer || !g.relays[peer] && peer != home {
			continue
		}
		if p := phaseBefore(t[peer].phase(), rises[port]); p <= here.phase() {
			hops = appendPort(hops, start, route.Hop{Port: int32(port), Class: p / 2})
		}
	}
	return hops
}

// appendPort appends a hop of one port, or widens the last one if that lies at start or beyond and ends just before it.
func appendPort(hops []route.Hop, start int, hop route.Hop) []route.Hop {
	if len(hops) > start {
		last := &hops[len(hops)-1]
		if last.Port+last.Ports == hop.Port && last.Class == hop.Class && last.State == hop.State {
			last.Ports++
			return hops
		}
	}
	hop.Ports = 1
	return append(hops, hop)
}

// dropBetween removes the hops from start to end-1. A router that rewrites another's hops appends its own after them
// and then drops them, so that it needs no buffer of its own.
func dropBetween(hops []route.Hop, start, end int) []route.Hop {
	return append(hops[:start], hops[end:]...)
}
