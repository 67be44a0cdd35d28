package families

import (
	"fmt"
	"strconv"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

var xgftFamily = topology.Family{
	Name:  "xgft",
	Help:  "the extended generalised fat tree, given level by level",
	Tiers: []string{"level#"},
	Params: []param.Decl{
		{Name: "m", Kind: param.IntsKind, Min: 1, Max: maxPorts, Help: "children of a switch at each level, from the leaves up; by default as fattree"},
		{Name: "w", Kind: param.IntsKind, Min: 1, Max: maxPorts, Help: "parents of an endpoint (1), then of each level; by default untapered"},
	},
	Fit: fitXGFT,
}

func fitXGFT(r topology.Request) (topology.Shape, error) {
	m, w := r.Params.Ints("m"), r.Params.Ints("w")
	if m == nil {
		if w != nil || r.Endpoints == 0 && r.Radix == 0 {
			return topology.Shape{}, paramErrorf("w", "an xgft needs m, or without w either endpoints or radix")
		}
		r.Params = param.Values{"taper": param.Float(1)}
		shape, err := fitFatTree(r)
		shape.Params = nil
		return shape, err
	}
	if w == nil {
		w = append([]int{1}, m[:len(m)-1]...)
	}
	switch {
	case len(m) > maxLevels:
		return topology.Shape{}, paramErrorf("m", "m lists %d levels; the limit is %d", len(m), maxLevels)
	case len(w) != len(m):
		return topology.Shape{}, paramErrorf("w", "m lists %d levels, but w lists %d", len(m), len(w))
	case w[0] != 1:
		return topology.Shape{}, paramErrorf("w", "w must start with 1: an endpoint is attached to one leaf")
	}
	t := make(tree, len(m))
	for l := range t {
		t[l].children = m[l]
		if l+1 < len(w) {
			t[l].parents = w[l+1]
			t[l].up = w[l+1]
		}
	}
	shape := t.shape()
	shape.Params = param.Values{"m": param.Ints(m...), "w": param.Ints(w...)}
	return shape, nil
}

// tree lists the levels of an XGFT from the leaves up. It adds parallel cables: up port j of a switch leads to
// its parent j mod parents.
type tree []struct{ children, parents, up int }

// size returns the subtrees at a level, and the switches at the top of each.
func (t tree) size(level int) (subtrees, roots int) {
	subtrees = 1
	roots = 1
	for l := range t {
		if l > level {
			subtrees = product(subtrees, t[l].children)
		} else if l < level {
			roots = product(roots, t[l].parents)
		}
	}
	return subtrees, roots
}

// cables returns how many cables join a switch of a level to one child, if it is that child's given parent.
func (t tree) cables(level, parent int) int {
	return ceilDiv(t[level-1].up-parent, t[level-1].parents)
}

func levelTier(level int) string { return "level" + strconv.Itoa(level+1) }

func (t tree) shape() topology.Shape {
	shape := topology.Shape{Identity: fmt.Sprint("xgft", t), Group: t[0].children, Tiers: []string{}, Stages: len(t), Build: t.build}
	for l, level := range t {
		subtrees, roots := t.size(l)
		down := level.children
		if l == 0 {
			shape.Endpoints = product(subtrees, down)
		} else {
			down *= t.cables(l, 0)
			shape.Tiers = append(shape.Tiers, levelTier(l-1))
		}
		shape.Chips += product(subtrees, roots)
		shape.Links += product(subtrees, roots, level.up)
		shape.Radix = max(shape.Radix, down+level.up)
	}
	return shape
}

// A switch's up ports come first, then those to each child in turn.
func (t tree) build() (*topology.Network, error) {
	r := &treeRouter{}
	first := make([]int, len(t)+1)
	span, spread := 1, 1
	for l, level := range t {
		subtrees, roots := t.size(l)
		first[l+1] = first[l] + subtrees*roots
		s := treeSwitch{
			up: uint32(level.up), spread: uint32(spread), childSpan: uint32(span), span: uint32(span * level.children),
		}
		for i := range subtrees * roots {
			s.first = uint32(i/roots) * s.span
			if l > 0 {
				s.cables = uint32(t.cables(l, i%roots/(roots/t[l-1].parents)))
				s.childSpread = uint32(spread / t[l-1].up)
				s.childUp = uint32(t[l-1].up)
				s.childParents = uint32(t[l-1].parents)
			}
			r.switches = append(r.switches, s)
		}
		span *= level.children
		spread *= max(level.up, 1)
	}
	b := fabric.NewBuilder(len(r.switches), func(chip int) fabric.Chip {
		s := r.switches[chip]
		if chip < first[1] {
			return fabric.Chip{Ports: int(s.up), Endpoints: t[0].children}
		}
		return fabric.Chip{Ports: int(s.up + s.span/s.childSpan*s.cables)}
	})
	for l, level := range t[:len(t)-1] {
		_, roots := t.size(l)
		children, tier := t[l+1].children, levelTier(l)
		for i := range first[l+1] - first[l] {
			subtree, root := i/roots, i%roots
			for j := range level.up {
				parent := first[l+1] + (subtree/children*level.parents+j%level.parents)*roots + root
				s := r.switches[parent]
				down := int(s.up) + subtree%children*int(s.cables) + j/level.parents
				b.Connect(fabric.Port{Chip: first[l] + i, Port: j}, fabric.Port{Chip: parent, Port: down}, tier)
			}
		}
	}
	f, err := b.Fabric()
	return &topology.Network{Fabric: f, Minimal: r, Diverse: treeAnyParent{r}}, err
}

type treeSwitch struct {
	// The endpoints from first to first+span-1 lie below the switch, childSpan of them below each child.
	first, span, childSpan uint32
	up, cables             uint32
	// spread is the product of the up ports of the lower levels.
	spread                             uint32
	childSpread, childUp, childParents uint32
}

// treeRouter is destination-mod-k routing: each level picks its up port by the next digit of the destination.
type treeRouter struct{ switches []treeSwitch }

func (r *treeRouter) Classes(_, _ int32) int { return 1 }

func (r *treeRouter) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	s, d := &r.switches[chip], uint32(dst)
	if d-s.first >= s.span {
		return append(hops, route.Hop{Port: int32(d / s.spread % s.up)})
	}
	port := s.up + (d-s.first)/s.childSpan*s.cables
	if s.cables > 1 { // the cable by which the destination's digit leads up
		port += d / s.childSpread % s.childUp / s.childParents % s.cables
	}
	return append(hops, route.Hop{Port: int32(port)})
}

// treeAnyParent offers every up port, and every cable to the right child.
type treeAnyParent struct{ *treeRouter }

func (r treeAnyParent) RoutesByChip() bool { return true }

func (r treeAnyParent) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	s := &r.switches[chip]
	if offset := uint32(dst) - s.first; offset < s.span {
		return append(hops, route.Hop{Port: int32(s.up + offset/s.childSpan*s.cables), Ports: int32(s.cables)})
	}
	return append(hops, route.Hop{Ports: int32(s.up)})
}
