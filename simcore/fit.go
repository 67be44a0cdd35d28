package simcore

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
	"github.com/netdse/netdse/simcore/internal/engine/packet"
	"github.com/netdse/netdse/simcore/internal/network/twinswitch"
	"github.com/netdse/netdse/simcore/internal/policy/qos"
	"github.com/netdse/netdse/simcore/internal/policy/sleep"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// Blueprint is a network whose sizes are all worked out, not yet built.
type Blueprint struct {
	// Network is resolved: fitted sizes are filled in, and settings without effect are left out.
	Network model.Network
	Shape   topology.Shape
	// Footprint is the estimated memory of one simulation.
	Footprint unit.Bytes

	registry  Registry
	algorithm route.Algorithm
	memory    unit.Bytes
	twins     *twinswitch.Plan // nil if a switch is one chip
	qos       *qos.Plan        // nil without classes
	// occupied tells for each place of a host whether one stands there.
	occupied func() []bool
	// chassisLatency is what a built network of chassis has added to the study's switch.latency.
	chassisLatency unit.Time
}

// Fit resolves a network without building it. The error is a *model.Refusal or a *topology.ParamError, unless the
// network names something unknown.
func (r Registry) Fit(network model.Network, scenarios []traffic.Scenario, memory unit.Bytes) (*Blueprint, error) {
	family, err := r.Family(network.Topology.Family)
	if err != nil {
		return nil, err
	}
	algorithm, err := r.Routing(network.Routing.Algorithm)
	if err != nil {
		return nil, err
	}
	b := &Blueprint{Network: network, registry: r, algorithm: algorithm, memory: memory}
	b.Shape, err = family.Fit(b.request(topology.Request{
		Params: param.WithDefaults(family.Params, network.Topology.Params), Ties: network.Routing.Ties,
		Radix: network.Topology.Radix, Exact: network.Topology.Fit == "exact",
		Traffic: func(shape topology.Shape) ([]traffic.Demand, error) { return b.demands(shape, scenarios) },
		Use:     b.use(scenarios),
	}))
	var infeasible *model.Refusal
	var wrong *topology.ParamError
	switch {
	case errors.As(err, &infeasible), errors.As(err, &wrong):
		return nil, err
	case err != nil:
		return nil, model.Refusef("the family cannot be fitted", 1, "%s: %v", family.Name, err)
	}
	if b.Network.Switch.Architecture == model.Twin {
		if err := b.fitTwins(); err != nil {
			return nil, err
		}
		if err := b.tuneTwins(scenarios); err != nil {
			return nil, err
		}
	} else {
		b.Network.Switch.Split = ""
	}
	b.resolve(family)
	b.occupied = sync.OnceValue(func() []bool { return b.occupy(scenarios) })
	return b, cmp.Or(b.fitQoS(), b.check(b.Shape), b.checkPOWAR(), b.checkHosts())
}

// EndpointRate returns the rate of which a load is a fraction: a rank's share of the links into all planes.
func (b *Blueprint) EndpointRate() unit.Rate {
	n := &b.Network
	if b.Shape.EndpointRate == 0 || n.Link.Tiers[fabric.EndpointTier].Rate != 0 {
		return n.EndpointRate()
	}
	return n.EndpointRate() / n.Link.Rate * b.Shape.EndpointRate
}

func (b *Blueprint) check(shape topology.Shape) error {
	n := &b.Network
	ranks := b.inRanks(shape).Endpoints
	wanted := float64(n.Endpoints)
	built := float64(ranks)
	switch radix := n.Topology.Radix; {
	case ranks == 0:
		return model.Refusef("too few endpoints", 1, "it has %d endpoints, which is less than one host", shape.Endpoints)
	case built < wanted:
		return model.Refusef("too few endpoints", 1-built/wanted, "it has %d endpoints, and %d are needed", ranks, n.Endpoints)
	case n.Topology.Fit == "exact" && wanted > 0 && built > wanted:
		return model.Refusef("no exact fit", built/wanted-1, "it has %d endpoints, and fit: exact asks for %d", ranks, n.Endpoints)
	case radix > 0 && shape.Radix > radix:
		return radixExceeded(shape.Radix, radix)
	}
	parallel, policy := 1, sleep.Footprint(&n.Power)
	for name, tier := range n.Link.Tiers {
		parallel, policy = max(parallel, tier.Parallel), max(policy, sleep.Footprint(n.Tier(name).Power))
	}
	// Beside the engine: the fabric, the walker's loads and visits, and the dependency graph.
	const perLink, perChip, mostClasses = 200, 300, 4
	links := 2 * float64(shape.Links+shape.Endpoints)
	dependencies := 2 * float64(shape.Links) * mostClasses * mostClasses * float64(shape.Radix) / 8
	bytes := packet.Footprint(links*float64(parallel), n.Switch.VCs) + links*(perLink+policy*float64(parallel)) + float64(shape.Chips)*perChip + dependencies
	if b.algorithm.Paths == route.AnyShortest {
		bytes += min(routewalk.TableBytes(shape.Chips, min(shape.Chips, shape.Endpoints)), float64(largestTable))
	}
	if bytes > float64(b.memory) {
		const unaddressable = 1 << 50
		bytes = min(bytes, unaddressable)
		need := fmt.Sprintf("about %.3g GiB of memory", bytes/float64(unit.GiB))
		if bytes == unaddressable {
			need = "more memory than the simulator can address"
		}
		return model.Refusef(model.TooLarge, bytes/float64(b.memory)-1, "%d endpoints and %d links need %s, and simulation.memory is %s",
			shape.Endpoints, shape.Links, need, b.memory)
	}
	b.Footprint = unit.Bytes(bytes)
	return nil
}

func radixExceeded(needed, radix int) error {
	return model.Refusef("radix exceeded", float64(needed)/float64(radix)-1, "a switch needs %d ports, and the radix is %d", needed, radix)
}

func (b *Blueprint) resolve(family topology.Family) {
	n, shape := &b.Network, &b.Shape
	if shape.Tiers == nil {
		shape.Tiers = family.Tiers
	}
	if shape.Label == "" {
		var parts []string
		for _, d := range family.Params {
			if shape.Params.Has(d.Name) {
				parts = append(parts, d.Name+"="+shape.Params.Text(d.Name))
			}
		}
		shape.Label = strings.Join(parts, " ")
	}
	if shape.Identity == "" {
		shape.Identity = fmt.Sprint(family.Name, shape.Params, shape.Endpoints, shape.Chips, shape.Links)
	}
	if b.twins != nil {
		b.resolveTwins()
	}
	if n.Endpoints == 0 {
		n.Endpoints = b.inRanks(*shape).Endpoints
	}
	b.resolvePlanes()
	b.resolvePacking()
	b.resolveHosts()
	n.Topology.Family = family.Name
	n.Topology.Params = shape.Params
	n.Routing.Algorithm = b.algorithm.Name
	b.dropUnused()
}

// HasTier reports whether a tier is the endpoint tier or among those listed, where a final "#" is any number.
func HasTier(tiers []string, name string) bool {
	stem := strings.TrimRight(name, "0123456789")
	return name == fabric.EndpointTier || slices.Contains(tiers, name) || stem != name && slices.Contains(tiers, stem+"#")
}
