package simcore

import (
	"cmp"
	"fmt"
	"math"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/routing/tables"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/unit"
)

// largestTable is the most that walk.Shortest may take.
const largestTable = 256 * unit.MiB

// route plans the routing of a machine that is cabled.
func (m *Machine) route(network *topology.Network) error {
	if err := m.checkDetours(); err != nil {
		return err
	}
	if network.Minimal == nil {
		if err := checkWhole(m.Fabric, "the fabric"); err != nil {
			return err
		}
	}
	working, severed, err := m.survivors()
	if err != nil {
		return err
	}
	if severed {
		err = m.routeAround(network, working)
	} else {
		err = m.routeIntact(network)
	}
	m.plan.Fabric = working
	return cmp.Or(err, m.checkClasses())
}

func (m *Machine) planWith(router route.Router) routing.Plan {
	return routing.Plan{
		Fabric: m.Fabric, Router: router, Detour: m.algorithm.Detour, Choice: m.algorithm.Choice,
		Tree: m.Shape.Stages > 0, Grid: m.Shape.Grid,
	}
}

// familyPlans returns the plans that the family's own routers give, the most frugal last.
func (m *Machine) familyPlans(network *topology.Network) (plans []routing.Plan) {
	for _, minimal := range []route.Router{network.Minimal, network.Frugal} {
		p := m.planWith(familyRouter(m.algorithm, network, minimal))
		if p.Router != nil && p.Tree && p.Choice == route.Sparing {
			p.Router = network.Diverse
		}
		if p.Router != nil {
			plans = append(plans, p)
		}
	}
	return plans
}

func (m *Machine) routeIntact(network *topology.Network) error {
	plans := m.familyPlans(network)
	if plans == nil {
		return m.routeGraph(m.Fabric, network.Minimal != nil)
	}
	m.plan = plans[0]
	frugal := plans[len(plans)-1]
	m.vcsNeeded = m.classes(&frugal).most
	if m.classes(&m.plan).short() {
		m.plan = frugal
	}
	return nil
}

// routeGraph routes by the fabric's shortest paths. They have a class for each hop if the algorithm says so, or if they
// only complete the routers of a family, provided that their table is small.
func (m *Machine) routeGraph(f *fabric.Fabric, completesFamily bool) error {
	offer := m.algorithm.Paths
	byHop := offer == route.AnyShortest || completesFamily && offer != route.UpThenDown
	if !byHop || routewalk.TableBytes(f.Chips(), min(f.Chips(), f.Endpoints())) > float64(largestTable) {
		m.routeByTables(f)
		return nil
	}
	router, longest := routewalk.Shortest(f)
	if router == nil {
		vcs := m.Network.Switch.VCs
		return model.Refusef(tooFewVCs, float64(longest)/float64(vcs)-1,
			"%s routing needs at least %d VCs, one for each hop, and has %d", m.algorithm.Name, longest, vcs)
	}
	m.plan = m.planWith(router)
	m.vcsNeeded = m.classes(&m.plan).most
	return nil
}

func (m *Machine) routeByTables(f *fabric.Fabric) {
	m.plan = m.planWith(nil)
	offer, classes := m.algorithm.Paths, 1
	if offer != route.UpThenDown {
		classes = max(1, m.freeClasses(&m.plan))
	}
	all := tables.New(f, classes)
	m.plan.Router = all
	if offer == route.OneRoute || offer == route.UpThenDown {
		m.plan.Router, m.plan.Stripes = all.Single(), tables.HasBondedHosts(f)
	}
	m.vcsNeeded = m.classes(&m.plan).most
	switch wanted := all.Wanted * m.plan.Legs() * m.Network.QoS.Count(); {
	case offer == route.UpThenDown:
	case all.Wanted > classes:
		m.notef("%s over all shortest paths needs %d VCs, so with %d it is held to up*/down* routes%s, which can be longer and crowd the root",
			m.vcUsers(), wanted, m.vcsNeeded, restarts(classes))
	case all.Sampled:
		m.notef("vcs_needed is that of the shortest paths to a sample of destinations; any others that need more give way to up*/down* routes")
	}
}

func restarts(classes int) string {
	if classes == 1 {
		return ""
	}
	return fmt.Sprintf(" of up to %d stretches", classes)
}

func (m *Machine) notef(format string, args ...any) {
	m.notes = append(m.notes, fmt.Sprintf(format, args...))
}

// freeClasses returns how many classes each leg of a plan could add on every link. The plan may lack a router.
func (m *Machine) freeClasses(plan *routing.Plan) int {
	free := math.MaxInt8
	for link := range int32(m.Fabric.Ports()) {
		if l := m.Fabric.Link(link); l.Kind != fabric.Unwired {
			vcs := m.tiers[l.Tier].VCs / m.Network.QoS.Count()
			if plan.Router != nil {
				vcs -= plan.Classes(link)
			}
			free = min(free, vcs/plan.Legs())
		}
	}
	return min(free, m.Network.Switch.VCs)
}

// checkTables refuses to simulate with tables that would outgrow the memory. A walk makes only those of a sample.
func (m *Machine) checkTables() error {
	if bytes := unit.Bytes(routing.TablesOf(m.plan.Router).Bytes) + m.Footprint; bytes > m.memory {
		return model.Refusef(model.TooLarge, float64(bytes)/float64(m.memory)-1, "with its routing tables it needs about %.3g GiB of memory, and simulation.memory is %s",
			float64(bytes)/float64(unit.GiB), m.memory)
	}
	return nil
}

// checkDetours refuses to send packets by way of hosts that do not forward.
func (m *Machine) checkDetours() error {
	for chip := range int32(m.Fabric.Chips()) {
		if m.algorithm.Detour != route.NoDetour && m.Fabric.Chip(chip).Role == fabric.Adapter {
			return model.Refusef("hosts do not forward", 1,
				"%s routing turns at the switch of a random endpoint, and a host with several ports has no one switch; use adaptive", m.algorithm.Name)
		}
	}
	return nil
}

// classCount is the most virtual channels that any link needs and, if some link has too few virtual channels, the worst case.
type classCount struct{ most, needed, available int }

func (c classCount) short() bool { return c.needed > c.available }

func (m *Machine) classes(plan *routing.Plan) classCount {
	trafficClasses := m.Network.QoS.Count()
	c := classCount{most: trafficClasses}
	for link := range int32(m.Fabric.Ports()) {
		if l := m.Fabric.Link(link); l.Kind != fabric.Unwired {
			classes := trafficClasses * plan.Classes(link)
			vcs := m.tiers[l.Tier].VCs
			c.most = max(c.most, classes)
			if classes-vcs > c.needed-c.available {
				c.needed = classes
				c.available = vcs
			}
		}
	}
	return c
}
