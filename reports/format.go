// Package reports writes results as terminal tables, CSV, JSON, Markdown, a web page and figures.
package reports

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// Format is a way of writing a report.
type Format string

// The formats. Table and Markdown round their numbers for reading; CSV and JSON do not.
const (
	Table    Format = "table"
	JSON     Format = "json"
	CSV      Format = "csv"
	Markdown Format = "markdown"
)

// Formats returns the names of the formats.
func Formats() []string { return []string{string(Table), string(JSON), string(CSV), string(Markdown)} }

// ParseFormat reads the name of a format.
func ParseFormat(name string) (Format, error) {
	names := Formats()
	i, err := input.Match("format", name, names)
	return Format(names[i]), err
}

// Options says how a report is written. The zero value works.
type Options struct {
	// Format is Table by default.
	Format Format
	// Top limits the designs of a ranking. By default CSV and JSON have all, and a table the front.
	Top int
	// All also lists the designs that were not simulated.
	All bool
}

func writeJSON[T any](w io.Writer, value T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func writeCSV(w io.Writer, g grid) error {
	writer := csv.NewWriter(w)
	for _, row := range append([][]string{g.header}, g.rows...) {
		if err := writer.Write(mapped(row, inertInSpreadsheets)); err != nil {
			return err
		}
	}
	writer.Flush()
	return writer.Error()
}

// inertInSpreadsheets keeps text that looks like a formula from being run as one.
func inertInSpreadsheets(cell string) string {
	if _, err := strconv.ParseFloat(cell, 64); err == nil {
		return cell
	}
	if strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}

// write sends a report in the format asked for: a value as JSON, rows as CSV, or text. Only that form is made.
func write[T any](w io.Writer, format Format, value T, rows func() grid, text func(*document)) error {
	switch format {
	case JSON:
		return writeJSON(w, value)
	case CSV:
		return writeCSV(w, rows())
	default:
		return writeText(w, format, text)
	}
}

func writeText(w io.Writer, format Format, text func(*document)) error {
	d := &document{markdown: format == Markdown}
	text(d)
	if d.err != nil {
		return d.err
	}
	_, err := d.out.WriteTo(w)
	return err
}
