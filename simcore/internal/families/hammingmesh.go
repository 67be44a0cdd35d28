package families

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
)

const boardTier = "board"

// hammingMeshFamily is after Hoefler and others, SC 2022.
var hammingMeshFamily = topology.Family{
	Name: "hammingmesh", Aliases: []string{"hxmesh"},
	Help:  "a grid of boards, each a mesh of accelerators, with a switch or a fat tree along every row and column",
	Tiers: []string{boardTier, "dim#", "level#"},
	Params: []param.Decl{
		{Name: "a", Default: param.Int(2), Min: 1, Max: 64, Help: "accelerators along each side of a board"},
		{Name: "x", Min: 1, Max: maxPorts, Help: "boards in a row; fitted to endpoints, or else half the radix"},
		{Name: "y", Min: 1, Max: maxPorts, Help: "boards in a column; fitted to endpoints, or else half the radix"},
	},
	Fit: fitHammingMesh,
}

func fitHammingMesh(r topology.Request) (topology.Shape, error) {
	a := r.Params.Int("a")
	x := r.Params.Int("x")
	y := r.Params.Int("y")
	switch boards := ceilDiv(r.Endpoints, a*a); {
	case boards > 0 && x == 0 && y == 0:
		sides := evenSides(boards, 2, r.Exact)
		x = sides[0]
		y = sides[1]
	case boards > 0:
		other := ceilDiv(boards, max(x, y))
		x = cmp.Or(x, other)
		y = cmp.Or(y, other)
	default:
		x, y = cmp.Or(x, y, r.Radix/2), cmp.Or(y, x, r.Radix/2)
	}
	if x == 0 {
		return topology.Shape{}, paramErrorf("", "a hammingmesh needs x and y, or endpoints or radix to fit them to")
	}
	count, boards := product(a, a, x, y), [2]int{x, y}
	shape := topology.Shape{
		Params: param.Values{"a": param.Int(a), "x": param.Int(x), "y": param.Int(y)}, Label: fmt.Sprintf("%dx%d a=%d", x, y, a),
		Endpoints: count, Chips: count, Links: product(2*a*(a-1), x, y), Grid: boards[:], Group: a * a, Tiers: []string{}, Packs: true,
	}
	if a > 1 {
		shape.Tiers = append(shape.Tiers, boardTier)
	}
	var trees [2]tree // nil where one board spans the dimension
	for d := range trees {
		if boards[d] == 1 {
			continue
		}
		trees[d] = smallestTree(2*boards[d], r.Radix)
		line, lines := trees[d].shape(), a*boards[1-d]
		shape.Chips += product(lines, line.Chips)
		shape.Links += product(lines, line.Links+2*boards[d])
		shape.Radix = max(shape.Radix, line.Radix)
		for _, tier := range append(line.Tiers, dimensionTier(d)) {
			if !slices.Contains(shape.Tiers, tier) {
				shape.Tiers = append(shape.Tiers, tier)
			}
		}
	}
	shape.Identity = fmt.Sprint("hammingmesh ", a, boards, trees)
	shape.Build = func() (*topology.Network, error) { return buildHammingMesh(a, boards, trees) }
	shape.Tours = func() [][]int32 { return hammingTours(a, boards) }
	return shape, nil
}

// hammingTours takes the accelerators for a torus. One tour runs along its rows, and starts each a place further back than the
// last. The other runs down the columns likewise, so that it changes column by the links that the first has left out.
func hammingTours(a int, boards [2]int) [][]int32 {
	columns, rows := a*boards[0], a*boards[1]
	at := func(column, row int) int32 {
		column = (column%columns + columns) % columns
		row = (row%rows + rows) % rows
		board := row/a*boards[0] + column/a
		return int32(board*a*a + row%a*a + column%a)
	}
	var along, down []int32
	for row := range rows {
		for step := range columns {
			along = append(along, at(step-row, row))
		}
	}
	for column := range columns {
		for step := range rows {
			down = append(down, at(column, step-column))
		}
	}
	return [][]int32{along, down}
}

// The accelerators come board by board. Port 2d of one leads down dimension d, and port 2d+1 up it. The switches of
// the rows follow, and then those of the columns.
func buildHammingMesh(a int, boards [2]int, trees [2]tree) (_ *topology.Network, err error) {
	count := a * a * boards[0] * boards[1]
	r := hammingRouter{side: int32(a), places: make([][2]place, count)}
	chips := count
	for d := range trees {
		r.first[d] = int32(chips)
		if trees[d] != nil {
			if r.lines[d], err = newSubtree(trees[d]); err != nil {
				return nil, err
			}
			chips += a * boards[1-d] * r.lines[d].chips()
		}
	}
	b := fabric.NewBuilder(chips, func(chip int) fabric.Chip {
		if chip < count {
			return fabric.Chip{Ports: 4, Endpoints: 1, Group: chip/(a*a) + 1, Role: fabric.Accelerator}
		}
		d, index := r.switchAt(int32(chip))
		return r.lines[d].chip(int(index))
	})
	for chip := range r.places {
		board, at := chip/(a*a), &r.places[chip]
		at[0] = place{board: int32(board % boards[0]), at: int32(chip % a)}
		at[1] = place{board: int32(board / boards[0]), at: int32(chip / a % a)}
		for d, stride := range [2]int{1, a} {
			down := fabric.Port{Chip: chip, Port: 2 * d}
			up := fabric.Port{Chip: chip, Port: 2*d + 1}
			if at[d].at < r.side-1 {
				b.ConnectInside(up, fabric.Port{Chip: chip + stride, Port: 2 * d}, boardTier)
			}
			if trees[d] == nil {
				continue
			}
			line := r.lines[d]
			first := int(r.first[d]) + int(at[1-d].board*r.side+at[1-d].at)*line.chips()
			if at[d] == (place{}) {
				line.wire(b, first)
			}
			if at[d].at == 0 {
				b.Connect(down, line.port(first, 2*int(at[d].board)), dimensionTier(d))
			}
			if at[d].at == r.side-1 {
				b.Connect(up, line.port(first, 2*int(at[d].board)+1), dimensionTier(d))
			}
		}
	}
	f, err := b.Fabric()
	diverse := r
	diverse.diverse = true
	return &topology.Network{Fabric: f, Minimal: &r, Diverse: &diverse}, err
}
