package simcore_test

import (
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore"
)

func TestASketchOfAnyFamilyIsLegibleAndWhole(t *testing.T) {
	const fewestNodes, mostNodes, side = 8, 150, 1000
	for _, family := range simcore.Builtin().Families {
		for endpoints, radix := range map[int]int{60: 12, 1300: 32} { // a PDN of that radix ends at 1,330
			if family.Explicit {
				continue
			}
			blueprint := fit(t, "{endpoints: %d, topology: {family: %s, radix: %d}}", endpoints, family.Name, radix)
			m := testkit.Must(blueprint.Build())
			sketch, chips := m.Sketch(), 0
			joined := make([]bool, len(sketch.Nodes))
			for _, edge := range sketch.Edges {
				joined[edge[0]], joined[edge[1]] = true, true
			}
			for i, node := range sketch.Nodes {
				chips += node.Chips
				if min(node.X, node.Y) < 0 || max(node.X, node.Y) > side || !joined[i] {
					t.Errorf("%s: %+v is off the page, or has no edge", m.Shape.Label, node)
				}
			}
			if nodes := len(sketch.Nodes); chips != m.Fabric.Chips() || nodes < min(chips, fewestNodes) || nodes > mostNodes {
				t.Errorf("%s %s: %d nodes show %d of %d chips", family.Name, m.Shape.Label, nodes, chips, m.Fabric.Chips())
			}
		}
	}
}
