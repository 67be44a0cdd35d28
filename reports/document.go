package reports

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"
)

// Plain returns text on one line, without the control characters that a terminal would act on.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

var markdownEscaper = strings.NewReplacer(
	`\`, `\\`, "|", `\|`, "<", "&lt;", ">", "&gt;", "&", "&amp;", "*", `\*`, "`", "\\`",
	"[", `\[`, "]", `\]`, "~", `\~`, "#", `\#`, " _", ` \_`, "__", `\_\_`,
)

// document is a report for reading: paragraphs and tables, for a terminal or in Markdown.
type document struct {
	out      bytes.Buffer
	markdown bool
	// narrow keeps what follows within the width of a terminal, unless the document is Markdown.
	narrow bool
	// sparse leaves empty cells empty, as suits a listing of text.
	sparse bool
	// err is a failure to draw a table.
	err error
}

func (d *document) escape(text string) string {
	text = Plain(text)
	if d.markdown {
		return markdownEscaper.Replace(" " + text)[1:] // the space lets a leading underscore be seen
	}
	return text
}

// gap parts what follows from what came before.
func (d *document) gap() {
	if d.out.Len() > 0 {
		d.out.WriteByte('\n')
	}
}

func (d *document) line(lead, text string) {
	text = d.escape(text)
	if d.narrow && !d.markdown {
		indent := strings.Repeat(" ", len(lead))
		text = strings.Join(wrap(text, terminalWidth-len(lead)), "\n"+indent)
	}
	d.out.WriteString(lead + breakable(text) + "\n")
}

// paragraph adds nothing for an empty text.
func (d *document) paragraph(text string) {
	if text != "" {
		d.gap()
		d.line("", text)
	}
}

func (d *document) list(items []string) {
	for i, item := range items {
		if i == 0 {
			d.gap()
		}
		d.line("- ", item)
	}
}

// drawing adds lines whose spacing matters. They hold no text of the user's.
func (d *document) drawing(lines []string) {
	d.gap()
	if d.markdown {
		lines = slices.Concat([]string{"```text"}, lines, []string{"```"})
	}
	d.out.WriteString(strings.Join(lines, "\n") + "\n")
}

// table adds nothing for a grid without rows, and leaves out its empty columns.
func (d *document) table(g grid) {
	if len(g.rows) == 0 {
		return
	}
	g = g.withoutEmptyColumns()
	if !d.sparse {
		g = g.dashed()
	}
	escaped := g.changed(func(row []string) []string { return mapped(row, d.escape) })
	if !d.narrow || d.markdown {
		d.draw(escaped)
		return
	}
	for _, part := range escaped.fitted(terminalWidth) {
		d.draw(part)
	}
}

func (d *document) draw(g grid) {
	d.gap()
	alignment := make(tw.Alignment, len(g.header))
	for column := range alignment {
		alignment[column] = tw.AlignRight
		if slices.ContainsFunc(g.column(column), isWords) {
			alignment[column] = tw.AlignLeft
		}
	}
	options := []tablewriter.Option{
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithAlignment(alignment),
		tablewriter.WithHeaderAutoWrap(tw.WrapNone), tablewriter.WithRowAutoWrap(tw.WrapNone),
	}
	if d.markdown {
		options = append(options, tablewriter.WithRenderer(renderer.NewMarkdown()))
	}
	table := tablewriter.NewTable(&d.out, options...)
	table.Header(mapped(g.header, breakable))
	for _, row := range g.rows {
		if err := table.Append(mapped(row, breakable)); err != nil {
			d.err = err
		}
	}
	if err := table.Render(); err != nil {
		d.err = err
	}
}

func isWords(cell string) bool { return strings.ContainsFunc(cell, unicode.IsLetter) }
