package executor

import (
	"fmt"

	"github.com/netdse/netdse/simcore/internal/workload/collective"
	"github.com/netdse/netdse/simcore/program"
)

// group is one set of ranks that has collectives, with a schedule for each call that it makes.
type group struct {
	grid *collective.Group
	name string
	// index is its place in Graph.groups.
	index     int
	schedules map[scheduleKey]*collective.Schedule
	chooser   *collective.Chooser // nil until a call needs it
}

// groupSet holds the groups that one program.Group stands for.
type groupSet struct {
	// groups holds them by their lowest rank if they are strided, and otherwise the only one at 0.
	groups map[int32]*group
	// memberOf holds the place of each rank, if the members are listed.
	memberOf map[int32]int32
}

func (g *Graph) declared(index int32) program.Group {
	if len(g.steps.Groups) == 0 {
		return program.Group{}
	}
	return g.steps.Groups[index]
}

// locate returns the key of a rank's group within its set, and the rank's place in that group.
func (g *Graph) locate(index, rank int32) (key, member int32, ok bool) {
	switch declared := g.declared(index); {
	case declared.Members != nil:
		member, ok = g.groupSets[index].memberOf[rank]
		return 0, member, ok
	case declared.Size > 0:
		member = rank / declared.Stride % declared.Size
		return rank - member*declared.Stride, member, true
	}
	return 0, rank, true
}

// groupOf returns the group that a rank's step names, and the rank's place in it.
func (g *Graph) groupOf(index, rank int32) (*group, int32) {
	key, member, _ := g.locate(index, rank)
	return g.groupSets[index].groups[key], member
}

// addGroup makes sure that groupOf knows the group that a rank's step names.
func (g *Graph) addGroup(index, rank int32) error {
	declared := g.declared(index)
	set := &g.groupSets[index]
	if set.groups == nil {
		if err := set.open(declared, g.ranks()); err != nil {
			return err
		}
	}
	key, _, isMember := g.locate(index, rank)
	if !isMember {
		return fmt.Errorf("rank %d has a collective in %s, of which it is no member", rank, nameOf(declared))
	}
	if set.groups[key] != nil {
		return nil
	}
	members := g.members(declared, key)
	added := &group{
		grid:      collective.NewGroup(members, g.hostsOf(members), g.dimensions),
		name:      nameOf(declared),
		index:     len(g.groups),
		schedules: map[scheduleKey]*collective.Schedule{},
	}
	set.groups[key] = added
	g.groups = append(g.groups, added)
	return nil
}

// open checks a declared group against the ranks of its job, and numbers its members.
func (s *groupSet) open(declared program.Group, ranks int32) error {
	s.groups = map[int32]*group{}
	s.memberOf = map[int32]int32{}
	for member, rank := range declared.Members {
		if _, twice := s.memberOf[rank]; twice || rank < 0 || rank >= ranks {
			return fmt.Errorf("%s names rank %d twice, or it is not among the job's %d", nameOf(declared), rank, ranks)
		}
		s.memberOf[rank] = int32(member)
	}
	span := int64(declared.Size) * int64(declared.Stride)
	if declared.Size != 0 && (declared.Size < 0 || span <= 0 || int64(ranks)%span != 0) {
		return fmt.Errorf("%s does not divide the job's %d ranks", nameOf(declared), ranks)
	}
	return nil
}

func nameOf(declared program.Group) string {
	if declared.Name == "" && declared.Members == nil && declared.Size == 0 {
		return "all ranks"
	}
	return "group " + declared.Name
}

// members returns the ranks of the group whose key in its set is first.
func (g *Graph) members(declared program.Group, first int32) []int32 {
	if declared.Members != nil {
		return declared.Members
	}
	if declared.Size == 0 {
		declared.Size = int32(len(g.steps.Ranks))
		declared.Stride = 1
	}
	members := make([]int32, declared.Size)
	for i := range members {
		members[i] = first + int32(i)*declared.Stride
	}
	return members
}

func (g *Graph) placesOf(ranks []int32) []int32 {
	places := make([]int32, len(ranks))
	for i, rank := range ranks {
		places[i] = g.machine.Places[rank]
	}
	return places
}

// hostsOf returns the host of each rank; nil if no host has several.
func (g *Graph) hostsOf(ranks []int32) []int32 {
	site := g.machine.Site
	if site == nil || site.XPUs <= 1 {
		return nil
	}
	hosts := g.placesOf(ranks)
	for i := range hosts {
		hosts[i] /= site.XPUs
	}
	return hosts
}
