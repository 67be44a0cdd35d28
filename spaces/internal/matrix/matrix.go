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

// headings holds those of a list's columns, folded: of the source, of the destination and of the bytes.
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

// column returns the index in headings of a cell that is one of them, or else -1.
func column(cell string) int {
	name, _, _ := strings.Cut(cell, "(")
	return slices.IndexFunc(headings[:], func(names []string) bool { return slices.Contains(names, input.Fold(name)) })
}

// entries looks above the numbers for the header of a list, and otherwise goes by the table's shape.
func (t *table) entries() ([]traffic.Entry, error) {
	for i, r := range t.rows {
		if r.numbers() > 1 {
			break
		}
		columns := [3]int{-1, -1, -1}
		found := 0
		for position, cell := range r.cells {
			c := column(cell)
			if c >= 0 && columns[c] >= 0 {
				return nil, t.place(r).Errorf("the columns %s and %s mean the same",
					input.Quote(r.cells[columns[c]]), input.Quote(cell))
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
			missing := headings[slices.Index(columns[:], -1)][0]
			return nil, t.place(r).Errorf("a list needs the columns src, dst and bytes, and %s is missing", missing)
		}
	}
	return t.unnamed()
}

// square reads a row for each source, after so many columns of labels.
func (t *table) square(rows []row, labels int) (entries []traffic.Entry, _ error) {
	for src, r := range rows {
		if r.written < labels+len(rows) {
			return nil, t.place(r).Errorf("this row has %d values, and the table has %d rows",
				r.written-labels, len(rows))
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

// list reads a pair of ranks from each row. The columns are in the order of headings.
func (t *table) list(rows []row, columns [3]int, width int) (entries []traffic.Entry, _ error) {
	for _, r := range rows {
		if len(r.cells) > width {
			return nil, t.place(r).Errorf("this row has %d cells, and the header %d; write numbers without commas",
				len(r.cells), width)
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
