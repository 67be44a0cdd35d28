package network

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/internal/network/twinswitch"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/topology/twin"
	"github.com/netdse/netdse/simcore/traffic"
)

// fitTwins checks that each switch can be made of two chips.
func fitTwins(b *Blueprint) (err error) {
	n, ports := &b.Network, b.Shape.Radix
	if b.Shape.Stages == 0 {
		return model.Refusef("twin switches need a tree", 1,
			"switch.architecture: twin is for fattree and xgft, not for %s", n.Topology.Family)
	}
	trunked := false
	for name, tier := range n.Link.Tiers {
		trunked = trunked || name != twinswitch.Tier && tier.Parallel > 1
	}
	if !trunked { // else the spare ports are for the parallel cables
		ports = max(ports, n.Topology.Radix)
	}
	if b.twins, err = twinswitch.ParsePartition(n.Switch.Split, ports, b.Shape.Stages); err != nil {
		return model.Refusef(model.BadSplit, 1, "%v", err)
	}
	n.Switch.Split = b.twins.String()
	return nil
}

// tuneTwins turns the optimal split into port numbers where the traffic is not that for which Build finds it.
// That is uniform traffic, which detours also make of any other. A routing with a choice of ports seldom needs to
// cross.
func tuneTwins(b *Blueprint, scenarios []traffic.Scenario) error {
	if !b.twins.SeeksBest() || b.Algorithm.Paths != route.OneRoute || b.Algorithm.Detour == route.DetourAlways {
		return nil
	}
	demands, unsuited := demands(b, b.Shape, scenarios)
	uneven := func(d traffic.Demand) bool { return twin.NewFlows(d, b.Shape.Endpoints).Listed > 0 }
	if unsuited != nil || !slices.ContainsFunc(demands, uneven) {
		return nil //nolint:nilerr // the checks that follow say what does not suit
	}
	whole, err := wire(b)
	if err != nil {
		return err
	}
	b.twins.Tune(whole, demands, useOf(b, scenarios).Width(twinswitch.Tier))
	b.Network.Switch.Split = b.twins.String()
	return nil
}

// countTwinChips makes a shape count chips in place of switches.
func countTwinChips(shape *topology.Shape, twins *twinswitch.Partition) {
	shape.Links += shape.Chips
	shape.Chips *= 2
	shape.Tiers = append(slices.Clip(shape.Tiers), twinswitch.Tier)
	shape.Label += " twin"
	shape.Identity += fmt.Sprint(" twin ", twins.Ports)
}

// portsAskedFor returns the ports that topology.radix buys on each chip.
func portsAskedFor(b *Blueprint) int {
	if b.twins == nil {
		return b.Network.Topology.Radix
	}
	return max(b.twins.Ports, b.Network.Topology.Radix+1)/2 + b.Network.Tier(twinswitch.Tier).Parallel
}
