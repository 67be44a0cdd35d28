// Package enginetest makes small networks and jobs for the tests of the engines and of their parts.
package enginetest

import (
	"slices"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/internal/families"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// The timing of every network here.
const (
	LinkLatency   = 10 * unit.Nanosecond
	SwitchLatency = 100 * unit.Nanosecond
)

// MTU is that of every job here.
const MTU = 1000

// Torus returns the configuration of a torus with one endpoint on each chip, and no job.
func Torus(rate unit.Rate, dims ...int) engine.Config {
	all := families.Builtin()
	torus := all[slices.IndexFunc(all, func(f topology.Family) bool { return f.Name == "torus" })]
	request := topology.Request{Params: param.Values{"dims": param.Ints(dims...), "p": param.Int(1)}, Ties: route.Split}
	built := testkit.Must(testkit.Must(torus.Fit(request)).Build())
	return configOf(built.Fabric, built.Minimal, rate, 1)
}

// Pair returns the configuration of two chips of a role, and no job. Each has one endpoint and so many ports, and each
// port has so many cables to the other chip. The router offers all ports. A byte takes 1 ns.
func Pair(role fabric.Role, ports int, cables int32) engine.Config {
	b := fabric.NewBuilder(2, func(int) fabric.Chip { return fabric.Chip{Ports: ports, Endpoints: 1, Role: role} })
	for port := range ports {
		b.Connect(fabric.Port{Chip: 0, Port: port}, fabric.Port{Chip: 1, Port: port}, "across")
	}
	return configOf(testkit.Must(b.Fabric()), Offering{{Ports: int32(ports)}}, 8*unit.Gbps, cables)
}

func configOf(f *fabric.Fabric, router route.Router, rate unit.Rate, cables int32) engine.Config {
	cabled := f.WithCables(func(link int32) fabric.Cable {
		cable := fabric.Cable{Parallel: 1, Rate: rate, Latency: LinkLatency}
		if f.Link(link).Kind == fabric.Network {
			cable.Parallel = cables
		}
		return cable
	})
	return engine.Config{
		Plan:        routing.Plan{Fabric: cabled, Router: router},
		Network:     &model.Network{Switch: model.Switch{VCs: 4, Buffer: 16 * unit.KiB, Latency: SwitchLatency, Speedup: 1}},
		RouteLinks:  3,
		PacketBytes: MTU,
	}
}

// Offering is a router that offers the same hops everywhere, in one class.
type Offering []route.Hop

// Next implements route.Router.
func (o Offering) Next(hops []route.Hop, _, _ int32, _ route.State) []route.Hop {
	return append(hops, o...)
}

// Classes implements route.Router.
func (Offering) Classes(_, _ int32) int { return 1 }

// Uniform returns a steady job on the first so many endpoints, each of which sends packets of one MTU to the others at
// random times.
func Uniform(ranks int, rate unit.Rate) engine.Job {
	placed := &workload.Placed{Job: traffic.Job{Packet: traffic.Sizes{Sizes: []unit.Bytes{MTU}}}, Rate: rate, MTU: MTU}
	placed.Pattern = traffic.Uniform(program.Ranks{Count: ranks})
	placed.Endpoint = testkit.Must(traffic.Placement{}.Place(ranks, ranks))
	return engine.Job{Placed: placed, Cursor: placed.Start(1), Meter: new(engine.Meter)}
}

// Scripted returns a steady job in which rank 0 sends the given messages, and no other rank sends any.
func Scripted(ranks int, messages ...workload.Message) engine.Job {
	job := Uniform(ranks, unit.Gbps)
	job.Cursor = newScript(messages)
	return job
}

type script struct{ outbox workload.Outbox }

func newScript(messages []workload.Message) *script {
	s := new(script)
	for _, m := range messages {
		s.outbox.Put(m)
	}
	return s
}

func (s *script) Next(rank int32) workload.Message {
	if rank != 0 {
		return workload.Message{Created: unit.Never}
	}
	return s.outbox.Take()
}
