package executor

import (
	"fmt"

	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

// summary is what is known of a program without running it.
type summary struct {
	// uses holds its sends and collectives, with those taken together that differ only in size and have one schedule.
	uses []use
	// resources is the highest number of one that a step holds.
	resources int
	// wildcards has a bit for each form of Receive that it has.
	wildcards uint8
	// Of its Computes, timed have a duration, and untimed lack one and state their operations.
	computes, timed, untimed int
}

// use stands for like steps of a program: the first of them, how many they are, and their bytes in all.
type use struct {
	first        int32
	count, bytes float64
}

// prepareRanks checks every step, schedules every collective and adds up the traffic.
func (g *Graph) prepareRanks() error {
	g.volume.pattern = newPattern(len(g.steps.Ranks))
	for r, own := range g.steps.Ranks {
		rank := int32(r)
		if g.summaries[own] == nil {
			s, err := g.summarise(own)
			if err != nil {
				return fmt.Errorf("rank %d: %w", rank, err)
			}
			g.summaries[own] = s
		}
		for _, u := range g.summaries[own].uses {
			step := &own.Steps[u.first]
			if step.Kind == program.Send {
				g.addSends(rank, step, u)
			} else if err := g.addCollectives(rank, step, u); err != nil {
				return fmt.Errorf("%s: %w", own.Describe(u.first), err)
			}
		}
	}
	g.volume.pattern.finish()
	return nil
}

func (g *Graph) summarise(own *program.Program) (*summary, error) {
	s := new(summary)
	useOf := map[program.Step]int{}
	for i := range own.Steps {
		step := &own.Steps[i]
		if err := g.checkStep(step); err != nil {
			return nil, fmt.Errorf("%s %w", own.Describe(int32(i)), err)
		}
		s.resources = max(s.resources, int(step.Resource))
		switch step.Kind {
		case program.Compute:
			s.countCompute(step, g.steps.Roofline)
		case program.Receive:
			s.wildcards |= 1 << formOf(step)
		case program.Send, program.Collective:
			key := g.likeness(step)
			index, known := useOf[key]
			if !known {
				index = len(s.uses)
				useOf[key] = index
				s.uses = append(s.uses, use{first: int32(i)})
			}
			s.uses[index].count++
			s.uses[index].bytes += float64(max(1, step.Bytes))
		default:
		}
	}
	return s, nil
}

// likeness returns what the steps of one use have in common.
func (g *Graph) likeness(step *program.Step) program.Step {
	key := program.Step{
		Kind: step.Kind, Peer: step.Peer, Relative: step.Relative,
		Op: step.Op, Group: step.Group, Sizes: step.Sizes, Skip: step.Skip,
	}
	if step.Kind == program.Collective {
		key.Bytes = g.keyOf(step).size
	}
	return key
}

// countCompute takes a nanosecond for no duration, since that is what simulators give a node without one.
func (s *summary) countCompute(step *program.Step, roofline program.Roofline) {
	s.computes++
	switch {
	case step.Time > unit.Nanosecond || roofline.Peak > 0 && step.Ops > 0:
		s.timed++
	case step.Ops > 0:
		s.untimed++
	}
}

// checkStep returns an error that continues a sentence which begins with the step. It trusts nothing, since an
// application from another module may have made it.
func (g *Graph) checkStep(step *program.Step) error {
	ranks := g.ranks()
	hasPeer := step.Kind == program.Send || step.Kind == program.Receive && step.Peer != program.Any
	duration := g.duration(step)
	switch {
	case step.Kind > program.Collective || int(step.Op) >= len(program.OpNames):
		return fmt.Errorf("has the kind %d and the operation %d, of which one does not exist", step.Kind, step.Op)
	case hasPeer && !step.Relative && (step.Peer < 0 || step.Peer >= ranks):
		return fmt.Errorf("names rank %d, but the job has %d ranks", step.Peer, ranks)
	case step.Group < 0 || int(step.Group) >= len(g.groupSets):
		return fmt.Errorf("names group %d, but the job has %d", step.Group, len(g.groupSets))
	case step.Sizes < 0 || int(step.Sizes) > len(g.steps.Sizes):
		return fmt.Errorf("names list %d of sizes, but the job has %d", step.Sizes, len(g.steps.Sizes))
	case step.Bytes < 0 || step.Bytes > program.MostBytes:
		return fmt.Errorf("has a size of %d bytes, which is out of range", step.Bytes)
	case !(duration >= 0 && duration <= float64(program.LongestTime)):
		return fmt.Errorf("lasts %.4g s, and the limit is %s", duration/float64(unit.Second), program.LongestTime)
	}
	return nil
}

// duration returns how long a step takes by itself, in picoseconds.
func (g *Graph) duration(step *program.Step) float64 {
	switch step.Kind {
	case program.Compute:
		return g.steps.Roofline.Duration(step)
	case program.Memory:
		return g.steps.Remote.Duration(step)
	default:
		return float64(step.Time)
	}
}

// untimed reports whether the job has compute steps that take no time for want of a duration or a roofline.
func (g *Graph) untimed() bool {
	var all summary
	for _, s := range g.summaries {
		all.computes += s.computes
		all.timed += s.timed
		all.untimed += s.untimed
	}
	return all.untimed > 0 || all.computes > 0 && all.timed == 0
}
