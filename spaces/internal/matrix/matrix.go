// Package matrix reads traffic matrices from CSV files, as spreadsheets and scripts write them.
package matrix

import (
	"errors"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/traffic"
)

const (
	maxBytes = 256 << 20
	maxRank  = 1<<24 - 1
)

// The headings of a list's columns, folded.
var headings = [3][]string{
	{"src", "source", "from", "sender", "src-rank", "source-rank"},
	{"dst", "dest", "destination", "to", "receiver", "target", "dst-rank", "destination-rank"},
	{"bytes", "weight", "size", "volume", "traffic", "amount"},
}

// Load reads a square table whose rows are sources, or a list of source, destination and bytes.
func Load(path string) (*traffic.Matrix, error) {
	text, err := input.ReadFile(path, maxBytes)
	if err != nil {
		return nil, err
	}
	t, err := readTable(text, path)
	if err != nil {
		return nil, err
	}
	entries, err := t.entries()
	if err != nil {
		return nil, err
	}
	m, err := traffic.NewMatrix(path, entries)
	if err != nil {
		return nil, input.Place{Source: path}.Errorf("%w", err)
	}
	return m, nil
}

func column(cell string) int {
	name, _, _ := strings.Cut(cell, "(")
	return slices.IndexFunc(headings[:], func(names []string) bool { return slices.Contains(names, input.Fold(name)) })
}

func (t *table) entries() ([]traffic.Entry, error) {
	for i, r := range t.rows {
		if r.numbers() > 1 {
			break
		}
		columns, found := [3]int{-1, -1, -1}, 0
		for position, cell := range r.cells {
			c := column(cell)
			if c >= 0 && columns[c] >= 0 {
				return nil, t.place(r).Errorf("the columns %s and %s mean the same", input.Quote(r.cells[columns[c]]), input.Quote(cell))
			}
			if c >= 0 {
				columns[c] = position
				found++
			}
		}
		if found == 3 {
			return t.list(t.rows[i+1:], columns, len(r.cells))
		}
		if found == 2 {
			return nil, t.place(r).Errorf("a list needs the columns src, dst and bytes, and %s is missing", headings[slices.Index(columns[:], -1)][0])
		}
	}
	return t.unnamed()
}

// unnamed reads a table that has no header of a list.
func (t *table) unnamed() ([]traffic.Entry, error) {
	first := slices.IndexFunc(t.rows, func(r row) bool { return r.numbers() > 1 || r.numbers() == 1 && r.cells[0] == "" })
	if first < 0 {
		return nil, input.Place{Source: t.source}.Errorf("there is no row of numbers; write a square table, or the columns src, dst and bytes")
	}
	rows, width := t.rows[first:], 0
	for _, r := range rows {
		width = max(width, len(r.cells))
	}
	named := first > 0 && len(t.rows[first-1].cells) > 1
	numbered := func(r row) bool { return t.countsUp(r.cells[len(r.cells)-min(len(r.cells), len(rows)-1):]) }
	switch top := rows[0]; {
	case len(rows) == width && !isNumber(top.cells[0]) && numbered(top) && t.hasLabels(rows[1:]):
		return t.square(rows[1:], 1)
	case len(rows) == width+1 && width != 3 && numbered(top):
		return t.square(rows[1:], 0)
	case len(rows) == width-1 && t.hasLabels(rows) && (named || width != 3 || !isNumber(top.cells[0])):
		return t.square(rows, 1)
	case width == 3 && (len(rows) == 3 || len(rows) == 4 && numbered(top)) && t.couldBeList(rows):
		if len(rows) == 4 || !t.emptyDiagonal(rows) {
			return nil, t.place(top).Errorf("these rows could be a 3 by 3 table or a list; put src,dst,bytes above a list, or ,0,1,2 above a table with its rows numbered")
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
	return nil, t.place(rows[0]).Errorf("the table has %d rows and %d columns; a matrix is square, or has the columns src, dst and bytes", len(rows), width)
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

func (t *table) hasLabels(rows []row) bool {
	labels := make([]string, len(rows))
	for i, r := range rows {
		labels[i] = r.cells[0]
	}
	return t.countsUp(labels) || !slices.ContainsFunc(labels, func(label string) bool { return label == "" || isNumber(label) })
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

func (t *table) square(rows []row, labels int) (entries []traffic.Entry, _ error) {
	for src, r := range rows {
		if r.written < labels+len(rows) {
			return nil, t.place(r).Errorf("this row has %d values, and the table has %d rows", r.written-labels, len(rows))
		}
		for dst, cell := range r.cells[labels:] {
			if cell == "" {
				continue
			}
			bytes, err := t.number(cell)
			if err != nil {
				return nil, t.place(r).Errorf("column %d: %w", labels+dst+1, err)
			}
			if bytes > 0 {
				entries = append(entries, traffic.Entry{Src: int32(src), Dst: int32(dst), Bytes: bytes})
			}
		}
	}
	return entries, nil
}

func (t *table) list(rows []row, columns [3]int, width int) (entries []traffic.Entry, _ error) {
	for _, r := range rows {
		if len(r.cells) > width {
			return nil, t.place(r).Errorf("this row has %d cells, and the header %d; write numbers without commas", len(r.cells), width)
		}
		var values [3]float64
		for i, position := range columns {
			x, err := t.number(r.cell(position))
			if err == nil && i < 2 && (x > maxRank || x != float64(int(x))) {
				err = errors.New(input.Quote(r.cell(position)) + " is not a rank: a whole number below 16,777,216")
			}
			values[i] = x
			if err != nil {
				return nil, t.place(r).Errorf("%s: %w", headings[i][0], err)
			}
		}
		entries = append(entries, traffic.Entry{Src: int32(values[0]), Dst: int32(values[1]), Bytes: values[2]})
	}
	return entries, nil
}
