package fabricfile

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/netdse/netdse/internal/input"
)

// adjacencyRow is a node and its neighbours.
type adjacencyRow struct {
	node       string
	neighbours []string
	line       int
	// marked says that a colon or an arrow stands after the node.
	marked bool
}

var adjacencyMark = input.Pattern(`^([^\s:]+)\s*(?::(?:\s|$)|->)`)

func adjacencyWords(text string) []string {
	text, _, _ = strings.Cut(text, "#")
	return strings.FieldsFunc(text, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(",;[]", c) })
}

// adjacencyRows splits the lines, each of which starts with its node. It stops once the limit of cables is passed.
func adjacencyRows(text string) (rows []adjacencyRow, fits bool) {
	words := 0
	for number, line := range lines(text) {
		row := adjacencyRow{line: number}
		if strings.ContainsAny(line, ":>") {
			if mark := adjacencyMark().FindStringSubmatch(line); mark != nil {
				row.marked = true
				line = mark[1] + " " + line[len(mark[0]):]
			}
		}
		fields := adjacencyWords(line)
		words += len(fields)
		if words > 2*MaxLinks+MaxNodes || len(rows) > MaxNodes {
			return nil, false
		}
		if len(fields) > 0 {
			row.node = fields[0]
			row.neighbours = fields[1:]
			rows = append(rows, row)
		}
	}
	return rows, true
}

// counted returns the rows of a file that starts with the counts of its nodes and edges, and in which the place of a
// line tells its node. Nodes count from 0, or from 1 as in METIS. It returns nil for any other file.
func counted(rows []adjacencyRow) (placed []adjacencyRow) {
	if len(rows) < 2 || len(rows[0].neighbours) != 1 || rows[0].marked || rows[0].node != strconv.Itoa(len(rows)-1) {
		return nil
	}
	first := 1
	ends := 0
	for _, row := range rows[1:] {
		neighbours := append([]string{row.node}, row.neighbours...)
		if _, ok := wholeNumbers(neighbours); !ok {
			return nil
		}
		if slices.Contains(neighbours, "0") {
			first = 0
		}
		ends += len(neighbours)
		placed = append(placed, adjacencyRow{neighbours: neighbours, line: row.line})
	}
	if ends%2 != 0 || rows[0].neighbours[0] != strconv.Itoa(ends/2) {
		return nil
	}
	for i := range placed {
		placed[i].node = strconv.Itoa(first + i)
	}
	return placed
}

// oneSided returns a row with a neighbour that does not list it as often in return.
func oneSided(rows []adjacencyRow) (row adjacencyRow, neighbour string, found bool) {
	listed := map[[2]string]int{}
	for _, row := range rows {
		for _, neighbour := range row.neighbours {
			listed[[2]string{row.node, neighbour}]++
		}
	}
	for _, row := range rows {
		for _, neighbour := range row.neighbours {
			if listed[[2]string{row.node, neighbour}] > listed[[2]string{neighbour, row.node}] {
				return row, neighbour, true
			}
		}
	}
	return row, "", false
}

// isAdjacency accepts only what cannot be a list of edges with values after them: rows under their counts, rows that
// mark their nodes, or one row for every node, as NetworkX writes them.
func isAdjacency(text string) bool {
	if !startsLikeAdjacency(text) {
		return false
	}
	rows, _ := adjacencyRows(text)
	if len(rows) == 0 {
		return false
	}
	if placed := counted(rows); placed != nil {
		_, _, asymmetric := oneSided(placed)
		return !asymmetric || slices.ContainsFunc(placed, func(row adjacencyRow) bool { return len(row.neighbours) != 2 })
	}
	if !slices.ContainsFunc(rows, func(row adjacencyRow) bool { return !row.marked }) {
		return foreignKind(text) == "" || eachNodeHasARow(rows)
	}
	isNoEdge := func(row adjacencyRow) bool { return len(row.neighbours) != 1 }
	return slices.ContainsFunc(rows, isNoEdge) && len(rows) > 1 && eachNodeHasARow(rows)
}

