package simcore

import (
	"github.com/netdse/netdse/simcore/internal/engine/flit"
	"github.com/netdse/netdse/simcore/internal/engine/measure"
	"github.com/netdse/netdse/simcore/internal/engine/packet"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// checkFlit returns a *model.Refusal if the flit model cannot simulate this network.
func (b *Blueprint) checkFlit(traffic.Workload) error {
	n := &b.Network
	size := flit.Size(n.Switch)
	fastest := n.Link.Rate
	parallel := 1
	for _, tier := range n.Link.Tiers {
		fastest = max(fastest, tier.Rate)
		parallel = max(parallel, tier.Parallel)
	}
	links := 2 * float64(b.Shape.Links+b.Shape.Endpoints) * float64(parallel)
	bytes := float64(b.Footprint) - packet.Footprint(links, n.Switch.VCs) + flit.Footprint(links, n.Switch.VCs, n.QoS.Count())
	switch {
	case n.Switch.Architecture == model.Hierarchical:
		return model.Refusef("no flit model of a hierarchical switch", 1,
			"the flit model has no hierarchical switch; use switch.architecture: crossbar, or the packet model with a buffer that holds a packet")
	case n.Switch.Buffer < size:
		return model.Refusef("a flit exceeds the buffer", float64(size)/float64(n.Switch.Buffer)-1,
			"a flit of %s does not fit a buffer of %s; lower switch.flit", size, n.Switch.Buffer)
	case flit.Time(n.Switch, fastest.PicosecondsPerByte()) < 10:
		return model.Refusef("flits too short to time", 1, "a flit takes under 10 ps on its link, too little for the simulator's 1 ps clock; raise switch.flit")
	case bytes > float64(b.memory):
		return model.Refusef(model.TooLarge, bytes/float64(b.memory)-1, "the flit model needs about %.3g GiB of memory, and simulation.memory is %s",
			bytes/float64(unit.GiB), b.memory)
	}
	return nil
}

func newFlit(config measure.Config) measure.Engine { return flit.New(config) }
