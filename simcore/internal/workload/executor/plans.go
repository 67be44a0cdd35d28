package executor

import (
	"slices"

	"github.com/netdse/netdse/simcore/internal/workload/collective"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// planKey is the calls of a group that share a plan. The size is 0 where the job states the algorithm.
type planKey struct {
	collective.Call
	size unit.Bytes
}

// keyOf returns the key of a collective step's plan.
func (g *Graph) keyOf(step *program.Step) planKey {
	key := planKey{Call: collective.CallOf(step)}
	if g.picks[step.Op] {
		key.size = collective.SizeClass(step.Bytes)
	}
	return key
}

// findPicks notes the operations for which auto picks the algorithm.
func (g *Graph) findPicks() {
	for op, name := range program.OpNames {
		g.picks[op] = slices.Contains(g.settings.AlgorithmOf(name), traffic.Auto)
	}
}

// plan returns the plan of a group's collective step, and keeps it for the runs.
func (g *Graph) plan(group *group, step *program.Step) *collective.Plan {
	key := g.keyOf(step)
	if group.plans[key] == nil {
		group.plans[key] = g.newPlan(group, key, step)
	}
	return group.plans[key]
}

func (g *Graph) newPlan(group *group, key planKey, step *program.Step) *collective.Plan {
	if !g.picks[key.Op] {
		shape := group.Group
		if key.Op == program.AllToAll && g.machine.FlatAllToAll && !g.stated {
			shape = shape.Line()
		}
		return collective.NewPlan(key.Call, shape, g.settings)
	}
	if group.chooser == nil {
		group.chooser = collective.NewChooser(group.Group, g.placesOf(group.Ranks), g.machine.Site, g.settings, g.stated)
	}
	data := g.dataOf(step)
	data.Bytes = key.size
	plan := group.chooser.Plan(key.Call, data)
	g.notePick(plan)
	return plan
}

// notePick keeps the first few ways in which auto runs collectives, for the result.
func (g *Graph) notePick(plan *collective.Plan) {
	const mostNoted = 8
	if len(plan.Phases) == 0 || len(g.picked) == mostNoted {
		return
	}
	if text := plan.Op.String() + ": " + plan.String(); !slices.Contains(g.picked, text) {
		g.picked = append(g.picked, text)
	}
}

func (g *Graph) placesOf(ranks []int32) []int32 {
	places := make([]int32, len(ranks))
	for i, rank := range ranks {
		places[i] = g.machine.Places[rank]
	}
	return places
}
