package families

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/route"
)

// subtree is a fat tree of which a larger network holds copies. Its members, which are ports of other chips, stand
// where the tree has endpoints. A leaf's ports to them follow its up ports.
type subtree struct {
	fabric           *fabric.Fabric
	minimal, diverse route.Router
	perLeaf          int
}

func newSubtree(t tree) (*subtree, error) {
	network, err := t.build()
	if err != nil {
		return nil, err
	}
	return &subtree{
		fabric:  network.Fabric,
		minimal: network.Minimal,
		diverse: network.Diverse,
		perLeaf: t[0].children,
	}, nil
}

func (s *subtree) chips() int { return s.fabric.Chips() }

// chip describes one of the switches of a copy.
func (s *subtree) chip(index int) fabric.Chip {
	c := s.fabric.Chip(int32(index))
	return fabric.Chip{Ports: c.Ports + c.Endpoints}
}

func (s *subtree) leafOf(member int32) int32 { return s.fabric.Home(member) }

// connect joins the switches of the copy that starts at firstChip.
func (s *subtree) connect(b *fabric.Builder, firstChip int) {
	f := s.fabric
	tiers := f.Tiers()
	inCopy := func(link int32) fabric.Port {
		chip := f.Link(link).From
		return portOf(firstChip+int(chip), link-f.Out(chip, 0))
	}
	for link := range int32(f.Ports()) {
		if l := f.Link(link); l.Kind != fabric.Unwired && link < l.Reverse {
			b.Connect(inCopy(link), inCopy(l.Reverse), tiers[l.Tier])
		}
	}
}

// memberPort returns where a member is plugged into the copy that starts at firstChip.
func (s *subtree) memberPort(firstChip, member int) fabric.Port {
	leaf := s.leafOf(int32(member))
	return portOf(firstChip+int(leaf), s.fabric.Chip(leaf).Ports+member%s.perLeaf)
}

// next appends the way from one of the tree's switches to a member: one, or if diverse all that are as short.
func (s *subtree) next(hops []route.Hop, chip, member int32, diverse bool) []route.Hop {
	switch {
	case s.leafOf(member) == chip:
		return append(hops, route.Hop{Port: int32(s.memberPort(0, int(member)).Port)})
	case diverse:
		return s.diverse.Next(hops, chip, member, 0)
	}
	return s.minimal.Next(hops, chip, member, 0)
}
