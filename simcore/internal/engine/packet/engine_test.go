package packet

import (
	"math"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/internal/families"
	"github.com/netdse/netdse/simcore/internal/policy/qos"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// torus gives two jobs a traffic class each.
func torus(power model.Power, detour route.Detour, dims []int, jobs ...engine.Job) *Engine {
	request := topology.Request{Params: param.Values{"dims": param.Ints(dims...), "p": param.Int(1)}, Ties: route.Split}
	built := testkit.Must(testkit.Must(families.Builtin()[0].Fit(request)).Build())
	cabled := built.Fabric.WithCables(func(int32) fabric.Cable {
		return fabric.Cable{Parallel: 1, Rate: 10 * unit.Gbps, Latency: 10 * unit.Nanosecond}
	})
	network := &model.Network{Switch: model.Switch{VCs: 4, Buffer: 16 * unit.KiB, Latency: 100 * unit.Nanosecond, Speedup: 1}, Power: power}
	config := engine.Config{
		Plan: routing.Plan{Fabric: cabled, Router: built.Minimal, Detour: detour}, Network: network,
		Jobs: jobs, RouteLinks: 4, PacketBytes: 1500,
	}
	if len(jobs) > 1 {
		network.Switch.VCs = 8
		network.QoS = &model.QoS{Scheduler: model.SBT, Classes: []model.Class{{Name: "a"}, {Name: "b"}}}
		config.QoS, _ = qos.New(network.QoS)
		jobs[1].Class = 1
	}
	return New(config)
}

// script sends its messages from endpoint 0.
type script []workload.Message

// uniform returns a job on all of so many endpoints, with its own cursor unless given one.
func uniform(endpoints int, cursor workload.Cursor) engine.Job {
	plan := &workload.Plan{Job: traffic.Job{Packet: traffic.Sizes{Sizes: []unit.Bytes{1500}}}, Rate: 3 * unit.Gbps, MTU: 1500}
	plan.Pattern = testkit.Must(traffic.Builtin()[0].New(traffic.Ranks{Count: endpoints}, nil))
	plan.Endpoint = testkit.Must(traffic.Placement{}.Place(endpoints, endpoints))
	if cursor == nil {
		cursor = plan.Start(1)
	}
	return engine.Job{Plan: plan, Cursor: cursor, Meter: new(engine.Meter)}
}

func (s *script) Next(endpoint int32) workload.Message {
	if endpoint != 0 || len(*s) == 0 {
		return workload.Message{Created: unit.Never}
	}
	next := (*s)[0]
	*s = (*s)[1:]
	return next
}

func TestASleepingLinkStartsEachPacketOfTheTraceOnTime(t *testing.T) {
	microseconds := func(x float64) unit.Time { return unit.Time(math.Round(x * 1e6)) }
	var messages script
	for _, row := range testkit.Rows(t, "testdata/eee_trace.csv") {
		messages = append(messages, workload.Message{Created: microseconds(row.Number("arrival_us")), Dst: 1, Bytes: unit.Bytes(row.Number("bytes"))})
		power := model.Power{Policy: "pdt", Profile: new(model.Profile), Threshold: new(microseconds(row.Number("pdt_us"))), Sleep: "direction"}
		if err := power.Profile.UnmarshalText([]byte(row["profile"])); err != nil {
			t.Fatal(err)
		}
		e := torus(power, route.NoDetour, []int{2}, uniform(2, new(messages)))
		if err := e.RunUntil(t.Context(), unit.Second); err != nil {
			t.Fatal(err)
		}
		sending := unit.Time(row.Number("bytes") * 800)
		if got, want := e.links[e.cables.Fabric.Injection(0)].freeAt-sending, microseconds(row.Number("tx_start_us")); got != want {
			t.Errorf("packet %d starts at %s, want %s", len(messages), got, want)
		}
	}
}

func TestAWarmEngineDoesNotAllocate(t *testing.T) {
	power := model.Power{Policy: "pdt", Profile: &model.Profiles()[6], Threshold: new(unit.Microsecond), Sleep: "cable"}
	expectNoAllocation(t, torus(power, route.DetourIfCongested, []int{8, 8}, uniform(64, nil)))
	expectNoAllocation(t, torus(power, route.NoDetour, []int{4, 4}, uniform(16, nil), uniform(16, nil)))
}

func expectNoAllocation(t *testing.T, e *Engine) {
	t.Helper()
	var now unit.Time
	// The first run warms up. Each carries tens of thousands of packets.
	if allocations := testing.AllocsPerRun(3, func() {
		now += 5 * unit.Millisecond
		if err := e.RunUntil(t.Context(), now); err != nil {
			t.Fatal(err)
		}
	}); allocations > 0 {
		t.Errorf("%v allocations in each run, want none", allocations)
	}
}
