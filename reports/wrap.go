package reports

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

const terminalWidth = 100

// noBreakSpace is a space at which no line is broken. A document writes it as an ordinary one.
const noBreakSpace = "\u00a0"

// unbroken keeps a text on one line.
func unbroken(text string) string { return strings.ReplaceAll(text, " ", noBreakSpace) }

// breakable undoes that.
func breakable(text string) string { return strings.ReplaceAll(text, noBreakSpace, " ") }

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ' ' })
}

// wrap breaks text into lines of at most the given width, and cuts a word only if it is wider than that.
func wrap(text string, width int) (lines []string) {
	for _, word := range words(text) {
		last := len(lines) - 1
		if last >= 0 && twwidth.Width(lines[last]+" "+word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, cutWord(word, width)...)
		}
	}
	return lines
}

// cutWord returns the pieces of a word that fit a width.
func cutWord(word string, width int) (pieces []string) {
	var start, used int
	for i, r := range word {
		cells := twwidth.Width(string(r))
		if used+cells > width {
			pieces = append(pieces, word[start:i])
			start = i
			used = 0
		}
		used += cells
	}
	return append(pieces, word[start:])
}

// fitted wraps the cells of a table so that it has the given width. Columns that still do not fit go into further
// tables, each of which repeats the first.
func (g grid) fitted(width int) []grid {
	widths := make([]int, len(g.header))
	least := make([]int, len(g.header))
	for column := range g.header {
		widths[column], least[column] = g.measure(column)
		if column > 1 && tableWidth(least[:column+1]) > width {
			left := g.columns(1, column)
			right := g.columns(column, len(g.header))
			return append(left.fitted(width), right.fitted(width)...)
		}
	}
	narrow(widths, least, width)
	for column, name := range g.header { // what room is left keeps headings on one line
		lacking := max(0, twwidth.Width(name)-widths[column])
		widths[column] += min(lacking, width-tableWidth(widths))
	}
	wrapped := g.changed(func(row []string) []string {
		out := make([]string, len(row))
		for column, text := range row {
			out[column] = strings.Join(wrap(text, widths[column]), "\n")
		}
		return out
	})
	return []grid{wrapped}
}

// measure returns the width at which none of a column's cells is wrapped, and that at which only long words are cut.
func (g grid) measure(column int) (whole, least int) {
	const longestWord = 28
	for _, text := range append(g.column(column), words(g.header[column])...) {
		whole = max(whole, twwidth.Width(text))
		for _, word := range words(text) {
			least = max(least, min(longestWord, twwidth.Width(word)))
		}
	}
	return whole, least
}

// tableWidth adds the borders to the widths of some columns.
func tableWidth(widths []int) int {
	const border = 3
	total := 1
	for _, width := range widths {
		total += width + border
	}
	return total
}

// narrow takes from the widest columns, down to their least, until the table has a width.
func narrow(widths, least []int, width int) {
	// The column that is widest at first holds the words, and gives way last.
	main := slices.Index(widths, slices.Max(widths))
	for tableWidth(widths) > width {
		narrowed := main
		most := 0
		for column, claim := range widths {
			if column == main {
				claim /= 2
			}
			if widths[column] > least[column] && claim >= most {
				narrowed = column
				most = claim
			}
		}
		widths[narrowed]--
	}
}

// columns returns the first column and those of a range.
func (g grid) columns(from, to int) grid {
	return g.changed(func(row []string) []string { return slices.Concat(row[:1], row[from:to]) })
}
