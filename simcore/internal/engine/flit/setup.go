package flit

import (
	"cmp"
	"math"
	"math/bits"
	"unsafe"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/internal/engine/links"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Footprint estimates the bytes that an engine needs for so many directed links, before any packet.
func Footprint(wires float64, vcs, classes int) float64 {
	lanes := wires * float64(int(1)<<bits.Len(uint(vcs-1)))
	perLink := unsafe.Sizeof(link{}) + uintptr(classes)*unsafe.Sizeof(port{}) + links.Footprint
	return wires*float64(perLink) + lanes*float64(unsafe.Sizeof(lane{}))
}

// New returns an engine at time 0, with every link awake and every buffer empty. A buffer must hold a flit, and each
// chip must be a plain crossbar.
func New(c engine.Config) *Engine {
	sw := &c.Network.Switch
	if !sw.IsPlain() {
		panic("flit: no switch of the architecture " + sw.Architecture)
	}
	headTime := min(sw.Turnaround, sw.Latency)
	e := &Engine{
		trains:        trainStore{records: make([]train, 1)},
		links:         make([]link, 0, c.Plan.Fabric.Links()),
		laneShift:     uint8(bits.Len(uint(sw.VCs - 1))),
		packets:       make([]packet, 1),
		classes:       int32(c.Network.QoS.Count()),
		flitBytes:     int32(Size(*sw)),
		buffer:        int32(sw.Buffer / Size(*sw)),
		longestTrain:  math.MaxInt32,
		routeTime:     sw.RouteTime,
		stage:         headTime - sw.RouteTime,
		bodyLatency:   sw.Latency - headTime,
		headKind:      headDue,
		match:         allocators[cmp.Or(sw.Allocator, model.InputFirst)],
		outputSpeedup: max(1, sw.OutputSpeedup),
		atomic:        sw.AtomicVCs,
		takesLowest:   sw.LowestVC,
		interleaves:   sw.Interleave,
		rest:          max(0, sw.Turnaround-sw.Latency),
		speedup:       sw.Speedup,
	}
	if sw.Interleave || e.outputSpeedup > 1 {
		e.longestTrain = 1
	}
	wires := e.cables.Lay(c, e, e.addLink)
	e.ports = make([]port, len(e.links)*int(e.classes))
	e.lanes = make([]lane, len(e.links)<<e.laneShift)
	clear(e.lanes) // a fresh page that is read before it is written faults twice
	if e.routeTime > 0 {
		e.headKind = routingDue
		e.batches = make([]batch, c.Plan.Fabric.Chips())
	}
	if e.outputSpeedup > 1 {
		e.queueOpenAt = make([]unit.Time, len(e.links))
	}
	clock := max(1, min(e.speedup, e.outputSpeedup))
	for _, w := range wires {
		flitTime := Time(*sw, w.PsPerByte)
		e.wires = append(e.wires, wire{
			Wire:         w,
			flitTime:     flitTime,
			cycle:        faster(flitTime, clock),
			untilThere:   w.Latency + unit.Time(w.Switches)*e.bodyLatency,
			creditReturn: w.CreditReturn(c),
		})
	}
	if c.QoS != nil {
		e.scheduler = c.QoS.Start(len(e.links))
	}
	if c.Explain {
		e.ledger = links.NewLedger[float64](sw.Latency, true)
	}
	e.uneven = links.Uneven(wires, sw)
	e.watched = e.cables.Sleeps() || c.Explain
	e.events.Init(e.slotWidth(c.PacketBytes))
	e.endpoints.Start(c, &e.events)
	return e
}

func (e *Engine) addLink(c links.Cable) {
	e.links = append(e.links, link{
		from: c.From, to: c.To, wire: uint16(c.Wire), waiters: none, claims: none, bids: none,
		ejects: c.Kind == fabric.Ejection, injects: c.Kind == fabric.Injection,
	})
}

// slotWidth goes by packets, since each has one event at a time at a chip, however many trains it makes.
func (e *Engine) slotWidth(packetBytes float64) unit.Time {
	shortestFlit := unit.Never
	for _, w := range e.wires {
		shortestFlit = min(shortestFlit, w.flitTime)
	}
	return e.cables.SlotWidth(packetBytes, func(cable int32) unit.Time {
		w := &e.wires[e.links[cable].wire]
		return min(w.untilThere, shortestFlit+w.creditReturn)
	})
}
