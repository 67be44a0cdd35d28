package simcore

import (
	"cmp"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/routing/tables"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

// Intact returns the same network without its faults.
func (b *Blueprint) Intact() *Blueprint {
	intact := *b
	intact.Network.Faults = nil
	return &intact
}

// Working returns the machine without the cables that have failed, whereas its own Fabric has all that were bought.
func (m *Machine) Working() *Machine {
	working := *m
	working.Fabric = m.plan.Fabric
	return &working
}

// FailedCables counts them, in all planes.
func (m *Machine) FailedCables() (count int) {
	for link := range int32(m.Fabric.Ports()) {
		count += int(m.Fabric.Link(link).Parallel - m.plan.Fabric.Link(link).Parallel)
	}
	return count / 2 * m.Planes()
}

// survivors returns the fabric that the faults leave, and whether some link has lost all its cables.
func (m *Machine) survivors() (working *fabric.Fabric, severed bool, err error) {
	f, faults := m.Fabric, m.Network.Faults
	if faults == nil {
		return f, false, nil
	}
	left := make([]int32, f.Links()) // by the lower of a link's two directions
	for link := range left {
		left[link] = f.Link(int32(link)).Parallel
	}
	for _, named := range faults.Links {
		if err := failNamed(f, named, left); err != nil {
			return nil, false, err
		}
	}
	if faults.Fraction > 0 {
		m.failAtRandom(faults, left)
	}
	working = f.WithCables(func(link int32) fabric.Cable {
		cable := f.Link(link).Cable
		cable.Parallel = left[link]
		severed = severed || left[link] == 0
		return cable
	})
	return working, severed, nil
}

func failNamed(f *fabric.Fabric, named model.FailedLink, left []int32) error {
	from, to := named.Ends()
	if named.ToHost() {
		if int(to) >= f.Endpoints() || f.Chip(f.Home(to)).Role != fabric.Adapter {
			return model.Refusef(model.NoSuchLink, 1, "faults.links names %s, and e%d is no host with several cables", named, to)
		}
		from, to = min(from, f.Home(to)), max(from, f.Home(to))
	}
	if int(to) >= f.Chips() {
		return model.Refusef(model.NoSuchLink, 1, "faults.links names %s, and the switches are s0 to s%d", named, f.Chips()-1)
	}
	var cables, failed int32
	for link := f.Out(from, 0); link < f.Out(from+1, 0); link++ {
		if l := f.Link(link); l.Kind != fabric.Unwired && l.To == to {
			lost := min(left[link], cmp.Or(named.Cables(), math.MaxInt32)-failed)
			left[link] -= lost
			cables += l.Parallel
			failed += lost
		}
	}
	switch {
	case cables == 0:
		return model.Refusef(model.NoSuchLink, 1, "faults.links names %s, and no link joins those two; simulate --links lists them all", named)
	case cables < named.Cables():
		return model.Refusef(model.NoSuchLink, 1, "faults.links names %s, and the cables between those two number %d", named, cables)
	}
	return nil
}

// failAtRandom takes the first cables of a shuffled list, so that a larger fraction only adds to the faults. What is inside a
// node or a box is no cable, and a host's own cable is not between switches.
func (m *Machine) failAtRandom(faults *model.Faults, left []int32) {
	f := m.Fabric
	var cables []int32
	var count int
	for link := range int32(f.Ports()) {
		l := f.Link(link)
		if l.Kind == fabric.Network && link < l.Reverse && f.Chip(l.From).Role != fabric.Adapter && f.Chip(l.To).Role != fabric.Adapter {
			count += int(l.Parallel)
			cables = append(cables, slices.Repeat([]int32{link}, int(left[link]))...)
		}
	}
	failing := min(len(cables), int(math.Round(faults.Fraction*float64(count))))
	if failing == 0 {
		m.notef("faults.fraction comes to less than half of one of the %d cables between switches, so it fails none", count)
	}
	stream := random.New(uint64(*faults.Seed), 0)
	for i := range failing {
		drawn := i + int(random.Below(stream.Uint64(), int32(len(cables)-i)))
		cables[i], cables[drawn] = cables[drawn], cables[i]
		left[cables[i]]--
	}
}

// routeAround plans the routing once some links are gone. It keeps what is left of the routes that the whole fabric has, so
// that a change in throughput comes from the faults and not from another router.
func (m *Machine) routeAround(network *topology.Network, working *fabric.Fabric) error {
	if err := checkWhole(working, "with its faults the fabric"); err != nil {
		return err
	}
	if m.algorithm.Choice == route.Sparing && m.Shape.Stages > 0 {
		return model.Refusef("powar cannot route around faults", 1, "powar takes any up port of a tree to be as good as another, and failed links end that")
	}
	plans := m.familyPlans(network)
	// The graph's own paths are found in the same way without those links. So are those to each cable of a host that has
	// several, which would otherwise give up a cable for a fault far from it.
	if plans == nil && (m.algorithm.Paths != route.OneRoute || tables.HasBondedHosts(working)) {
		return m.routeGraphAround(working, network.Minimal != nil)
	}
	notes := slices.Clip(m.notes)
	if plans == nil {
		m.routeByTables(m.Fabric)
		plans = []routing.Plan{m.plan}
	}
	anywhere := network.Minimal == nil || m.Shape.Stages > 0 && m.twins == nil
	if m.repair(plans, working, anywhere) {
		return nil
	}
	needed := m.vcsNeeded
	m.notes = notes
	m.notef("%s needs %d VCs to keep its own routes and lead the broken ones round the faults; with fewer, the graph is routed afresh, "+
		"and throughput_kept includes the effect of that", m.vcUsers(), needed)
	m.routeByTables(working)
	return nil
}

// routeGraphAround takes the same paths with fewer classes if only the faults have made a class for each hop too many.
func (m *Machine) routeGraphAround(working *fabric.Fabric, completesFamily bool) error {
	if err := m.routeGraph(working, completesFamily); err != nil || !m.classes(&m.plan).short() {
		return err
	}
	if intact := *m; intact.routeGraph(m.Fabric, completesFamily) == nil && !intact.classes(&intact.plan).short() {
		m.routeByTables(working)
	}
	return nil
}

// repair takes the first plan that has virtual channels to spare for the ways round. It reports false if they alone are lacking.
func (m *Machine) repair(plans []routing.Plan, working *fabric.Fabric, anywhere bool) bool {
	const usefulClasses = 2
	frugal := plans[len(plans)-1]
	chosen := frugal
	if m.freeClasses(&plans[0]) > 0 {
		chosen = plans[0]
	}
	router := tables.Repair(working, chosen.Router, max(1, min(usefulClasses, m.freeClasses(&chosen))), anywhere)
	m.vcsNeeded = m.classes(&frugal).most + min(1, router.Spare)*frugal.Legs()*m.Network.QoS.Count()
	m.plan = chosen.Repaired(router, router.Spare)
	m.plan.Fabric = working
	return !m.classes(&m.plan).short() || m.classes(&chosen).short()
}

// Kept returns the throughput bound as a fraction of that of the same workload on the intact machine. Both are
// taken by the same method, the best that both could afford.
func (r Routes) Kept(intact Routes) float64 {
	if !r.spread || !intact.spread {
		return r.unspreadBound / intact.unspreadBound
	}
	return r.Bound / intact.Bound
}
