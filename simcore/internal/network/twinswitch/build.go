package twinswitch

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/topology/twin"
)

// Build returns the network in which chips 2s and 2s+1 stand for switch s, and the splits that it has.
func (p *Plan) Build(whole *topology.Network) (*topology.Network, string, error) {
	t, splits := newTree(whole.Fabric), p.splits
	if splits == nil {
		for _, turns := range t.turns(whole.Minimal, p.Ports) {
			if p.SeeksBest() {
				splits = append(splits, twin.NewSwitchContest([]twin.Turns{turns}, 0).BestSplit())
			} else {
				splits = append(splits, turns.Extreme(p.aim))
			}
		}
	}
	w := &wiring{whole: t.Fabric, places: make([]place, t.Ports()), internal: make([]int32, 2*t.Chips())}
	chipOf := func(link int32) int32 {
		from := t.Link(link).From
		return 2*from + int32(splits[t.stage[from]][t.port[link]])
	}
	for link := range int32(t.Ports()) {
		if t.Link(link).Kind != fabric.Unwired {
			chip := chipOf(link)
			w.places[link] = place{chip: chip, port: w.internal[chip], rises: t.rises(link)}
			w.internal[chip]++
		}
	}
	b := fabric.NewBuilder(len(w.internal), func(chip int) fabric.Chip {
		return fabric.Chip{Ports: int(w.internal[chip]) + 1, Endpoints: t.Chip(int32(chip/2)).Endpoints * (1 - chip%2)}
	})
	for e := range t.Endpoints() {
		b.Attach(e, int(chipOf(t.Ejection(int32(e)))))
	}
	tiers := t.Tiers()
	for link, near := range w.places {
		if l := t.Link(int32(link)); l.Kind != fabric.Unwired && int32(link) < l.Reverse {
			far := w.places[l.Reverse]
			b.Connect(fabric.Port{Chip: int(near.chip), Port: int(near.port)}, fabric.Port{Chip: int(far.chip), Port: int(far.port)}, tiers[l.Tier])
		}
	}
	for chip := 0; chip < len(w.internal); chip += 2 {
		b.ConnectInside(fabric.Port{Chip: chip, Port: int(w.internal[chip])}, fabric.Port{Chip: chip + 1, Port: int(w.internal[chip+1])}, Tier)
	}
	f, err := b.Fabric()
	network := &topology.Network{Fabric: f, Minimal: router{w, whole.Minimal}}
	if whole.Diverse != nil {
		network.Diverse = router{w, whole.Diverse}
	}
	return network, spell(splits), err
}

type wiring struct {
	whole    *fabric.Fabric
	places   []place // by link of the whole switches
	internal []int32 // by chip: the port of the internal link, which is its last
}

// place is where a switch's port is.
type place struct {
	chip, port int32
	rises      bool
}

// The classes of the internal link. Were there one, a falling packet could wait behind a rising one, and close a cycle.
const (
	toRise = iota
	toFall
	internalClasses
)

// router takes the routes of the whole switches. A packet crosses only if its own chip has none of the ports on offer.
type router struct {
	*wiring
	inner route.Router
}

func (r router) RoutesByChip() bool {
	byChip, ok := r.inner.(route.ChipRouter)
	return ok && byChip.RoutesByChip()
}

func (r router) Classes(chip, port int32) int {
	if port == r.internal[chip] {
		return internalClasses
	}
	first := r.whole.Out(chip/2, 0)
	for own, p := range r.places[first:r.whole.Out(chip/2+1, 0)] {
		if p.chip == chip && p.port == port {
			return r.inner.Classes(chip/2, int32(own))
		}
	}
	return 1
}

func (r router) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	crossing := route.Hop{Port: r.internal[chip], State: state, Class: toFall}
	if r.whole.Home(dst) == chip/2 {
		return append(hops, crossing)
	}
	start := len(hops)
	offered := r.inner.Next(hops, chip/2, dst, state)
	hops = offered[:start]
	for _, hop := range offered[start:] {
		// A chip's ports keep their order, so its share of a run of ports is a run.
		run := r.places[r.whole.Out(chip/2, hop.Port):][:hop.Width()]
		hop.Ports = 0
		for _, p := range run {
			if p.chip == chip {
				hop.Ports++
				if hop.Ports == 1 {
					hop.Port = p.port
				}
			} else if p.rises {
				crossing.Class = toRise
			}
		}
		if hop.Ports > 0 {
			hops = append(hops, hop)
		}
	}
	if len(hops) == start {
		return append(hops, crossing)
	}
	return hops
}
