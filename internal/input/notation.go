package input

import (
	"fmt"
	"strings"
)

// Notation works out whether the numbers of one table have a decimal point or a decimal comma, since 1.250 and 1,250
// can each mean either. Show it every number with Observe, and then convert each with Plain.
type Notation struct {
	// Separator is that of the table's cells. Commas and spaces go with a decimal point, and the others with either.
	Separator rune
	// point and comma say which decimal marks some number has shown beyond doubt.
	point, comma bool
}

var (
	// leadingNumber matches digits with the marks that may stand between them.
	leadingNumber = Pattern(`^\d+(?:[.,]\d+|['’ \x{2009}\x{202f}]\d{3}\b)*`)
	groupSpaces   = strings.NewReplacer("'", "", "’", "", " ", "", "\u2009", "", "\u202f", "")
	eitherWay     = Pattern(`^[1-9]\d{0,2}[.,]\d{3}$`)
	withPoint     = Pattern(`^(\d+\.\d+|[1-9]\d{0,2}(,\d{3})+(\.\d+)?)$`)
	withComma     = Pattern(`^(\d+,\d+|[1-9]\d{0,2}(\.\d{3})+(,\d+)?)$`)
	commaToPoint  = strings.NewReplacer(".", "", ",", ".")
)

// cutNumber returns the number that starts a cell, without spaces between its thousands, and what follows it. Mark is
// its decimal mark: a point, a comma, a question mark if it could be either, and 0 if it shows none.
func cutNumber(cell string) (number, rest string, mark byte) {
	if !strings.ContainsAny(cell, ".,'’ \u2009\u202f") {
		return cell, "", 0
	}
	written := leadingNumber().FindString(cell)
	number = groupSpaces.Replace(written)
	rest = cell[len(written):]
	hasExponent := len(rest) > 1 && (rest[0] == 'e' || rest[0] == 'E')
	switch {
	case eitherWay().MatchString(number) && !hasExponent:
		mark = '?'
	case hasExponent && strings.Contains(number, ",") && !strings.Contains(number, "."):
		mark = ','
	case withPoint().MatchString(number):
		mark = '.'
	case withComma().MatchString(number):
		mark = ','
	}
	return number, rest, mark
}

// Observe takes note of a cell, in which a unit may follow the number.
func (n *Notation) Observe(cell string) {
	if n.point && !strings.Contains(cell, ",") && strings.Count(cell, ".") < 2 {
		return // it has nothing to add, and most cells are such
	}
	_, _, mark := cutNumber(cell)
	n.point = n.point || mark == '.'
	n.comma = n.comma || mark == ','
}

// Decided reports whether the numbers so far have shown a decimal mark.
func (n *Notation) Decided() bool { return n.point || n.comma }

// Plain returns a cell with a decimal point and nothing between thousands. It is an error if the cell could be either
// of two numbers.
func (n *Notation) Plain(cell string) (string, error) {
	if n.point && !n.comma && !strings.ContainsAny(cell, ",'’ \u2009\u202f") {
		return cell, nil
	}
	number, rest, mark := cutNumber(cell)
	if mark == '?' {
		switch {
		case n.comma && !n.point:
			mark = ','
		case !n.comma && (n.point || n.Separator == ',' || n.Separator == ' '):
			mark = '.'
		default:
			return "", Ambiguous(cell)
		}
	}
	switch mark {
	case ',':
		number = commaToPoint.Replace(number)
	case '.':
		number = strings.ReplaceAll(number, ",", "")
	}
	return number + rest, nil
}

// Ambiguous returns the error for a number such as 1.250, whose mark could be either kind.
func Ambiguous(cell string) error {
	mark := "point"
	if strings.Contains(cell, ",") {
		mark = "comma"
	}
	return fmt.Errorf("the %s in %s could mark decimals or thousands; write nothing between thousands, "+
		"or another number of decimals than three", mark, Quote(cell))
}

var total = Pattern(`(?i)^(all|Σ|∑|(.*[\s_-])?((sub|grand)?totals?|sums?|summe|gesamt\w*)([\s_:(-].*)?)$`)

// IsTotal reports whether a label is that of a row or a column of totals.
func IsTotal(label string) bool { return total().MatchString(label) }
