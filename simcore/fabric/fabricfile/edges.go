package fabricfile

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// edgeReader reads a list of edges: two names on each line and what is known of the cable, under a header or without
// one.
type edgeReader struct {
	*draft
	separator    rune // a space stands for any white space
	attributes   attributes
	columns      []*attribute // nil without a header
	from, to     int          // the columns of the two ends
	dictionaries memo[[][]string]
	cells        []string
}

// isEdgeList accepts any text: the reader's errors then name the other formats.
func isEdgeList(string) bool { return true }

func readEdges(d *draft, text string) error {
	r := edgeReader{draft: d, attributes: attributes{}, to: 1}
	r.dictionaries.parse = parseDictionary
	headerLine, header := r.findHeader(text)
	if headerLine == 0 {
		r.separator = separatorOf(strings.Join(firstLines(text, 1), ""))
	}
	for number, line := range lines(text) {
		if number <= headerLine || line == header {
			continue
		}
		if err := r.edge(line, number); err != nil {
			return err
		}
	}
	d.endpoints = unmarked
	d.compare = d.byName
	d.noteIgnored(r.attributes)
	return d.mergeDirections()
}

// tuple matches a node of NetworkX's grids and hypercubes, such as (0, 1).
var tuple = input.Pattern(`\([^()]*, [^()]*\)`)

// separatorOf looks only at the cells of a line: not at its dictionary or its comment, nor inside its tuples.
func separatorOf(line string) rune {
	line, _, _ = strings.Cut(line, "{")
	line, _, _ = strings.Cut(line, "#")
	return input.Separator(tuple().ReplaceAllString(line, "node"))
}

// findHeader looks at the first lines for one that names the columns of both ends. It may be a comment, or stand below
// a title.
func (r *edgeReader) findHeader(text string) (number int, header string) {
	const (
		mostAbove = 20      // lines
		longest   = 1 << 12 // bytes of a line
	)
	for line := range strings.Lines(text) {
		number++
		if number > mostAbove || len(line) > longest {
			break
		}
		header = strings.TrimSpace(line)
		names := strings.TrimLeft(header, "#% ")
		r.separator = separatorOf(names)
		r.columns = nil
		cells, _ := r.split(names)
		for _, name := range cells {
			r.columns = append(r.columns, r.attributes.named(name))
		}
		r.from = slices.IndexFunc(r.columns, func(a *attribute) bool { return a.property == sourceEnd })
		r.to = slices.IndexFunc(r.columns, func(a *attribute) bool { return a.property == targetEnd })
		if r.from >= 0 && r.to >= 0 && r.isHeader(header, text, cells[r.from], cells[r.to]) {
			return number, header
		}
	}
	r.columns = nil
	r.from = 0
	r.to = 1
	return 0, ""
}

// isHeader tells a header from a remark such as "from one rack to another", and from an edge between nodes named a and
// b, which other edges name too.
func (r *edgeReader) isHeader(header, text, from, to string) bool {
	if (r.separator == ' ' || header[0] == '#') && r.from+r.to != 1 {
		return false
	}
	isHeading := func(name string) bool { return name == from || name == to }
	for _, line := range lines(text) {
		if line == header || !strings.Contains(line, from) && !strings.Contains(line, to) {
			continue
		}
		cells, _ := r.split(line)
		if len(cells) > max(r.from, r.to) && (isHeading(cells[r.from]) || isHeading(cells[r.to])) {
			return false
		}
	}
	return true
}

// split returns the cells of a line, which hold until the next call.
func (r *edgeReader) split(line string) ([]string, error) {
	const mostCells = 1000
	r.cells = r.cells[:0]
	switch {
	case strings.Contains(line, `"`):
		reader := csv.NewReader(strings.NewReader(line))
		reader.Comma = r.separator
		reader.TrimLeadingSpace = r.separator != '\t'
		cells, err := reader.Read()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", input.Quote(line), cmp.Or(errors.Unwrap(err), err))
		}
		r.cells = cells
	case r.separator == ' ':
		r.cells = firstWords(r.cells, line, mostCells)
	default:
		for cell := range strings.SplitSeq(line, string(r.separator)) {
			r.cells = append(r.cells, cell)
			if len(r.cells) == mostCells {
				break
			}
		}
	}
	for i, cell := range r.cells {
		r.cells[i] = strings.TrimSpace(cell)
	}
	return r.cells, nil
}

func (r *edgeReader) edge(line string, number int) error {
	var data string
	if r.columns == nil {
		line, data, _ = strings.Cut(line, "{")
		line, _, _ = strings.Cut(line, " #")
		if r.separator == ' ' && strings.Contains(line, "(") {
			line = strings.ReplaceAll(line, ", ", ",")
		}
		if r.separator == '\t' && !strings.Contains(line, "\t") {
			r.separator = ' '
		}
	}
	cells, err := r.split(line)
	if err != nil {
		return r.errorf(number, "%w", err)
	}
	if !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
		return nil
	}
	if len(cells) <= max(r.from, r.to) || cells[r.from] == "" || cells[r.to] == "" {
		others := slices.DeleteFunc(Formats(), func(name string) bool { return name == r.format })
		return r.errorf(number, "read as a list of edges, each line needs the names of two nodes, and this is %s; "+
			"the other formats are %s", input.Quote(line), strings.Join(others, ", "))
	}
	c := newCable()
	if r.columns != nil {
		err = r.applyColumns(&c, cells)
	} else {
		err = cmp.Or(r.applyQuantities(&c, cells[2:]), r.applyDictionary(&c, data))
	}
	if err != nil {
		return r.errorf(number, "%w", err)
	}
	if c.A, err = r.named(cells[r.from], number); err != nil {
		return err
	}
	if c.B, err = r.named(cells[r.to], number); err != nil {
		return err
	}
	return r.connectAll(c, number)
}
