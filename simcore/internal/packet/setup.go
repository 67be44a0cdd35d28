package packet

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/steady"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Config is what an Engine simulates.
type Config struct {
	// Plan's fabric has its cables' rates and latencies.
	Plan    routing.Plan
	Network *model.Network
	Cursor  workload.Cursor
	Meter   *steady.Meter
	Seed    uint64
	// PacketBytes is the mean size of a packet. No packet may exceed a buffer.
	PacketBytes float64
	// Memory limits the packets in flight.
	Memory unit.Bytes
}

// Footprint estimates the bytes that an engine needs for so many directed links, before any packet.
func Footprint(links float64, vcs int) float64 {
	lanes := links * float64(int(1)<<bits.Len(uint(vcs-1)))
	if lanes >= 1<<idBits {
		return math.Inf(1)
	}
	perLink := unsafe.Sizeof(link{}) + unsafe.Sizeof(sleeper{}) + unsafe.Sizeof(mark{}) + unsafe.Sizeof(trunk{})
	return links*float64(perLink) + lanes*float64(unsafe.Sizeof(lane{}))
}

// New returns an engine at time 0, with every link awake and every buffer empty.
func New(c Config) *Engine {
	f, sw := c.Plan.Fabric, c.Network.Switch
	const growth = 4 // a slice that grows is briefly held twice, and the network needs its share
	e := &Engine{
		fabric: f, plan: c.Plan, meter: c.Meter, cursor: c.Cursor,
		laneShift: uint8(bits.Len(uint(sw.VCs - 1))), buffer: int32(sw.Buffer),
		bias: int32(min(2*c.PacketBytes, math.MaxInt32)), turnaround: sw.Turnaround, speedup: sw.Speedup, uneven: sw.Speedup > 1,
		packets:     make([]packet, 1),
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
	e.addLinks(tiers, sw)
	e.addSleepers(tiers)
	e.lanes, e.marks = make([]lane, len(e.links)<<e.laneShift), make([]mark, len(e.links))
	// A fresh page that is read before it is written faults twice.
	clear(e.lanes)
	clear(e.slots[:])
	e.init(f.Chips(), e.slotWidth(c.PacketBytes))
	e.sources = make([]source, f.Endpoints())
	for endpoint := range int32(len(e.sources)) {
		e.sources[endpoint] = source{link: none, dueAt: workload.Never}
		e.fetch(endpoint, 0)
	}
	return e
}

func (e *Engine) addLinks(tiers []model.Tier, sw model.Switch) {
	type wireKey struct {
		latency unit.Time
		tier    uint8
		classes int
	}
	f, known := e.fabric, map[wireKey]uint16{}
	e.trunks, e.links, e.logical = make([]trunk, f.Links()), make([]link, 0, f.Links()), make([]int32, 0, f.Links())
	for index := range int32(f.Links()) {
		l := f.Link(index)
		key := wireKey{latency: l.Latency, tier: l.Tier, classes: 1}
		cable := link{from: l.From, to: l.To, firstWaiter: none, ejects: l.Kind == fabric.Ejection}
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
			e.wires = append(e.wires, e.newWire(l, key.classes, tiers[l.Tier].VCs, sw))
			e.uneven = e.uneven || l.Rate != tiers[0].Rate
		}
		cable.wire = known[key]
		e.trunks[index], e.trunked = trunk{first: int32(len(e.links)), count: l.Parallel}, e.trunked || l.Parallel > 1
		for range l.Parallel {
			e.links, e.logical = append(e.links, cable), append(e.logical, index)
		}
	}
}

func (e *Engine) newWire(l fabric.Link, classes, vcs int, sw model.Switch) wire {
	w := wire{
		psPerByte: l.Rate.PicosecondsPerByte(), bytesPerPs: 1 / l.Rate.PicosecondsPerByte(), latency: l.Latency, vcs: uint8(vcs),
		untilReady: l.Latency + sw.Latency, creditReturn: l.Latency + sw.CreditDelay,
		lastLeg: uint8(classes - classes/e.plan.Legs()),
	}
	for class := range classes {
		first, end := e.plan.VCs(class, classes, vcs)
		w.classes = append(w.classes, vcRange{uint8(first), uint8(end)})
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
