package simcore

import (
	"fmt"

	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/model"
)

const tooFewVCs = "too few VCs"

func (m *Machine) checkDeadlock(dependencies *routewalk.Dependencies) *model.Refusal {
	const cause = "it can deadlock"
	if cycle := dependencies.Cycle(func(_ int32, class int) int { return class }); cycle != nil {
		return model.Refusef(cause, 1, "the routing can deadlock with any number of VCs, in the cycle %s", routing.Describe(m.Fabric, cycle))
	}
	classes := m.classes(&m.plan)
	if !classes.short() {
		return nil
	}
	unsafe := model.Refusef(tooFewVCs, float64(classes.needed)/float64(classes.available)-1,
		"%s needs %d VCs to be free of deadlock, and has %d", m.vcUsers(), classes.needed, classes.available)
	cycle := dependencies.Cycle(func(link int32, class int) int {
		first, _ := m.plan.VCs(class, m.plan.Classes(link), m.tiers[m.Fabric.Link(link).Tier].VCs/m.Network.QoS.Count())
		return first
	})
	if cycle != nil {
		unsafe.Reason += fmt.Sprintf("; with these it has the cycle %s", routing.Describe(m.Fabric, cycle))
	}
	return unsafe
}

// vcUsers names what the virtual channels are needed for.
func (m *Machine) vcUsers() string {
	if classes := m.Network.QoS.Count(); classes > 1 {
		return fmt.Sprintf("%s routing for %d classes", m.algorithm.Name, classes)
	}
	return m.algorithm.Name + " routing"
}

// checkClasses refuses links that lack even one virtual channel for each traffic class.
func (m *Machine) checkClasses() error {
	classes := m.Network.QoS.Count()
	for _, tier := range m.tiers {
		if tier.VCs < classes {
			return model.Refusef(tooFewVCs, float64(m.vcsNeeded)/float64(tier.VCs)-1, "%s needs %d VCs, and has %d", m.vcUsers(), m.vcsNeeded, tier.VCs)
		}
	}
	return nil
}
