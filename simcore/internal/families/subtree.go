package families

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

// smallestTree returns one switch for so many members or, where that exceeds a radix, an untapered fat tree.
func smallestTree(members, radix int) tree {
	if radix == 0 {
		radix = members
	}
	c := clos{radix: radix, taper: 1}
	levels := c.fewestLevels(members)
	if c.reach(levels) < members { // the radix is too small for any tree, which the caller of Fit will find
		levels = 1
	}
	return c.tree(levels, members, false)
}

// subtree is a fat tree of which a larger network holds copies. Its members, the ports of other chips, stand where
// the tree has endpoints; a leaf's ports to them follow its up ports.
type subtree struct {
	*topology.Network
	perLeaf int
}

func newSubtree(t tree) (subtree, error) {
	network, err := t.build()
	return subtree{network, t[0].children}, err
}

func (s subtree) chips() int { return s.Fabric.Chips() }

func (s subtree) chip(index int) fabric.Chip {
	c := s.Fabric.Chip(int32(index))
	return fabric.Chip{Ports: c.Ports + c.Endpoints}
}

// wire joins the switches of the copy that starts at the chip first.
func (s subtree) wire(b *fabric.Builder, first int) {
	f, tiers := s.Fabric, s.Fabric.Tiers()
	for link := range int32(f.Ports()) {
		if l := f.Link(link); l.Kind != fabric.Unwired && link < l.Reverse {
			b.Connect(fabric.Port{Chip: first + int(l.From), Port: int(link - f.Out(l.From, 0))},
				fabric.Port{Chip: first + int(l.To), Port: int(l.Reverse - f.Out(l.To, 0))}, tiers[l.Tier])
		}
	}
}

// port returns where a member is plugged into that copy.
func (s subtree) port(first, member int) fabric.Port {
	leaf := s.Fabric.Home(int32(member))
	return fabric.Port{Chip: first + int(leaf), Port: s.Fabric.Chip(leaf).Ports + member%s.perLeaf}
}

// next appends the way from one of the tree's switches to a member: one, or if diverse all that are as short.
func (s subtree) next(hops []route.Hop, chip, member int32, diverse bool) []route.Hop {
	switch {
	case s.Fabric.Home(member) == chip:
		return append(hops, route.Hop{Port: int32(s.port(0, int(member)).Port)})
	case diverse:
		return s.Diverse.Next(hops, chip, member, 0)
	}
	return s.Minimal.Next(hops, chip, member, 0)
}
