package families

import (
	"fmt"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

const railTier = "rail"

var railOnlyFamily = topology.Family{
	Name: "railonly", Aliases: []string{"rail-only"},
	Help:   "a switch or a fat tree for each rail and nothing between rails: traffic changes rail inside a host",
	Tiers:  []string{fabric.HostTier, railTier, "level#"},
	Params: railParams,
	Fit:    fitRailOnly,
}

func fitRailOnly(r topology.Request) (topology.Shape, error) {
	shape, domains, k, err := railShape(r)
	if err != nil {
		return topology.Shape{}, err
	}
	t := smallestTree(domains, r.Radix)
	rail := t.shape()
	shape.Chips, shape.Links = shape.Endpoints+domains+product(k, rail.Chips), 2*shape.Endpoints+product(k, rail.Links)
	shape.Radix = rail.Radix
	shape.Tiers = append([]string{fabric.HostTier, railTier}, rail.Tiers...)
	shape.Identity = fmt.Sprint("railonly ", domains, k, t)
	shape.Host.Wired = true
	shape.Build = func() (*topology.Network, error) { return buildRailOnly(t, domains, k) }
	return shape, nil
}

// The ports of an accelerator.
const toHost, toRail = 0, 1

// The accelerators come first, then the switch of each host, then each rail.
func buildRailOnly(t tree, domains, k int) (*topology.Network, error) {
	rail, err := newSubtree(t)
	if err != nil {
		return nil, err
	}
	count := domains * k
	firstRail := count + domains
	b := fabric.NewBuilder(firstRail+k*rail.chips(), func(chip int) fabric.Chip {
		switch {
		case chip < count:
			return fabric.Chip{Ports: 2, Endpoints: 1, Group: chip/k + 1, Role: fabric.Accelerator}
		case chip < firstRail:
			return fabric.Chip{Ports: k, Role: fabric.HostSwitch}
		}
		return rail.chip((chip - firstRail) % rail.chips())
	})
	for chip := range count {
		b.ConnectInside(fabric.Port{Chip: chip, Port: toHost}, fabric.Port{Chip: count + chip/k, Port: chip % k}, fabric.HostTier)
		b.Connect(fabric.Port{Chip: chip, Port: toRail}, rail.port(firstRail+chip%k*rail.chips(), chip/k), railTier)
	}
	for i := range k {
		rail.wire(b, firstRail+i*rail.chips())
	}
	f, err := b.Fabric()
	minimal := railOnlyRouter{rail: rail, k: int32(k), count: int32(count), firstRail: int32(firstRail)}
	diverse := minimal
	diverse.diverse = true
	return &topology.Network{Fabric: f, Minimal: &minimal, Diverse: &diverse}, err
}

// railOnlyRouter changes to the destination's rail inside the source's host, as NCCL's PXN does.
type railOnlyRouter struct {
	rail                subtree
	k, count, firstRail int32
	diverse             bool
}

func (r *railOnlyRouter) Classes(_, _ int32) int { return 1 }

func (r *railOnlyRouter) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	switch {
	case chip >= r.firstRail:
		return r.rail.next(hops, (chip-r.firstRail)%int32(r.rail.chips()), dst/r.k, r.diverse)
	case chip >= r.count:
		return append(hops, route.Hop{Port: dst % r.k})
	case chip%r.k != dst%r.k:
		return append(hops, route.Hop{Port: toHost})
	}
	return append(hops, route.Hop{Port: toRail})
}
