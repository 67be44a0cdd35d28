package packet

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/engine/calendar"
	"github.com/netdse/netdse/simcore/internal/engine/links"
	"github.com/netdse/netdse/simcore/internal/engine/measure"
	"github.com/netdse/netdse/simcore/internal/engine/nic"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Footprint estimates the bytes that an engine needs for so many directed links, before any packet.
func Footprint(wires float64, vcs int) float64 {
	lanes := wires * float64(int(1)<<bits.Len(uint(vcs-1)))
	if lanes >= 1<<calendar.IDBits {
		return math.Inf(1)
	}
	perLink := unsafe.Sizeof(link{}) + links.Footprint
	return wires*float64(perLink) + lanes*float64(unsafe.Sizeof(lane{}))
}

// New returns an engine at time 0, with every link awake and every buffer empty. No packet may exceed a buffer.
func New(c measure.Config) *Engine {
	f, sw := c.Plan.Fabric, c.Network.Switch
	e := &Engine{
		laneShift: uint8(bits.Len(uint(sw.VCs - 1))), buffer: int32(sw.Buffer), turnaround: sw.Turnaround, speedup: sw.Speedup,
		links: make([]link, 0, f.Links()), packets: make([]packet, 1),
	}
	wires := e.Lay(c, e, func(c links.Cable) {
		e.links = append(e.links, link{from: c.From, to: c.To, wire: uint16(c.Wire), waiting: waiters{first: none}, ejects: c.Kind == fabric.Ejection})
	})
	latency := sw.Latency
	if sw.Architecture == model.Hierarchical {
		latency = *sw.GroupLatency // crossing the centre adds the rest
		e.addCentre(sw)
	}
	for _, w := range wires {
		e.wires = append(e.wires, wire{Wire: w, bytesPerPs: 1 / w.PsPerByte, untilReady: w.Latency + unit.Time(w.Switches)*latency, creditReturn: nic.CreditReturn(w.Latency, c)})
		e.uneven = e.uneven || sw.Speedup > 1 || w.PsPerByte != wires[0].PsPerByte
	}
	if c.QoS != nil {
		e.classes = newClasses(c.QoS, len(e.links))
	}
	e.delays = e.uneven || e.centre != nil
	if c.Explain {
		e.openLedger(latency)
	}
	e.featured, e.watched = e.Sleeps() || e.classes != nil, e.Sleeps() || c.Explain
	e.lanes = make([]lane, len(e.links)<<e.laneShift)
	clear(e.lanes) // a fresh page that is read before it is written faults twice
	const cacheBytes = 4 << 20
	e.outgrowsCache = Footprint(float64(len(e.links)), sw.VCs) > cacheBytes
	e.Start(c, e.slotWidth(c.PacketBytes))
	return e
}

// slotWidth is the least delay between two chips, or less if a busy chip would have too many events to sort.
func (e *Engine) slotWidth(packetBytes float64) unit.Time {
	const packetsPerSlot = 12
	width := workload.Never
	sendsPerPicosecond := make([]float64, e.Fabric.Chips())
	for id := range e.links {
		l := &e.links[id]
		if !e.Wired(int32(id)) {
			continue
		}
		w := &e.wires[l.wire]
		if l.from != l.to {
			width = min(width, w.untilReady, w.creditReturn)
		}
		sendsPerPicosecond[l.to] += 1 / (packetBytes * w.PsPerByte)
		width = min(width, unit.Time(packetsPerSlot/sendsPerPicosecond[l.to]))
	}
	return width
}
