package reports

import (
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
)

const terminalWidth = 100

// glue is a space at which no line is broken. A page writes it as an ordinary one.
const glue = "\u00a0"

func unbroken(text string) string { return strings.ReplaceAll(text, " ", glue) }

func unglued(text string) string { return strings.ReplaceAll(text, glue, " ") }

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ' ' })
}

// wrap breaks text into lines of at most the given width, and cuts a word only if it is wider than that.
func wrap(text string, width int) []string {
	lines := []string{""}
	for _, word := range words(text) {
		last := &lines[len(lines)-1]
		if *last != "" && twwidth.Width(*last+" "+word) <= width {
			*last += " " + word
			continue
		}
		if *last != "" {
			lines = append(lines, "")
		}
		used := 0
		for _, r := range word {
			used += twwidth.Width(string(r))
			if used > width {
				lines, used = append(lines, ""), twwidth.Width(string(r))
			}
			lines[len(lines)-1] += string(r)
		}
	}
	return lines
}

// fitted wraps the cells of a table so that it has the given width. Columns that still do not fit go into further
// tables, each of which repeats the first.
func (g grid) fitted(width int) []grid {
	const border, longestWord = 3, 28
	widths := make([]int, len(g.header))
	least := make([]int, len(g.header))
	total, needed := 1, 1
	for column, name := range g.header {
		for _, text := range append(mapped(g.rows, func(row []string) string { return row[column] }), words(name)...) {
			widths[column] = max(widths[column], twwidth.Width(text))
			for _, word := range words(text) {
				least[column] = max(least[column], min(longestWord, twwidth.Width(word)))
			}
		}
		total = total + widths[column] + border
		needed = needed + least[column] + border
		if needed > width && column > 1 {
			return append(g.columns(1, column).fitted(width), g.columns(column, len(g.header)).fitted(width)...)
		}
	}
	// The widest column holds the words, and gives way last.
	for main := slices.Index(widths, slices.Max(widths)); total > width; total-- {
		narrowed, most := main, 0
		for column, w := range widths {
			if column == main {
				w /= 2
			}
			if widths[column] > least[column] && w >= most {
				narrowed = column
				most = w
			}
		}
		widths[narrowed]--
	}
	for column, name := range g.header {
		grown := min(width-total, max(0, twwidth.Width(name)-widths[column]))
		widths[column] += grown
		total += grown
	}
	lines := func(row []string) []string {
		out := make([]string, len(row))
		for column, text := range row {
			out[column] = strings.Join(wrap(text, widths[column]), "\n")
		}
		return out
	}
	out := grid{header: lines(g.header)}
	for _, row := range g.rows {
		out.add(lines(row)...)
	}
	return []grid{out}
}

// columns returns the first column and those of a range.
func (g grid) columns(from, to int) grid {
	pick := func(row []string) []string { return slices.Concat(row[:1], row[from:to]) }
	out := grid{header: pick(g.header)}
	for _, row := range g.rows {
		out.add(pick(row)...)
	}
	return out
}
