package simcore

import (
	"context"

	"github.com/netdse/netdse/simcore/internal/measure"
	"github.com/netdse/netdse/simcore/internal/power"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// simulate runs a trial in the named model.
func (m *Machine) simulate(ctx context.Context, t Trial, name string) (model.Counters, error) {
	placed, err := m.place(m.Shape, t.Workload)
	if err != nil {
		return model.Counters{}, err
	}
	config := measure.Config{
		Plan: m.plan, Network: &m.Network, QoS: m.qos, Seed: uint64(t.Simulation.Seed), RouteLinks: t.Routes.Hops + endpointLinks, Memory: t.Simulation.Memory,
		Explain: t.Explain && !m.plain(t.Workload),
	}
	for i := range placed {
		p := &placed[i]
		job := measure.Job{Plan: &p.Plan, Meter: new(measure.Meter), Cursor: m.startInPlane(p, jobSeed(config.Seed, i), name == model.Ideal)}
		config.Jobs, config.PacketBytes = append(config.Jobs, job), config.PacketBytes+p.PacketBytes()/float64(len(placed))
	}
	engine, notes, err := m.newEngineWithHosts(name, config, placed)
	if err != nil {
		return model.Counters{}, err
	}
	counters, usage, err := measure.Run(ctx, engine, m.settings(config.Jobs, t))
	counters.Notes = append(counters.Notes, notes...)
	m.addPlanes(&counters)
	if usage != nil {
		counters.Cables, counters.Links = m.cableUse(usage), m.Working().linkUse(usage, t.AllLinks)
	}
	if carriesMessages(name) {
		counters.Notes = append(counters.Notes, m.flowNotes(name, t.Workload, usage)...)
	}
	if t.Explain && !config.Explain && counters.Latency.Mean > 0 {
		counters.LatencyParts = m.plainParts(counters.Traffic, t.Workload.All()[0], usage)
	}
	return counters, err
}

func jobSeed(seed uint64, job int) uint64 { return seed + uint64(job)<<48 }

func (m *Machine) settings(jobs []measure.Job, t Trial) measure.Settings {
	s := measure.Settings{Jobs: jobs, Simulation: t.Simulation}
	if m.qos != nil {
		s.Classes = m.Network.QoS.Count()
	}
	var wake unit.Time
	for _, tier := range m.tiers {
		if p := tier.Power; p.Sleeps() {
			wake, s.Doze = max(wake, p.Profile.LongestWake()), max(s.Doze, power.Doze(p, t.Routes.Hops+endpointLinks))
		}
	}
	// Random arrivals at exactly a link's capacity have no steady state either.
	margin := 1e-9
	for i, job := range jobs {
		path := t.Routes.Jobs[i]
		s.Transit = max(s.Transit, path.ZeroLoadLatency(job.Job)+unit.Time((path.Hops+endpointLinks)*float64(wake)))
		if job.Job.Arrivals != "periodic" {
			margin = -1e-9
		}
	}
	s.Overloaded = t.Workload.Paced() && t.Routes.Offered(t.Workload, m.EndpointRate()) > t.Routes.Limit*(1+margin)
	return s
}
