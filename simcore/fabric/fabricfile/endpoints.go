package fabricfile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/netdse/netdse/internal/input"
)

var (
	endpointName = input.Pattern(`^(?i:h|host|node|server|gpu|npu|xpu|endpoint)[ _-]?\d`)
	switchName   = input.Pattern(`^(?i:[sr]|sw|switch|router|leaf|spine|tor|core)[ _-]?\d`)
)

// inferEndpoints finishes a graph whose file does not mark its endpoints. If none stand out, each node is a switch with
// one.
func (d *draft) inferEndpoints() (g *Graph, err error) {
	if len(d.links) == 0 && d.endpoints == unmarked || len(d.nodes) == 0 {
		return nil, d.wholeErrorf("read as %s, the file has no cable", d.format)
	}
	guess := d.guessEndpoints()
	if guess == nil {
		g, err = d.populate(1)
	} else {
		g, err = guess.finish()
	}
	if err != nil {
		return nil, err
	}
	g.Bare = guess == nil
	g.unmarked = d
	d.index = nil
	return g, nil
}

// guessEndpoints returns a copy in which the endpoints are the nodes with one cable; nil if that is none or all. Where
// some nodes, but not all, are named as hosts are, names come first.
func (d *draft) guessEndpoints() *draft {
	hostLike := make([]bool, len(d.nodes))
	namedHosts := 0
	for node, n := range d.nodes {
		hostLike[node] = endpointName().MatchString(n.Name)
		if hostLike[node] {
			namedHosts++
		}
	}
	switchLike := func(n Node) bool { return switchName().MatchString(n.Name) }
	if d.endpoints == absent || !slices.ContainsFunc(d.nodes, func(n Node) bool { return !switchLike(n) }) {
		return nil
	}
	guess := *d
	byName := namedHosts > 0 && namedHosts < len(d.nodes)
	endpoints := 0
	guess.nodes = slices.Clone(d.nodes)
	guess.notes = slices.Clone(d.notes)
	guess.guesses = slices.Clone(d.guesses)
	for node, cables := range degrees(len(d.nodes), d.links) {
		endpoint := cables == 1
		if byName {
			endpoint = hostLike[node] || endpoint && !switchLike(d.nodes[node])
		}
		if endpoint {
			guess.nodes[node].makeEndpoint()
			endpoints++
		}
	}
	if endpoints == 0 || endpoints == len(d.nodes) {
		return nil
	}
	if !byName && guess.areStubs(endpoints) {
		d.guessf("every node is taken for a switch, since the %d of %d nodes that have one cable are too few to be "+
			"the endpoints; to make them so, name them host1, host2 and so on", endpoints, len(d.nodes))
		return nil
	}
	reason := "have one cable"
	if byName {
		reason = "are named as hosts, or have one cable,"
	}
	guess.guessf("the %d of %d nodes that %s are taken for endpoints; topology.p would make every node a switch",
		endpoints, len(d.nodes), reason)
	return &guess
}

// areStubs reports whether the nodes that were taken for endpoints look more like the outlying switches of an irregular
// graph. Hosts make up a good part of a network, or else they come several to a switch.
func (d *draft) areStubs(endpoints int) bool {
	if 3*endpoints >= len(d.nodes) {
		return false
	}
	attached := make([]int, len(d.nodes))
	for _, l := range d.links {
		if d.nodes[l.A].endpoint {
			attached[l.B]++
		}
		if d.nodes[l.B].endpoint {
			attached[l.A]++
		}
	}
	attached = slices.DeleteFunc(attached, func(count int) bool { return count == 0 })
	return len(attached) < 2 || slices.Min(attached) == 1
}

// makeEndpoint marks a node as an endpoint, and as a host of its own unless it names one.
func (n *Node) makeEndpoint() {
	n.endpoint = true
	n.Host = cmp.Or(n.Host, n.Name)
}

// Populate returns the network in which every node of the file is a switch with so many endpoints. It is an error if
// the file marks endpoints of its own, or if that is too many.
func (g *Graph) Populate(perSwitch int) (*Graph, error) {
	if g.unmarked == nil {
		return nil, fmt.Errorf("p is for a graph of switches alone, and the file has %d endpoints of its own",
			g.Endpoints)
	}
	if switches := len(g.unmarked.nodes); perSwitch >= MaxNodes/switches {
		return nil, fmt.Errorf("%d switches with %d endpoints each are more than the limit of %d endpoints and "+
			"switches", switches, perSwitch, MaxNodes)
	}
	return g.unmarked.populate(perSwitch)
}

func (d *draft) populate(perSwitch int) (*Graph, error) {
	if len(d.nodes)*(perSwitch+1) > MaxNodes {
		return nil, d.tooManyNodes(0)
	}
	full := &draft{
		source: d.source, format: d.format, loops: d.loops,
		notes: slices.Clone(d.notes), guesses: slices.Clone(d.guesses),
	}
	order := d.order()
	number := make([]int32, len(order))
	for i, node := range order {
		number[node] = int32(i)
		full.nodes = append(full.nodes, d.nodes[node])
	}
	for _, l := range d.links {
		l.A = number[l.A]
		l.B = number[l.B]
		full.links = append(full.links, l)
	}
	for i, node := range order {
		for n := range perSwitch {
			full.links = append(full.links, Link{A: int32(len(full.nodes)), B: int32(i), Latency: Unstated})
			name := d.nodes[node].Name + "/" + strconv.Itoa(n)
			full.nodes = append(full.nodes, Node{Name: name, endpoint: true, line: d.nodes[node].line})
		}
	}
	return full.finish()
}
