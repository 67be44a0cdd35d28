package reports

import (
	"cmp"
	"slices"
)

// grid is a table of text.
type grid struct {
	header []string
	rows   [][]string
}

func (g *grid) add(cells ...string) { g.rows = append(g.rows, cells) }

// withoutEmptyColumns drops the columns that no row fills.
func (g grid) withoutEmptyColumns() grid {
	out := grid{rows: make([][]string, len(g.rows))}
	for column, name := range g.header {
		if slices.ContainsFunc(g.rows, func(row []string) bool { return row[column] != "" }) {
			out.addColumn(name, func(row int) string { return g.rows[row][column] })
		}
	}
	return out
}

// withoutRepeatedColumns keeps the first column of each name.
func (g grid) withoutRepeatedColumns() grid {
	out := grid{rows: make([][]string, len(g.rows))}
	for column, name := range g.header {
		if !slices.Contains(out.header, name) {
			out.addColumn(name, func(row int) string { return g.rows[row][column] })
		}
	}
	return out
}

// dashed marks the cells to which no value applies, so that none looks forgotten.
func (g grid) dashed() grid {
	out := grid{header: g.header}
	for _, row := range g.rows {
		out.add(mapped(row, func(cell string) string { return cmp.Or(cell, "–") })...)
	}
	return out
}

// addColumn gives each row one more cell.
func (g *grid) addColumn(name string, cell func(row int) string) {
	g.header = append(g.header, name)
	for i := range g.rows {
		g.rows[i] = append(g.rows[i], cell(i))
	}
}

// column returns the cells under one heading.
func (g grid) column(index int) []string {
	return mapped(g.rows, func(row []string) string { return row[index] })
}

// changed returns a copy with a change made to the header and to each row.
func (g grid) changed(change func(row []string) []string) grid {
	out := grid{header: change(g.header)}
	for _, row := range g.rows {
		out.add(change(row)...)
	}
	return out
}
