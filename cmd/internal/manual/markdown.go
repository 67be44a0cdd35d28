package main

import "strings"

// table is a table of Markdown cells.
type table struct {
	header []string
	rows   [][]string
}

func newTable(header ...string) *table { return &table{header: header} }

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

// String leaves out the columns in which every cell is empty.
func (t *table) String() string {
	var filled []int
	for column := range t.header {
		if t.isFilled(column) {
			filled = append(filled, column)
		}
	}
	line := func(cells []string) string {
		text := "|"
		for _, column := range filled {
			text += " " + strings.ReplaceAll(cells[column], "|", `\|`) + " |"
		}
		return text + "\n"
	}
	text := line(t.header) + "|" + strings.Repeat("---|", len(filled)) + "\n"
	for _, row := range t.rows {
		text += line(row)
	}
	return text
}

func (t *table) isFilled(column int) bool {
	for _, row := range t.rows {
		if row[column] != "" {
			return true
		}
	}
	return false
}

// code sets each word that is not empty as code, with commas between them.
func code(words ...string) string {
	var spans []string
	for _, word := range words {
		if word != "" {
			spans = append(spans, "`"+word+"`")
		}
	}
	return strings.Join(spans, ", ")
}

// plain keeps Markdown from reading a text's characters as its own, such as the stars of "q*q + q*2".
var plain = strings.NewReplacer("*", `\*`, "<", `\<`, "[", `\[`).Replace
