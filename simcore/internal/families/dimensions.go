package families

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

var dimensionsFamily = topology.Family{
	Name:     "dimensions",
	Help:     "a grid of accelerators whose rows are rings, cliques or switches, as in ASTRA-sim",
	Tiers:    []string{"dim#"},
	Explicit: true,
	Params: []param.Decl{
		{Name: "dims", Kind: param.IntsKind, Min: 1, Max: maxSide, Help: "accelerators along each dimension; fitted to endpoints"},
		{Name: "kinds", Kind: param.TextKind, Default: param.Text(switchRow), Help: "ring, clique or switch: one for each dimension, or one for all",
			Check: func(v param.Value) error { _, err := rowKinds(v.String()); return err }},
	},
	Fit: fitDimensions,
}

// The ways in which the accelerators of a row are joined.
const (
	ringRow   = "ring"
	cliqueRow = "clique"
	switchRow = "switch"
)

func rowKinds(text string) (kinds []string, err error) {
	known := []string{ringRow, cliqueRow, switchRow}
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		if input.Fold(word) == input.Fold("FullyConnected") {
			word = cliqueRow
		}
		i, err := input.Match("kind", word, known)
		if err != nil {
			return nil, err
		}
		kinds = append(kinds, known[i])
	}
	if len(kinds) == 0 || len(kinds) > maxDimensions {
		return nil, fmt.Errorf("there are %d kinds, and there must be 1 to %d", len(kinds), maxDimensions)
	}
	return kinds, nil
}

func fitDimensions(r topology.Request) (topology.Shape, error) {
	kinds, err := rowKinds(r.Params.Text("kinds"))
	if err != nil {
		return topology.Shape{}, paramErrorf("kinds", "%v", err)
	}
	sides, err := givenSides(r.Params, "dims")
	switch {
	case err != nil:
		return topology.Shape{}, err
	case sides == nil && r.Endpoints == 0:
		return topology.Shape{}, paramErrorf("", "the dimensions family needs dims, or endpoints to fit them to")
	case sides == nil:
		sides = evenSides(r.Endpoints, len(kinds), r.Exact)
	case len(kinds) == 1:
		kinds = slices.Repeat(kinds, len(sides))
	case len(kinds) != len(sides):
		return topology.Shape{}, paramErrorf("kinds", "dims lists %d dimensions, but kinds lists %d", len(sides), len(kinds))
	}
	count := product(sides...)
	shape := topology.Shape{
		Params:    param.Values{"dims": param.Ints(sides...), "kinds": param.Text(strings.Join(kinds, " "))},
		Endpoints: count, Chips: count, Grid: sides, Dimensions: sides, Group: 1, Tiers: []string{},
		Build: func() (*topology.Network, error) { return buildDimensions(sides, kinds, r.Ties) },
	}
	var labels []string
	for d, side := range sides {
		labels = append(labels, fmt.Sprintf("%s(%d)", kinds[d], side))
		shape.Rows = append(shape.Rows, topology.Row{Ring: kinds[d] == ringRow, Clique: kinds[d] == cliqueRow, Tier: dimensionTier(d)})
		if side == 1 {
			continue
		}
		shape.Tiers = append(shape.Tiers, dimensionTier(d))
		shape.HasTies = shape.HasTies || kinds[d] == ringRow && side%2 == 0 && side > 2
		ends := product(count, rowPorts(kinds[d], side))
		if kinds[d] == switchRow {
			shape.Chips += count / side
			shape.Radix = max(shape.Radix, side)
			ends *= 2
		}
		shape.Links += ends / 2
	}
	shape.Label = strings.Join(labels, "x")
	return shape, nil
}

// rowPorts returns the ports with which an accelerator joins its row.
func rowPorts(kind string, side int) int {
	return min(side-1, map[string]int{ringRow: 2, cliqueRow: side - 1, switchRow: 1}[kind])
}

// The switches follow the accelerators, dimension by dimension.
func buildDimensions(sides []int, kinds []string, ties route.Ties) (*topology.Network, error) {
	r := &dimensionsRouter{grid: newGrid(sides), kinds: slices.Clone(kinds), ties: ties}
	count, ports := len(r.packed), 0
	firstSwitch := make([]int, len(sides))
	for d, side := range sides {
		if kinds[d] == ringRow && side <= 3 {
			r.kinds[d] = cliqueRow // the same graph
		}
		r.axes[d].port = int32(ports)
		ports += rowPorts(kinds[d], side)
		firstSwitch[d] = count + len(r.switchAxis)
		if kinds[d] == switchRow && side > 1 {
			r.switchAxis = append(r.switchAxis, slices.Repeat([]uint8{uint8(d)}, count/side)...)
		}
	}
	b := fabric.NewBuilder(count+len(r.switchAxis), func(chip int) fabric.Chip {
		if chip >= count {
			return fabric.Chip{Ports: sides[r.switchAxis[chip-count]]}
		}
		return fabric.Chip{Ports: ports, Endpoints: 1, Group: chip/sides[0] + 1, Role: fabric.Accelerator}
	})
	for chip, packed := range r.packed {
		for d := range r.axes {
			a := &r.axes[d]
			x, stride := a.of(packed), int(a.stride)
			at := func(chip int, offset int32) fabric.Port { return fabric.Port{Chip: chip, Port: int(a.port + offset)} }
			switch {
			case a.side == 1:
			case r.kinds[d] == ringRow:
				b.Connect(at(chip, 0), at(r.moved(chip, a, (x+1)%a.side), 1), a.tier)
			case r.kinds[d] == cliqueRow:
				for y := x + 1; y < a.side; y++ {
					b.Connect(at(chip, cliquePort(x, y)), at(r.moved(chip, a, y), cliquePort(y, x)), a.tier)
				}
			default:
				row := chip/(stride*sides[d])*stride + chip%stride
				b.Connect(at(chip, 0), fabric.Port{Chip: firstSwitch[d] + row, Port: int(x)}, a.tier)
			}
		}
	}
	f, err := b.Fabric()
	return &topology.Network{Fabric: f, Minimal: r}, err
}

// dimensionsRouter routes in dimension order. On a ring, a packet that has yet to wrap round has a class of its own.
type dimensionsRouter struct {
	*grid
	kinds      []string
	ties       route.Ties
	switchAxis []uint8
}

func (r *dimensionsRouter) Classes(chip, port int32) int {
	for d := range r.axes {
		if offset := port - r.axes[d].port; r.kinds[d] == ringRow && int(chip) < len(r.packed) && offset >= 0 && offset < 2 {
			return 2
		}
	}
	return 1
}

func (r *dimensionsRouter) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	there := r.packed[dst]
	if index := int(chip) - len(r.packed); index >= 0 {
		return append(hops, route.Hop{Port: r.axes[r.switchAxis[index]].of(there)})
	}
	d := r.firstAxis(r.packed[chip] ^ there)
	a := &r.axes[d]
	x, y := a.of(r.packed[chip]), a.of(there)
	switch r.kinds[d] {
	case switchRow:
		return append(hops, route.Hop{Port: a.port})
	case cliqueRow:
		return append(hops, route.Hop{Port: a.port + cliquePort(x, y)})
	}
	var risingClass, fallingClass uint8 = 0, 1
	if x > y {
		risingClass = 1
		fallingClass = 0
	}
	rising, falling := r.ties.Ways(x, y, a.side)
	if rising {
		hops = append(hops, route.Hop{Port: a.port, Class: risingClass})
	}
	if falling {
		hops = append(hops, route.Hop{Port: a.port + 1, Class: fallingClass})
	}
	return hops
}
