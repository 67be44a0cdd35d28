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
	node = int32(len(d.nodes))
	name = strings.Clone(name) // which lets go of the file's text
	d.index[name] = node
	d.nodes = append(d.nodes, Node{Name: name, line: line})
	return node, nil
}

// The range of a link's values is that of a study's.
const (
	slowest = unit.Gbps / 1000
	fastest = 100_000 * unit.Gbps
	longest = unit.Second
)

func checkRate(rate unit.Rate) error {
	if !(rate >= slowest && rate <= fastest) {
		return fmt.Errorf("the rate of %s is not between 1Mbps and 100Tbps", rate)
	}
	return nil
}

// connect adds a link, unless it leads from a node to itself.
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
	g := &Graph{
		Format: d.format, Named: !d.numbered, Server: d.server,
		Nodes: make([]Node, len(d.nodes)), Links: make([]Link, len(d.links)),
	}
	number := make([]int32, len(d.nodes))
	for i, node := range d.order() {
		g.Nodes[i] = d.nodes[node]
		number[node] = int32(i)
		if g.Nodes[i].endpoint {
			g.Endpoints++
		}
	}
	for i, l := range d.links {
		a, b := number[l.A], number[l.B]
		l.A = min(a, b)
		l.B = max(a, b)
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

// connectAll adds as many links as a cable counts.
func (d *draft) connectAll(c cable, line int) error {
	if len(d.links)+c.count > MaxLinks {
		return d.tooManyLinks(line)
	}
	if c.A == c.B {
		c.count = min(c.count, 1)
	}
	for range c.count {
		if err := d.connect(c.Link, line); err != nil {
			return err
		}
	}
	return nil
}

// mergeDirections takes a list in which every link also stands the other way round for a list of both directions of
// each cable.
func (d *draft) mergeDirections() error {
	backward := 0
	for _, l := range d.links {
		if l.A > l.B {
			backward++
		}
	}
	if backward == 0 || 2*backward != len(d.links) {
		return nil
	}
	there := make([]Link, 0, backward)
	back := make([]Link, 0, backward)
	for _, l := range d.links {
		if l.A < l.B {
			there = append(there, l)
		} else {
			l.A, l.B = l.B, l.A
			back = append(back, l)
		}
	}
	slices.SortFunc(there, compareLinks)
	slices.SortFunc(back, compareLinks)
	if !slices.EqualFunc(there, back, func(a, b Link) bool { return a.A == b.A && a.B == b.B }) {
		return nil
	}
	for i, l := range there {
		if other := back[i]; l != other {
			return d.errorf(0, "every link is listed in both directions, but those between %s and %s differ, "+
				"and a cable is the same both ways",
				input.Quote(d.nodes[l.A].Name), input.Quote(d.nodes[l.B].Name))
		}
	}
	d.links = there
	d.notef("every link is listed in both directions, and the two are read as one cable")
	return nil
}
