package flit

import (
	"testing"
	"unsafe"

	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/internal/engine/enginetest"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// torus returns an engine for uniform traffic of 4 KiB packets on real links.
func torus(side int, sw model.Switch) *Engine {
	c := enginetest.Torus(400*unit.Gbps, side, side)
	c.Network.Switch.Buffer = sw.Buffer
	c.Network.Switch.Interleave = sw.Interleave
	c.Network.Switch.Allocator = sw.Allocator
	c.Network.Switch.AtomicVCs = sw.AtomicVCs
	c.PacketBytes = 4096
	job := enginetest.Uniform(side*side, 40*unit.Gbps)
	job.Job.Packet.Sizes = []unit.Bytes{4096}
	job.MTU = 4096
	job.Cursor = job.Start(1)
	c.Jobs = []engine.Job{job}
	return New(c)
}

var switches = map[string]model.Switch{
	"large":       {Buffer: 32 * unit.KiB},
	"small":       {Buffer: 2 * unit.KiB},
	"interleaved": {Buffer: 2 * unit.KiB, Interleave: true},
}

func TestNoBufferOverflowsAndNoCreditIsLost(t *testing.T) {
	for name, sw := range switches {
		e := torus(4, sw)
		count := func(queue trainQueue) (members int32) {
			for id := queue.first; id != 0; id = e.trains.records[id].next {
				members += e.trains.records[id].count
			}
			return members
		}
		for now := unit.Microsecond; now < 50*unit.Microsecond; now += 333 * unit.Nanosecond {
			if err := e.RunUntil(t.Context(), now); err != nil {
				t.Fatal(err)
			}
			for id := range int32(len(e.lanes)) {
				q := &e.lanes[id]
				if !e.links[e.linkOf(id)].ejects && (q.used > e.buffer || count(q.flits)+count(q.credits) != q.used) {
					t.Fatalf("%s: lane %d has %d flits and %d credits, and its sender counts %d of %d",
						name, id, count(q.flits), count(q.credits), q.used, e.buffer)
				}
			}
		}
	}
}

func TestAWarmEngineDoesNotAllocate(t *testing.T) {
	e := torus(4, switches["small"])
	var now unit.Time
	// The first run warms up. Each carries tens of thousands of packets.
	if allocations := testing.AllocsPerRun(3, func() {
		now += unit.Millisecond
		if err := e.RunUntil(t.Context(), now); err != nil {
			t.Fatal(err)
		}
	}); allocations > 0 {
		t.Errorf("%v allocations in each run, want none", allocations)
	}
}

func TestALinkAndALaneEachFillACacheLine(t *testing.T) {
	if l, q := unsafe.Sizeof(link{}), unsafe.Sizeof(lane{}); l != 64 || q != 64 {
		t.Errorf("a link has %d bytes and a lane %d, want 64", l, q)
	}
}

func BenchmarkMicrosecond(b *testing.B) {
	for name, sw := range switches {
		b.Run(name, func(b *testing.B) {
			e := torus(8, sw)
			for now := unit.Microsecond; b.Loop(); now += unit.Microsecond {
				if err := e.RunUntil(b.Context(), now); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
