package collective

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/program"
)

// Group is the ranks of a collective, as a grid.
type Group struct {
	// Ranks holds each member's rank, and Hosts, unless nil, its host.
	Ranks, Hosts []int32
	// sides has an entry for each of the job's dimensions, and multiplies out to the members.
	sides []int32
}

// NewGroup places some ranks in the job's dimensions. If they fill a grid within them, in order, they keep its shape;
// otherwise they form one line, in the highest dimension in which they differ.
func NewGroup(ranks, hosts []int32, dimensions []int) *Group {
	g := &Group{Ranks: ranks, Hosts: hosts, sides: make([]int32, len(dimensions))}
	stride := int32(1)
	points := 1
	coordinates := make([]int32, len(ranks))
	for d, side := range dimensions {
		for i, rank := range ranks {
			coordinates[i] = rank / stride % int32(side)
		}
		slices.Sort(coordinates)
		g.sides[d] = int32(len(slices.Compact(coordinates)))
		stride *= int32(side)
		points *= int(g.sides[d])
	}
	if points != len(ranks) || !slices.IsSorted(ranks) {
		g.sides = g.flat()
	}
	return g
}

// Line returns the same group in one dimension.
func (g *Group) Line() *Group { return &Group{Ranks: g.Ranks, Hosts: g.Hosts, sides: g.flat()} }

// flat returns the sides of the group as one line.
func (g *Group) flat() []int32 {
	highest := 0
	for d, side := range g.sides {
		if side > 1 {
			highest = d
		}
	}
	sides := slices.Repeat([]int32{1}, len(g.sides))
	sides[highest] = int32(len(g.Ranks))
	return sides
}

// hostRun returns how many members of a line, from its first, share a host; 1 unless that divides the line.
func (g *Group) hostRun(first int32, a axis) int32 {
	run := int32(1)
	for g.Hosts != nil && run < a.side && g.Hosts[first+run*a.stride] == g.Hosts[first] {
		run++
	}
	if a.side%run != 0 || run == a.side {
		return 1
	}
	return run
}

// Call is what all members must agree on.
type Call struct {
	Op   program.Op
	Root int32
	Skip uint16
	// Uneven says that the shards differ.
	Uneven bool
}

// CallOf returns the call that a step makes.
func CallOf(s *program.Step) Call {
	call := Call{Op: s.Op, Skip: s.Skip, Uneven: s.Sizes > 0}
	if s.Op.Rooted() {
		call.Root = s.Peer
	}
	return call
}

// String describes the call for a message.
func (c Call) String() string {
	text := c.Op.String()
	if c.Op.Rooted() {
		text += fmt.Sprintf(" with root %d", c.Root)
	}
	if c.Skip != 0 {
		text += fmt.Sprintf(" without the dimensions %#b", c.Skip)
	}
	return text
}

// NeedsEqualSizes reports whether all members should give the same Bytes.
func (c Call) NeedsEqualSizes() bool {
	return !c.Uneven && c.Op != program.AllToAll && c.Op != program.Barrier
}
