package simcore

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// carriesMessages reports whether a model carries messages whole, and knows no packets.
func carriesMessages(name string) bool {
	return name == model.Flow || name == model.Ideal
}

func steady(job traffic.Job) bool { return !job.Ends() }

// checkFlow admits steady traffic only as a fluid beside an application, and only where a fluid is true to it.
func (b *Blueprint) checkFlow(w traffic.Workload, name string) error {
	const mostFluids = 1024
	refuse := func(why string, args ...any) error {
		return model.Refusef("the model does not suit the workload", 1, "the %s model %s; use simulation.model: packet", name, fmt.Sprintf(why, args...))
	}
	switch {
	case !slices.ContainsFunc(w.All(), steady):
		return nil
	case !w.Ends():
		return refuse("times jobs that end, and has no queues to give steady traffic a latency")
	case name == model.Ideal:
		return refuse("shares nothing, so steady traffic beside an application would have no effect")
	case slices.ContainsFunc(w.All(), func(job traffic.Job) bool { return steady(job) && job.Burst != nil }):
		return refuse("takes steady traffic as an even fluid, which has no bursts")
	case b.sleeps():
		return refuse("takes steady traffic as an even fluid, which has no gaps for a link to sleep in")
	case b.algorithm.Detour == route.DetourIfCongested:
		return refuse("chooses a detour for a message, and steady traffic has none")
	}
	jobs, err := b.place(b.Shape, w)
	fluids := 0
	for _, job := range jobs {
		if steady(job.Job) {
			fluids += len(job.Endpoint)
		}
	}
	if fluids > mostFluids {
		return refuse("takes steady traffic from at most %d ranks, and here are %d", mostFluids, fluids)
	}
	return err
}

func (b *Blueprint) sleeps() bool {
	for name := range b.Network.Link.Tiers {
		if b.Network.Tier(name).Power.Sleeps() {
			return true
		}
	}
	return b.Network.Power.Sleeps()
}

// flowNotes says how a run in the flow or the ideal model may mislead.
func (m *Machine) flowNotes(name string, w traffic.Workload, usage []model.States) []string {
	if name == model.Ideal {
		return []string{"the ideal model shares neither links nor memory, so its run time is a lower bound"}
	}
	notes := []string{"the flow model has no buffers, so it is optimistic where queues build up; simulation.model: auto uses it only where they do not matter"}
	if slices.ContainsFunc(w.All(), steady) {
		notes = append(notes, "the flow model takes steady traffic as an even fluid, which has a throughput and no latency")
	}
	if m.plan.Choice == route.LeastLoaded {
		notes = append(notes, "the flow model spreads adaptive routing evenly over the minimal ports, whatever their load")
	}
	if m.plan.Choice == route.Sparing && m.plan.Tree {
		notes = append(notes, "the flow model spreads a message over all up ports of a tree, so powar saves less in it than it would")
	}
	inUse := func(link int32) bool { return int(link) < len(usage) && usage[link].Utilisation > 0 }
	if tier, needed := m.shortOfCredits(inUse); needed > 0 {
		notes = append(notes, fmt.Sprintf("the flow model fills the links of tier %s, which needs a switch.buffer of about %s to cover a credit's round trip", tier, needed))
	}
	return notes
}

// shortOfCredits returns the largest buffer that a link in use lacks to carry one class at its full rate, or 0.
func (m *Machine) shortOfCredits(inUse func(link int32) bool) (tier string, needed unit.Bytes) {
	sw := m.Network.Switch
	tiers := m.plan.Fabric.Tiers()
	for link := range int32(m.plan.Fabric.Links()) {
		l := m.plan.Fabric.Link(link)
		if !inUse(link) || l.Kind == fabric.Ejection || l.Kind == fabric.Unwired || m.plan.Fabric.InsideEndpoint(link) {
			continue
		}
		classes := m.Network.QoS.Count()
		if l.Kind != fabric.Injection {
			classes *= m.plan.Classes(link)
		}
		inFlight := float64(2*l.Latency+sw.Latency+sw.CreditDelay) / l.Rate.PicosecondsPerByte()
		if each := unit.Bytes(inFlight) / unit.Bytes(max(1, m.tiers[l.Tier].VCs/classes)); each > max(sw.Buffer, needed) {
			tier = tiers[l.Tier]
			needed = each
		}
	}
	return tier, (needed + unit.KiB - 1) / unit.KiB * unit.KiB
}
