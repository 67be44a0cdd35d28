package matrix

import (
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/traffic"
)

// unnamed reads a table that has no header of a list. It may have labels above it, at its left, or both.
func (t *table) unnamed() ([]traffic.Entry, error) {
	first, named := t.firstOfValues()
	if first == len(t.rows) {
		return nil, input.Place{Source: t.source}.Errorf("there is no row of numbers; write a square table, " +
			"the columns src, dst and bytes, or a connection matrix of htsim")
	}
	rows := t.rows[first:]
	width := 0
	for _, r := range rows {
		width = max(width, len(r.cells))
	}
	if named {
		return t.belowNames(t.rows[first-1], rows, width)
	}
	top := rows[0]
	isHeader, err := t.isNumberedHeader(rows, width)
	lacksCorner := len(rows) > 1 && len(top.cells) == width-1 && top.written < width && isFull(rows[1:], width)
	switch {
	case err != nil:
		return nil, err
	case width > 3 && top.cells[0] == "0" && top.cell(1) == "0" && t.countsUp(top.cells[1:]) &&
		slices.Equal(top.cells, firstCells(rows)):
		return nil, t.place(top).Errorf("the first row and column could be ranks or values; " +
			"empty the corner if they are ranks, or else add a row and a column of labels")
	case isHeader:
		return t.labelled(top, rows[1:], 1)
	case lacksCorner && areRanks(top.cells):
		return t.labelled(top, rows[1:], 0) // pandas and R print no corner
	case width == 3 && len(rows) != 2 && t.couldBeList(rows):
		return t.threeColumns(rows)
	case hasNames(rows), len(rows) == width-1 && width != 3 && areRanks(firstCells(rows)):
		return t.newGrid(rows, true, nil).entries()
	case len(rows) == width+1 && areRanks(top.cells):
		return t.newGrid(rows[1:], false, labelsOf(top, 0)).entries()
	case width == 3 && len(rows) != 3:
		return t.list(rows, [3]int{0, 1, 2}, 3)
	}
	return t.newGrid(rows, false, nil).entries()
}

// firstOfValues returns the index of the first row of values, and whether the one above it names the columns.
func (t *table) firstOfValues() (first int, named bool) {
	isValues := func(r row) bool { return r.numbers() > 1 || r.numbers() == 1 && r.cells[0] == "" }
	first = slices.IndexFunc(t.rows, isValues)
	if first < 0 {
		first = len(t.rows)
	}
	// Below the names, a row may be a label with one value or none.
	isText := func(cell string) bool { return !isBlank(cell) && !isNumber(cell) }
	above := first - 1
	for above >= 0 && !slices.ContainsFunc(t.rows[above].cells[1:], isText) {
		above--
	}
	if above < 0 || above == len(t.rows)-1 {
		return first, false
	}
	if t.isTitle(t.rows[above], t.rows[above+1:]) {
		return first, false
	}
	return above + 1, true
}

// isTitle reports whether a row of words above the values says nothing of their columns.
func (t *table) isTitle(words row, rows []row) bool {
	below := rows[0]
	fits := len(words.cells) >= len(below.cells)-1 && len(words.cells) <= below.written+1
	standsAboveRanks := words.cells[0] != "" && below.cells[0] == "" && areRanks(below.cells[1:])
	isProse := t.separator == ' ' && !slices.ContainsFunc(words.cells[1:], hasDigit) && !hasNames(rows)
	return !fits || standsAboveRanks || isProse && (len(below.cells) != 3 || len(words.cells) != 3)
}

// belowNames reads the rows under a header that is not made of numbers.
func (t *table) belowNames(header row, rows []row, width int) ([]traffic.Entry, error) {
	_, oddLabel := numberingOf(labelsOf(header, 0))
	hasCornerWord := oddLabel == 0 && hasDigit(header.cells[1]) && !slices.ContainsFunc(header.cells[2:], isFreeName)
	hasRowLabels := hasNames(rows) || header.cells[0] == "" || len(header.cells) < width
	switch {
	case hasRowLabels && len(header.cells) < width && header.cells[0] != "" && header.written < width:
		return t.labelled(header, rows, 0)
	case hasRowLabels:
		return t.labelled(header, rows, 1)
	case hasCornerWord && (width > 3 || len(rows) == 2): // the rows' labels are numbers
		return t.labelled(header, rows, 1)
	case width == 3 && (oddLabel >= 0 || len(rows) != 3):
		return nil, t.place(header).Errorf("cannot tell which column is which; name them src, dst and bytes")
	}
	return t.newGrid(rows, false, labelsOf(header, 0)).entries()
}

func isFreeName(label string) bool { return !hasDigit(label) && !input.IsTotal(label) }

