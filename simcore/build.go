package simcore

import (
	"fmt"
	"sync"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/layout"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/walk"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// Machine is a built network: wired, racked, cabled and routed. It is immutable.
type Machine struct {
	*Blueprint
	Fabric *fabric.Fabric
	Racks  int

	floor       *layout.Floor
	plan        routing.Plan
	tiers       []model.Tier
	vcsNeeded   int
	splits      string // of twin switches
	cableGroups func() []cableGroup
}

// Build makes the network. The error is an *Infeasible unless the family is at fault.
func (b *Blueprint) Build() (*Machine, error) {
	network, err := b.Shape.Build()
	if err != nil {
		return nil, fmt.Errorf("building %s: %w", b.Network.Topology.Family, err)
	}
	if network.Minimal == nil || network.Fabric.Endpoints() != b.Shape.Endpoints {
		return nil, fmt.Errorf("building %s: it must have a minimal router and the %d endpoints that Fit gave",
			b.Network.Topology.Family, b.Shape.Endpoints)
	}
	m, floor := &Machine{Blueprint: b}, layout.New(network.Fabric, b.Network.Layout)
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
	plan := func(minimal route.Router) routing.Plan {
		p := routing.Plan{Fabric: m.Fabric, Router: b.algorithm.router(network, minimal), Detour: b.algorithm.detour, Choice: b.algorithm.choice}
		if p.Tree = b.Shape.Stages > 0; p.Tree && p.Choice == routing.Sparing {
			p.Router = network.Diverse
		}
		return p
	}
	if m.plan = plan(network.Minimal); m.plan.Router == nil {
		if m.plan.Router, err = m.shortest(); err != nil {
			return nil, err
		}
		network.Frugal = nil
	}
	m.vcsNeeded = m.classes(&m.plan).most
	if network.Frugal != nil {
		frugal := plan(network.Frugal)
		if m.vcsNeeded = m.classes(&frugal).most; m.classes(&m.plan).short() {
			m.plan = frugal
		}
	}
	m.cableGroups = sync.OnceValue(m.groupCables)
	return m, m.checkClasses()
}

func (m *Machine) shortest() (route.Router, error) {
	if bytes := walk.TableBytes(m.Fabric.Chips(), min(m.Fabric.Chips(), m.Fabric.Endpoints())); bytes > float64(m.memory) {
		return nil, infeasiblef(TooLarge, bytes/float64(m.memory)-1, "a table of shortest paths needs about %.3g GiB of memory, and simulation.memory is %s",
			bytes/float64(unit.GiB), m.memory)
	}
	router, longest := walk.Shortest(m.Fabric)
	if router == nil {
		vcs := m.Network.Switch.VCs
		return nil, infeasiblef(tooFewVCs, float64(longest)/float64(vcs)-1,
			"%s routing needs at least %d VCs, one for each hop, and has %d", m.algorithm.Name, longest, vcs)
	}
	return router, nil
}

func (m *Machine) cable(graph *fabric.Fabric, floor *layout.Floor) {
	m.floor, m.Racks, m.tiers = floor, floor.Racks(), nil
	for _, name := range graph.Tiers() {
		m.tiers = append(m.tiers, m.Network.Tier(name))
	}
	m.Fabric = graph.WithCables(func(l fabric.Link) fabric.Cable {
		tier, metres := m.tiers[l.Tier], floor.Metres(l)
		c := fabric.Cable{
			Parallel: l.Parallel * int32(tier.Parallel), Metres: float32(metres), Rate: tier.Rate,
			Latency: unit.Time(metres) * layout.LatencyPerMetre,
		}
		if tier.Latency != nil {
			c.Latency = *tier.Latency
		}
		return c
	})
}

// RacksOf returns the racks at the two ends of a wired link, counted from 0.
func (m *Machine) RacksOf(link int32) (from, to int) { return m.floor.Ends(m.Fabric.Link(link)) }

// Ports returns the most ports that any chip uses, and the most that any uses for other chips.
func (m *Machine) Ports() (radix, network int) {
	f := m.Fabric
	for chip := range int32(f.Chips()) {
		var ports int
		for link := f.Out(chip, 0); link < f.Out(chip+1, 0); link++ {
			ports += int(f.Link(link).Parallel)
		}
		radix, network = max(radix, ports+f.Chip(chip).Endpoints*m.tiers[0].Parallel), max(network, ports)
	}
	return radix, network
}

// classCount is the most virtual channels that any link needs and, if some link has too few virtual channels, the worst case.
type classCount struct{ most, needed, available int }

func (c classCount) short() bool { return c.needed > c.available }

func (m *Machine) classes(plan *routing.Plan) classCount {
	trafficClasses := m.Network.QoS.Count()
	c := classCount{most: trafficClasses}
	for link := range int32(m.Fabric.Ports()) {
		if l := m.Fabric.Link(link); l.Kind != fabric.Unwired {
			classes, vcs := trafficClasses*plan.Classes(link), m.tiers[l.Tier].VCs
			if c.most = max(c.most, classes); classes-vcs > c.needed-c.available {
				c.needed, c.available = classes, vcs
			}
		}
	}
	return c
}
