package executor

import (
	"fmt"

	"github.com/netdse/netdse/simcore/internal/workload/collective"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// summary is what is known of a program without running it.
type summary struct {
	// uses holds its sends and collectives, with those taken together that differ only in size and have one plan.
	uses      []use
	resources int
	// wildcards has a bit for each form of Receive that it has.
	wildcards uint8
	// timed and untimed count the Computes that have a duration, and those that lack one and state their operations.
	computes, timed, untimed int
}

type use struct {
	first        int32 // step
	count, bytes float64
}

// volume is the traffic of one round.
type volume struct {
	messages, bytes float64
	pattern         *pattern
	outward         outward
}

// Volume returns the messages of all rounds, and about their bytes.
func (g *Graph) Volume() (messages, bytes float64) {
	return g.messages * float64(g.rounds), g.bytes * float64(g.rounds)
}

// Pattern returns the traffic without its timing. Where there is none it is uniform, so that the routes
// can still be surveyed.
func (g *Graph) Pattern() (traffic.Pattern, error) {
	if g.pattern.total == 0 {
		return traffic.Builtin()[0].New(traffic.Ranks{Count: len(g.Ranks), Self: len(g.Ranks) == 1}, nil)
	}
	return g.pattern, nil
}

// survey checks every step, plans every collective and adds up the traffic.
func (g *Graph) survey() error {
	g.pattern = newPattern(len(g.Ranks))
	for r, own := range g.Ranks {
		rank := int32(r)
		if g.programs[own] == nil {
			s, err := g.summarise(own)
			if err != nil {
				return fmt.Errorf("rank %d: %w", rank, err)
			}
			g.programs[own] = s
		}
		for _, u := range g.programs[own].uses {
			step := &own.Steps[u.first]
			if step.Kind == program.Collective {
				if err := g.surveyCollective(rank, step, u); err != nil {
					return fmt.Errorf("%s: %w", own.Describe(u.first), err)
				}
			} else if peer := step.PeerOf(rank, int32(len(g.Ranks))); peer != rank {
				g.messages += u.count
				g.bytes += u.bytes
				g.pattern.add(rank, peer, u.bytes)
				if g.leavesHost(rank, peer) {
					g.outward.add(u.count, u.bytes, 1)
				}
			}
		}
	}
	g.pattern.finish()
	return nil
}

func (g *Graph) summarise(own *program.Program) (*summary, error) {
	s, known := new(summary), map[program.Step]int{}
	for i := range own.Steps {
		step := &own.Steps[i]
		if err := g.checkStep(step); err != nil {
			return nil, fmt.Errorf("%s %w", own.Describe(int32(i)), err)
		}
		s.resources = max(s.resources, int(step.Resource))
		switch step.Kind {
		case program.Compute:
			s.countCompute(step, g.Roofline)
		case program.Receive:
			s.wildcards |= 1 << formOf(step)
		case program.Send, program.Collective:
			key := program.Step{Kind: step.Kind, Peer: step.Peer, Relative: step.Relative, Op: step.Op, Group: step.Group, Sizes: step.Sizes, Skip: step.Skip}
			if step.Kind == program.Collective {
				key.Bytes = g.keyOf(step).size
			}
			index, ok := known[key]
			if !ok {
				index = len(s.uses)
				known[key] = len(s.uses)
				s.uses = append(s.uses, use{first: int32(i)})
			}
			s.uses[index].count++
			s.uses[index].bytes += float64(max(1, step.Bytes))
		default:
		}
	}
	return s, nil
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

func (g *Graph) checkStep(step *program.Step) error {
	ranks := int32(len(g.Ranks))
	pairs := step.Kind == program.Send || step.Kind == program.Receive && step.Peer != program.Any
	switch {
	case pairs && !step.Relative && (step.Peer < 0 || step.Peer >= ranks):
		return fmt.Errorf("names rank %d, but the job has %d ranks", step.Peer, ranks)
	case step.Bytes < 0 || step.Bytes > program.MostBytes:
		return fmt.Errorf("has a size of %d bytes, which is out of range", step.Bytes)
	case !(g.duration(step) >= 0 && g.duration(step) <= float64(program.LongestTime)):
		return fmt.Errorf("lasts %.4g s, and the limit is %s", g.duration(step)/float64(unit.Second), program.LongestTime)
	}
	return nil
}

// duration returns how long a step takes by itself, in picoseconds.
func (g *Graph) duration(step *program.Step) float64 {
	switch step.Kind {
	case program.Compute:
		return g.Roofline.Duration(step)
	case program.Memory:
		return g.Remote.Duration(step)
	default:
		return float64(step.Time)
	}
}

func (g *Graph) surveyCollective(rank int32, step *program.Step, u use) error {
	if err := g.addGroup(step.Group, rank); err != nil {
		return err
	}
	group, member := g.groupOf(step.Group, rank)
	call := collective.CallOf(step)
	data := g.dataOf(step)
	members := len(group.Ranks)
	switch {
	case call.Root < 0 || int(call.Root) >= members:
		return fmt.Errorf("the root of the %s is %d, but there are only %d members", call.Op, call.Root, members)
	case call.Uneven && len(data.Sizes) != members:
		return fmt.Errorf("the %s has %d sizes for %d members", call.Op, len(data.Sizes), members)
	case u.bytes/u.count*float64(members) > program.MostBytes<<6:
		return fmt.Errorf("the %s of %d members is too large to count its bytes", call.Op, members)
	}
	data.Bytes = unit.Bytes(u.bytes / u.count)
	messages := g.plan(group, step).Loads(member, data, func(load collective.Load) {
		bytes := float64(max(1, load.Bytes)) * u.count
		peers := float64(max(1, load.Others))
		last := load.To + load.Others*load.Stride
		g.bytes += float64(bytes * peers)
		if load.Others > 0 {
			g.pattern.addLine(rank, line{group.Ranks[load.To : last+1], load.Stride, bytes})
		} else {
			g.pattern.add(rank, group.Ranks[load.To], bytes)
		}
		if g.leavesHost(rank, group.Ranks[load.To]) || g.leavesHost(rank, group.Ranks[last]) {
			g.outward.add(float64(load.Messages)*u.count*peers, bytes*peers, load.AtOnce)
		}
	})
	g.messages += float64(messages * u.count)
	return nil
}

// untimed reports whether the job has compute steps that take no time for want of a duration or a roofline.
func (g *Graph) untimed() bool {
	var all summary
	for _, s := range g.programs {
		all.computes += s.computes
		all.timed += s.timed
		all.untimed += s.untimed
	}
	return all.untimed > 0 || all.computes > 0 && all.timed == 0
}
