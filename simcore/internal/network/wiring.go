package network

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

// useOf tells a family that optimises its wiring how the network, not yet resolved, will be run.
func useOf(b *Blueprint, scenarios []traffic.Scenario) topology.Use {
	network := b.Network
	use := topology.Use{
		Width: func(tier string) float64 {
			return float64(network.Tier(tier).Capacity() / network.Tier(fabric.EndpointTier).Capacity())
		},
		Classes: func(tier string) int {
			classes := network.Tier(tier).VCs / network.QoS.Count()
			if b.Algorithm.Detour != route.NoDetour {
				classes /= 2
			}
			if b.Algorithm.Paths == route.MinimalSteps {
				classes--
			}
			return classes
		},
	}
	// The bound of a routing that adapts is itself a search, too slow to repeat for each wiring.
	if !b.Algorithm.Adapts() && !minimalLoadsTell(b, scenarios) {
		use.Bound = func(replaced param.Values) float64 {
			variant := network
			variant.Topology.Params = maps.Clone(network.Topology.Params)
			if variant.Topology.Params == nil {
				variant.Topology.Params = param.Values{}
			}
			maps.Copy(variant.Topology.Params, replaced)
			return meanBound(b, variant, scenarios)
		}
	}
	return use
}

// meanBound returns the weighted mean of a network's throughput bounds in the scenarios, or 0 if it cannot run them.
// The network that is finally chosen reports why.
func meanBound(b *Blueprint, network model.Network, scenarios []traffic.Scenario) float64 {
	blueprint, err := b.fitter.Fit(network, scenarios, b.MemoryLimit)
	if err != nil {
		return 0
	}
	machine, err := Build(blueprint)
	if err != nil {
		return 0
	}
	var sum, weights float64
	for _, s := range scenarios {
		routes, err := b.fitter.Routes(context.Background(), machine, blueprint.Place(s.Workload))
		if err != nil || routes.Unsafe != nil {
			return 0
		}
		sum += float64(s.Weight * routes.Bound)
		weights += s.Weight
	}
	return sum / weights
}

// minimalLoadsTell reports whether the loads on the family's own routes give the throughput bound.
func minimalLoadsTell(b *Blueprint, scenarios []traffic.Scenario) bool {
	ownRoutes := b.Algorithm.Deterministic() && b.Algorithm.Choice == route.AtRandom
	intact := b.Network.Faults.Canonical() == nil
	return ownRoutes && len(scenarios) <= 1 && intact && !b.Network.Switch.CentreLimits()
}

// demands returns the scenarios' traffic on the fabric of a shape.
func demands(b *Blueprint, shape topology.Shape, scenarios []traffic.Scenario) ([]traffic.Demand, error) {
	if err := checkSize(b, shape); err != nil {
		return nil, err
	}
	var demands []traffic.Demand
	for _, s := range scenarios {
		jobs, err := place(b, shape, s.Workload)
		if err != nil {
			return nil, err
		}
		for _, job := range jobs {
			job.Weight = s.Weight * float64(job.Rate/b.EndpointRate())
			demands = append(demands, job.OnFabric())
		}
	}
	return demands, nil
}
