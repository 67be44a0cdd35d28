package trace

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

// vefOps is indexed by a record's operation.
var vefOps = []program.Op{
	program.Broadcast, program.Reduce, program.AllReduce, program.Gather,
	program.Scatter, program.AllGather, program.Barrier, program.AllToAll,
}

// vefCalls is the communicators and the collectives of a VEF trace, by their ids.
type vefCalls struct {
	communicators map[int64]*communicator
	calls         map[int64]*vefCall
	inOrder       []*vefCall
	entries       map[vefEntry]int32 // the step of a task in a collective
	members       int                // of all communicators
}

func newVEFCalls() vefCalls {
	return vefCalls{
		communicators: map[int64]*communicator{},
		calls:         map[int64]*vefCall{},
		entries:       map[vefEntry]int32{},
	}
}

type communicator struct {
	tasks    []int32
	position map[int32]int32
	members  []int32 // as a program.Group has them
}

type vefEntry struct {
	call int64
	task int32
}

// vefCall is a collective, first met on a line.
type vefCall struct {
	id      int64
	line    int
	op      program.Op
	among   *communicator
	records []vefRecord
}

// vefRecord is one task's line of a collective.
type vefRecord struct {
	task, step     int32
	sent, received unit.Bytes
}

func (v *vefReader) communicator(words []string) {
	id := v.name("the communicator", words[0], "Cc")
	c := &communicator{position: map[int32]int32{}}
	if v.collectives.communicators[id] != nil || len(words) == 1 {
		v.in.failf("the communicator C%d is empty, or is listed twice", id)
	}
	v.collectives.members += len(words) - 1
	if v.collectives.members > maxSteps {
		v.in.failf("the communicators have more than the limit of %d members", maxSteps)
		return
	}
	for i, word := range words[1:] {
		task := v.task(word)
		c.tasks = append(c.tasks, task)
		c.position[task] = int32(i)
	}
	var err error
	if c.members, err = checkMembers(c.tasks, len(v.ranks)); err != nil {
		v.in.failf("the communicator %w", err)
	}
	v.collectives.communicators[id] = c
}

func (v *vefReader) collective(words []string) {
	if len(words) != 9 {
		v.in.failf("a collective has 9 words (id, communicator, operation, task, bytes sent, bytes received, "+
			"dependency, time, its id), and %s has %d",
			input.Quote(v.in.text), len(words))
		return
	}
	id := v.name("the collective's id", words[0], "Gg")
	among := v.collectives.communicators[v.name("the communicator", words[1], "Cc")]
	op := vefOps[v.in.whole("the operation", words[2], 0, int64(len(vefOps)-1))]
	r := vefRecord{task: v.task(words[3]), sent: v.in.bytes(words[4]), received: v.in.bytes(words[5])}
	if among == nil {
		v.in.failf("no line above lists the communicator %s", input.Quote(words[1]))
		return
	}
	call := v.collectives.calls[id]
	if call == nil {
		call = &vefCall{id: id, line: v.in.place.Line, op: op, among: among}
		v.collectives.calls[id] = call
		v.collectives.inOrder = append(v.collectives.inOrder, call)
	}
	_, isMember := among.position[r.task]
	entry := vefEntry{call: id, task: r.task}
	_, twice := v.collectives.entries[entry]
	switch {
	case !isMember:
		v.in.failf("task %d is no member of the communicator %s", r.task, words[1])
	case call.op != op || call.among != among:
		v.in.failf("G%d has another operation or communicator on line %d", id, call.line)
	case twice:
		v.in.failf("task %d has two records of G%d", r.task, id)
	}
	r.step = v.record(r.task, program.Step{Kind: program.Collective, Op: op}, words[6:])
	v.collectives.entries[entry] = r.step
	call.records = append(call.records, r)
}

// completeCalls fills in what only all the records of a collective show. Each is a group of its own, so that its id
// pairs its records, in whatever order the tasks reach them.
func (v *vefReader) completeCalls() {
	var uneven int
	for _, call := range v.collectives.inOrder {
		v.in.place.Line = call.line
		step := program.Step{Kind: program.Collective, Op: call.op, Group: int32(len(v.graph.Groups))}
		group := program.Group{Name: fmt.Sprint("G", call.id), Members: call.among.members}
		v.graph.Groups = append(v.graph.Groups, group)
		shares := v.shares(call)
		if shares == nil {
			return
		}
		step.Bytes = slices.Max(shares)
		step.Peer = v.root(call)
		differ := slices.Min(shares) != step.Bytes
		if call.op == program.Scatter {
			step.Bytes *= unit.Bytes(len(shares))
		}
		switch {
		case step.Bytes > maxBytes:
			v.in.failf("G%d is larger than the limit of %s", call.id, unit.Bytes(maxBytes))
		case differ && (call.op == program.Gather || call.op == program.AllGather || call.op == program.Scatter):
			v.graph.Sizes = append(v.graph.Sizes, shares)
			step.Sizes = int32(len(v.graph.Sizes))
		case differ && call.op != program.AllToAll:
			uneven++
		}
		for _, r := range call.records {
			if call.op == program.AllToAll {
				step.Bytes = shares[call.among.position[r.task]]
			}
			v.ranks[r.task].builder.Steps[r.step] = step
		}
	}
	noteUneven(&v.graph, uneven)
}

// shares returns each member's own bytes, or nil if one has no record.
func (v *vefReader) shares(call *vefCall) []unit.Bytes {
	members := len(call.among.tasks)
	if len(call.records) != members {
		v.in.failf("G%d has records of %d tasks, but its communicator has %d", call.id, len(call.records), members)
		return nil
	}
	shares := make([]unit.Bytes, members)
	for _, r := range call.records {
		share := r.sent
		switch {
		case call.op == program.Broadcast || call.op == program.Reduce:
			share = max(r.sent, r.received)
		case call.op == program.Scatter:
			share = r.received
		case call.op == program.AllToAll && r.received == 0: // a flag: the bytes go to each peer
			share *= unit.Bytes(members)
		case call.op == program.Barrier:
			share = 0
		}
		shares[call.among.position[r.task]] = share
	}
	return shares
}

// root returns the position of the member that the sizes show to be the root.
func (v *vefReader) root(call *vefCall) (position int32) {
	if !call.op.Rooted() {
		return 0
	}
	spreads := call.op == program.Broadcast || call.op == program.Scatter
	var roots int
	var bytes unit.Bytes
	for _, r := range call.records {
		bytes += r.sent + r.received
		if spreads && r.sent > 0 || !spreads && r.received > 0 {
			position = call.among.position[r.task]
			roots++
		}
	}
	if bytes > 0 && roots != 1 && len(call.records) > 1 {
		v.in.failf("the sizes of the %s G%d show %d tasks to be its root, and it must have one", call.op, call.id, roots)
	}
	return position
}
