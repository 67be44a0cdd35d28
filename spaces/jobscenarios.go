package spaces

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces/internal/document"
	"github.com/netdse/netdse/spaces/internal/schema"
)

// checkJobs gives a design the default workload if it has none, and checks its jobs against its other sections.
func (d *decoder) checkJobs(design *Design, root *document.Node) error {
	scenarios := root.Get("scenarios")
	switch {
	case design.Scenarios == nil && design.Workload == nil:
		design.Combine = ""
		design.Workload = new(traffic.Workload)
		empty := &document.Node{Kind: document.Map}
		return readWorkload(d, empty, slotOf(design.Workload, schema.Field{}, "workload"))
	case design.Scenarios == nil:
		design.Combine = ""
	case design.Workload != nil || len(design.Scenarios) == 0:
		return scenarios.Place.Errorf("give either a workload or a list of one or more scenarios")
	}
	if design.Endpoints == 0 {
		design.Endpoints = tracedEndpoints(design)
	}
	all := design.Jobs()
	for i, s := range all {
		if slices.ContainsFunc(all[:i], func(earlier traffic.Scenario) bool { return earlier.Name == s.Name }) {
			return scenarios.Place.Errorf("two scenarios are named %s", input.Quote(s.Name))
		}
		for n, job := range s.Workload.All() {
			if _, err := design.QoS.Find(job.Class); err != nil {
				return combination{d.place(jobPath(design, i, n)+".class").Errorf("%w", err)}
			}
		}
	}
	someSteady := slices.ContainsFunc(all, func(s traffic.Scenario) bool { return !s.Workload.Ends() })
	if design.Simulation.Duration > 0 && !someSteady {
		return d.place("simulation.duration").Errorf(
			"an application runs to its end, so simulation.duration has no use; set its repeat")
	}
	return nil
}

// jobPath returns the path of the keys of one job of one scenario.
func jobPath(design *Design, scenario, job int) string {
	path := "workload"
	if design.Workload == nil {
		path = fmt.Sprintf("scenarios.%d.workload", scenario)
	}
	if design.Jobs()[scenario].Workload.Jobs != nil {
		path += ".jobs." + strconv.Itoa(job)
	}
	return path
}
