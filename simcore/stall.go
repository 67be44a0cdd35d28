package simcore

import (
	"math"

	"github.com/netdse/netdse/simcore/internal/flit"
	"github.com/netdse/netdse/simcore/internal/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// creditStall returns the mean time that a job's packets wait for credits in an empty network. It depends on the longest
// link of each route, which the loads of links do not tell, so it comes from a fixed sample of routes.
func (m *Machine) creditStall(job *placedJob) unit.Time {
	const samples = 4096
	if !m.exceedsBuffer(job.Job) || m.Network.Switch.Buffer < flit.Size(m.Network.Switch) {
		return 0
	}
	var sum, weights float64
	var links []int32
	stream, ranks := random.New(0, 0), len(job.Endpoint)
	for i := range max(samples, ranks) {
		src := int32(i % ranks)
		weight := job.Pattern.Sends(src)
		if weight == 0 {
			continue
		}
		weights += weight
		dst := job.Pattern.Draw(src, stream.Uint64())
		if job.seating != nil && job.seating.hosts[src] == job.seating.hosts[dst] {
			continue
		}
		links = m.drawRoute(links[:0], job.Endpoint[src], job.Endpoint[dst], &stream)
		bytes := job.Job.Packet.Draw(stream.Uint64())
		stall := flit.Stall(m.Network.Switch, m.Fabric, links, min(bytes, job.MTU))
		sum += float64(weight * float64(stall) * math.Max(1, float64(bytes/job.MTU)))
	}
	return unit.Time(math.Round(sum / max(weights, math.SmallestNonzeroFloat64)))
}

// drawRoute appends the links of one route through an empty network, those of its endpoints included.
func (m *Machine) drawRoute(links []int32, src, dst int32, stream *random.Stream) []int32 {
	f, targets := m.Fabric, []int32{dst}
	if m.plan.Detour == routing.Always {
		targets = []int32{random.Below(stream.Uint64(), int32(f.Endpoints())), dst}
	}
	links = append(links, f.Injection(src))
	var hops []route.Hop
	chip := f.Home(src)
	for _, target := range targets {
		for state := route.State(0); chip != f.Home(target); {
			hops = m.plan.Router.Next(hops[:0], chip, target, state)
			hop := routing.Pick(hops, stream.Uint64())
			link := f.Out(chip, hop.Port)
			links, chip, state = append(links, link), f.Link(link).To, hop.State
		}
	}
	return append(links, f.Ejection(dst))
}
