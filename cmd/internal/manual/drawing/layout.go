package drawing

import "math"

// point is a position in pixels, with y growing downwards. Whole numbers keep a picture the same on every processor.
type point struct{ x, y int }

func (p point) plus(q point) point { return point{x: p.x + q.x, y: p.y + q.y} }

// box is an upright rectangle, given by its upper left and its lower right corner.
type box struct{ from, to point }

func (b box) grown(by int) box {
	return box{from: b.from.plus(point{x: -by, y: -by}), to: b.to.plus(point{x: by, y: by})}
}

// layout gives the positions in a picture. It relies on the order in which a family numbers its chips.
type layout struct {
	chip func(chip int) point
	// endpoint is not asked for an accelerator, which is drawn as its chip.
	endpoint func(endpoint int) point
	// outlines mark the nodes, boards or hosts.
	outlines []box
}

const (
	gridPitch  = 60
	treeWidth  = 384
	treePitch  = 64
	radius     = 116
	stalk      = 20 // the length of an endpoint's link
	outlineGap = 11
)

func onGrid(column, row int) point { return point{x: column * gridPitch, y: row * gridPitch} }

// inRow returns the position of one of so many things that share a level of a tree.
func inRow(i, count, level int) point {
	return point{x: treeWidth * (2*i + 1) / (2 * count), y: -level * treePitch}
}

// polar returns the point at a distance from the origin, and a fraction of a turn clockwise from the top.
func polar(distance int, turn float64) point {
	sin, cos := math.Sincos(2 * math.Pi * turn)
	return point{x: int(math.Round(float64(distance) * sin)), y: int(math.Round(-float64(distance) * cos))}
}

// grid places chips of at most one endpoint in rows of four.
func grid() layout {
	const columns = 4
	chip := func(chip int) point { return onGrid(chip%columns, chip/columns) }
	return layout{chip: chip, endpoint: func(e int) point { return chip(e).plus(point{x: -14, y: 14}) }}
}

// twinGrid places the nodes of a square twin torus, each as two cards on a diagonal.
func twinGrid(side int) layout {
	const pitch, apart = 96, 24
	chip := func(chip int) point {
		node, card := chip/2, chip%2
		return point{x: node%side*pitch + card*apart, y: node/side*pitch + card*apart}
	}
	l := layout{chip: chip, endpoint: func(e int) point { return chip(e).plus(point{x: -12, y: 12}) }}
	for node := range side * side {
		cards := box{from: chip(2 * node), to: chip(2*node + 1)}
		l.outlines = append(l.outlines, cards.grown(stalk))
	}
	return l
}

// tree places the endpoints in a row, and above them so many switches at each level.
func tree(endpoints int, switches ...int) layout {
	return layout{
		chip: func(chip int) point {
			level := 0
			for chip >= switches[level] {
				chip -= switches[level]
				level++
			}
			return inRow(chip, switches[level], level)
		},
		endpoint: func(e int) point { return inRow(e, endpoints, 0).plus(point{y: 2 * stalk}) },
	}
}

// railTree is a tree in which the endpoints of each host are outlined.
func railTree(hosts, xpus int, switches ...int) layout {
	l := tree(hosts*xpus, switches...)
	for host := range hosts {
		nics := box{from: l.endpoint(host * xpus), to: l.endpoint((host+1)*xpus - 1)}
		l.outlines = append(l.outlines, nics.grown(outlineGap))
	}
	return l
}

// railsOverHosts places the accelerators in a row, the switch of each host below them and that of each rail above.
func railsOverHosts(hosts, xpus int) layout {
	accelerators := hosts * xpus
	l := layout{chip: func(chip int) point {
		switch {
		case chip < accelerators:
			return inRow(chip, accelerators, 0)
		case chip < accelerators+hosts:
			return inRow(chip-accelerators, hosts, 0).plus(point{y: 2 * stalk})
		}
		return inRow(chip-accelerators-hosts, xpus, 1)
	}}
	for host := range hosts {
		last := l.chip((host+1)*xpus - 1)
		inside := box{from: l.chip(host * xpus), to: last.plus(point{y: 2 * stalk})}
		l.outlines = append(l.outlines, inside.grown(outlineGap))
	}
	return l
}

// turnOf returns where one of several things stands on a circle that has a gap after each group of them.
func turnOf(i, groups, groupSize int) float64 {
	inGroup := float64(i%groupSize) - float64(groupSize-1)/2
	return (float64(i/groupSize) + inGroup/float64(groupSize+1)) / float64(groups)
}

// circle places switches of one endpoint on a circle, group by group.
func circle(groups, groupSize int) layout {
	return layout{
		chip:     func(chip int) point { return polar(radius, turnOf(chip, groups, groupSize)) },
		endpoint: func(e int) point { return polar(radius+stalk, turnOf(e, groups, groupSize)) },
	}
}

// twoRows places groups of switches of one endpoint in an upper and a lower row by turns.
func twoRows(groupSize int) layout {
	const pitch, rowsApart = 36, 130
	rowOf := func(chip int) int { return chip / groupSize % 2 }
	chip := func(chip int) point {
		groupsToTheLeft := chip / (2 * groupSize)
		return point{x: (groupsToTheLeft*(groupSize+1) + chip%groupSize) * pitch, y: rowOf(chip) * rowsApart}
	}
	outward := [2]point{{y: -stalk}, {y: stalk}}
	return layout{chip: chip, endpoint: func(e int) point { return chip(e).plus(outward[rowOf(e)]) }}
}

// leavesAroundSpines places groups of k leaves and k spines on two circles, with k endpoints outside each leaf.
func leavesAroundSpines(groups, k int) layout {
	const spineRadius, endpointsApart = 72, 0.016
	return layout{
		chip: func(chip int) point {
			group, isSpine := chip/(2*k), chip%(2*k) >= k
			turn := turnOf(group*k+chip%k, groups, k)
			if isSpine {
				return polar(spineRadius, turn)
			}
			return polar(radius, turn)
		},
		endpoint: func(e int) point {
			onLeaf := float64(e%k) - float64(k-1)/2
			return polar(radius+stalk, turnOf(e/k, groups, k)+float64(onLeaf*endpointsApart))
		},
	}
}

// boards places a square of square boards, with the switch of each row to its right and that of each column below.
func boards(boardSide, boardsInRow int) layout {
	side, onBoard := boardSide*boardsInRow, boardSide*boardSide
	l := layout{chip: func(chip int) point {
		switch line := chip - side*side; {
		case line >= side:
			return onGrid(line-side, side)
		case line >= 0:
			return onGrid(side, line)
		}
		board := chip / onBoard
		return onGrid(board%boardsInRow*boardSide+chip%boardSide, board/boardsInRow*boardSide+chip%onBoard/boardSide)
	}}
	for board := range boardsInRow * boardsInRow {
		corners := box{from: l.chip(board * onBoard), to: l.chip((board+1)*onBoard - 1)}
		l.outlines = append(l.outlines, corners.grown(outlineGap))
	}
	return l
}
