package packet

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/measure"
	"github.com/netdse/netdse/simcore/internal/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Footprint estimates the bytes that an engine needs for so many directed links, before any packet.
func Footprint(links float64, vcs int) float64 {
	lanes := links * float64(int(1)<<bits.Len(uint(vcs-1)))
	if lanes >= 1<<idBits {
		return math.Inf(1)
	}
	perLink := unsafe.Sizeof(link{}) + unsafe.Sizeof(sleeper{}) + 2*unsafe.Sizeof(model.States{}) + unsafe.Sizeof(trunk{})
	return links*float64(perLink) + lanes*float64(unsafe.Sizeof(lane{}))
}

// New returns an engine at time 0, with every link awake and every buffer empty. No packet may exceed a buffer.
func New(c measure.Config) *Engine {
	f, sw := c.Plan.Fabric, c.Network.Switch
	const growth = 4 // a slice that grows is briefly held twice, and the network needs its share
	e := &Engine{
		fabric: f, plan: c.Plan,
		laneShift: uint8(bits.Len(uint(sw.VCs - 1))), buffer: int32(sw.Buffer),
		bias: int32(min(2*c.PacketBytes, math.MaxInt32)), turnaround: sw.Turnaround, speedup: sw.Speedup, uneven: sw.Speedup > 1,
		packets: make([]packet, 1), messages: make([]message, 1),
		mostPackets: int(min(c.Memory/growth/unit.Bytes(unsafe.Sizeof(packet{})), math.MaxInt32/2)),
		streams:     make([]random.Stream, f.Chips()),
	}
	if bias := c.Network.Routing.Bias; bias != nil {
		e.bias = int32(*bias)
	}
	for chip := range e.streams {
		e.streams[chip] = random.New(^c.Seed, chip)
	}
	var tiers []model.Tier
	for _, name := range f.Tiers() {
		tiers = append(tiers, c.Network.Tier(name))
	}
	e.addLinks(tiers, sw, c.Network.QoS.Count())
	e.addDoors(c.Jobs, tiers[0])
	e.addSleepers(tiers, c.RouteLinks)
	if c.QoS != nil {
		e.classes = newClasses(c.QoS, len(e.links))
	}
	if c.Plan.Choice == routing.Sparing {
		e.addGroups(&c.Network.Routing)
	}
	if sw.Architecture == model.Hierarchical {
		e.addCentre(sw)
	}
	if e.delays = e.uneven || e.centre != nil; c.Explain {
		e.openLedger()
	}
	e.featured, e.watched = e.sleepers != nil || e.classes != nil, e.sleepers != nil || c.Explain
	e.lanes, e.marks = make([]lane, len(e.links)<<e.laneShift), make([]unit.Time, len(e.links))
	// A fresh page that is read before it is written faults twice.
	clear(e.lanes)
	clear(e.slots[:])
	e.init(f.Chips(), e.slotWidth(c.PacketBytes))
	e.addSources(c.Jobs)
	return e
}

func (e *Engine) addLinks(tiers []model.Tier, sw model.Switch, trafficClasses int) {
	type wireKey struct {
		latency unit.Time
		rate    unit.Rate
		tier    uint8
		classes int
	}
	f, known := e.fabric, map[wireKey]uint16{}
	e.trunks, e.links, e.logical = make([]trunk, f.Links()), make([]link, 0, f.Links()), make([]int32, 0, f.Links())
	for index := range int32(f.Links()) {
		l := f.Link(index)
		key := wireKey{latency: l.Latency, rate: l.Rate, tier: l.Tier, classes: 1}
		cable := link{from: l.From, to: l.To, waiting: waiters{first: none}, ejects: l.Kind == fabric.Ejection}
		switch l.Kind {
		case fabric.Unwired: // it keeps its place, so that without trunks a link has the fabric's number
			e.links, e.logical = append(e.links, cable), append(e.logical, index)
			continue
		case fabric.Injection:
			cable.from = l.To
		case fabric.Ejection:
			cable.to = l.From
		default:
			key.classes = e.plan.Classes(index)
		}
		if _, ok := known[key]; !ok {
			known[key] = uint16(len(e.wires))
			e.wires = append(e.wires, e.newWire(l, key.classes, trafficClasses, tiers[l.Tier].VCs/trafficClasses, sw))
			e.uneven = e.uneven || l.Rate != f.Link(f.Injection(0)).Rate
		}
		cable.wire = known[key]
		e.trunks[index], e.trunked = trunk{first: int32(len(e.links)), count: l.Parallel}, e.trunked || l.Parallel > 1
		for range l.Parallel {
			e.links, e.logical = append(e.links, cable), append(e.logical, index)
		}
	}
}

// newWire gives each traffic class so many channels of its own.
func (e *Engine) newWire(l fabric.Link, classes, trafficClasses, vcs int, sw model.Switch) wire {
	if sw.Architecture == model.Hierarchical {
		sw.Latency = *sw.GroupLatency // crossing the centre adds the rest
	}
	w := wire{
		psPerByte: l.Rate.PicosecondsPerByte(), bytesPerPs: 1 / l.Rate.PicosecondsPerByte(), latency: l.Latency, vcs: uint8(trafficClasses * vcs),
		untilReady: l.Latency + sw.Latency, creditReturn: l.Latency + sw.CreditDelay,
		classes: uint8(classes), lastLeg: uint8(classes - classes/e.plan.Legs()),
	}
	for i := range trafficClasses * classes {
		first, end := e.plan.VCs(i%classes, classes, vcs)
		w.ranges = append(w.ranges, vcRange{uint8(i/classes*vcs + first), uint8(i/classes*vcs + end)})
	}
	return w
}

// slotWidth is the least delay between two chips, or less if a busy chip would have too many events to sort.
func (e *Engine) slotWidth(packetBytes float64) unit.Time {
	const packetsPerSlot = 12
	width := workload.Never
	sendsPerPicosecond := make([]float64, e.fabric.Chips())
	for id := range e.links {
		l := &e.links[id]
		if e.trunks[e.logical[id]].count == 0 {
			continue
		}
		w := &e.wires[l.wire]
		if l.from != l.to {
			width = min(width, w.untilReady, w.creditReturn)
		}
		sendsPerPicosecond[l.to] += 1 / (packetBytes * w.psPerByte)
		width = min(width, unit.Time(packetsPerSlot/sendsPerPicosecond[l.to]))
	}
	return width
}
