package matrix

import (
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/traffic"
)

// unnamed reads a table that has no header of a list.
func (t *table) unnamed() ([]traffic.Entry, error) {
	isData := func(r row) bool { return r.numbers() > 1 || r.numbers() == 1 && r.cells[0] == "" }
	first := slices.IndexFunc(t.rows, isData)
	if first < 0 {
		return nil, input.Place{Source: t.source}.Errorf("there is no row of numbers; write a square table, " +
			"or the columns src, dst and bytes")
	}
	rows := t.rows[first:]
	top := rows[0]
	width := 0
	for _, r := range rows {
		width = max(width, len(r.cells))
	}
	// A table may have a row of headings above it, a row of the ranks' numbers, and a column of labels at its left.
	named := first > 0 && len(t.rows[first-1].cells) > 1
	numbered := func(r row) bool { return t.countsUp(r.cells[len(r.cells)-min(len(r.cells), len(rows)-1):]) }
	switch {
	case len(rows) == width && !isNumber(top.cells[0]) && numbered(top) && t.hasLabels(rows[1:]):
		return t.square(rows[1:], 1)
	case len(rows) == width+1 && width != 3 && numbered(top):
		return t.square(rows[1:], 0)
	case len(rows) == width-1 && t.hasLabels(rows) && (named || width != 3 || !isNumber(top.cells[0])):
		return t.square(rows, 1)
	case width == 3 && (len(rows) == 3 || len(rows) == 4 && numbered(top)) && t.couldBeList(rows):
		if len(rows) == 4 || !t.emptyDiagonal(rows) {
			return nil, t.place(top).Errorf("these rows could be a 3 by 3 table or a list; " +
				"put src,dst,bytes above a list, or ,0,1,2 above a table with its rows numbered")
		}
		return t.square(rows, 0)
	case len(rows) == width:
		return t.square(rows, 0)
	case len(rows) == 4 && width == 3 && numbered(top):
		return t.square(rows[1:], 0)
	case width == 3 && named:
		return nil, t.place(t.rows[first-1]).Errorf("cannot tell which column is which; name them src, dst and bytes")
	case width == 3:
		return t.list(rows, [3]int{0, 1, 2}, 3)
	}
	return nil, t.place(rows[0]).Errorf("the table has %d rows and %d columns; a matrix is square, "+
		"or has the columns src, dst and bytes", len(rows), width)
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

// hasLabels reports whether the first cells of the rows are the ranks' numbers or their names.
func (t *table) hasLabels(rows []row) bool {
	labels := make([]string, len(rows))
	for i, r := range rows {
		labels[i] = r.cells[0]
	}
	isNoName := func(label string) bool { return label == "" || isNumber(label) }
	return t.countsUp(labels) || !slices.ContainsFunc(labels, isNoName)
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
