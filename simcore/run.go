package simcore

import (
	"cmp"
	"context"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/packet"
	"github.com/netdse/netdse/simcore/internal/steady"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// Trial is one job to simulate on a machine.
type Trial struct {
	Job traffic.Job
	// Routes is the result of Machine.Routes for the job.
	Routes Routes
	// Simulation's replicates are the caller's to run.
	Simulation model.Simulation
	// AllLinks lists every link in the counters, and not just the busiest.
	AllLinks bool
}

// CheckJob returns an *Infeasible if the packet model cannot offer the job to this network.
func (b *Blueprint) CheckJob(job traffic.Job) error {
	link, buffer := b.EndpointRate(), b.Network.Switch.Buffer
	if largest := job.Packet.Largest(); largest > buffer {
		return infeasiblef("a packet exceeds the buffer", float64(largest)/float64(buffer)-1,
			"a packet of %s does not fit a buffer of %s: that needs wormhole switching, and the flit model is not available yet", largest, buffer)
	}
	rate := job.Load.Of(link) * unit.Rate(job.Burst.Peak())
	if rate > link*(1+1e-9) {
		return infeasiblef(AboveLink, float64(rate/link)-1,
			"the load peaks at %.4g Gb/s, above the endpoint's link of %.4g Gb/s", rate/unit.Gbps, link/unit.Gbps)
	}
	if gap := job.Packet.Average() * rate.PicosecondsPerByte(); job.Arrivals == "bernoulli" && !job.Load.Saturate && gap*(1+1e-9) < float64(job.Slot) {
		return infeasiblef(AboveLink, float64(job.Slot)/gap-1,
			"the load needs more than one packet in each slot of %s", job.Slot)
	}
	if job.Packet.Average()*link.PicosecondsPerByte() < 10 {
		return infeasiblef("packets too short to time", 1, "a packet takes under 10 ps on its link, too little for the simulator's 1 ps clock")
	}
	return nil
}

// Run simulates a trial in the packet model. Saturation and deadlock are statuses, not errors.
func (m *Machine) Run(ctx context.Context, t Trial) (model.Counters, error) {
	if err := m.CheckJob(t.Job); err != nil {
		return model.Counters{}, err
	}
	demand, err := m.Demand(t.Job)
	if err != nil {
		return model.Counters{}, err
	}
	plan := &workload.Open{Demand: demand, Job: t.Job, Rate: t.Job.Load.Of(m.EndpointRate())}
	seed, meter := uint64(t.Simulation.Seed), new(steady.Meter)
	engine := packet.New(packet.Config{
		Plan: m.plan, Network: &m.Network, Cursor: plan.Start(m.Fabric.Endpoints(), seed), Meter: meter, Seed: seed,
		PacketBytes: t.Job.Packet.Average(), Memory: t.Simulation.Memory,
	})
	counters, usage, err := steady.Run(ctx, engine, meter, m.steadySettings(plan, t))
	if usage != nil {
		counters.Sleep, counters.Links = m.sleepByCable(usage), m.linkUse(usage, t.AllLinks)
	}
	return counters, err
}

// ZeroLoadLatency returns the mean latency of a job's packets in an empty network whose links are awake.
func (r Routes) ZeroLoadLatency(job traffic.Job) unit.Time {
	return r.HeadLatency + unit.Time(float64(job.Packet.Average()*r.PicosecondsPerByte)+0.5)
}

func (m *Machine) steadySettings(plan *workload.Open, t Trial) steady.Settings {
	s := steady.Settings{Plan: plan, Simulation: t.Simulation}
	var wake unit.Time
	for _, tier := range m.tiers {
		if p := tier.Power; p.Sleeps() {
			wake, s.Doze = max(wake, p.Profile.Wake), max(s.Doze, *p.Threshold+p.Profile.Sleep)
		}
	}
	s.Transit = t.Routes.ZeroLoadLatency(t.Job) + unit.Time((t.Routes.Hops+2)*float64(wake))
	// Random arrivals at exactly a link's capacity have no steady state either.
	margin := -1e-9
	if t.Job.Arrivals == "periodic" {
		margin = -margin
	}
	s.Overloaded = !t.Job.Load.Saturate && float64(plan.Rate/m.EndpointRate()) > t.Routes.Limit*(1+margin)
	return s
}

func (m *Machine) sleepByCable(usage []steady.Usage) (sleep []model.CableSleep) {
	if !slices.ContainsFunc(m.tiers, func(t model.Tier) bool { return t.Power.Sleeps() }) {
		return nil
	}
	for _, group := range m.cableGroups() {
		if !m.tiers[group.tier].Power.Sleeps() {
			continue
		}
		var low float64
		for _, link := range group.links {
			low += float64(usage[link].Low * float64(m.Fabric.Link(link).Parallel))
		}
		sleep = append(sleep, model.CableSleep{Tier: group.Tier, Metres: group.Metres, LowPower: low / float64(2*group.Count)})
	}
	return sleep
}

func (m *Machine) linkUse(usage []steady.Usage, all bool) []model.LinkUse {
	const busiestKept = 5
	var links []int32
	for link := range int32(len(usage)) {
		if m.Fabric.Link(link).Kind == fabric.Unwired {
			continue
		}
		if all {
			links = append(links, link)
		} else if len(links) < busiestKept || usage[link].Busy > usage[links[busiestKept-1]].Busy {
			links = append(links, link)
			slices.SortStableFunc(links, func(a, b int32) int { return cmp.Compare(usage[b].Busy, usage[a].Busy) })
			links = links[:min(len(links), busiestKept)]
		}
	}
	uses, tiers := make([]model.LinkUse, len(links)), m.Fabric.Tiers()
	for i, link := range links {
		l := m.Fabric.Link(link)
		uses[i] = model.LinkUse{Tier: tiers[l.Tier], Kind: l.Kind.String(), Utilisation: usage[link].Busy, LowPower: usage[link].Low}
		uses[i].From, uses[i].To = m.Fabric.Ends(link)
	}
	return uses
}
