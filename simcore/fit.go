package simcore

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/chips"
	"github.com/netdse/netdse/simcore/internal/packet"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/walk"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// Infeasible says why a design cannot be built or run.
type Infeasible struct {
	// Cause is a few words that are the same for all designs that fail in this way.
	Cause  string
	Reason string
	// Miss is how far off the design is, as a fraction of what is allowed; 1 where that has no measure.
	Miss float64
}

func (e *Infeasible) Error() string { return e.Reason }

// The causes that lie in what was asked, and not in the design's merit.
const (
	TooLarge  = "too large for memory"
	AboveLink = "the load exceeds the link"
	BadSplit  = "the split does not suit the switch"
)

func infeasiblef(cause string, miss float64, format string, args ...any) *Infeasible {
	return &Infeasible{Cause: cause, Miss: miss, Reason: fmt.Sprintf(format, args...)}
}

// Scenario is one job that a design must run, and its weight among the others.
type Scenario struct {
	Name     string      `json:"name" required:"true" help:"names the scenario in results and constraints"`
	Weight   float64     `json:"weight" default:"1" min:"1e-9" max:"1e9" help:"its share in the mean"`
	Workload traffic.Job `json:"workload" required:"true" help:"its job"`
}

// Blueprint is a network whose sizes are all worked out, not yet built.
type Blueprint struct {
	// Network is resolved: fitted sizes are filled in, and settings without effect are left out.
	Network model.Network
	Shape   topology.Shape
	// Footprint is the estimated memory of one simulation.
	Footprint unit.Bytes

	registry  Registry
	algorithm Algorithm
	memory    unit.Bytes
	twins     *chips.Plan // nil if a switch is one chip
}

// Fit resolves a network without building it. The error is an *Infeasible or a *topology.ParamError, unless the
// network names something unknown.
func (r Registry) Fit(network model.Network, scenarios []Scenario, memory unit.Bytes) (*Blueprint, error) {
	family, err := r.Family(network.Topology.Family)
	if err != nil {
		return nil, err
	}
	algorithm, err := FindAlgorithm(network.Routing.Algorithm)
	if err != nil {
		return nil, err
	}
	b := &Blueprint{Network: network, registry: r, algorithm: algorithm, memory: memory}
	b.Shape, err = family.Fit(topology.Request{
		Params: param.WithDefaults(family.Params, network.Topology.Params), Ties: network.Routing.Ties,
		Endpoints: network.Endpoints, Radix: network.Topology.Radix, Exact: network.Topology.Fit == "exact",
		Traffic: func(shape topology.Shape) ([]traffic.Demand, error) { return b.demands(shape, scenarios) },
	})
	var infeasible *Infeasible
	var wrong *topology.ParamError
	switch {
	case errors.As(err, &infeasible), errors.As(err, &wrong):
		return nil, err
	case err != nil:
		return nil, infeasiblef("the family cannot be fitted", 1, "%s: %v", family.Name, err)
	}
	if b.Network.Switch.Architecture == model.Twin {
		if err := b.fitTwins(); err != nil {
			return nil, err
		}
	} else {
		b.Network.Switch.Split = ""
	}
	b.resolve(family)
	return b, b.check(b.Shape)
}

func (b *Blueprint) demands(shape topology.Shape, scenarios []Scenario) ([]traffic.Demand, error) {
	if err := b.check(shape); err != nil {
		return nil, err
	}
	var demands []traffic.Demand
	for _, s := range scenarios {
		demand, err := b.place(shape, s.Workload)
		if err != nil {
			return nil, err
		}
		demand.Weight = s.Weight * float64(s.Workload.Load.Of(b.EndpointRate())/b.EndpointRate())
		demands = append(demands, demand)
	}
	return demands, nil
}

// EndpointRate returns the rate at which an endpoint can send.
func (b *Blueprint) EndpointRate() unit.Rate { return b.Network.Tier(fabric.EndpointTier).Capacity() }

