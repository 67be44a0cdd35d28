package matrix

import (
	"math"
	"slices"
	"strconv"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/traffic"
)

// grid is a table with a cell for each pair of ranks.
type grid struct {
	*table
	body []row
	// skip is 1 if each row starts with its label, and otherwise 0.
	skip int
	// rowLabels and columnLabels are nil where the table has none. corner stands above the former.
	rowLabels, columnLabels []label
	corner                  label
	width                   int
}

// newGrid takes the rows of values, and the labels of the columns if there are any.
func (t *table) newGrid(body []row, labelled bool, columnLabels []label) *grid {
	g := &grid{table: t, body: body, columnLabels: columnLabels, width: len(columnLabels)}
	if labelled {
		g.skip = 1
		for _, r := range body {
			g.rowLabels = append(g.rowLabels, label{text: r.cells[0], line: r.line})
		}
	}
	for _, r := range body {
		g.width = max(g.width, len(r.cells)-g.skip)
	}
	return g
}

// The corner of a table may say that its rows are the destinations, as in "dst\src".
var (
	transposedCorner = input.Pattern(`^(?i:(dst|dest\w*|to|receivers?|target)\s*[\\/|]+\s*(src|sources?|from|senders?))$`)
	unclearCorner    = input.Pattern(`^(?i:dst|dest\w*|to|receivers?|target)$`)
)

// entries returns the traffic between the ranks that the labels name, without any totals.
func (g *grid) entries() ([]traffic.Entry, error) {
	if unclearCorner().MatchString(g.corner.text) {
		return nil, g.at(g.corner).Errorf(`%s in the corner could head the rows or the columns; write src\dst if `+
			`the rows are the senders, or dst\src if the columns are`, input.Quote(g.corner.text))
	}
	cells, err := g.cells()
	if err != nil {
		return nil, err
	}
	rows, columns := g.withoutTotals(cells)
	ofRows, ofColumns, err := g.ranksOf(rows, columns)
	if err != nil {
		return nil, err
	}
	rankOfRow := spread(rows, ofRows, len(g.body))
	rankOfColumn := spread(columns, ofColumns, g.width)
	transposed := transposedCorner().MatchString(g.corner.text)
	entries := cells[:0]
	for _, e := range cells {
		e.Src = rankOfRow[e.Src]
		e.Dst = rankOfColumn[e.Dst]
		if transposed {
			e.Src, e.Dst = e.Dst, e.Src
		}
		if e.Src >= 0 && e.Dst >= 0 {
			entries = append(entries, e)
		}
	}
	return entries, nil
}

// spread returns the rank at each of so many places, which is -1 where none is kept.
func spread(kept, ranks []int, places int) []int32 {
	all := slices.Repeat([]int32{-1}, places)
	for i, place := range kept {
		all[place] = int32(ranks[i])
	}
	return all
}

// cells returns the values above 0, with their row as the source and their column as the destination.
func (g *grid) cells() (cells []traffic.Entry, _ error) {
	for src, r := range g.body {
		isTotal := g.rowLabels != nil && input.IsTotal(r.cells[0])
		if r.written < g.skip+g.width && !isTotal {
			return nil, g.place(r).Errorf("this row has %d values, and the table has %d columns", r.written-g.skip, g.width)
		}
		for dst, cell := range r.cells[g.skip:] {
			if isBlank(cell) {
				continue
			}
			bytes, err := g.number(cell)
			if err != nil {
				return nil, g.place(r).Errorf("column %d: %w", g.skip+dst+1, err)
			}
			if bytes > 0 {
				cells = append(cells, traffic.Entry{Src: int32(src), Dst: int32(dst), Bytes: bytes})
			}
		}
	}
	return cells, nil
}

