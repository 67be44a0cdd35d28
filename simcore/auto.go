package simcore

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/internal/flow"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
)

// exactPackets is how many packets auto simulates one by one: a few seconds' work.
const exactPackets = 1 << 21

// waryFlow names the flow model in a run that fails if packets would give another answer.
const waryFlow = "wary flow"

// runAuto runs a trial in the packet or the flit model. For a large job that would take too long, so it tries the flow model,
// and where that would be wrong it scales the job down.
func (m *Machine) runAuto(ctx context.Context, t Trial) (model.Counters, error) {
	jobs, err := m.place(m.Shape, t.Workload)
	if err != nil {
		return model.Counters{}, err
	}
	size := sizeOf(jobs)
	if size.packets > exactPackets && m.suitsFlow(t.Workload, size) {
		counters, err := m.simulate(ctx, t, waryFlow)
		if !errors.Is(err, flow.ErrCrowded) {
			counters.Model = model.Flow
			return counters, err
		}
	}
	t.scale = m.scaleFor(size)
	if err := checkPacketCount(size.packets / float64(t.scale)); err != nil {
		return model.Counters{}, err
	}
	name := m.Model(t.Workload, t.Simulation)
	counters, err := m.simulate(ctx, t, name)
	counters.Model = name
	scaleUp(&counters, t.scale)
	return counters, err
}

// jobSize is what the fabric carries of jobs that end, in packets.
type jobSize struct {
	packets float64
	// Most of each job's bytes are in messages and in bursts of at least so many packets.
	message, burst float64
	// atOnce is the most peers to which a rank sends at a time.
	atOnce int32
}

func sizeOf(jobs []placedJob) jobSize {
	size := jobSize{message: math.Inf(1), burst: math.Inf(1)}
	for _, job := range jobs {
		out := job.graph.Outward()
		if out.Messages == 0 {
			continue
		}
		size.packets += float64(out.Messages * job.Pieces(out.Bytes/out.Messages))
		size.message = min(size.message, out.Message/float64(job.MTU))
		size.burst = min(size.burst, out.Burst/float64(job.MTU))
		size.atOnce = max(size.atOnce, out.AtOnce)
	}
	return size
}

// suitsFlow reports whether the flow model is true to packets, provided that no queues build up. The kinds of design and job that
// it admits are those of TestAutoIsWithinATenthOfPacket.
func (m *Machine) suitsFlow(w traffic.Workload, size jobSize) bool {
	// A message of a few packets cannot use every path or cable, and an exchange among many is crowded sooner or later.
	const fewestPackets, mostPeers = 16, 8
	sw := &m.Network.Switch
	_, lacking := m.shortOfCredits(func(int32) bool { return true })
	switch {
	case size.message < fewestPackets*float64(m.Planes()) || size.atOnce > mostPeers:
		return false
	case lacking > 0 || slices.ContainsFunc(w.All(), m.exceedsBuffer) || sw.Turnaround > 0:
		return false
	}
	return sw.Architecture != model.Hierarchical && m.plan.Choice != routing.Sparing
}
