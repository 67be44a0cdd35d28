package trace

import (
	"slices"
	"strings"
)

// sort fills in Order, which departs from the order of the operations only where one needs a later one. It fails on a
// cycle.
func (r *Rank) sort() error {
	const unseen, open, done = 0, 1, 2
	type visit struct{ op, next int32 }
	var path []visit
	state := make([]uint8, len(r.Ops))
	r.Order = make([]int32, 0, len(r.Ops))
	for first := range int32(len(r.Ops)) {
		if state[first] == unseen {
			state[first], path = open, append(path, visit{op: first})
		}
		for len(path) > 0 {
			top := &path[len(path)-1]
			needs := r.Needs(top.op)
			if int(top.next) == len(needs) {
				state[top.op], r.Order, path = done, append(r.Order, top.op), path[:len(path)-1]
				continue
			}
			need := needs[top.next]
			top.next++
			switch state[need] {
			case unseen:
				state[need], path = open, append(path, visit{op: need})
			case open:
				const longest = 8
				cycle := path[slices.IndexFunc(path, func(v visit) bool { return v.op == need }):]
				var names []string
				for _, v := range cycle[:min(len(cycle), longest)] {
					names = append(names, r.Where(v.op))
				}
				if len(cycle) > longest {
					names = append(names, "…")
				}
				return r.errorf(need, "the dependencies form a cycle: %s waits for %s", strings.Join(names, " waits for "), r.Where(need))
			}
		}
	}
	return nil
}

// matchCollectives fills in Calls: the nth collective of each member of a group is the same one.
func (t *Trace) matchCollectives() error {
	var founders []place
	calls := make([][]int32, len(t.Groups))
	uneven := map[int32]bool{}
	for r := range t.Ranks {
		rank, met := &t.Ranks[r], map[int32]int{}
		for _, i := range rank.Order {
			op := &rank.Ops[i]
			if op.Kind != Collective {
				continue
			}
			nth := met[op.tag]
			if met[op.tag]++; nth == len(calls[op.tag]) {
				calls[op.tag], founders = append(calls[op.tag], int32(len(t.Calls))), append(founders, place{int32(r), i})
				t.Calls = append(t.Calls, Call{Pattern: op.pattern, Group: op.tag, Root: t.member(op.tag, 0), Bytes: op.Bytes, Skips: op.skips})
			}
			op.Match = calls[op.tag][nth]
			call, first := &t.Calls[op.Match], founders[op.Match]
			if call.Pattern != op.pattern || call.Skips != op.skips {
				return rank.errorf(i, "collective %d of its group is %s here and %s at rank %d (%s); the members must make the same calls, over the same dimensions, in the same order",
					nth+1, op.pattern, call.Pattern, first.rank, t.Ranks[first.rank].Where(first.op))
			}
			if call.Bytes != op.Bytes {
				call.Bytes, uneven[op.Match] = max(call.Bytes, op.Bytes), true
			}
		}
	}
	t.warnOfUneven(len(uneven))
	return nil
}

func (t *Trace) warnOfUneven(calls int) {
	if calls > 0 {
		t.warnf("in %d of the trace's collectives the members give different sizes; the largest is taken for all", calls)
	}
}

// member returns the rank at a position in a group.
func (t *Trace) member(group, position int32) int32 {
	if members := t.Groups[group]; members != nil {
		return members[position]
	}
	return position
}

// groupSize returns how many members a group has, unless the trace is replicated.
func (t *Trace) groupSize(group int32) int {
	if members := t.Groups[group]; members != nil {
		return len(members)
	}
	return len(t.Ranks)
}
