package simcore

import (
	"maps"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/policy/qos"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// dropUnused leaves out the settings that have no effect, so that they make no new design.
func (b *Blueprint) dropUnused() {
	n := &b.Network
	if !b.Shape.HasTies || b.algorithm.Paths.OfTheGraph() {
		n.Routing.Ties = ""
	}
	if b.algorithm.Detour != route.DetourIfCongested {
		n.Routing.Bias = nil
	}
	if b.algorithm.Choice != route.Sparing {
		n.Routing.ThresholdOn = nil
		n.Routing.ThresholdOff = nil
		n.Routing.Period = 0
	}
	if s := &n.Switch; s.Architecture != model.Hierarchical {
		s.GroupPorts = 0
		s.GroupLatency = nil
		s.CentralLinks = 0
		s.CentralSpeedup = 0
	} else if s.GroupLatency == nil {
		s.GroupLatency = new(s.Latency * 5 / 8)
	}
	if n.Switch.Flit == model.DefaultFlit {
		n.Switch.Flit = 0
	}
	n.Power, n.Faults = usedOf(n.Power), n.Faults.Resolved()
	n.Link.Tiers = maps.Clone(n.Link.Tiers)
	for name, tier := range n.Link.Tiers {
		if tier.Power != nil {
			tier.Power = new(usedOf(*tier.Power))
			n.Link.Tiers[name] = tier
		}
		if !HasTier(b.Shape.Tiers, name) {
			delete(n.Link.Tiers, name)
		}
	}
	b.resolveProfiles()
}

func usedOf(p model.Power) model.Power {
	switch {
	case !p.Sleeps():
		return model.Power{Policy: p.Policy}
	case !p.Learns():
		p.Bound = 0
		p.Ageing = ""
		p.Window = 0
		return p
	case p.Ageing == "none":
		p.Window = 0
	}
	p.Threshold = nil
	return p
}

// fitQoS builds the arbitration tables.
func (b *Blueprint) fitQoS() error {
	n := &b.Network
	if n.QoS == nil {
		return nil
	}
	plan, refusal := qos.New(n.QoS)
	if refusal != nil {
		return refusal
	}
	b.qos = plan
	n.QoS = plan.Resolved
	return nil
}

// TableBytes returns the memory that each switch port needs for its arbitration table and counters.
func (b *Blueprint) TableBytes() float64 {
	if b.qos == nil {
		return 0
	}
	return float64(b.qos.Bits()) / 8
}

// Table returns the arbitration table that was built from shares and distances; nil if none was.
func (b *Blueprint) Table() []model.Entry {
	if b.qos == nil {
		return nil
	}
	return b.qos.Table()
}

// PacketWeights returns the packets that each class sends in a round of the Simple Bandwidth Table; nil without one.
func (b *Blueprint) PacketWeights() []int32 {
	if b.qos == nil {
		return nil
	}
	return b.qos.Weights()
}

// checkPOWAR refuses a network in which POWAR has no links to choose among.
func (b *Blueprint) checkPOWAR() error {
	trunked := slices.ContainsFunc(slices.Collect(maps.Keys(b.Network.Link.Tiers)), func(name string) bool {
		return name != fabric.EndpointTier && b.Network.Link.Tiers[name].Parallel > 1
	})
	if b.algorithm.Choice == route.Sparing && (b.twins != nil || b.Shape.Stages == 0 && !trunked) {
		return model.Refusef("powar has no links to spare", 1, "powar needs a tree of one-chip switches, or trunks (link.tiers.NAME.parallel)")
	}
	return nil
}

// AlwaysOn returns the network that sleep is measured against: no link sleeps, and POWAR holds none back.
func (b *Blueprint) AlwaysOn() *Blueprint {
	awake := *b
	n := &awake.Network
	n.Power, n.Link.Tiers = model.Power{Policy: model.AlwaysOn}, maps.Clone(n.Link.Tiers)
	for name, tier := range n.Link.Tiers {
		tier.Power = nil
		n.Link.Tiers[name] = tier
	}
	if n.Routing.Algorithm == model.POWAR {
		n.Routing.ThresholdOn = new(0.0)
		n.Routing.ThresholdOff = new(0.0)
		n.Routing.Period = unit.Second
	}
	return &awake
}
