package trace

import (
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// vefPatterns is indexed by a record's operation.
var vefPatterns = []Pattern{Broadcast, Reduce, AllReduce, Gather, Scatter, AllGather, Barrier, AllToAll}

// vefCall is what the records of one collective have shown so far.
type vefCall struct {
	first  input.Place
	roots  int
	sized  bool
	uneven bool
}

func (v *vefReader) collective(words []string) {
	if len(words) != 9 {
		v.failf("a collective has 9 words (id, communicator, operation, task, bytes sent, bytes received, dependency, time, its id), and %s has %d",
			input.Quote(v.text), len(words))
		return
	}
	id, communicator := v.name("the collective's id", words[0], "Gg"), v.name("the communicator", words[1], "Cc")
	pattern := vefPatterns[v.whole("the operation", words[2], 0, int64(len(vefPatterns)-1))]
	task, sent, received := v.task(words[3]), v.bytes(words[4]), v.bytes(words[5])
	group, listed := v.communicators[communicator]
	if !listed || !v.members[member{group, task}] {
		v.failf("no line above lists task %d in the communicator C%d", task, communicator)
		return
	}
	index, known := v.calls[id]
	if !known {
		index = int32(len(v.gathered))
		v.calls[id], v.gathered = index, append(v.gathered, vefCall{first: v.place})
		v.trace.Calls = append(v.trace.Calls, Call{Pattern: pattern, Group: group, Root: v.trace.member(group, 0)})
	}
	call, seen := &v.trace.Calls[index], &v.gathered[index]
	if call.Pattern != pattern || call.Group != group {
		v.failf("G%d has another operation or communicator on line %d", id, seen.first.Line)
	}
	if _, twice := v.entries[member{index, task}]; twice {
		v.failf("task %d has two records of G%d", task, id)
	}
	bytes, isRoot := vefShare(pattern, sent, received, unit.Bytes(v.trace.groupSize(group)))
	if bytes > maxBytes {
		v.failf("the collective is larger than the limit of %s", unit.Bytes(maxBytes))
	}
	if isRoot {
		call.Root = task
		seen.roots++
	}
	seen.uneven = seen.uneven || seen.sized && bytes != call.Bytes
	seen.sized, call.Bytes = true, max(call.Bytes, bytes)
	v.entries[member{index, task}] = v.record(task, Op{Kind: Collective, Match: index}, words[6:])
}

// vefShare returns a Call's Bytes according to one member's record, and whether the sizes show it to be the root.
func vefShare(pattern Pattern, sent, received, members unit.Bytes) (bytes unit.Bytes, isRoot bool) {
	switch pattern {
	case Broadcast:
		return max(sent, received), sent > 0
	case Reduce:
		return max(sent, received), received > 0
	case Gather:
		if sent == 0 { // a root that gathers in place
			return received / members, received > 0
		}
		return sent, received > 0
	case Scatter:
		if sent > 0 {
			return sent, true
		}
		return received * members, false
	case AllToAll:
		if received == 0 { // a flag: the bytes go to each peer
			return sent * members, false
		}
	case Barrier:
		return 0, false
	}
	return sent, false
}

func (v *vefReader) checkCalls() error {
	var uneven int
	for i, seen := range v.gathered {
		call := v.trace.Calls[i]
		rooted := call.Pattern >= Broadcast && call.Pattern != Barrier
		if rooted && call.Bytes > 0 && seen.roots != 1 && v.trace.groupSize(call.Group) > 1 {
			return seen.first.Errorf("the sizes of this %s show %d tasks to be its root, and it must have one", call.Pattern, seen.roots)
		}
		if seen.uneven {
			uneven++
		}
	}
	v.trace.warnOfUneven(uneven)
	return nil
}
