package flit

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/engine/links"
	"github.com/netdse/netdse/simcore/internal/engine/measure"
	"github.com/netdse/netdse/simcore/internal/engine/nic"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/unit"
)

// Footprint estimates the bytes that an engine needs for so many directed links, before any packet.
func Footprint(wires float64, vcs, classes int) float64 {
	lanes := wires * float64(int(1)<<bits.Len(uint(vcs-1)))
	perLink := unsafe.Sizeof(link{}) + uintptr(classes)*unsafe.Sizeof(port{}) + links.Footprint
	return wires*float64(perLink) + lanes*float64(unsafe.Sizeof(lane{}))
}

// New returns an engine at time 0, with every link awake and every buffer empty. A buffer must hold a flit, and the
// switches must not be hierarchical.
func New(c measure.Config) *Engine {
	sw := c.Network.Switch
	e := &Engine{
		yard: yard{records: make([]train, 1)}, packets: make([]packet, 1), links: make([]link, 0, c.Plan.Fabric.Links()),
		laneShift: uint8(bits.Len(uint(sw.VCs - 1))), classes: int32(c.Network.QoS.Count()),
		flitBytes: int32(Size(sw)), buffer: int32(sw.Buffer / Size(sw)), longestTrain: math.MaxInt32,
		stage: min(sw.Turnaround, sw.Latency), rest: max(0, sw.Turnaround-sw.Latency), switchLatency: sw.Latency, speedup: sw.Speedup,
	}
	if sw.Interleave {
		e.longestTrain = 1
	}
	wires := e.Lay(c, e, func(c links.Cable) {
		e.links = append(e.links, link{
			from: c.From, to: c.To, wire: uint16(c.Wire), waiters: none, requests: none,
			ejects: c.Kind == fabric.Ejection, injects: c.Kind == fabric.Injection,
		})
	})
	for _, w := range wires {
		e.wires = append(e.wires, wire{
			Wire: w, flitTime: Time(sw, w.PsPerByte), untilThere: w.Latency + unit.Time(w.Switches)*(sw.Latency-e.stage), creditReturn: nic.CreditReturn(w.Latency, c),
		})
		e.uneven = e.uneven || sw.Speedup > 1 || w.PsPerByte != wires[0].PsPerByte
	}
	if c.QoS != nil {
		e.scheduler = c.QoS.Start(len(e.links))
	}
	if c.Explain {
		e.accounts = make([]account, 1)
	}
	if e.Learns() {
		e.routeParts = make([]float32, 1)
	}
	e.watched = e.Sleeps() || c.Explain
	e.lanes = make([]lane, len(e.links)<<e.laneShift)
	e.ports = make([]port, len(e.links)*int(e.classes))
	clear(e.lanes) // a fresh page that is read before it is written faults twice
	e.Start(c, e.slotWidth(c.PacketBytes))
	return e
}

// slotWidth is the least delay between two chips, or less if a busy chip would have too many events to sort. A packet has
// one at a time there, however many trains it makes.
func (e *Engine) slotWidth(packetBytes float64) unit.Time {
	const packetsPerSlot = 12
	width := workload.Never
	shortestFlit := workload.Never
	for _, w := range e.wires {
		shortestFlit = min(shortestFlit, w.flitTime)
	}
	sendsPerPicosecond := make([]float64, e.Fabric.Chips())
	for id, l := range e.links {
		if !e.Wired(int32(id)) {
			continue
		}
		w := &e.wires[l.wire]
		if l.from != l.to {
			width = min(width, w.untilThere, shortestFlit+w.creditReturn)
		}
		sendsPerPicosecond[l.to] += 1 / (packetBytes * w.PsPerByte)
		width = min(width, unit.Time(packetsPerSlot/sendsPerPicosecond[l.to]))
	}
	return width
}
