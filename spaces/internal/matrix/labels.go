package matrix

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// label names a row or a column.
type label struct {
	text string
	line int
}

var (
	numberedLabel = input.Pattern(`^(.*?)[\s_#-]*(\d+)$`)
	// rankStem matches what may stand before a number that is a rank's, as opposed to one of the owner's own.
	rankStem = input.Pattern(`^(|[rpesd]|(mpi[ _-]?)?rank|proc|process|task|pe|[gnx]pu|endpoint|node|` +
		`src|source|from|sender|dst|dest|destination|to|receiver)$`)
)

// splitLabel returns the number that ends a label, and what stands before it in lower case.
func splitLabel(text string) (stem string, number int, ok bool) {
	if x, err := strconv.ParseFloat(text, 64); err == nil {
		return "", int(x), x >= 0 && x <= maxRank && x == math.Trunc(x)
	}
	match := numberedLabel().FindStringSubmatch(text)
	if match == nil || isNumber(text) {
		return "", 0, false
	}
	number, err := strconv.Atoi(match[2])
	return strings.ToLower(match[1]), number, err == nil && number <= maxRank
}

// rankOf reads a rank of a list: a number, or a label such as r7.
func (t *table) rankOf(cell string) (int32, error) {
	if cell == "" {
		return 0, errors.New("the cell is empty")
	}
	if x, err := t.number(cell); err == nil && x <= maxRank && x == float64(int(x)) {
		return int32(x), nil
	}
	if stem, number, ok := splitLabel(cell); ok && stem != "" && rankStem().MatchString(stem) {
		return int32(number), nil
	}
	return 0, fmt.Errorf("%s is not a rank: a whole number below 16,777,216, or a name such as rank7", input.Quote(cell))
}

// numbering is the numbers in the labels of one side of a table, which all have one stem.
type numbering struct {
	stem    string
	numbers []int
}

// numberingOf returns the numbers of the labels. Odd is the index of the first that has no number, or another stem than
// the first label; it is -1 if there is none.
func numberingOf(labels []label) (n numbering, odd int) {
	for i, l := range labels {
		stem, number, ok := splitLabel(l.text)
		if !ok || i > 0 && stem != n.stem {
			return n, i
		}
		n.stem = stem
		n.numbers = append(n.numbers, number)
	}
	return n, -1
}

// ranks returns the rank of each row and of each column.
func (t *table) ranks(rows, columns []label) (ofRows, ofColumns []int, _ error) {
	down, oddRow := numberingOf(rows)
	across, oddColumn := numberingOf(columns)
	areRanks := rankStem().MatchString(down.stem) && rankStem().MatchString(across.stem)
	switch {
	case oddRow < 0 && oddColumn < 0 && (areRanks || down.stem == across.stem):
		ofRows, ofColumns = byNumber(down.numbers, across.numbers, areRanks)
	case oddRow > 1 && oddRow == len(rows)-1 && !hasDigit(rows[oddRow].text):
		return nil, nil, t.strayLabel(rows[oddRow], rows[0])
	case oddColumn > 1 && oddColumn == len(columns)-1 && !hasDigit(columns[oddColumn].text):
		return nil, nil, t.strayLabel(columns[oddColumn], columns[0])
	default:
		ofRows, ofColumns = byName(rows, columns)
		strayRow := firstMissing(ofRows, ofColumns)
		strayColumn := firstMissing(ofColumns, ofRows)
		if strayRow >= 0 && strayColumn >= 0 {
			return nil, nil, t.at(rows[strayRow]).Errorf("no column has the label of the row %s, and no row that of "+
				"the column %s; give both sides the same names", input.Quote(rows[strayRow].text),
				input.Quote(columns[strayColumn].text))
		}
	}
	if err := t.checkDistinct(rows, ofRows, "rows"); err != nil {
		return nil, nil, err
	}
	return ofRows, ofColumns, t.checkDistinct(columns, ofColumns, "columns")
}

// firstMissing returns the index of the first value that the others lack, or -1.
func firstMissing[T comparable](values, others []T) int {
	known := map[T]bool{}
	for _, value := range others {
		known[value] = true
	}
	return slices.IndexFunc(values, func(value T) bool { return !known[value] })
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func (t *table) at(l label) input.Place { return input.Place{Source: t.source, Line: l.line} }

func (t *table) strayLabel(stray, first label) error {
	return t.at(stray).Errorf("%s is not a rank, as %s is, and does not hold the totals; remove it or number it",
		input.Quote(stray.text), input.Quote(first.text))
}

// byNumber takes the numbers for the ranks, gaps included. Numbers that run from 1 without a gap count from 1, and
// those of hosts that do not start at 0, such as cn101, give only the order.
func byNumber(rows, columns []int, areRanks bool) (ofRows, ofColumns []int) {
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(rows, columns))))
	countsFromOne := all[0] == 1 && all[len(all)-1] == len(all)
	if all[0] == 0 || areRanks && !countsFromOne {
		return rows, columns
	}
	places := func(numbers []int) (ranks []int) {
		for _, number := range numbers {
			rank, _ := slices.BinarySearch(all, number)
			ranks = append(ranks, rank)
		}
		return ranks
	}
	return places(rows), places(columns)
}

// byName numbers the names in the order of the columns, and then those that only a row has.
func byName(rows, columns []label) (ofRows, ofColumns []int) {
	known := map[string]int{}
	number := func(labels []label) (ranks []int) {
		for _, l := range labels {
			name := input.Fold(l.text)
			if _, seen := known[name]; !seen {
				known[name] = len(known)
			}
			ranks = append(ranks, known[name])
		}
		return ranks
	}
	ofColumns = number(columns)
	return number(rows), ofColumns
}

func (t *table) checkDistinct(labels []label, ranks []int, side string) error {
	first := map[int]label{}
	for i, l := range labels {
		if l.text == "" {
			return t.at(l).Errorf("one of the %s has no label, and does not hold the totals", side)
		}
		if other, twice := first[ranks[i]]; twice {
			return t.at(l).Errorf("the %s %s and %s are of the same rank", side, input.Quote(other.text), input.Quote(l.text))
		}
		first[ranks[i]] = l
	}
	return nil
}