func (b *Blueprint) check(shape topology.Shape) error {
	n := &b.Network
	wanted, built := float64(n.Endpoints), float64(shape.Endpoints)
	switch radix := n.Topology.Radix; {
	case built < wanted:
		return infeasiblef("too few endpoints", 1-built/wanted, "it has %d endpoints, and %d are needed", shape.Endpoints, n.Endpoints)
	case n.Topology.Fit == "exact" && wanted > 0 && built > wanted:
		return infeasiblef("no exact fit", built/wanted-1, "it has %d endpoints, and fit: exact asks for %d", shape.Endpoints, n.Endpoints)
	case radix > 0 && shape.Radix > radix:
		return radixExceeded(shape.Radix, radix)
	}
	parallel := 1
	for _, tier := range n.Link.Tiers {
		parallel = max(parallel, tier.Parallel)
	}
	// Beside the engine: the fabric, the walker's loads and visits, and the dependency graph.
	const perLink, perChip, mostClasses = 200, 300, 4
	links := 2 * float64(shape.Links+shape.Endpoints)
	dependencies := 2 * float64(shape.Links) * mostClasses * mostClasses * float64(shape.Radix) / 8
	bytes := packet.Footprint(links*float64(parallel), n.Switch.VCs) + links*perLink + float64(shape.Chips)*perChip + dependencies
	if b.algorithm.Name == shortestPaths {
		bytes += walk.TableBytes(shape.Chips, min(shape.Chips, shape.Endpoints))
	}
	if bytes > float64(b.memory) {
		const unaddressable = 1 << 50
		bytes = min(bytes, unaddressable)
		need := fmt.Sprintf("about %.3g GiB of memory", bytes/float64(unit.GiB))
		if bytes == unaddressable {
			need = "more memory than the simulator can address"
		}
		return infeasiblef(TooLarge, bytes/float64(b.memory)-1, "%d endpoints and %d links need %s, and simulation.memory is %s",
			shape.Endpoints, shape.Links, need, b.memory)
	}
	b.Footprint = unit.Bytes(bytes)
	return nil
}

func radixExceeded(needed, radix int) error {
	return infeasiblef("radix exceeded", float64(needed)/float64(radix)-1, "a switch needs %d ports, and the radix is %d", needed, radix)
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
		n.Endpoints = shape.Endpoints
	}
	n.Topology.Family, n.Topology.Params, n.Routing.Algorithm = family.Name, shape.Params, b.algorithm.Name
	if !shape.HasTies || b.algorithm.Name == shortestPaths {
		n.Routing.Ties = ""
	}
	if b.algorithm.detour != routing.Congested {
		n.Routing.Bias = nil
	}
	n.Power = withoutUnused(n.Power)
	n.Link.Tiers = maps.Clone(n.Link.Tiers)
	for name, tier := range n.Link.Tiers {
		if tier.Power != nil {
			tier.Power = new(withoutUnused(*tier.Power))
			n.Link.Tiers[name] = tier
		}
		if !HasTier(shape.Tiers, name) {
			delete(n.Link.Tiers, name)
		}
	}
}

func withoutUnused(p model.Power) model.Power {
	if !p.Sleeps() {
		return model.Power{Policy: p.Policy}
	}
	return p
}

// HasTier reports whether a tier is the endpoint tier or among those listed, where a final "#" is any number.
func HasTier(tiers []string, name string) bool {
	stem := strings.TrimRight(name, "0123456789")
	return name == fabric.EndpointTier || slices.Contains(tiers, name) || stem != name && slices.Contains(tiers, stem+"#")
}

// Demand places a job's ranks on the network and makes its pattern.
func (b *Blueprint) Demand(job traffic.Job) (traffic.Demand, error) { return b.place(b.Shape, job) }

func (b *Blueprint) place(shape topology.Shape, job traffic.Job) (traffic.Demand, error) {
	const cause = "the workload does not suit it"
	ranks := traffic.Ranks{Count: shape.Endpoints, Self: job.Self, Group: max(1, shape.Group)}
	for _, given := range []int{b.Network.Endpoints, len(job.Placement.Endpoints), job.Ranks} {
		if given > 0 {
			ranks.Count = given
		}
	}
	if ranks.Count > shape.Endpoints {
		return traffic.Demand{}, infeasiblef(cause, 1, "the workload has %d ranks, but there are %d endpoints", ranks.Count, shape.Endpoints)
	}
	if ranks.Count == shape.Endpoints {
		ranks.Grid = shape.Grid
	}
	demand := traffic.Demand{Weight: 1}
	var err error
	if demand.Pattern, err = b.registry.NewPattern(job, ranks); err == nil {
		demand.Endpoint, err = job.Placement.Place(ranks.Count, shape.Endpoints)
	}
	if err != nil {
		return traffic.Demand{}, infeasiblef(cause, 1, "%v", err)
	}
	return demand, nil
}

// NewPattern makes a job's pattern or matrix for the given ranks. It fails if no rank would send.
func (r Registry) NewPattern(job traffic.Job, ranks traffic.Ranks) (pattern traffic.Pattern, err error) {
	if job.Matrix != nil {
		pattern, err = job.Matrix.Pattern(ranks)
	} else if kind, unknown := r.Pattern(job.Pattern); unknown != nil {
		err = unknown
	} else if pattern, err = kind.New(ranks, param.WithDefaults(kind.Params, job.Params)); err != nil {
		err = fmt.Errorf("pattern %s: %w", kind.Name, err)
	}
	if err != nil {
		return nil, err
	}
	for rank := range int32(ranks.Count) {
		if pattern.Sends(rank) > 0 {
			return pattern, nil
		}
	}
	return nil, fmt.Errorf("among %d ranks none sends to another; set workload.self to let a rank send to itself", ranks.Count)
}
