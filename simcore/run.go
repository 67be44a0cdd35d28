package simcore

import (
	"cmp"
	"context"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/measure"
	"github.com/netdse/netdse/simcore/internal/power"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// Trial is one workload to simulate on a machine.
type Trial struct {
	Workload traffic.Workload
	// Routes is the result of Machine.Routes for the workload.
	Routes Routes
	// Simulation's replicates are the caller's to run.
	Simulation model.Simulation
	// AllLinks lists every link in the counters, and not just the busiest.
	AllLinks bool
	// Explain splits the latency by its causes, which can take longer and changes no other counter.
	Explain bool
}

const endpointLinks = 2 // on every route

// Run simulates a trial. Saturation and deadlock are statuses, not errors.
func (m *Machine) Run(ctx context.Context, t Trial) (model.Counters, error) {
	if err := cmp.Or(m.CheckWorkload(t.Workload), m.CheckModel(t.Workload, t.Simulation), m.checkTables()); err != nil {
		return model.Counters{}, err
	}
	if t.Simulation.Model == model.Analytic {
		return m.estimate(ctx, t)
	}
	placed, err := m.place(m.Shape, t.Workload)
	if err != nil {
		return model.Counters{}, err
	}
	name := m.Model(t.Workload, t.Simulation)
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

func (m *Machine) cableUse(usage []model.States) (uses []model.CableUse) {
	for _, group := range m.cableGroups() {
		use := model.CableUse{Tier: group.Tier, Metres: group.Metres}
		for _, link := range group.links {
			u, part := &usage[link], float64(m.plan.Fabric.Link(link).Parallel)/float64(2*group.Count)
			use.Idle += float64(m.Fabric.Link(link).Parallel)/float64(2*group.Count) - part // a failed cable stays plugged in and awake
			use.Utilisation, use.Idle = use.Utilisation+float64(part*u.Utilisation), use.Idle+float64(part*u.Idle)
			use.Entering, use.Waking = use.Entering+float64(part*u.Entering), use.Waking+float64(part*u.Waking)
			use.LowPower, use.Deep = use.LowPower+float64(part*u.LowPower), use.Deep+float64(part*u.Deep)
		}
		uses = append(uses, use)
	}
	return uses
}

func (m *Machine) linkUse(usage []model.States, all bool) []model.LinkUse {
	const busiestKept = 5
	var links []int32
	for link := range int32(len(usage)) {
		if m.Fabric.Link(link).Kind == fabric.Unwired {
			continue
		}
		if all {
			links = append(links, link)
		} else if len(links) < busiestKept || usage[link].Utilisation > usage[links[busiestKept-1]].Utilisation {
			links = append(links, link)
			slices.SortStableFunc(links, func(a, b int32) int { return cmp.Compare(usage[b].Utilisation, usage[a].Utilisation) })
			links = links[:min(len(links), busiestKept)]
		}
	}
	uses, tiers := make([]model.LinkUse, len(links)), m.Fabric.Tiers()
	for i, link := range links {
		l := m.Fabric.Link(link)
		uses[i] = model.LinkUse{Tier: tiers[l.Tier], Kind: l.Kind.String(), States: usage[link]}
		uses[i].From, uses[i].To = m.Fabric.Ends(link)
	}
	return uses
}
