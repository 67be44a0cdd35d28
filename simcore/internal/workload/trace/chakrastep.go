package trace

import (
	"errors"
	"fmt"
	"math"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

// numbers reads the attributes of a node, and keeps the first error.
type numbers struct{ err error }

func (c *numbers) optional(name string, a attribute, most float64) float64 {
	x := a.value()
	if c.err == nil && !(x >= 0 && x <= most) {
		c.err = fmt.Errorf("%s is %s, and must be a number from 0 to %.0f", name, input.Quote(a.text()), most)
	}
	if c.err != nil {
		return 0
	}
	return x
}

func (c *numbers) required(name string, a attribute, most float64) float64 {
	if c.err == nil && !a.given() {
		c.err = fmt.Errorf("it has no %s", name)
	}
	return c.optional(name, a, most)
}

// chakraOps is indexed by comm_type.
var chakraOps = []program.Op{
	program.AllReduce, program.Reduce, program.AllGather, program.Gather, program.Scatter, program.Broadcast,
	program.AllToAll, program.ReduceScatter, program.ReduceScatter, program.Barrier,
}

// step returns the step of a node. One that does nothing is a Join.
func (f *chakraFile) step(n *node) (step program.Step, err error) {
	const mostOps, mostTensor = 1e21, 1 << 50
	if n.micros > uint64(maxTime/unit.Microsecond) {
		return step, fmt.Errorf("it lasts %d us, above the limit of %s", n.micros, maxTime)
	}
	var c numbers
	recorded := unit.Time(n.micros) * unit.Microsecond
	onHost := c.optional("is_cpu_op", n.onHost, math.MaxInt32) != 0
	describesTraffic := n.size.given() && (n.collective.given() || n.src.given() || n.dst.given())
	switch {
	case c.err != nil || n.kind == invalidNode:
	case n.kind > collectiveNode:
		return step, fmt.Errorf("its type is %d, and Chakra's go up to %d", n.kind, collectiveNode)
	case n.kind == metadataNode:
		return step, f.defineGroups(n)
	case n.kind == loadNode || n.kind == storeNode:
		step = program.Step{Kind: program.Memory, Resource: communication}
		step.Bytes = unit.Bytes(c.required("tensor_size", n.tensor, mostTensor))
	case onHost && (n.kind == computeNode || !describesTraffic): // such as the call that launches a collective
		step = program.Step{Kind: program.Compute, Resource: host, Time: recorded}
	case n.kind == computeNode:
		step = program.Step{Kind: program.Compute, Resource: device, Time: recorded}
		step.Ops = c.optional("num_ops", n.flops, mostOps)
		step.Bytes = unit.Bytes(c.optional("tensor_size", n.tensor, mostTensor))
	case n.kind == collectiveNode:
		return f.collective(n)
	default:
		return f.message(n)
	}
	return step, c.err
}

// collective returns a step whose Group is the file's own number for it. No writer records a root, so that is the
// group's first member.
func (f *chakraFile) collective(n *node) (program.Step, error) {
	var c numbers
	step := program.Step{Kind: program.Collective, Resource: communication, Group: f.groupNames.number(n.group.text())}
	step.Op = chakraOps[int(c.required("comm_type", n.collective, float64(len(chakraOps)-1)))]
	if step.Op != program.Barrier {
		step.Bytes = unit.Bytes(c.required("comm_size", n.size, maxBytes))
	}
	var isList bool
	step.Skip, isList = n.dimensions.zeros()
	if !isList {
		return step, errors.New("involved_dim is not a list of truth values")
	}
	return step, c.err
}

// messageEnd is the attribute that gives one end of a message.
type messageEnd struct {
	name string
	rank attribute
}

// message returns the step of a node that sends or receives.
func (f *chakraFile) message(n *node) (program.Step, error) {
	step := program.Step{Kind: program.Send, Resource: communication}
	own := messageEnd{name: "comm_src", rank: n.src}
	peer := messageEnd{name: "comm_dst", rank: n.dst}
	if n.kind == receiveNode {
		step = program.Step{Kind: program.Receive}
		own, peer = peer, own
	}
	switch {
	case !peer.rank.given():
		return step, fmt.Errorf("it has no %s, so its peer is unknown; "+
			"Chakra's PyTorch converter records none, and such messages cannot be replayed", peer.name)
	case f.rank == none:
		return step, errors.New("it is a message between two ranks, so this rank's trace cannot stand for all")
	case own.rank.given() && own.rank.value() != float64(f.rank):
		return step, fmt.Errorf("%s is %s, but the file is that of rank %d",
			own.name, input.Quote(own.rank.text()), f.rank)
	}
	var c numbers
	step.Peer = int32(c.required(peer.name, peer.rank, maxRanks))
	step.Tag = int32(c.optional("comm_tag", n.tag, math.MaxInt32))
	if step.Kind == program.Send {
		step.Bytes = unit.Bytes(c.required("comm_size", n.size, maxBytes))
	}
	return step, c.err
}
