package families

import (
	"fmt"
	"math"

	"github.com/netdse/netdse/simcore/param"
)

var taperParam = param.Decl{
	Name: "taper", Kind: param.FloatKind, Default: param.Float(1), Min: 1, Max: 1024,
	Help: "the oversubscription: the most ports to endpoints that a leaf switch has for each port that leads up",
}

// clos sizes fat trees whose switches have one radix. Only the leaves are tapered.
type clos struct {
	radix int
	taper float64
}

// smallestClos has the least even radix with which so many levels reach the endpoints.
func smallestClos(levels, endpoints int, taper float64) clos {
	c := clos{radix: 2, taper: taper}
	for c.reach(levels) < endpoints {
		c.radix += 2
	}
	return c
}

// leafUp and leafDown are the ports of a full leaf.
func (c clos) leafUp() int   { return int(math.Ceil(float64(c.radix)/(c.taper+1) - rounding)) }
func (c clos) leafDown() int { return c.radix - c.leafUp() }

// reach is the most endpoints that a tree of this many levels holds.
func (c clos) reach(levels int) int {
	if levels == 1 {
		return c.radix
	}
	return product(c.leafDown(), c.leavesUnder(levels-1), c.radix)
}

// leavesUnder is the most leaves below a switch of a level that is not the top, where the leaves are level 1.
func (c clos) leavesUnder(level int) int {
	return int(min(math.Pow(float64(c.radix/2), float64(level-1)), huge))
}

func (c clos) fewestLevels(endpoints int) int {
	levels := 1
	for levels < maxLevels && c.reach(levels) < endpoints {
		levels++
	}
	return levels
}

// taperLabel returns what the label of a tree says of its taper.
func (c clos) taperLabel(levels int) string {
	if c.taper == 1 || levels == 1 {
		return ""
	}
	return fmt.Sprintf(" %g:1", c.taper)
}

// tree returns one whose leaves are as full as they can be. With exact it holds just so many endpoints.
func (c clos) tree(levels, endpoints int, exact bool) tree {
	if levels == 1 {
		return oneSwitch(endpoints)
	}
	perLeaf := min(c.leafDown(), ceilDiv(endpoints, 2))
	for exact && endpoints%perLeaf != 0 {
		perLeaf--
	}
	return c.treeOver(levels, ceilDiv(endpoints, perLeaf), perLeaf, exact)
}

// treeOver returns a tree over so many leaves, of perLeaf endpoints each. It takes the fewest and then the smallest
// pods at each level, and joins the top level with parallel cables so that it needs the fewest switches.
func (c clos) treeOver(levels, leaves, perLeaf int, exact bool) tree {
	t := make(tree, levels)
	leafUp := min(c.leafUp(), int(math.Ceil(float64(perLeaf)/c.taper-rounding)))
	t[0] = treeLevel{children: perLeaf, parents: leafUp, upPorts: leafUp}
	top := levels - 1
	for l := top; l > 0; l-- {
		pods := ceilDiv(leaves, c.leavesUnder(l))
		if l == top {
			pods = max(pods, 2)
		}
		for exact && pods < leaves && leaves%pods != 0 {
			pods++
		}
		t[l] = treeLevel{children: pods, parents: pods, upPorts: pods}
		leaves = ceilDiv(leaves, pods)
	}
	t[top] = treeLevel{children: t[top].children}
	cablesToEachPod := max(1, c.radix/t[top].children)
	t[top-1].parents = ceilDiv(t[top-1].upPorts, cablesToEachPod)
	return t
}

// smallestTree returns one switch for so many endpoints or, where that exceeds a radix, an untapered fat tree.
func smallestTree(endpoints, radix int) tree {
	if radix == 0 {
		return oneSwitch(endpoints)
	}
	c := clos{radix: radix, taper: 1}
	levels := c.fewestLevels(endpoints)
	if c.reach(levels) < endpoints { // the radix is too small for any tree, which the caller of Fit will find
		return oneSwitch(endpoints)
	}
	return c.tree(levels, endpoints, false)
}
