package simcore

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/walk"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/unit"
)

// route plans the routing of a machine that is cabled.
func (m *Machine) route(network *topology.Network) (err error) {
	plan := func(minimal route.Router) routing.Plan {
		p := routing.Plan{Fabric: m.Fabric, Router: m.algorithm.router(network, minimal), Detour: m.algorithm.detour, Choice: m.algorithm.choice}
		if p.Tree = m.Shape.Stages > 0; p.Tree && p.Choice == routing.Sparing {
			p.Router = network.Diverse
		}
		return p
	}
	if m.plan = plan(network.Minimal); m.plan.Router == nil {
		if m.plan.Router, err = m.shortest(); err != nil {
			return err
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
	return m.checkClasses()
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
