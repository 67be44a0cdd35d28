package fabricfile

import (
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// cycle is the time that one of BookSim's cycles is taken to last.
const cycle = unit.Nanosecond

func isAnynetKind(word string) bool {
	return strings.EqualFold(word, "router") || strings.EqualFold(word, "node")
}

func isAnynet(text string) bool {
	for _, line := range firstLines(text, 2) { // the first may be a title
		if w := firstWords(nil, line, 2); len(w) == 2 && isAnynetKind(w[0]) && digitsOf(w[1]) == w[1] {
			return true
		}
	}
	return false
}

// anynetLink gathers all mentions of a pair of nodes, which BookSim takes for one link.
type anynetLink struct {
	a, b int32
	// latency holds that from a and that from b.
	latency [2]unit.Time
	listed  [2]bool
	line    int
}

type anynetReader struct {
	*draft
	pairs    map[[2]int32]int
	found    []anynetLink
	routerOf map[int32]int32
	timed    bool // some latency is written
	repeated tally
}

func readAnynet(d *draft, text string) error {
	r := anynetReader{draft: d, pairs: map[[2]int32]int{}, routerOf: map[int32]int32{}}
	for number, line := range lines(text) {
		if err := r.line(line, number); err != nil {
			return err
		}
	}
	var uneven tally
	for _, l := range r.found {
		latency := Unstated
		if r.timed {
			latency = (l.latency[0] + l.latency[1]) / 2
		}
		if l.latency[0] != l.latency[1] {
			uneven.add(l.line)
		}
		if err := d.connect(Link{A: l.a, B: l.b, Latency: latency}, l.line); err != nil {
			return err
		}
	}
	d.compare = d.byName
	d.numbered = true
	d.uneven = uneven.count
	d.noteTally(r.repeated, "a link that one router lists again is one link, as in BookSim; repeats")
	d.noteTally(uneven, "a link whose two directions differ in latency (1 cycle where none is written) takes their "+
		"mean; such links")
	return nil
}

// line reads "router 0 node 0 router 1 5": a head, and then its neighbours, each with a latency or without.
func (r *anynetReader) line(line string, number int) error {
	const none = int32(-1)
	head := none
	untimed := none // the neighbour to which a latency would belong
	kind := ""      // "router" or "node", while its number is awaited
	for word := range words(line) {
		var err error
		switch {
		case kind != "" && head == none:
			head, err = r.node(kind, word, number)
			kind = ""
		case kind != "":
			if untimed, err = r.node(kind, word, number); err == nil {
				err = r.join(head, untimed, number)
			}
			kind = ""
		case isAnynetKind(word):
			kind = strings.ToLower(word)
		case untimed != none:
			err = r.time(head, untimed, word, number)
			untimed = none
		default:
			err = r.errorf(number, `%s stands where "router" or "node" should; `+
				`a line of an anynet is such as "router 0 node 0 router 1 5"`, input.Quote(word))
		}
		if err != nil {
			return err
		}
	}
	if kind != "" {
		return r.errorf(number, "the line ends without the number of a %s", kind)
	}
	return nil
}

func (r *anynetReader) node(kind, word string, line int) (int32, error) {
	id, err := strconv.ParseUint(word, 10, 31)
	if err != nil {
		return 0, r.errorf(line, "%s is not the number of a %s", input.Quote(word), kind)
	}
	node, err := r.named(kind+" "+strconv.FormatUint(id, 10), line)
	if err == nil {
		r.nodes[node].endpoint = kind == "node"
	}
	return node, err
}

// link returns the link between two nodes, and which of its directions leaves the first.
func (r *anynetReader) link(from, to int32, line int) (link *anynetLink, direction int) {
	pair := [2]int32{min(from, to), max(from, to)}
	i, known := r.pairs[pair]
	if !known {
		i = len(r.found)
		r.found = append(r.found, anynetLink{a: pair[0], b: pair[1], latency: [2]unit.Time{cycle, cycle}, line: line})
		r.pairs[pair] = i
	}
	if from > to {
		direction = 1
	}
	return &r.found[i], direction
}

func (r *anynetReader) join(from, to int32, line int) error {
	node, router := from, to
	if r.nodes[to].endpoint {
		node = to
		router = from
	}
	if r.nodes[router].endpoint {
		return r.errorf(line, "%s is joined to %s, and a node attaches only to a router",
			r.nodes[from].Name, r.nodes[to].Name)
	}
	if r.nodes[node].endpoint {
		if other, attached := r.routerOf[node]; attached && other != router {
			return r.errorf(line, "%s is attached to both %s and %s",
				r.nodes[node].Name, r.nodes[other].Name, r.nodes[router].Name)
		}
		r.routerOf[node] = router
	}
	l, direction := r.link(from, to, line)
	if len(r.found) > MaxLinks {
		return r.tooManyLinks(line)
	}
	if l.listed[direction] {
		r.repeated.add(line)
	}
	l.listed[direction] = true
	return nil
}

func (r *anynetReader) time(from, to int32, word string, line int) error {
	cycles, err := strconv.ParseUint(word, 10, 31)
	if err != nil {
		return r.errorf(line, `%s is not "router", "node" or a latency in whole cycles`, input.Quote(word))
	}
	l, direction := r.link(from, to, line)
	l.latency[direction] = unit.Time(cycles) * cycle
	r.timed = true
	if r.nodes[from].endpoint || r.nodes[to].endpoint { // a node's latency holds both ways
		l.latency[1-direction] = l.latency[direction]
	}
	return nil
}
