package fabricfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// draft is a graph while it is read.
type draft struct {
	source, format string
	nodes          []Node
	links          []Link
	index          map[string]int32 // of the nodes, for readers that call named
	// compare, if set, orders the endpoints, and the switches. Otherwise they keep their order.
	compare   func(a, b int32) int
	endpoints marking
	// numbered says that the nodes have no names but their numbers.
	numbered bool
	server   *Server
	notes    []string
	loops    tally
}

// marking is what a file says of its endpoints.
type marking uint8

const (
	marked   marking = iota
	unmarked         // it does not tell them from switches
	absent           // it says that all nodes are switches
)

// tally counts the lines on which something occurs.
type tally struct{ count, first int }

func (t *tally) add(line int) {
	t.count++
	t.first = cmp.Or(t.first, line)
}

func (d *draft) errorf(line int, format string, args ...any) error {
	return input.Place{Source: d.source, Line: line}.Errorf(format, args...)
}

func (d *draft) notef(format string, args ...any) {
	d.notes = append(d.notes, fmt.Sprintf(format, args...))
}

// noteTally notes what has occurred, if it has.
func (d *draft) noteTally(t tally, what string) {
	if t.count > 0 {
		d.notef("%s: %d, the first on line %d", what, t.count, t.first)
	}
}

func (d *draft) tooManyNodes(line int) error {
	return d.errorf(line, "the network has more than the limit of %d endpoints and switches", MaxNodes)
}

func (d *draft) tooManyLinks(line int) error {
	return d.errorf(line, "the network has more than the limit of %d cables", MaxLinks)
}

// named returns the node of a name, and adds it if it is new.
func (d *draft) named(name string, line int) (int32, error) {
	node, known := d.index[name]
	if known {
		return node, nil
	}
	if len(d.nodes) == MaxNodes {
		return 0, d.tooManyNodes(line)
	}
	node, name = int32(len(d.nodes)), strings.Clone(name) // which lets go of the file's text
	d.index[name] = node
	d.nodes = append(d.nodes, Node{Name: name, line: line})
	return node, nil
}

// The range of a link's values is that of a study's.
const (
	slowest, fastest = unit.Gbps / 1000, 100_000 * unit.Gbps
	longest          = unit.Second
)

func checkRate(rate unit.Rate) error {
	if !(rate >= slowest && rate <= fastest) {
		return fmt.Errorf("the rate of %s is not between 1Mbps and 100Tbps", rate)
	}
	return nil
}

func (d *draft) connect(l Link, line int) error {
	switch {
	case l.Latency > longest:
		return d.errorf(line, "the latency of %s is above the limit of %s", l.Latency, longest)
	case len(d.links) == MaxLinks:
		return d.tooManyLinks(line)
	case l.A == l.B:
		d.loops.add(line)
	default:
		d.links = append(d.links, l)
	}
	return nil
}

// finish numbers the nodes, sorts the links and checks the graph.
func (d *draft) finish() (*Graph, error) {
	d.noteTally(d.loops, "cables from a node to itself are left out")
	g := &Graph{Format: d.format, Nodes: make([]Node, len(d.nodes)), Links: make([]Link, len(d.links)), Named: !d.numbered, Server: d.server}
	number := make([]int32, len(d.nodes))
	for i, node := range d.order() {
		g.Nodes[i], number[node] = d.nodes[node], int32(i)
		if g.Nodes[i].endpoint {
			g.Endpoints++
		}
	}
	for i, l := range d.links {
		l.A, l.B = min(number[l.A], number[l.B]), max(number[l.A], number[l.B])
		g.Links[i] = l
	}
	slices.SortFunc(g.Links, compareLinks)
	if g.Endpoints == 0 {
		return nil, d.errorf(0, "read as %s, the file has no endpoint", d.format)
	}
	if err := g.checkConnected(); err != nil {
		return nil, d.errorf(0, "%w", err)
	}
	if slices.Contains(g.Forwarding()[:g.Endpoints], true) {
		d.notef("endpoints that are cabled to each other pass on the packets of others")
	}
	g.Notes = d.notes
	return g, nil
}

func compareLinks(a, b Link) int {
	if a.A != b.A {
		return int(a.A - b.A)
	}
	return cmp.Or(int(a.B-b.B), cmp.Compare(a.Rate, b.Rate), cmp.Compare(a.Latency, b.Latency), strings.Compare(a.Tier, b.Tier))
}

// order lists the endpoints, with those of a host next to its first, and then the switches.
func (d *draft) order() []int32 {
	var endpoints, switches []int32
	for node, n := range d.nodes {
		if n.endpoint {
			endpoints = append(endpoints, int32(node))
		} else {
			switches = append(switches, int32(node))
		}
	}
	if d.compare != nil {
		slices.SortFunc(endpoints, d.compare)
		slices.SortFunc(switches, d.compare)
	}
	place := make([]int, len(d.nodes))
	firstOf := map[string]int{}
	for i, node := range endpoints {
		host := cmp.Or(d.nodes[node].Host, d.nodes[node].card)
		if _, known := firstOf[host]; !known || host == "" {
			firstOf[host] = i
		}
		place[node] = firstOf[host]
	}
	slices.SortStableFunc(endpoints, func(a, b int32) int { return place[a] - place[b] })
	return append(endpoints, switches...)
}

// byName orders the nodes as compareNames does.
func (d *draft) byName(a, b int32) int { return compareNames(d.nodes[a].Name, d.nodes[b].Name) }

// compareNames orders names by the values of the numbers in them, so that node9 comes before node10.
func compareNames(a, b string) int {
	x, y := a, b
	for x != "" && y != "" {
		m, n := digitsOf(x), digitsOf(y)
		if m == "" || n == "" {
			if x[0] != y[0] {
				return int(x[0]) - int(y[0])
			}
			x = x[1:]
			y = y[1:]
			continue
		}
		x = x[len(m):]
		y = y[len(n):]
		m, n = strings.TrimLeft(m, "0"), strings.TrimLeft(n, "0")
		if order := cmp.Or(len(m)-len(n), strings.Compare(m, n)); order != 0 {
			return order
		}
	}
	return cmp.Or(len(x)-len(y), strings.Compare(a, b))
}

// digitsOf returns the digits that start a text.
func digitsOf(text string) string {
	end := 0
	for end < len(text) && text[end] >= '0' && text[end] <= '9' {
		end++
	}
	return text[:end]
}
