package simcore

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// carriesMessages reports whether a model carries messages whole, and knows no packets.
func carriesMessages(name string) bool { return name == model.Flow || name == model.Ideal }

func steady(job traffic.Job) bool { return !job.Ends() }

// largeJob is the traffic beyond which auto leaves packets aside: two million of the usual size, or a few seconds' work.
const largeJob = 8 * unit.GiB

// CallsForFlow reports whether a workload is so large that simulation.model: auto should be the flow model. It goes by
// the bytes that the jobs would move by the direct algorithm, so the answer depends on no choice of a collective's.
func (b *Blueprint) CallsForFlow(w traffic.Workload) (bool, error) {
	if slices.ContainsFunc(w.All(), steady) {
		return false, nil
	}
	shape := b.Shape
	shape.Dimensions = nil
	jobs, err := b.place(shape, w.With(func(job *traffic.Job) {
		job.Collectives = traffic.Collectives{Algorithm: []traffic.Algorithm{traffic.Direct}, Rings: 1, Splits: 1, ActiveChunks: 1}
	}))
	var total float64
	for _, job := range jobs {
		_, bytes := job.graph.Volume()
		total += bytes
	}
	return total > float64(largeJob), err
}

func (b *Blueprint) checkFlow(w traffic.Workload, name string) error {
	const cause = "the model does not suit the workload"
	if slices.ContainsFunc(w.All(), steady) {
		return infeasiblef(cause, 1, "the %s model times jobs that end, and has no queues to give steady traffic a latency; "+
			"use simulation.model: packet, or inspect for the bound and the latency at zero load", name)
	}
	return nil
}

// flowNotes says how a run in the flow or the ideal model may mislead.
func (m *Machine) flowNotes(name string, usage []model.States) []string {
	if name == model.Ideal {
		return []string{"the ideal model shares neither links nor memory, so its run time is a lower bound"}
	}
	notes := []string{"the flow model has no head-of-line blocking, so it is optimistic for direct, halving-doubling and all-to-all traffic; " +
		"check with simulation.model: packet, or a study's front with search.check: packet"}
	if m.plan.Choice == routing.LeastLoaded {
		notes = append(notes, "the flow model spreads adaptive routing evenly over the minimal ports, whatever their load")
	}
	if m.plan.Choice == routing.Sparing && m.plan.Tree {
		notes = append(notes, "the flow model spreads a message over all up ports of a tree, so powar saves less in it than it would")
	}
	if tier, needed := m.shortOfCredits(usage); needed > 0 {
		notes = append(notes, fmt.Sprintf("the flow model fills the links of tier %s, which needs a switch.buffer of about %s to cover a credit's round trip", tier, needed))
	}
	return notes
}

// shortOfCredits returns the largest buffer that a link in use lacks to carry one class at its full rate, or 0.
func (m *Machine) shortOfCredits(usage []model.States) (tier string, needed unit.Bytes) {
	sw, tiers := m.Network.Switch, m.Fabric.Tiers()
	for link := range int32(len(usage)) {
		l := m.Fabric.Link(link)
		if usage[link].Utilisation == 0 || l.Kind == fabric.Ejection {
			continue
		}
		classes := m.Network.QoS.Count()
		if l.Kind != fabric.Injection {
			classes *= m.plan.Classes(link)
		}
		inFlight := float64(2*l.Latency+sw.Latency+sw.CreditDelay) / l.Rate.PicosecondsPerByte()
		if each := unit.Bytes(inFlight) / unit.Bytes(max(1, m.tiers[l.Tier].VCs/classes)); each > max(sw.Buffer, needed) {
			tier, needed = tiers[l.Tier], each
		}
	}
	return tier, (needed + unit.KiB - 1) / unit.KiB * unit.KiB
}
