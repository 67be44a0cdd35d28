package fabricfile

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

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
	notation     input.Notation
	marks        *nodeMarks
	// rows counts the lines that were cables.
	rows int
}

func newEdgeReader(d *draft) *edgeReader {
	r := &edgeReader{draft: d, attributes: attributes{}, to: 1, marks: newNodeMarks(d)}
	r.dictionaries.parse = parseDictionary
	return r
}

// isEdgeList accepts a text that has a header, or that soon has a line which starts with two names.
func isEdgeList(text string) bool {
	const titleLines = 3
	r := newEdgeReader(new(draft))
	if number, _ := r.findHeader(text); number > 0 {
		return true
	}
	return slices.ContainsFunc(firstLines(text, titleLines), func(line string) bool {
		r.separator = separatorOf(line)
		cells, _, err := r.cellsOf(line)
		return err == nil && len(cells) >= 2 && isName(cells[0]) && isName(cells[1])
	})
}

// isName reports whether a cell could name a node, as opposed to being a setting or a piece of another syntax.
func isName(cell string) bool {
	hasSubstance := strings.ContainsFunc(cell, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) })
	return hasSubstance && !strings.ContainsAny(cell, "={}<>") && !strings.HasSuffix(cell, ":")
}

func readEdges(d *draft, text string) error {
	r := newEdgeReader(d)
	headerLine, header := r.findHeader(text)
	var err error
	if headerLine == 0 {
		err = r.readBare(text)
	} else {
		err = cmp.Or(r.checkColumns(headerLine), r.readRows(text, headerLine, header))
	}
	if err != nil {
		return err
	}
	d.compare = d.byName
	d.noteIgnored(r.attributes)
	return cmp.Or(d.checkSpellings(), r.marks.settle(), d.mergeRepeats())
}

// readRows reads the lines below one, except those that repeat the header.
func (r *edgeReader) readRows(text string, above int, header string) error {
	r.notation.Separator = r.separator
	r.observeNumbers(text, above)
	for number, line := range lines(text) {
		if number <= above || line == header {
			continue
		}
		if err := r.edge(line, number); err != nil {
			return err
		}
	}
	return nil
}

// checkColumns refuses a header in which two columns give the same value.
func (r *edgeReader) checkColumns(line int) error {
	for i, a := range r.columns {
		same := slices.IndexFunc(r.columns, func(b *attribute) bool { return b.property == a.property })
		if same < i && (a.property.isNumeric() || a.property == linkTier) {
			return r.errorf(line, "the columns %s and %s mean the same; remove or rename one",
				input.Quote(r.columns[same].name), input.Quote(a.name))
		}
	}
	return nil
}

// columnOf returns the column that names one end. Beside "from", a column such as "from_name" does not.
func (r *edgeReader) columnOf(end property) int {
	plain := slices.IndexFunc(r.columns, func(a *attribute) bool { return properties[input.Fold(a.name)] == end })
	if plain >= 0 {
		return plain
	}
	return slices.IndexFunc(r.columns, func(a *attribute) bool { return a.property == end })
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
		r.from = r.columnOf(sourceEnd)
		r.to = r.columnOf(targetEnd)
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
	isUnread := func(a *attribute) bool { return a.property == unread }
	couldBeRemark := r.separator == ' ' || header[0] == '#'
	if couldBeRemark && slices.ContainsFunc(r.columns[:max(r.from, r.to)], isUnread) {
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

// cellsOf returns the cells of a row, and the dictionary that may end one without a header.
func (r *edgeReader) cellsOf(line string) (cells []string, dictionary string, err error) {
	if r.columns == nil {
		line, dictionary, _ = strings.Cut(line, "{")
		line, _, _ = strings.Cut(line, " #")
		if r.separator == ' ' && strings.Contains(line, "(") {
			line = strings.ReplaceAll(line, ", ", ",")
		}
		if r.separator == '\t' && !strings.Contains(line, "\t") {
			r.separator = ' '
		}
	}
	cells, err = r.split(line)
	return cells, dictionary, err
}

// isSummary reports whether a row is empty, or one of totals.
func (r *edgeReader) isSummary(cells []string) bool {
	first := slices.IndexFunc(cells, func(cell string) bool { return cell != "" })
	hasBothEnds := len(cells) > max(r.from, r.to) && cells[r.from] != "" && cells[r.to] != ""
	return first < 0 || !hasBothEnds && slices.ContainsFunc(cells, input.IsTotal)
}

func (r *edgeReader) edge(line string, number int) error {
	cells, dictionary, err := r.cellsOf(line)
	if err != nil {
		return r.errorf(number, "%w", err)
	}
	if r.isSummary(cells) {
		return nil
	}
	lacksEnd := len(cells) <= max(r.from, r.to) || cells[r.from] == "" || cells[r.to] == ""
	if lacksEnd || r.columns == nil && (!isName(cells[0]) || !isName(cells[1])) {
		return r.errorf(number, "read as a list of edges, each line needs the names of two nodes, and this is %s; %s",
			input.Quote(line), formatsRead())
	}
	c := newCable()
	if r.columns != nil {
		err = r.applyColumns(&c, cells)
	} else {
		err = cmp.Or(r.applyQuantities(&c, cells[2:]), r.applyDictionary(&c, dictionary))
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
	r.rows++
	r.marks.setKind(c.A, "kind", c.kinds[0], number)
	r.marks.setKind(c.B, "kind", c.kinds[1], number)
	return r.plug(c, number)
}
