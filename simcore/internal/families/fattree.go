package families

import (
	"fmt"
	"math"

	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
)

const maxLevels = 12

var fatTreeFamily = topology.Family{
	Name: "fattree", Aliases: []string{"fat-tree", "clos"},
	Help:  "a folded Clos of equal switches, sized from radix and endpoints",
	Tiers: []string{"level#"},
	Params: []param.Decl{
		{Name: "levels", Min: 1, Max: maxLevels, Help: "levels of switches; by default the fewest that reach endpoints, or 2"},
		{Name: "taper", Kind: param.FloatKind, Default: param.Float(1), Min: 1, Max: 1024,
			Help: "the most ports down that a leaf has for each port up"},
	},
	Fit: fitFatTree,
}

// clos sizes a fat tree of one radix.
type clos struct {
	radix int
	taper float64
}

func (c clos) leafUp() int   { return int(math.Ceil(float64(c.radix)/(c.taper+1) - 1e-9)) }
func (c clos) leafDown() int { return c.radix - c.leafUp() }

// reach is the most endpoints that a tree of this many levels holds.
func (c clos) reach(levels int) int {
	if levels == 1 {
		return c.radix
	}
	return product(c.leafDown(), c.leavesUnder(levels-1), c.radix)
}

// leavesUnder is the most leaves below a switch of a level that is not the top.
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

func fitFatTree(r topology.Request) (topology.Shape, error) {
	const usualRadix = 64
	c := clos{radix: r.Radix, taper: r.Params.Float("taper")}
	levels := r.Params.Int("levels")
	endpoints := r.Endpoints
	switch {
	case r.Radix == 0 && endpoints == 0:
		return topology.Shape{}, paramErrorf("", "a fattree needs radix, endpoints or both")
	case r.Radix == 0:
		if levels == 0 {
			levels = max(2, clos{radix: usualRadix, taper: c.taper}.fewestLevels(endpoints))
		}
		for c.radix = 2; c.reach(levels) < endpoints; {
			c.radix += 2
		}
	case levels == 0 && endpoints == 0:
		levels = 2
	case levels == 0:
		levels = c.fewestLevels(endpoints)
	}
	if endpoints == 0 || endpoints > c.reach(levels) {
		endpoints = c.reach(levels)
	}
	shape := c.tree(levels, endpoints, r.Exact).shape()
	shape.Params = param.Values{"levels": param.Int(levels), "taper": param.Float(c.taper)}
	shape.Label = fmt.Sprintf("%d-level radix=%d", levels, c.radix)
	if c.taper != 1 && levels > 1 {
		shape.Label += fmt.Sprintf(" %g:1", c.taper)
	}
	return shape, nil
}

// tree fills the leaves.
func (c clos) tree(levels, endpoints int, exact bool) tree {
	if levels == 1 {
		return tree{{children: endpoints}}
	}
	down := min(c.leafDown(), ceilDiv(endpoints, 2))
	for exact && endpoints%down != 0 {
		down--
	}
	return c.over(levels, ceilDiv(endpoints, down), down, exact)
}

// over returns a tree over so many leaves, of down endpoints each. It takes the fewest and then the smallest pods at
// each level, and joins the top level with parallel cables so that it needs the fewest switches.
func (c clos) over(levels, leaves, down int, exact bool) tree {
	t := make(tree, levels)
	t[0].children, t[0].up = down, min(c.leafUp(), int(math.Ceil(float64(down)/c.taper-1e-9)))
	for l := levels - 1; l > 0; l-- {
		pods := ceilDiv(leaves, c.leavesUnder(l))
		if l == levels-1 {
			pods = max(pods, 2)
		}
		for exact && pods < leaves && leaves%pods != 0 {
			pods++
		}
		t[l].children, t[l].up, leaves = pods, pods, ceilDiv(leaves, pods)
	}
	for l := range t {
		t[l].parents = t[l].up
	}
	top, below := &t[levels-1], &t[levels-2]
	top.up = 0
	top.parents = 0
	below.parents = ceilDiv(below.up, max(1, c.radix/top.children))
	return t
}
