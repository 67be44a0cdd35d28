package fabricfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// readBare reads a list without a known header. Its first line may still be no cable, but the counts of the nodes and
// the edges, a title or an unknown header, which only the other lines can tell.
func (r *edgeReader) readBare(text string) error {
	first := firstLines(text, 2)
	if len(first) == 0 {
		return nil
	}
	number := 0
	for number = range lines(text) {
		break
	}
	r.separator = separatorOf(first[len(first)-1])
	if err := r.readRows(text, number, ""); err != nil {
		return r.blameHeader(err, first[0], number)
	}
	cells, _, _ := r.cellsOf(first[0])
	cells = slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" })
	if r.rows == 0 {
		return r.edge(first[0], number)
	}
	if counts, ok := wholeNumbers(cells); ok && len(counts) > 0 && len(counts) <= 2 {
		if skipped, err := r.takeForCounts(counts, number); skipped || err != nil {
			return err
		}
	} else if r.isHeading(cells) {
		return r.skipHeading(first[0], cells, number)
	}
	if len(cells) >= 2 && !r.knows(cells[0]) && !r.knows(cells[1]) {
		r.guessf("line %d is taken for a cable, although no other line names its nodes; "+
			"if it is a header, call the columns from and to", number)
	}
	return r.edge(first[0], number)
}

// blameHeader returns the error of a row, or that of a first line which has no number and so may be an unknown header.
func (r *edgeReader) blameHeader(rowErr error, first string, line int) error {
	r.separator = separatorOf(first)
	cells, _, _ := r.cellsOf(first)
	if len(cells) < 3 || r.rows > 0 {
		return rowErr
	}
	if hasDigit(cells[2]) {
		return cmp.Or(r.edge(first, line), rowErr)
	}
	return r.errorf(line, "%s is no cable, and as the header of a list of edges it does not say which columns hold the "+
		"two nodes; call them from and to; %s", input.Quote(first), formatsRead())
}

// wholeNumbers returns the values of words that are all whole numbers.
func wholeNumbers(words []string) (numbers []int, ok bool) {
	for _, word := range words {
		number, err := strconv.ParseUint(word, 10, 31)
		if err != nil {
			return nil, false
		}
		numbers = append(numbers, int(number))
	}
	return numbers, true
}

func (r *edgeReader) knows(name string) bool {
	_, known := r.index[name]
	return known
}

// takeForCounts reports whether the first line counts the nodes, and perhaps the edges, of the lines below it. It is an
// error if it seems to, and the counts are wrong.
func (r *edgeReader) takeForCounts(counts []int, line int) (bool, error) {
	nodes := counts[0]
	edges := counts[len(counts)-1]
	nodesAgree := nodes == len(r.nodes)
	edgesAgree := edges == r.rows || 2*edges == r.rows
	if nodesAgree && edgesAgree || len(counts) == 1 && (nodesAgree || edgesAgree) {
		r.guessf("line %d is taken for the counts of the %d nodes and %d edges below it, and not for a cable",
			line, len(r.nodes), r.rows)
		return true, nil
	}
	// Nodes are numbered without gaps, so a cable does not lead far beyond the others.
	isStray := func(number int) bool { return number > len(r.nodes)+1 && !r.knows(strconv.Itoa(number)) }
	if len(counts) == 2 && (nodesAgree && isStray(edges) || edgesAgree && (isStray(nodes) || isStray(edges))) {
		return false, r.errorf(line, "this looks like the counts of the nodes and the edges, but %d nodes and %d "+
			"edges follow; correct or remove it, or, if it is a cable, put the header \"from to\" above it",
			len(r.nodes), r.rows)
	}
	return false, nil
}

// isHeading reports whether the cells of the first line are words about the list, as opposed to a cable of it.
func (r *edgeReader) isHeading(cells []string) bool {
	if len(cells) < 2 {
		return len(cells) == 1 && !r.knows(cells[0])
	}
	isColumn := func(cell string) bool {
		name := input.Fold(cell)
		_, isNoun := endNouns[name]
		return isNoun || len(name) > 1 && properties[name] != unread
	}
	if isColumn(cells[0]) && isColumn(cells[1]) {
		return !r.knows(cells[0]) || !r.knows(cells[1])
	}
	return !r.knows(cells[0]) && !r.knows(cells[1]) && !hasDigit(cells[0]) && !hasDigit(cells[1])
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

// skipHeading leaves out a first line that cannot be a cable. The lines below it have been read without its help.
func (r *edgeReader) skipHeading(line string, cells []string, number int) error {
	if len(cells) >= 2 && slices.ContainsFunc(r.nodes, func(n Node) bool { return !hasDigit(n.Name) }) {
		return r.errorf(number, "%s could be a header or a cable that leads nowhere; if it is a header, "+
			"call the columns of the two nodes from and to", input.Quote(line))
	}
	r.guessf("line %d, %s, is taken for a heading, and not for a cable", number, input.Quote(line))
	return nil
}
