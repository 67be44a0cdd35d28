package simcore

import (
	"github.com/netdse/netdse/simcore/internal/engine/flit"
	"github.com/netdse/netdse/simcore/unit"

	"slices"

	"github.com/netdse/netdse/simcore/internal/engine/doors"
	"github.com/netdse/netdse/simcore/internal/engine/flow"
	"github.com/netdse/netdse/simcore/internal/engine/measure"
	"github.com/netdse/netdse/simcore/internal/engine/packet"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
)

// Model returns the model that simulates a workload on this network. Under auto a large job may yet run in the flow model,
// which its counters then say.
func (b *Blueprint) Model(w traffic.Workload, s model.Simulation) string {
	switch {
	case s.Model != model.Auto && s.Model != "":
		return s.Model
	case slices.ContainsFunc(w.All(), b.exceedsBuffer), b.Network.Switch.Interleave:
		return model.Flit
	case b.isMostlyShort(w) && b.checkFlit(w) == nil:
		return model.Flit
	}
	return model.Packet
}

// isMostlyShort reports whether most of a steady load is in packets of one or two flits. Under load the allocators of a switch
// then lose cycles, which only the flit model has.
func (b *Blueprint) isMostlyShort(w traffic.Workload) bool {
	var short, all unit.Rate
	for _, job := range w.All() {
		load := job.Load.Of(b.EndpointRate())
		all += load
		if min(job.Packet.Average(), float64(b.largestPacket(job))) <= 2*float64(flit.Size(b.Network.Switch)) {
			short += load
		}
	}
	return !w.Ends() && 2*short > all
}

// scalesToFit reports whether a run may take another way than packet by packet. The latency of steady traffic cannot be scaled.
func scalesToFit(w traffic.Workload, s model.Simulation) bool {
	return (s.Model == model.Auto || s.Model == "") && !slices.ContainsFunc(w.All(), steady)
}

// CheckModel returns a *model.Refusal if that model cannot simulate the workload on this network.
func (b *Blueprint) CheckModel(w traffic.Workload, s model.Simulation) error {
	name := b.Model(w, s)
	if name == model.Analytic {
		return checkAnalytic(w)
	}
	if carriesMessages(name) {
		return b.checkFlow(w, name)
	}
	if !scalesToFit(w, s) {
		if err := b.checkPackets(w); err != nil {
			return err
		}
	}
	if name == model.Flit {
		return b.checkFlit(w)
	}
	if i := slices.IndexFunc(w.All(), b.exceedsBuffer); i >= 0 {
		largest := b.largestPacket(w.All()[i])
		buffer := b.Network.Switch.Buffer
		return model.Refusef("a packet exceeds the buffer", float64(largest)/float64(buffer)-1,
			"a packet of %s does not fit a buffer of %s: that needs wormhole switching, which is simulation.model: flit", largest, buffer)
	}
	return nil
}

func (b *Blueprint) exceedsBuffer(job traffic.Job) bool {
	return b.largestPacket(job) > b.Network.Switch.Buffer
}

func (m *Machine) newEngine(name string, config measure.Config, caution *flow.Caution) measure.Engine {
	switch name {
	case model.Flit:
		return doors.Open(config, newFlit)
	case model.Flow:
		return flow.New(config, caution)
	case model.Ideal:
		return flow.NewIdeal(config)
	}
	return doors.Open(config, func(c measure.Config) measure.Engine { return packet.New(c) })
}
