package fabricfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

func isGraphML(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "<") }

var (
	endpointKinds = []string{"endpoint", "host", "server", "node", "compute", "terminal", "gpu", "npu", "xpu", "nic", "hca"}
	switchKinds   = []string{"switch", "router", "leaf", "spine", "tor", "core", "edge", "aggregation", "agg"}
)

// graphMLKey is a declared key.
type graphMLKey struct {
	*attribute
	folded, owner, fallback string
}

type graphMLReader struct {
	*draft
	tags       tagScanner
	attributes attributes
	keys       map[string]*graphMLKey
	defaults   []*graphMLKey
	graphs     int
	racks      map[string]int
	declared   []bool // by node
	// hasKind holds the nodes that say they are endpoints or switches; strange is the error for the first that says otherwise.
	hasKind map[int32]bool
	strange error

	// The elements that are open.
	key     *graphMLKey
	element string // "node", "edge" or none
	node    int32
	cable   cable
}

func readGraphML(d *draft, text string) error {
	r := graphMLReader{
		draft: d, tags: tagScanner{rest: text, line: 1}, attributes: attributes{},
		keys: map[string]*graphMLKey{}, racks: map[string]int{}, hasKind: map[int32]bool{},
	}
	for more := true; more; {
		var err error
		if more, err = r.tags.next(); err == nil && more && r.tags.start {
			err = r.start()
		}
		if err == nil && more && r.tags.end {
			err = r.end()
		}
		if err != nil && !input.IsError(err) {
			err = d.errorf(r.tags.line, "%w", err)
		}
		if err != nil {
			return err
		}
	}
	if r.graphs == 0 {
		return d.errorf(0, "the file has no graph element of GraphML")
	}
	d.noteIgnored(r.attributes)
	return cmp.Or(r.checkNodes(), d.mergeDirections())
}

func (r *graphMLReader) start() (err error) {
	switch r.tags.name {
	case "key":
		id := r.tags.attribute("id")
		name := cmp.Or(r.tags.attribute("attr.name"), id)
		r.key = &graphMLKey{attribute: r.attributes.named(name), folded: input.Fold(name), owner: cmp.Or(r.tags.attribute("for"), "all")}
		r.keys[id] = r.key
		if len(r.keys) > maxKeys {
			return fmt.Errorf("the file has more than the limit of %d keys", maxKeys)
		}
	case "data":
		id := r.tags.attribute("key")
		r.key = r.keys[id]
		if r.key == nil {
			return fmt.Errorf("the key %s is not declared", input.Quote(id))
		}
	case "graph":
		r.graphs++
		if r.graphs > 1 {
			return errors.New("this is a second graph, and the file may hold only one, with none inside a node")
		}
	case "hyperedge":
		return errors.New("a hyperedge is no cable; join its nodes by a switch")
	case "node":
		if r.node, err = r.nodeIn("id"); err != nil {
			return err
		}
		if r.declared[r.node] {
			return fmt.Errorf("the node %s is on line %d already", input.Quote(r.nodes[r.node].Name), r.nodes[r.node].line)
		}
		r.declared[r.node] = true
		r.nodes[r.node].line = r.tags.line
		return r.enter()
	case "edge":
		r.cable = newCable()
		if r.cable.A, err = r.nodeIn("source"); err != nil {
			return err
		}
		if r.cable.B, err = r.nodeIn("target"); err != nil {
			return err
		}
		return r.enter()
	}
	return nil
}

const maxKeys = 1000

func (r *graphMLReader) nodeIn(attribute string) (int32, error) {
	name := r.tags.attribute(attribute)
	if name == "" {
		return 0, fmt.Errorf("the %s has no %s", r.tags.name, attribute)
	}
	node, err := r.named(name, r.tags.line)
	if len(r.declared) < len(r.nodes) {
		r.declared = append(r.declared, false)
	}
	return node, err
}

// enter opens a node or an edge, and gives it the defaults of its keys.
func (r *graphMLReader) enter() error {
	if r.element != "" {
		return fmt.Errorf("the %s stands inside another %s", r.tags.name, r.element)
	}
	r.element = r.tags.name
	for _, key := range r.defaults {
		if key.owner == r.element || key.owner == "all" {
			if err := r.set(key, key.fallback); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *graphMLReader) end() error {
	text := r.tags.text
	if r.tags.start {
		text = ""
	}
	switch r.tags.name {
	case "default":
		if r.key != nil && r.key.fallback == "" && text != "" {
			r.key.fallback = text
			r.defaults = append(r.defaults, r.key)
		}
	case "data":
		return r.set(r.key, text)
	case "node":
		r.element = ""
	case "edge":
		r.element = ""
		return r.connectAll(r.cable, r.tags.line)
	}
	return nil
}

func (r *graphMLReader) set(key *graphMLKey, text string) (err error) {
	if r.element == "edge" {
		return key.apply(&r.cable, text)
	}
	if r.element != "node" || text == "" {
		return nil
	}
	n := &r.nodes[r.node]
	switch key.folded {
	case "kind", "type", "role":
		kind := input.Fold(text)
		if endpoint := slices.Contains(endpointKinds, kind); endpoint || slices.Contains(switchKinds, kind) {
			n.endpoint = endpoint
			r.hasKind[r.node] = true
		} else if r.strange == nil {
			r.strange = r.errorf(r.tags.line, "%w", input.Unknown(key.folded+" of node", text, []string{"endpoint", "switch"}))
		}
	case "host":
		n.Host = strings.Clone(text)
	case "rack":
		n.Rack = r.rackNumber(text)
	case "ports":
		const most = 1 << 16
		if n.Ports, err = unit.ParseInt(text); err != nil || n.Ports < 0 || n.Ports > most {
			return fmt.Errorf("%s is not a number of ports from 0 to %d", input.Quote(text), most)
		}
	}
	return nil
}

func (r *graphMLReader) rackNumber(name string) int {
	if r.racks[name] == 0 {
		r.racks[name] = len(r.racks) + 1
	}
	return r.racks[name]
}

// checkNodes takes the nodes that do not say what they are for switches, unless only switches say so.
func (r *graphMLReader) checkNodes() error {
	if node := slices.Index(r.declared, false); node >= 0 {
		return r.errorf(r.nodes[node].line, "the edge leads to %s, which is no node of the graph", input.Quote(r.nodes[node].Name))
	}
	switch {
	case len(r.hasKind) > 0 && len(r.hasKind) < len(r.nodes) && r.strange != nil:
		return r.strange
	case slices.ContainsFunc(r.nodes, func(n Node) bool { return n.endpoint }):
	case len(r.hasKind) == 0:
		r.endpoints = unmarked
	case len(r.hasKind) == len(r.nodes):
		r.endpoints = absent
	default:
		for node := range r.nodes {
			r.nodes[node].endpoint = !r.hasKind[int32(node)]
		}
	}
	for node := range r.nodes {
		if r.nodes[node].endpoint {
			r.nodes[node].makeEndpoint()
		}
	}
	return nil
}
