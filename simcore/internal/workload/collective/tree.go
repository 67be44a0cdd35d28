package collective

import (
	"math/bits"

	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

// shape is a tree over the places 0 to n-1, with its root at 0, in which every subtree is a run of places.
type shape interface {
	node(place, n int32) node
	// child returns one of a node's children, those with the larger subtrees first.
	child(place, nth, n int32) int32
}

// node is a place in a tree. Its subtree is the places first to end-1.
type node struct{ parent, children, first, end int32 }

type (
	// chain gives each place the next as its child.
	chain struct{}
	// star makes all places children of the root.
	star struct{}
	// binomial gives a place children at each power of two that is below its lowest bit.
	binomial struct{}
	// binary numbers its nodes in order, so that the odd ones are leaves. Its root has one child.
	binary struct{}
)

func (chain) node(place, n int32) node {
	return node{parent: place - 1, children: min(1, n-1-place), first: place, end: n}
}

func (chain) child(place, _, _ int32) int32 { return place + 1 }

func (star) node(place, n int32) node {
	if place == 0 {
		return node{children: n - 1, end: n}
	}
	return node{first: place, end: place + 1}
}

func (star) child(_, nth, _ int32) int32 { return nth + 1 }

// reach returns how far a node's subtree may extend in a binomial or a binary tree.
func reach(place, n int32) int32 {
	if place == 0 {
		return n
	}
	return min(place&-place, n-place)
}

// levelsBelow counts the powers of two that are less than a distance.
func levelsBelow(distance int32) int32 { return int32(bits.Len32(uint32(distance - 1))) }

func (binomial) node(place, n int32) node {
	extent := reach(place, n)
	return node{parent: place & (place - 1), children: levelsBelow(extent), first: place, end: place + extent}
}

func (binomial) child(place, nth, n int32) int32 {
	return place + 1<<(levelsBelow(reach(place, n))-1-nth)
}

func (binary) node(place, n int32) node {
	if place == 0 {
		return node{children: 1, end: n}
	}
	height := place & -place
	v := node{parent: place&^height | height<<1, first: place - height + 1, end: place + reach(place, n)}
	if v.parent >= n {
		v.parent = place &^ height
	}
	v.children = min(1, place-v.first) + min(1, v.end-place-1)
	return v
}

func (binary) child(place, nth, n int32) int32 {
	if place > 0 && nth == 0 {
		return place - (place&-place)/2
	}
	return binomial{}.child(place, 0, n)
}

// tree sends up to the root, down from it, or first up and then down. Its rounds are: hear the children; tell the
// parent and hear from it; and tell the children, a window of them at a time.
type tree struct{ shape shape }

// The rounds of a tree. The first two also number its mailboxes.
const (
	fromChildren = iota
	fromParent
	toChildren
)

func (t tree) begin(p *Part) int32 {
	p.order = order{host: 1}
	if t.shape == (chain{}) {
		p.order = p.ringOrder()
	}
	p.place = wrap(p.order.place(p.me, p.n)-p.order.place(p.root, p.n), p.n)
	if t.shifted(p) && p.place > 0 {
		p.place = 1 + wrap(p.place-2, p.n-1)
	}
	p.node = t.shape.node(p.place, p.n)
	if !descends(p.op) {
		return toChildren
	}
	return toChildren + (p.node.children+p.window-1)/p.window
}

// shifted reports whether this is the second of two binary trees, whose inner nodes are the leaves of the first.
func (t tree) shifted(p *Part) bool { return p.lane == 1 && t.shape == binary{} }

// member returns who has a place in the tree.
func (t tree) member(p *Part, place int32) int32 {
	if t.shifted(p) && place > 0 {
		place = 1 + wrap(place, p.n-1)
	}
	return p.order.member(wrap(place+p.order.place(p.root, p.n), p.n), p.n)
}

func ascends(op program.Op) bool  { return op != program.Broadcast && op != program.Scatter }
func descends(op program.Op) bool { return op != program.Reduce && op != program.Gather }

func (tree) round(p *Part, round int32) (r Round) {
	switch {
	case round >= toChildren:
		r.Sends = min(p.window, p.node.children-(round-toChildren)*p.window)
		r.Flush = true
	case round == fromChildren && ascends(p.op):
		r.Awaits = p.node.children
		r.Mailbox = fromChildren
	case round == fromParent && p.place > 0:
		if ascends(p.op) {
			r.Sends = 1
		}
		if descends(p.op) {
			r.Awaits = 1
			r.Mailbox = fromParent
		}
	}
	return r
}

func (t tree) message(p *Part, round, nth int32) Message {
	if round == fromParent {
		bytes := t.crossing(p, p.node, upwards)
		return Message{To: t.member(p, p.node.parent), Bytes: bytes, Mailbox: fromChildren, Reduced: p.reduces()}
	}
	child := t.shape.child(p.place, (round-toChildren)*p.window+nth, p.n)
	bytes := t.crossing(p, t.shape.node(child, p.n), downwards)
	return Message{To: t.member(p, child), Bytes: bytes, Mailbox: fromParent, Reduced: p.op == program.ReduceScatter}
}

// The directions in which data crosses a tree.
const upwards, downwards = true, false

// crossing returns the bytes that pass between a node and its parent, in one direction.
func (t tree) crossing(p *Part, v node, up bool) unit.Bytes {
	switch {
	case p.op == program.AllReduce || p.op == program.Broadcast || p.op == program.Reduce:
		return p.total
	case p.op == program.AllToAll && up:
		return unit.Bytes(v.end-v.first) * (p.total - t.blocks(p, v))
	case p.op == program.AllToAll:
		return unit.Bytes(p.n-v.end+v.first) * t.blocks(p, v)
	case p.op == program.AllGather && !up, p.op == program.ReduceScatter && up:
		return p.total - t.blocks(p, v)
	}
	return t.blocks(p, v)
}

// blocks adds up the blocks of a subtree's members.
func (t tree) blocks(p *Part, v node) (bytes unit.Bytes) {
	if p.sizes == nil && p.extra == 0 {
		return unit.Bytes(v.end-v.first) * p.base
	}
	for place := v.first; place < v.end; place++ {
		bytes += p.block(t.member(p, place))
	}
	return bytes
}
