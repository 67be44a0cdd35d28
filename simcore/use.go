package simcore

import (
	"context"
	"maps"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/traffic"
)

// use tells a family that optimises its wiring how the network, not yet resolved, will be run.
func (b *Blueprint) use(scenarios []traffic.Scenario) topology.Use {
	network := b.Network
	use := topology.Use{
		Width: func(tier string) float64 {
			return float64(network.Tier(tier).Capacity() / network.Tier(fabric.EndpointTier).Capacity())
		},
		Classes: func(tier string) int {
			classes := network.Tier(tier).VCs / network.QoS.Count()
			if b.algorithm.Detour != route.NoDetour {
				classes /= 2
			}
			if b.algorithm.Paths == route.MinimalSteps {
				classes--
			}
			return classes
		},
	}
	ownRoutes := b.algorithm.Paths == route.OneRoute && b.algorithm.Detour == route.NoDetour && b.algorithm.Choice == route.AtRandom
	// The bound of a routing that adapts is itself a search, too slow to repeat for each wiring.
	adapts := b.algorithm.Detour == route.DetourIfCongested || b.algorithm.Choice.SeesQueues()
	if !adapts && (!ownRoutes || len(scenarios) > 1 || network.Faults.Resolved() != nil || centreLimits(network.Switch)) {
		use.Bound = func(replaced param.Values) float64 {
			variant := network
			variant.Topology.Params = maps.Clone(network.Topology.Params)
			if variant.Topology.Params == nil {
				variant.Topology.Params = param.Values{}
			}
			maps.Copy(variant.Topology.Params, replaced)
			return b.meanBound(variant, scenarios)
		}
	}
	return use
}

// meanBound returns the weighted mean of a network's throughput bounds in the scenarios, or 0 if it cannot run them. The
// network that is finally chosen reports why.
func (b *Blueprint) meanBound(network model.Network, scenarios []traffic.Scenario) float64 {
	blueprint, err := b.registry.Fit(network, scenarios, b.memory)
	if err != nil {
		return 0
	}
	machine, err := blueprint.Build()
	if err != nil {
		return 0
	}
	var sum, weights float64
	for _, s := range scenarios {
		routes, err := machine.Routes(context.Background(), s.Workload)
		if err != nil || routes.Unsafe != nil {
			return 0
		}
		sum += float64(s.Weight * routes.Bound)
		weights += s.Weight
	}
	return sum / weights
}
