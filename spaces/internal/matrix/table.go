package matrix

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// table is the rows of a file that hold anything.
type table struct {
	source string
	rows   []row
	// decimalComma says that numbers such as 0,5 occur, so that 1,024 and 1.024 could each mean either.
	decimalComma bool
	separator    rune
}

type row struct {
	line int
	// cells stops at the last one that holds anything; written counts the empty ones after it too.
	cells   []string
	written int
}

func (r row) cell(i int) string {
	if i >= len(r.cells) {
		return ""
	}
	return r.cells[i]
}

func (r row) numbers() (count int) {
	for _, cell := range r.cells {
		if isNumber(cell) {
			count++
		}
	}
	return count
}

func isNumber(cell string) bool {
	return strings.ContainsAny(cell, "0123456789") && strings.Trim(cell, "0123456789.,_eE+-") == ""
}

func (t *table) place(r row) input.Place { return input.Place{Source: t.source, Line: r.line} }

// lastLineOfData returns the line that tells the separator, since no title disturbs it.
func lastLineOfData(text string) string {
	for {
		text = strings.TrimRight(text, " \t\n,;|\"")
		start := strings.LastIndex(text, "\n") + 1
		last := strings.TrimSpace(text[start:])
		hasCells := !strings.HasPrefix(last, "#") && strings.ContainsAny(last, ";\t|, ")
		if hasCells || start == 0 {
			return last
		}
		text = text[:start]
	}
}

var (
	withDecimalComma = input.Pattern(`^(\d+,(\d{1,2}|\d{4,})|0,\d+|\d+,\d+[eE][+-]?\d+)$`)
	cellError        = input.Pattern(`^#([A-Z/0]+[!?]|N/[AD]|NV|#+)$`) // a spreadsheet's, which is no comment
	eitherWay        = input.Pattern(`^[1-9]\d{0,2},\d{3}$`)
)

func readTable(text, source string) (*table, error) {
	text = input.PlainSpaces(text)
	t := &table{source: source, separator: input.Separator(lastLineOfData(text))}
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = t.separator
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true
	reader.TrimLeadingSpace = t.separator != '\t'
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return t, nil
		}
		if err != nil {
			return nil, input.Place{Source: source}.Errorf("%w", err)
		}
		r := row{written: len(cells)}
		r.line, _ = reader.FieldPos(0)
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
			if cells[i] != "" {
				r.cells = cells[:i+1]
			}
		}
		// A header may be written as a comment, as NumPy does.
		if strings.HasPrefix(r.cell(0), "#") && (r.numbers() == 0 || !cellError().MatchString(r.cell(0))) {
			r.cells[0] = strings.TrimSpace(r.cells[0][1:])
			if r.cells[0] == "" {
				r.cells = r.cells[1:]
			}
			if len(r.cells) != 3 || slices.ContainsFunc(r.cells, func(cell string) bool { return column(cell) < 0 }) {
				continue
			}
		}
		if len(r.cells) > 0 {
			t.rows = append(t.rows, r)
			t.decimalComma = t.decimalComma || slices.ContainsFunc(r.cells, func(cell string) bool {
				return strings.Contains(cell, ",") && withDecimalComma().MatchString(cell)
			})
		}
	}
}

// number reads a cell, with the decimal mark that the table uses.
func (t *table) number(cell string) (float64, error) {
	switch {
	case cell == "":
		return 0, errors.New("the cell is empty")
	case t.decimalComma:
		if strings.Contains(cell, ".") && !strings.Contains(cell, ",") {
			return 0, fmt.Errorf("%s has a point, and other numbers have a decimal comma", input.Quote(cell))
		}
		cell = strings.NewReplacer(".", "", ",", ".").Replace(cell)
	case t.separator == ';' && eitherWay().MatchString(cell):
		return 0, fmt.Errorf("the comma in %s could mark decimals or thousands; write the number without it",
			input.Quote(cell))
	}
	x, err := unit.ParseNumber(cell)
	if err == nil && (x < 0 || x > 1e30) {
		err = fmt.Errorf("%s is negative or too large", input.Quote(cell))
	}
	return x, err
}
