package trace

import (
	"maps"
	"slices"

	"github.com/netdse/netdse/internal/input"
)

// customise replaces each named collective by a trace that spells it out as messages and computing.
func (t *Trace) customise(paths map[string]string) error {
	if len(paths) == 0 {
		return nil
	}
	algorithms := map[Pattern]*Trace{}
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		place := input.Place{Source: paths[name]}
		pattern, err := input.Match("collective", name, patternNames)
		if err != nil {
			return input.Errorf("%w", err)
		}
		algorithm, err := Load(Source{Path: paths[name]})
		switch {
		case err != nil:
			return err
		case t.Replicated:
			return place.Errorf("a custom collective has a fixed number of ranks, so it does not go with a replicated trace")
		case len(algorithm.Calls) > 0:
			return place.Errorf("a custom collective consists of messages and computing, and this one calls a collective")
		}
		algorithms[Pattern(pattern)] = algorithm
	}
	ops, replaced := t.size(), 0
	for _, call := range t.Calls {
		if algorithm := algorithms[call.Pattern]; algorithm != nil && t.groupSize(call.Group) > 1 {
			ops, replaced = ops+algorithm.size()+len(algorithm.Ranks), replaced+1
		}
	}
	if ops > MaxOps {
		return input.Errorf("with its custom collectives, %w", errTooManyOps)
	}
	if replaced > 0 {
		t.warnf("custom algorithms replace %d of the trace's collectives, and their sizes replace the trace's", replaced)
	}
	return t.splice(algorithms)
}

// splice puts a copy of its algorithm before each collective that has one, and leaves a Mark in its place.
func (t *Trace) splice(algorithms map[Pattern]*Trace) error {
	starts := map[member]int32{} // where the copy of a call begins among a rank's operations
	var copies []member
	for r := range int32(len(t.Ranks)) {
		rank, previous := &t.Ranks[r], int32(none)
		for _, i := range rank.Order {
			op := rank.Ops[i]
			if op.Kind != Collective {
				continue
			}
			call := t.Calls[op.Match]
			algorithm, size := algorithms[call.Pattern], t.groupSize(call.Group)
			if algorithm == nil || size == 1 {
				continue
			}
			if len(algorithm.Ranks) != size {
				return rank.errorf(i, "this %s has %d ranks, but its custom algorithm has %d", call.Pattern, size, len(algorithm.Ranks))
			}
			needs := slices.Clone(rank.Needs(i))
			if previous != none { // a rank runs one collective at a time
				needs = append(needs, previous)
			}
			gate, copied := rank.add(Op{ID: op.ID}, needs...), member{op.Match, r}
			starts[copied], copies = gate+1, append(copies, copied)
			ends := rank.copyAfter(gate, &algorithm.Ranks[t.position(call.Group, r)])
			rank.Ops[i], previous = Op{ID: op.ID}, i
			rank.setNeeds(i, ends...)
		}
		if err := rank.sort(); err != nil {
			return err
		}
	}
	for _, copied := range copies {
		call := t.Calls[copied.of]
		length := len(algorithms[call.Pattern].Ranks[t.position(call.Group, copied.task)].Ops)
		ops := t.Ranks[copied.task].Ops[starts[copied]:][:length]
		for i := range ops {
			if op := &ops[i]; (op.Kind == Send || op.Kind == Receive) && op.Peer != none {
				op.Peer = t.member(call.Group, op.Peer)
				if start, joins := starts[member{copied.of, op.Peer}]; joins && op.Match != none {
					op.Match += start
				} else {
					op.Match = none
				}
			}
		}
	}
	return nil
}

// copyAfter appends another rank's operations, to start after gate, and returns those that the whole must wait for.
func (r *Rank) copyAfter(gate int32, other *Rank) []int32 {
	all := []int32{gate}
	for i, op := range other.Ops {
		needs := []int32{gate}
		for _, need := range other.Needs(int32(i)) {
			needs = append(needs, gate+1+need)
		}
		if op.ID = r.Ops[gate].ID; op.Kind != Send && op.Kind != Receive {
			op.Kind = Pause // a reduction is part of the communication
		}
		all = append(all, r.add(op, needs...))
	}
	return all
}

// position returns where a rank stands in a group.
func (t *Trace) position(group, rank int32) int32 {
	if members := t.Groups[group]; members != nil {
		return int32(slices.Index(members, rank))
	}
	return rank
}
