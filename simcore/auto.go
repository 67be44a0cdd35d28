package simcore

import (
	"context"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/internal/engine/flow"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// exactPackets is how many packets auto simulates one by one: a few seconds' work.
const exactPackets = 1 << 21

// runAuto runs a trial in the packet or the flit model. For a job of more than so many packets that would take too long,
// so it tries the flow model, and where that would be wrong it scales the job down.
func (m *Machine) runAuto(ctx context.Context, t Trial, exact float64) (model.Counters, error) {
	jobs, err := m.place(m.Shape, t.Workload)
	if err != nil {
		return model.Counters{}, err
	}
	size := m.sizeOf(jobs)
	name := m.Model(t.Workload, t.Simulation)
	if size.packets <= exact {
		return m.runIn(ctx, t, name)
	}
	if m.suitsFlow(t.Workload, size) {
		counters, sound, err := m.tryFlow(ctx, t)
		if sound || err != nil {
			return counters, err
		}
	}
	t.scale = m.scaleFor(t.Workload, size, exact)
	if err := checkPacketCount(size.packets / float64(t.scale)); err != nil {
		return model.Counters{}, err
	}
	return m.runIn(ctx, t, name)
}

// tryFlow runs a trial in the flow model, and reports whether packets would bear its result out. They would if the run times
// hardly change when each message takes as long as packets might make it. Where few are in doubt, that needs no second run.
func (m *Machine) tryFlow(ctx context.Context, t Trial) (_ model.Counters, sound bool, _ error) {
	const tolerated = 0.05
	t.caution = new(flow.Caution)
	t.scale = 1
	counters, err := m.runIn(ctx, t, model.Flow)
	if err != nil || counters.Status != model.OK || t.caution.Doubt <= tolerated {
		return counters, true, err
	}
	t.caution.Pessimistic = true
	t.Explain = false
	t.AllLinks = false
	slowest, err := m.runIn(ctx, t, model.Flow)
	alike := func(a, b model.Traffic) bool {
		return math.Abs(float64(b.Runtime-a.Runtime)) <= tolerated*float64(a.Runtime)
	}
	counters.Traversals += slowest.Traversals
	return counters, alike(counters.Traffic, slowest.Traffic) && slices.EqualFunc(counters.Jobs, slowest.Jobs, alike), err
}

// jobSize is what one plane of the fabric carries of jobs that end, in packets.
type jobSize struct {
	packets float64
	// Most of each job's bytes are in messages and in bursts of at least so many packets.
	message, burst float64
	// atOnce is the most peers to which a rank sends at a time.
	atOnce int32
}

func (b *Blueprint) sizeOf(jobs []placedJob) jobSize {
	size := jobSize{message: math.Inf(1), burst: math.Inf(1)}
	planes := float64(b.Planes())
	for _, job := range jobs {
		out := job.graph.Outward()
		if out.Messages == 0 {
			continue
		}
		size.packets += float64(out.Messages * job.Pieces(out.Bytes/out.Messages/planes))
		size.message = min(size.message, out.Message/planes/float64(job.MTU))
		size.burst = min(size.burst, out.Burst/planes/float64(job.MTU))
		size.atOnce = max(size.atOnce, out.AtOnce)
	}
	return size
}

// suitsFlow reports whether the flow model is true to packets, as far as queues do not matter. TestAutoUsesFlowOnlyWithinATenthOfPacket
// tries the kinds of design and job that it admits.
func (m *Machine) suitsFlow(w traffic.Workload, size jobSize) bool {
	// A message of a few packets cannot use every path or cable, and an exchange among many is crowded sooner or later.
	const fewestPackets, mostPeers = 16, 8
	sw := &m.Network.Switch
	switch {
	case size.message < fewestPackets || size.atOnce > mostPeers:
		return false
	case m.lacksCredits() || m.Model(w, model.Simulation{}) == model.Flit || sw.Turnaround > 0:
		return false
	}
	return sw.Architecture != model.Hierarchical && m.plan.Choice != route.Sparing && !m.sleepsBetweenPackets(w)
}

// lacksCredits reports whether the buffers of some link do not cover its round trip.
func (m *Machine) lacksCredits() bool {
	_, needed := m.shortOfCredits(func(int32) bool { return true })
	return needed > 0
}

// sleepsBetweenPackets reports whether gaps that a fluid lacks can put a link to sleep or teach it: those between the packets of
// a link that is not full, and those in which it waits for the next link to wake.
func (m *Machine) sleepsBetweenPackets(w traffic.Workload) bool {
	const packetsInAGap = 4
	gap := unit.Time(packetsInAGap * m.longestPacketTime(w))
	for _, tier := range m.tiers {
		if p := tier.Power; p.Sleeps() {
			gap = max(gap, p.Profile.Sleep+p.Profile.LongestWake())
		}
	}
	return slices.ContainsFunc(m.tiers, func(t model.Tier) bool { return t.Power.Learns() || t.Power.Sleeps() && *t.Power.Threshold < gap })
}
