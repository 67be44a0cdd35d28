package links

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// Wire is what many cables have in common.
type Wire struct {
	PsPerByte float64
	Latency   unit.Time
	// Switches is 1, or 0 if the cable leads into an adapter, which takes no time.
	Switches int32
	// Ranges holds the channels of each routing class, for one traffic class after another.
	Ranges  []Range
	VCs     uint8
	classes uint8 // of routing
	lastLeg uint8 // the first class of a route's last leg
}

// newWire gives each traffic class so many channels of its own.
func newWire(plan *routing.Plan, l fabric.Link, classes, trafficClasses, vcs int) Wire {
	w := Wire{
		PsPerByte: l.Rate.PicosecondsPerByte(), Latency: l.Latency, VCs: uint8(trafficClasses * vcs),
		classes: uint8(classes), lastLeg: uint8(classes - classes/plan.Legs()),
	}
	for i := range trafficClasses * classes {
		first, end := plan.VCs(i%classes, classes, vcs)
		w.Ranges = append(w.Ranges, Range{uint8(i/classes*vcs + first), uint8(i/classes*vcs + end)})
	}
	return w
}

// Serialisation returns the time that so many bytes take.
func (w *Wire) Serialisation(bytes int32) unit.Time {
	return unit.Time(float64(bytes)*w.PsPerByte + 0.5)
}

// Channels returns those that a packet of a traffic class may use on a hop. Its intermediate is via, or None.
func (w *Wire) Channels(hop *route.Hop, trafficClass uint8, via int32) Range {
	class := hop.Class &^ route.Adaptive
	if via == None {
		class += w.lastLeg
	}
	return w.Ranges[int(class)+int(trafficClass)*int(w.classes)]
}

// Range is some neighbouring virtual channels.
type Range struct{ First, End uint8 }

// Bits has one for each.
func (r Range) Bits() uint64 { return 1<<r.End - 1<<r.First }

// After returns the next in turn. It has no branch, which could not be predicted.
func (r Range) After(vc uint8) uint8 {
	next := vc + 1 - r.First
	return r.First + next&uint8((int32(next)-int32(r.End-r.First))>>31)
}