// labelled reads rows that start with their labels, under a header whose labels start at a column.
func (t *table) labelled(header row, rows []row, from int) ([]traffic.Entry, error) {
	g := t.newGrid(rows, true, labelsOf(header, from))
	if from > 0 {
		g.corner = label{text: header.cells[0], line: header.line}
	}
	return g.entries()
}

// cornerWord matches what says beyond doubt that it stands above the labels of the senders.
var cornerWord = input.Pattern(`(?i)^(src|source|from|sender|rank|row|.+[\\/|]..)`)

// isNumberedHeader reports whether the first row is a corner and then the ranks of the columns. It could also be a
// label and its values, or values of which the first is missing.
func (t *table) isNumberedHeader(rows []row, width int) (bool, error) {
	top := rows[0]
	corner := top.cells[0]
	if _, _, isRank := splitLabel(corner); len(rows) < 2 || isRank || isNumber(corner) {
		return false, nil
	}
	labels := firstCells(rows[1:])
	columns := top.cells[1:]
	isSquare := len(rows) == max(width, top.written)
	numbered := areRanks(columns)
	switch {
	case corner != "" && !hasDigit(labels[0]):
		return false, nil
	case !isSquare || hasNames(rows[1:]) || cornerWord().MatchString(corner):
		return numbered, nil
	}
	// The whole would be a square of values too, and only labels that agree on both sides show that it is not.
	down, across := ranksAmong(labels), ranksAmong(columns)
	agree := numbered && areRanks(labels) && firstMissing(down, across) < 0
	blankDiagonal := true
	for i, r := range rows {
		blankDiagonal = blankDiagonal && isBlank(r.cell(i))
	}
	switch {
	case agree && (!blankDiagonal || slices.Contains(across, 0) || t.countsUp(columns)):
		return true, nil
	case corner != "" && !isBlank(corner), blankDiagonal && !agree:
		return false, nil
	}
	return false, t.place(top).Errorf("this row could be the ranks of the columns, or values after an empty cell; " +
		`write src\dst in the corner above labels, or 0 for a value`)
}

// ranksAmong returns the numbers in those cells that have one.
func ranksAmong(cells []string) (ranks []int) {
	for _, cell := range cells {
		if _, number, ok := splitLabel(cell); ok {
			ranks = append(ranks, number)
		}
	}
	return ranks
}

// threeColumns reads rows that could be a list.
func (t *table) threeColumns(rows []row) ([]traffic.Entry, error) {
	if len(rows) == 3 && t.emptyDiagonal(rows) {
		return t.newGrid(rows, false, nil).entries()
	}
	if len(rows) == 3 || len(rows) == 4 && t.countsUp(rows[0].cells) {
		return nil, t.place(rows[0]).Errorf("these rows could be a 3 by 3 table or a list; " +
			"put src,dst,bytes above a list, or ,0,1,2 above a table with its rows numbered")
	}
	return t.list(rows, [3]int{0, 1, 2}, 3)
}

func labelsOf(header row, from int) (labels []label) {
	for _, cell := range header.cells[from:] {
		labels = append(labels, label{text: cell, line: header.line})
	}
	return labels
}

func firstCells(rows []row) (cells []string) {
	for _, r := range rows {
		cells = append(cells, r.cells[0])
	}
	return cells
}

func isFull(rows []row, width int) bool {
	return !slices.ContainsFunc(rows, func(r row) bool { return r.written < width })
}

// hasNames reports whether the rows start with names. The last may be one of totals, with no name.
func hasNames(rows []row) bool {
	isNoName := func(cell string) bool { return isBlank(cell) || isNumber(cell) }
	cells := firstCells(rows)
	return !slices.ContainsFunc(cells[:max(1, len(cells)-1)], isNoName) && !isNumber(cells[len(cells)-1])
}

// areRanks reports whether cells are different whole numbers. The last may be a word, such as that for the totals.
func areRanks(cells []string) bool {
	seen := map[int]bool{}
	for i, cell := range cells {
		stem, number, ok := splitLabel(cell)
		isLastWord := i > 1 && i == len(cells)-1 && cell != "" && !hasDigit(cell)
		if !isLastWord && !input.IsTotal(cell) && (!ok || stem != "" || seen[number]) {
			return false
		}
		if ok {
			seen[number] = true
		}
	}
	return len(seen) > 0
}

// countsUp reports whether cells number ranks in order, from 0 or 1.
func (t *table) countsUp(cells []string) bool {
	start, err := t.number(cells[0])
	for i, cell := range cells {
		if x, err := t.number(cell); err != nil || x != start+float64(i) {
			return false
		}
	}
	return err == nil && start <= 1
}

func (t *table) couldBeList(rows []row) bool {
	_, err := t.list(rows, [3]int{0, 1, 2}, 3)
	return err == nil
}

func (t *table) emptyDiagonal(rows []row) bool {
	for i, r := range rows {
		if x, _ := t.number(r.cell(i)); x != 0 {
			return false
		}
	}
	return true
}
