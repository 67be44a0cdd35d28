package twinswitch

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/topology/twin"
)

// Build returns the network in which chips 2s and 2s+1 stand for switch s of a tree, and the splits that it has, as
// String writes them.
func (p *Partition) Build(whole *topology.Network) (_ *topology.Network, splits string, err error) {
	t := newTree(whole.Fabric)
	w := newWiring(t, p.splitsFor(t, whole.Minimal))
	f, err := w.build()
	network := &topology.Network{Fabric: f, Minimal: router{wiring: w, whole: whole.Minimal}}
	if whole.Diverse != nil {
		network.Diverse = router{wiring: w, whole: whole.Diverse}
	}
	return network, formatSplits(w.splits), err
}

// wiring says where the ports of the whole switches have gone.
type wiring struct {
	tree         *tree
	splits       []twin.Split // by stage
	places       []place      // by link of the whole switches
	internalPort []int32      // by chip: the port of the internal link, which is its last
}

// place is where one port of a whole switch is.
type place struct {
	chip, port int32
	rises      bool
}

func (p place) fabricPort() fabric.Port { return fabric.Port{Chip: int(p.chip), Port: int(p.port)} }

func newWiring(t *tree, splits []twin.Split) *wiring {
	f := t.fabric
	w := &wiring{tree: t, splits: splits, places: make([]place, f.Ports()), internalPort: make([]int32, 2*f.Chips())}
	for link := range int32(f.Ports()) {
		if f.Link(link).Kind != fabric.Unwired {
			chip := w.chipOf(link)
			w.places[link] = place{chip: chip, port: w.internalPort[chip], rises: t.rises(link)}
			w.internalPort[chip]++
		}
	}
	return w
}

// chipOf returns the chip that has the port by which a link leaves its switch.
func (w *wiring) chipOf(link int32) int32 {
	from := w.tree.fabric.Link(link).From
	split := w.splits[w.tree.stage[from]]
	return 2*from + int32(split[w.tree.port[link]])
}

func (w *wiring) build() (*fabric.Fabric, error) {
	whole := w.tree.fabric
	b := fabric.NewBuilder(len(w.internalPort), func(chip int) fabric.Chip {
		c := fabric.Chip{Ports: int(w.internalPort[chip]) + 1}
		if chip%2 == 0 { // until they are moved to the chips of their ports
			c.Endpoints = whole.Chip(int32(chip / 2)).Endpoints
		}
		return c
	})
	for e := range whole.Endpoints() {
		b.Attach(e, int(w.chipOf(whole.Ejection(int32(e)))))
	}
	tiers := whole.Tiers()
	for link := range int32(whole.Ports()) {
		if l := whole.Link(link); l.Kind != fabric.Unwired && link < l.Reverse {
			b.Connect(w.places[link].fabricPort(), w.places[l.Reverse].fabricPort(), tiers[l.Tier])
		}
	}
	internal := func(chip int) fabric.Port { return fabric.Port{Chip: chip, Port: int(w.internalPort[chip])} }
	for chip := 0; chip < len(w.internalPort); chip += 2 {
		b.ConnectInside(internal(chip), internal(chip+1), Tier)
	}
	return b.Fabric()
}

// The classes of the internal link. Were there one, a falling packet could wait behind a rising one, and close a cycle.
const (
	toRise = iota
	toFall
	internalClasses
)

// router takes the routes of the whole switches. A packet crosses only if its own chip has none of the ports on offer.
type router struct {
	wiring *wiring
	whole  route.Router
}

func (r router) RoutesByChip() bool { return routing.ByChip(r.whole) }

func (r router) Classes(chip, port int32) int {
	w := r.wiring
	if port == w.internalPort[chip] {
		return internalClasses
	}
	f := w.tree.fabric
	for wholePort, p := range w.places[f.Out(chip/2, 0):f.Out(chip/2+1, 0)] {
		if p.chip == chip && p.port == port {
			return r.whole.Classes(chip/2, int32(wholePort))
		}
	}
	return 1
}

func (r router) Next(hops []route.Hop, chip, dst int32, state route.State) []route.Hop {
	w := r.wiring
	f := w.tree.fabric
	crossing := route.Hop{Port: w.internalPort[chip], State: state, Class: toFall}
	if f.Home(dst) == chip/2 {
		return append(hops, crossing)
	}
	start := len(hops)
	offered := r.whole.Next(hops, chip/2, dst, state)
	hops = offered[:start]
	for _, hop := range offered[start:] {
		// A chip's ports keep their order, so its share of a run of ports is a run.
		places := w.places[f.Out(chip/2, hop.Port):][:hop.Width()]
		hop.Ports = 0
		for _, p := range places {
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
