package flit

import (
	"testing"
	"unsafe"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/internal/families"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// torus returns an engine for uniform traffic of 4 KiB packets on real links.
func torus(side int, sw model.Switch) *Engine {
	request := topology.Request{Params: param.Values{"dims": param.Ints(side, side), "p": param.Int(1)}, Ties: route.Split}
	built := testkit.Must(testkit.Must(families.Builtin()[0].Fit(request)).Build())
	cabled := built.Fabric.WithCables(func(int32) fabric.Cable {
		return fabric.Cable{Parallel: 1, Rate: 400 * unit.Gbps, Latency: 10 * unit.Nanosecond}
	})
	plan := &workload.Plan{Job: traffic.Job{Packet: traffic.Sizes{Sizes: []unit.Bytes{4096}}}, Rate: 40 * unit.Gbps, MTU: 4096}
	plan.Pattern = testkit.Must(traffic.Builtin()[0].New(traffic.Ranks{Count: side * side}, nil))
	plan.Endpoint = testkit.Must(traffic.Placement{}.Place(side*side, side*side))
	sw.VCs = 4
	sw.Latency = 100 * unit.Nanosecond
	sw.Speedup = 1
	job := engine.Job{Plan: plan, Cursor: plan.Start(1), Meter: new(engine.Meter)}
	return New(engine.Config{
		Plan: routing.Plan{Fabric: cabled, Router: built.Minimal}, Network: &model.Network{Switch: sw, Power: model.Power{Policy: model.AlwaysOn}},
		Jobs: []engine.Job{job}, PacketBytes: 4096,
	})
}

var switches = map[string]model.Switch{
	"large": {Buffer: 32 * unit.KiB}, "small": {Buffer: 2 * unit.KiB}, "interleaved": {Buffer: 2 * unit.KiB, Interleave: true},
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
					t.Fatalf("%s: lane %d has %d flits and %d credits, and its sender counts %d of %d", name, id, count(q.flits), count(q.credits), q.used, e.buffer)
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