// startsLikeAdjacency spares a long list of edges from being split twice.
func startsLikeAdjacency(text string) bool {
	const sampled = 1000
	rows, _ := adjacencyRows(strings.Join(firstLines(text, sampled), "\n"))
	if len(rows) < sampled || rows[0].marked {
		return true
	}
	if nodes, err := strconv.Atoi(rows[0].node); err == nil && len(rows[0].neighbours) == 1 && nodes >= sampled-1 {
		return true
	}
	nodes := map[string]bool{}
	for _, row := range rows {
		if nodes[row.node] || slices.ContainsFunc(row.neighbours, isRate) {
			return false
		}
		nodes[row.node] = true
	}
	return slices.ContainsFunc(rows, func(row adjacencyRow) bool { return len(row.neighbours) != 1 })
}

func isRate(word string) bool {
	return digitsOf(word) != "" && (strings.HasSuffix(word, "bps") || strings.HasSuffix(word, "/s"))
}

func eachNodeHasARow(rows []adjacencyRow) bool {
	nodes := map[string]bool{}
	for _, row := range rows {
		if nodes[row.node] {
			return false
		}
		nodes[row.node] = true
	}
	named := map[string]bool{}
	for _, row := range rows {
		for _, neighbour := range row.neighbours {
			if !nodes[neighbour] || neighbour == row.node {
				return false
			}
			named[neighbour] = true
		}
	}
	return len(named) > 0
}

func readAdjacency(d *draft, text string) error {
	rows, fits := adjacencyRows(text)
	if !fits {
		return d.errorf(0, "the network has more than the limit of %d cables, or of %d nodes", MaxLinks, MaxNodes)
	}
	if placed := counted(rows); placed != nil {
		if row, neighbour, found := oneSided(placed); found {
			return d.errorf(row.line, "read as the neighbours of node %s, below the counts on line %d, this line names "+
				"%s, whose own line does not name %[1]s as often", row.node, rows[0].line, neighbour)
		}
		rows = placed
	} else if err := checkCounts(d, rows); err != nil {
		return err
	}
	listed := map[[2]int32]int{}
	for _, row := range rows {
		if err := addNeighbours(d, row, listed); err != nil {
			return err
		}
	}
	d.endpoints = unmarked
	d.compare = d.byName
	return d.checkSpellings()
}

// checkCounts refuses a first line that seems to hold counts, since they do not fit the rows.
func checkCounts(d *draft, rows []adjacencyRow) error {
	if len(rows) < 2 || len(rows[0].neighbours) != 1 || rows[0].marked {
		return nil
	}
	first := rows[0]
	_, areNumbers := wholeNumbers([]string{first.node, first.neighbours[0]})
	nodes := map[string]bool{}
	repeats := false
	for _, row := range rows {
		repeats = repeats || nodes[row.node]
		nodes[row.node] = true
	}
	if areNumbers && repeats {
		return d.errorf(first.line, "this looks like the counts of the nodes and the edges, but they are not those of "+
			"the %d lines below it, each of which must list all the neighbours of its node", len(rows)-1)
	}
	return nil
}

// addNeighbours cables a node to its neighbours. A cable may be listed from one end or from both, so a pair has as many
// as the end that lists more.
func addNeighbours(d *draft, row adjacencyRow, listed map[[2]int32]int) error {
	for _, name := range append([]string{row.node}, row.neighbours...) {
		if !isName(name) {
			return d.errorf(row.line, "read as a list of neighbours, %s is not the name of a node; %s",
				input.Quote(name), formatsRead())
		}
		if isRate(name) {
			return d.errorf(row.line, "read as a list of neighbours, %s is a rate and not a node; "+
				"only a list of edges can give rates", input.Quote(name))
		}
	}
	node, err := d.named(row.node, row.line)
	for _, name := range row.neighbours {
		neighbour, neighbourErr := d.named(name, row.line)
		if err := cmp.Or(err, neighbourErr); err != nil {
			return err
		}
		listed[[2]int32{node, neighbour}]++
		if node == neighbour || listed[[2]int32{node, neighbour}] > listed[[2]int32{neighbour, node}] {
			err = d.connect(Link{A: node, B: neighbour, Latency: Unstated}, row.line)
		}
	}
	return err
}
