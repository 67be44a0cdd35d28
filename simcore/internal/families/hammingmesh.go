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

var hammingMeshFamily = topology.Family{
	Name:    "hammingmesh",
	Aliases: []string{"hxmesh"},
	Help:    "a grid of boards, each a mesh of accelerators, with a switch or a fat tree along every row and column",
	Tiers:   []string{boardTier, "dim#", "level#"},
	Params: []param.Decl{
		{
			Name: "a", Default: param.Int(2), Min: 1, Max: 64,
			Help: "the number of accelerators along each side of a board",
		},
		{
			Name: "x", Min: 1, Max: maxPorts,
			Help: "the number of boards in a row; by default fitted to endpoints, or else half the radix",
		},
		{
			Name: "y", Min: 1, Max: maxPorts,
			Help: "the number of boards in a column; by default fitted to endpoints, or else half the radix",
		},
	},
	Fit: fitHammingMesh,
}

// hammingMesh is the network of Hoefler and others (SC 2022). A line is a row of accelerators through all boards, in
// dimension 0, or such a column, in dimension 1. A tree joins the two ends that a line has on each board.
type hammingMesh struct {
	side   int     // of a board
	boards [2]int  // by dimension
	trees  [2]tree // by dimension; nil where one board spans it
}

func fitHammingMesh(r topology.Request) (topology.Shape, error) {
	h := hammingMesh{side: r.Params.Int("a")}
	h.boards = fitBoards(r, h.side*h.side)
	if h.boards[0] == 0 {
		return topology.Shape{}, paramErrorf("", "a hammingmesh needs x and y, or endpoints or radix to fit them to")
	}
	for d, boards := range h.boards {
		if boards > 1 {
			h.trees[d] = smallestTree(2*boards, r.Radix)
		}
	}
	return h.shape(), nil
}

// fitBoards returns the keys x and y, or zeros if nothing settles them.
func fitBoards(r topology.Request, perBoard int) [2]int {
	x := r.Params.Int("x")
	y := r.Params.Int("y")
	boards := ceilDiv(r.Endpoints, perBoard)
	switch {
	case boards == 0:
		return [2]int{cmp.Or(x, y, r.Radix/2), cmp.Or(y, x, r.Radix/2)}
	case x == 0 && y == 0:
		return [2]int(evenSides(boards, 2, r.Exact))
	}
	other := ceilDiv(boards, max(x, y))
	return [2]int{cmp.Or(x, other), cmp.Or(y, other)}
}

// lines returns how many run along a dimension.
func (h hammingMesh) lines(d int) int { return h.side * h.boards[1-d] }

func (h hammingMesh) accelerators() int { return product(h.side, h.side, h.boards[0], h.boards[1]) }

func (h hammingMesh) shape() topology.Shape {
	x := h.boards[0]
	y := h.boards[1]
	shape := topology.Shape{
		Params:    param.Values{"a": param.Int(h.side), "x": param.Int(x), "y": param.Int(y)},
		Label:     fmt.Sprintf("%dx%d a=%d", x, y, h.side),
		Identity:  fmt.Sprint("hammingmesh ", h.side, h.boards, h.trees),
		Endpoints: h.accelerators(),
		Chips:     h.accelerators(),
		Links:     product(2*h.side*(h.side-1), x, y),
		Grid:      []int{x, y},
		Group:     h.side * h.side,
		Tiers:     []string{},
		Packs:     true,
		Tours:     h.tours,
		Build:     h.build,
	}
	if h.side > 1 {
		shape.Tiers = append(shape.Tiers, boardTier)
	}
	for d, t := range h.trees {
		if t == nil {
			continue
		}
		line := t.shape()
		shape.Chips += product(h.lines(d), line.Chips)
		shape.Links += product(h.lines(d), line.Links+2*h.boards[d])
		shape.Radix = max(shape.Radix, line.Radix)
		for _, tier := range append(line.Tiers, dimensionTier(d)) {
			if !slices.Contains(shape.Tiers, tier) {
				shape.Tiers = append(shape.Tiers, tier)
			}
		}
	}
	return shape
}

// tours takes the accelerators for a torus. One tour runs along its rows, and starts each a place further back than the
// last. The other runs down the columns likewise, so that it changes column by the links that the first has left out.
func (h hammingMesh) tours() [][]int32 {
	rows := h.lines(0)
	columns := h.lines(1)
	at := func(column, row int) int32 {
		column = (column%columns + columns) % columns
		row = (row%rows + rows) % rows
		board := row/h.side*h.boards[0] + column/h.side
		return int32((board*h.side+row%h.side)*h.side + column%h.side)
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

// build numbers the accelerators board by board. Port 2d of one leads down dimension d, and port 2d+1 up it. The
// switches of the rows follow, and then those of the columns.
func (h hammingMesh) build() (_ *topology.Network, err error) {
	r := hammingRouter{side: int32(h.side), places: h.places()}
	chips := h.accelerators()
	for d, t := range h.trees {
		r.firstSwitch[d] = int32(chips)
		if t == nil {
			continue
		}
		if r.trees[d], err = newSubtree(t); err != nil {
			return nil, err
		}
		chips += h.lines(d) * r.trees[d].chips()
	}
	b := fabric.NewBuilder(chips, func(chip int) fabric.Chip {
		if chip < len(r.places) {
			return fabric.Chip{Ports: 4, Endpoints: 1, Group: chip/(h.side*h.side) + 1, Role: fabric.Accelerator}
		}
		d, index := r.switchAt(int32(chip))
		return r.trees[d].chip(int(index))
	})
	for chip := range r.places {
		r.connect(b, chip, 0, chip+1)
		r.connect(b, chip, 1, chip+h.side)
	}
	f, err := b.Fabric()
	diverse := r
	diverse.diverse = true
	return &topology.Network{Fabric: f, Minimal: &r, Diverse: &diverse}, err
}

// places returns where each accelerator is, by dimension.
func (h hammingMesh) places() [][2]boardPlace {
	places := make([][2]boardPlace, h.accelerators())
	for chip := range places {
		board := chip / (h.side * h.side)
		places[chip][0] = boardPlace{board: int32(board % h.boards[0]), offset: int32(chip % h.side)}
		places[chip][1] = boardPlace{board: int32(board / h.boards[0]), offset: int32(chip / h.side % h.side)}
	}
	return places
}

// connect wires an accelerator along one dimension: to the next on its board, and from an edge to its line's tree. The
// first accelerator of a line wires that tree too.
func (r *hammingRouter) connect(b *fabric.Builder, chip, d, nextOnBoard int) {
	along := r.places[chip][d]
	across := r.places[chip][1-d]
	down := portOf(chip, 2*d)
	up := portOf(chip, 2*d+1)
	if along.offset < r.side-1 {
		b.ConnectInside(up, portOf(nextOnBoard, 2*d), boardTier)
	}
	t := r.trees[d]
	if t == nil {
		return
	}
	line := int(across.board*r.side + across.offset)
	firstChip := int(r.firstSwitch[d]) + line*t.chips()
	if along == (boardPlace{}) {
		t.connect(b, firstChip)
	}
	if along.offset == 0 {
		b.Connect(down, t.memberPort(firstChip, 2*int(along.board)), dimensionTier(d))
	}
	if along.offset == r.side-1 {
		b.Connect(up, t.memberPort(firstChip, 2*int(along.board)+1), dimensionTier(d))
	}
}
