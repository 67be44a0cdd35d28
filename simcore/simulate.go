package simcore

import (
	"context"
	"errors"
	"slices"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/engine/measure"
	"github.com/netdse/netdse/simcore/internal/policy/sleep"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// simulate runs a trial in the named model.
func (m *Machine) simulate(ctx context.Context, t Trial, name string) (model.Counters, error) {
	if !drawsPlacement(t.Workload) {
		return m.learnAndRun(ctx, t, name)
	}
	t, err := m.placedBySeed(ctx, t)
	if err != nil {
		return model.Counters{}, err
	}
	counters, err := m.learnAndRun(ctx, t, name)
	notePlacement(&counters, t.Routes)
	return counters, err
}

// learnAndRun measures links that learn after they have learnt.
func (m *Machine) learnAndRun(ctx context.Context, t Trial, name string) (model.Counters, error) {
	var lessons *sleep.Lessons
	// Under steady traffic POWAR needs no lessons, since one run both settles and measures it.
	if m.learningTime(t.Routes) > 0 || t.Workload.Ends() && !carriesMessages(name) && m.sparingTime() > 0 {
		lessons = new(sleep.Lessons)
	}
	if lessons == nil || !t.Workload.Ends() {
		return m.runOnce(ctx, t, name, runSeed(t.Simulation.Seed, 0), lessons)
	}
	rehearsed, last, err := m.rehearse(ctx, t, name, lessons)
	if err != nil || last.Status != model.OK {
		// Its figures are for other rounds than the study's.
		return model.Counters{Status: last.Status, Reason: last.Reason, Traversals: last.Traversals}, err
	}
	counters, err := m.runOnce(ctx, t, name, runSeed(t.Simulation.Seed, 0), lessons)
	counters.Warmup += int64(rehearsed.time)
	counters.Traversals += rehearsed.traversals
	counters.Random = counters.Random || last.Random
	return counters, err
}

// runOnce builds an engine and measures it. The lessons may be nil.
func (m *Machine) runOnce(ctx context.Context, t Trial, name string, seed uint64, lessons *sleep.Lessons) (model.Counters, error) {
	placed, err := m.place(m.Shape, t.Workload)
	if err != nil {
		return model.Counters{}, err
	}
	budget := m.newBudget(t.Simulation)
	defer budget.Close()
	config := measure.Config{
		Budget: budget,
		Plan:   m.plan, Network: &m.Network, QoS: m.qos, Seed: seed, RouteLinks: t.Routes.Hops + endpointLinks,
		Explain: t.Explain && !m.plain(t.Workload), Scale: t.scale,
		Lessons: lessons, Endless: !t.Workload.Ends() && t.Simulation.Warmup == nil, Chance: new(random.Witness),
	}
	for i := range placed {
		p := &placed[i]
		job := measure.Job{Plan: &p.Plan, Meter: new(measure.Meter), Cursor: m.startInPlane(p, jobSeed(config.Seed, i), name == model.Ideal)}
		config.Jobs, config.PacketBytes = append(config.Jobs, job), config.PacketBytes+p.PacketBytes()/float64(len(placed))
	}
	engine, notes, err := m.newEngineWithHosts(t, name, config, placed)
	if err != nil {
		return model.Counters{}, err
	}
	counters, usage, err := measure.Run(ctx, engine, m.settings(config, t))
	if err != nil {
		return model.Counters{}, limitError(err, t.Simulation)
	}
	counters.Random = config.Chance.Drew() || drawsTraffic(t.Workload, name)
	counters.Notes = append(counters.Notes, notes...)
	m.addPlanes(&counters)
	if usage != nil {
		counters.Cables, counters.Links = m.cableUse(usage), m.Working().linkUse(usage, t.AllLinks)
	}
	if carriesMessages(name) && t.caution == nil {
		counters.Notes = append(counters.Notes, m.flowNotes(name, t.Workload, usage)...)
	}
	if t.Explain && !config.Explain && counters.Latency.Mean > 0 {
		counters.LatencyParts = m.plainParts(counters.Traffic, t.Workload.All()[0], usage)
	}
	return counters, nil
}

// limitError turns the error of a run that has met a limit of the simulation into a *model.Refusal. Such a run says
// nothing about the network.
func limitError(err error, s model.Simulation) error {
	switch {
	case errors.Is(err, measure.ErrFull):
		return outgrown(s)
	case errors.Is(err, measure.ErrTooLong):
		return model.Refusef(model.TooLong, 1, "%v", err)
	}
	return err
}

// drawsTraffic reports whether what the jobs send, or when, follows the seed. A fluid does not.
func drawsTraffic(w traffic.Workload, name string) bool {
	return slices.ContainsFunc(w.All(), func(job traffic.Job) bool {
		return job.Jitter > 0 || !job.Ends() && !carriesMessages(name)
	})
}

func jobSeed(seed uint64, job int) uint64 { return seed + uint64(job)<<48 }

func (m *Machine) settings(config measure.Config, t Trial) measure.Settings {
	s := measure.Settings{
		Jobs: config.Jobs, Simulation: t.Simulation, Sparing: m.sparingTime(), Lessons: config.Lessons, Routing: &m.Network.Routing,
	}
	if m.qos != nil {
		s.Classes = m.Network.QoS.Count()
	}
	var wake unit.Time
	for _, tier := range m.tiers {
		if p := tier.Power; p.Sleeps() {
			wake, s.Doze = max(wake, p.Profile.LongestWake()), max(s.Doze, sleep.Doze(p, t.Routes.Hops+endpointLinks))
		}
	}
	// Random arrivals at exactly a link's capacity have no steady state either.
	margin := 1e-9
	for i, job := range config.Jobs {
		path := t.Routes.Jobs[i]
		s.Transit = max(s.Transit, path.ZeroLoadLatency(job.Job)+unit.Time((path.Hops+endpointLinks)*float64(wake)))
		if job.Job.Arrivals != "periodic" {
			margin = -1e-9
		}
	}
	s.Overloaded = t.Workload.Paced() && t.Routes.Offered(t.Workload, m.EndpointRate()) > t.Routes.Limit*(1+margin)
	return s
}
