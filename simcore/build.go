package simcore

import (
	"cmp"
	"fmt"
	"sync"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/network/racks"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Machine is a built network: wired, racked, cabled and routed. It is immutable.
type Machine struct {
	*Blueprint
	// Fabric has the cables that have failed too; see Working.
	Fabric *fabric.Fabric
	Racks  int

	floor       *racks.Floor
	plan        routing.Plan
	tiers       []model.Tier
	vcsNeeded   int
	splits      string // of twin switches
	notes       []string
	accelerated bool // every endpoint is part of its chip
	cableGroups func() []cableGroup
	absent      absences
}

// Build makes the network. The error is a *model.Refusal unless the family is at fault.
func (b *Blueprint) Build() (*Machine, error) {
	if err := b.checkFitsMachine(); err != nil {
		return nil, err
	}
	network, err := b.Shape.Build()
	if err != nil {
		return nil, fmt.Errorf("building %s: %w", b.Network.Topology.Family, err)
	}
	if network.Fabric.Endpoints() != b.Shape.Endpoints {
		return nil, fmt.Errorf("building %s: it must have the %d endpoints that Fit gave",
			b.Network.Topology.Family, b.Shape.Endpoints)
	}
	m := &Machine{Blueprint: b, accelerated: accelerated(network.Fabric)}
	floorPlan := b.Network.Layout
	floorPlan.RackPorts = max(1, floorPlan.RackPorts/b.Planes()) // the other planes take the rest
	floor := racks.New(network.Fabric, floorPlan, b.hosting(b.Shape).nics())
	m.cable(network.Fabric, floor)
	if radix, _ := m.Ports(); b.Network.Topology.Radix > 0 && radix > b.Network.Topology.Radix {
		return nil, radixExceeded(radix, b.Network.Topology.Radix)
	}
	if b.twins != nil {
		if network, m.splits, err = b.twins.Build(network); err != nil {
			return nil, fmt.Errorf("building twin switches: %w", err)
		}
		m.cable(network.Fabric, floor.Doubled())
	}
	m.timeChassis()
	m.absent = m.findAbsences()
	m.cableGroups = sync.OnceValue(m.groupCables)
	return m, m.route(network)
}

// accelerated reports whether every endpoint is part of its chip.
func accelerated(f *fabric.Fabric) bool {
	for endpoint := range int32(f.Endpoints()) {
		if !f.InsideEndpoint(f.Injection(endpoint)) {
			return false
		}
	}
	return true
}

func (m *Machine) cable(graph *fabric.Fabric, floor *racks.Floor) {
	m.floor, m.Racks, m.tiers = floor, floor.Racks(), nil
	for _, name := range graph.Tiers() {
		m.tiers = append(m.tiers, m.Network.Tier(name))
	}
	names := graph.Tiers()
	cable := func(link int32) fabric.Cable {
		l, stated := graph.Link(link), graph.Timing(link)
		tier := m.tiers[l.Tier]
		override := m.Network.Link.Tiers[names[l.Tier]]
		metres := floor.Metres(l)
		rate := cmp.Or(override.Rate, stated.Rate, tier.Rate)
		if names[l.Tier] == fabric.HostTier {
			rate /= unit.Rate(m.Planes()) // the planes share the host
		}
		return fabric.Cable{
			Parallel: l.Parallel * int32(tier.Parallel), Metres: float32(metres), Rate: rate,
			Latency: *cmp.Or(override.Latency, stated.Latency, tier.Latency, new(unit.Time(metres)*racks.LatencyPerMetre)),
		}
	}
	m.Fabric = graph.WithCables(func(link int32) fabric.Cable {
		l := graph.Link(link)
		if !graph.InsideEndpoint(link) {
			return cable(link)
		}
		inside := fabric.Cable{Parallel: 1}
		for port := graph.Out(l.To, 0); port < graph.Out(l.To+1, 0); port++ {
			if graph.Link(port).Kind != fabric.Unwired {
				c := cable(port)
				inside.Rate += c.Rate * unit.Rate(c.Parallel)
			}
		}
		inside.Rate = cmp.Or(inside.Rate, m.tiers[0].Rate)
		return inside
	})
}

// RacksOf returns the racks at the two ends of a wired link, counted from 0.
func (m *Machine) RacksOf(link int32) (from, to int) { return m.floor.Ends(m.Fabric.Link(link)) }
