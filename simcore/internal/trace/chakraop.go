package trace

import (
	"errors"
	"fmt"
	"math"

	"github.com/netdse/netdse/internal/input"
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

// chakraPatterns is indexed by comm_type.
var chakraPatterns = []Pattern{AllReduce, Reduce, AllGather, Gather, Scatter, Broadcast, AllToAll, ReduceScatter, ReduceScatter, Barrier}

func (f *chakraFile) operation(n *node) (Op, error) {
	const mostFlops, mostTensor = 1e24, 1 << 50
	if n.micros > uint64(maxTime/unit.Microsecond) {
		return Op{}, fmt.Errorf("it lasts %d us, above the limit of %s", n.micros, maxTime)
	}
	var c numbers
	op, recorded := Op{ID: n.id}, unit.Time(n.micros)*unit.Microsecond
	onHost := c.optional("is_cpu_op", n.onHost, math.MaxInt32) != 0
	switch {
	case n.kind > collectiveNode:
		return op, fmt.Errorf("its type is %d, and Chakra's go up to %d", n.kind, collectiveNode)
	case n.kind == invalidNode:
	case n.kind == metadataNode:
		return op, f.defineGroups(n)
	case n.kind == loadNode || n.kind == storeNode:
		op.Kind, op.Time, op.Bytes = Memory, recorded, unit.Bytes(c.required("tensor_size", n.tensor, mostTensor))
	case onHost && (n.kind == computeNode || !n.size.given() || !n.collective.given() && !n.src.given() && !n.dst.given()):
		op.Kind, op.Time = Host, recorded // also the call that launches a communication kernel
	case n.kind == computeNode:
		op.Kind, op.Time = Compute, recorded
		op.Flops, op.Bytes = c.optional("num_ops", n.flops, mostFlops), unit.Bytes(c.optional("tensor_size", n.tensor, mostTensor))
	case n.kind == collectiveNode:
		return f.collective(op, n)
	default:
		return f.message(op, n)
	}
	return op, c.err
}

func (f *chakraFile) collective(op Op, n *node) (Op, error) {
	var c numbers
	op.Kind, op.Peer, op.tag = Collective, none, f.groupNames.number(n.group.text())
	op.pattern = chakraPatterns[int(c.required("comm_type", n.collective, float64(len(chakraPatterns)-1)))]
	if op.pattern != Barrier {
		op.Bytes = unit.Bytes(c.required("comm_size", n.size, maxBytes))
	}
	var isList bool
	if op.skips, isList = n.dimensions.zeros(); !isList {
		return op, errors.New("involved_dim is not a list of truth values")
	}
	return op, c.err
}

func (f *chakraFile) message(op Op, n *node) (Op, error) {
	peer, peerName, own, ownName := n.dst, "comm_dst", n.src, "comm_src"
	if op.Kind = Send; n.kind == receiveNode {
		op.Kind, peer, peerName, own, ownName = Receive, own, ownName, peer, peerName
	}
	switch {
	case f.rank < 0:
		return op, errors.New("it is a message between two ranks, so this rank's trace cannot stand for all")
	case !peer.given():
		return op, fmt.Errorf("it has no %s, so its peer is unknown; Chakra's PyTorch converter records none, and such messages cannot be replayed", peerName)
	case own.given() && own.value() != float64(f.rank):
		return op, fmt.Errorf("%s is %s, but the file is that of rank %d", ownName, input.Quote(own.text()), f.rank)
	}
	var c numbers
	op.Peer, op.Bytes = int32(c.required(peerName, peer, maxRanks)), unit.Bytes(c.required("comm_size", n.size, maxBytes))
	op.tag = int32(uint32(c.optional("comm_tag", n.tag, math.MaxUint32)))
	return op, c.err
}
