// Package reports writes results as terminal tables, CSV, JSON, Markdown, a web page and figures.
package reports

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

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
			out.header = append(out.header, name)
			for i, row := range g.rows {
				out.rows[i] = append(out.rows[i], row[column])
			}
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
	trimmed := strings.TrimSpace(cell)
	if _, err := strconv.ParseFloat(cell, 64); err != nil && trimmed != "" && strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return "'" + cell
	}
	return cell
}

// Plain returns text on one line, without the control characters that a terminal would act on.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

var markdownEscaper = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", "&lt;", ">", "&gt;", "&", "&amp;", "*", `\*`, "`", "\\`",
	"[", `\[`, "]", `\]`, "~", `\~`, "#", `\#`, " _", ` \_`, "__", `\_\_`)

func mapped[T any](cells []T, change func(T) string) []string {
	out := make([]string, len(cells))
	for i, cell := range cells {
		out[i] = change(cell)
	}
	return out
}

// page is a report for reading: paragraphs and tables, for a terminal or in Markdown.
type page struct {
	bytes.Buffer
	markdown bool
	// narrow keeps what follows within the width of a terminal, unless the page is Markdown.
	narrow bool
	// sparse leaves empty cells empty, as suits a listing of text.
	sparse bool
	err    error
}

func (p *page) escape(text string) string {
	text = Plain(text)
	if p.markdown {
		return markdownEscaper.Replace(" " + text)[1:]
	}
	return text
}

func (p *page) gap() {
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
}

func (p *page) line(lead, text string) {
	text = p.escape(text)
	if p.narrow && !p.markdown {
		text = strings.Join(wrap(text, terminalWidth-len(lead)), "\n"+strings.Repeat(" ", len(lead)))
	}
	p.WriteString(lead + unglued(text) + "\n")
}

func (p *page) paragraph(text string) {
	if text != "" {
		p.gap()
		p.line("", text)
	}
}

func (p *page) list(items []string) {
	for i, item := range items {
		if i == 0 {
			p.gap()
		}
		p.line("- ", item)
	}
}

// drawing adds lines whose spacing matters. They hold no text of the user's.
func (p *page) drawing(lines []string) {
	p.gap()
	if p.markdown {
		lines = slices.Concat([]string{"```text"}, lines, []string{"```"})
	}
	p.WriteString(strings.Join(lines, "\n") + "\n")
}

func (p *page) table(g grid) {
	if len(g.rows) == 0 {
		return
	}
	g = g.withoutEmptyColumns()
	if !p.sparse {
		g = g.dashed()
	}
	escaped := grid{header: mapped(g.header, p.escape)}
	for _, row := range g.rows {
		escaped.add(mapped(row, p.escape)...)
	}
	if !p.narrow || p.markdown {
		p.draw(escaped)
		return
	}
	for _, part := range escaped.fitted(terminalWidth) {
		p.draw(part)
	}
}

func (p *page) draw(g grid) {
	p.gap()
	alignment := make(tw.Alignment, len(g.header))
	for column := range alignment {
		alignment[column] = tw.AlignRight
		if slices.ContainsFunc(g.rows, func(row []string) bool { return isWords(row[column]) }) {
			alignment[column] = tw.AlignLeft
		}
	}
	options := []tablewriter.Option{
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithAlignment(alignment),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone),
	}
	if p.markdown {
		options = append(options, tablewriter.WithRenderer(renderer.NewMarkdown()))
	}
	table := tablewriter.NewTable(p, options...)
	table.Header(mapped(g.header, unglued))
	for _, row := range g.rows {
		if err := table.Append(mapped(row, unglued)); err != nil {
			p.err = err
		}
	}
	if err := table.Render(); err != nil {
		p.err = err
	}
}

func isWords(cell string) bool { return strings.ContainsFunc(cell, unicode.IsLetter) }

// write sends a report in the format asked for. Only the one that is needed is made.
func write[T any](w io.Writer, format Format, value T, rows func() grid, read func(*page)) error {
	switch format {
	case JSON:
		return writeJSON(w, value)
	case CSV:
		return writeCSV(w, rows())
	default:
		p := &page{markdown: format == Markdown}
		read(p)
		if p.err != nil {
			return p.err
		}
		_, err := p.WriteTo(w)
		return err
	}
}