// withoutTotals returns the places of the rows and of the columns that are those of ranks. Totals are told by their
// label, or, in the last place, by their values.
func (g *grid) withoutTotals(cells []traffic.Entry) (rows, columns []int) {
	alongRows := func(e traffic.Entry) (line, place int32) { return e.Src, e.Dst }
	alongColumns := func(e traffic.Entry) (line, place int32) { return e.Dst, e.Src }
	lastRowSums := sumsTheOthers(cells, len(g.body), g.width, alongRows)
	lastColumnSums := sumsTheOthers(cells, g.width, len(g.body), alongColumns)
	// One rank may well send as much as all others together, but hardly receive as much too, from itself included.
	both := lastRowSums && lastColumnSums
	rows = placesOfRanks(len(g.body), g.rowLabels, lastRowSums, both)
	columns = placesOfRanks(g.width, g.columnLabels, lastColumnSums, both)
	// A side without labels has totals if it is one longer than the other, and they add up.
	if g.rowLabels == nil && lastRowSums && len(rows) == len(columns)+1 {
		rows = rows[:len(columns)]
	}
	if g.columnLabels == nil && lastColumnSums && len(columns) == len(rows)+1 {
		columns = columns[:len(rows)]
	}
	return rows, columns
}

// placesOfRanks returns the places on one side of a table that hold no totals. The last may hold the sums of the
// others, on this side or on both. Its label, if it is a rank like the first, still counts for more.
func placesOfRanks(count int, labels []label, lastSums, bothSum bool) (places []int) {
	for i := range count {
		if i >= len(labels) || !input.IsTotal(labels[i].text) {
			places = append(places, i)
		}
	}
	last := count - 1
	if !lastSums || len(places) == 0 || places[len(places)-1] != last {
		return places
	}
	isTotal := bothSum
	if labels != nil {
		ends := pick(labels, []int{0, last}, 0)
		_, odd := numberingOf(ends)
		isTotal = ends[1].text == "" || odd == 1 && (bothSum || !hasDigit(ends[1].text)) || odd == 0 && bothSum
	}
	if isTotal {
		return places[:len(places)-1]
	}
	return places
}

// sumsTheOthers reports whether the last of so many lines holds the sums of the others. The function gives a cell's
// line, and its place along it.
func sumsTheOthers(cells []traffic.Entry, lines, length int, locate func(traffic.Entry) (line, place int32)) bool {
	const rounding = 1e-3
	sums := make([]float64, length)
	last := make([]float64, length)
	for _, e := range cells {
		if line, place := locate(e); int(line) == lines-1 {
			last[place] = e.Bytes
		} else {
			sums[place] += e.Bytes
		}
	}
	return lines > 2 && slices.EqualFunc(sums, last, func(a, b float64) bool { return math.Abs(a-b) <= rounding*a })
}

// ranksOf returns the ranks of the rows and the columns in some places. A side without labels has those of the other.
func (g *grid) ranksOf(rows, columns []int) (ofRows, ofColumns []int, _ error) {
	top := g.body[0]
	isLabelled := g.rowLabels != nil && g.columnLabels != nil
	if len(rows) == 0 || len(columns) == 0 || !isLabelled && len(rows) != len(columns) {
		return nil, nil, g.place(top).Errorf("the table has %d rows and %d columns; a matrix is square, "+
			"or has labels on both, or has the columns src, dst and bytes", len(rows), len(columns))
	}
	down := pick(g.rowLabels, rows, top.line)
	across := pick(g.columnLabels, columns, top.line)
	if isLabelled {
		return g.ranks(down, across)
	}
	only := down
	if g.columnLabels != nil {
		only = across
	}
	ranks, _, err := g.ranks(only, only)
	if err == nil && !slices.IsSorted(ranks) {
		err = g.at(only[0]).Errorf("the labels are out of order, and only one side of the table has any, " +
			"so the order of the other is unknown; label both the rows and the columns")
	}
	return ranks, ranks, err
}

// pick returns the labels in some places. If there are no labels, the places number themselves.
func pick(labels []label, places []int, line int) (picked []label) {
	for _, i := range places {
		l := label{line: line}
		if labels == nil {
			l.text = strconv.Itoa(i)
		} else if i < len(labels) {
			l = labels[i]
		}
		picked = append(picked, l)
	}
	return picked
}
