package fabricfile

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

func isGraphML(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "<") }

var (
	endpointKinds = []string{
		"endpoint", "host", "server", "node", "compute", "terminal", "gpu", "npu", "xpu", "nic", "hca",
	}
	switchKinds = []string{"switch", "router", "leaf", "spine", "tor", "core", "edge", "aggregation", "agg"}
)

const maxKeys = 1000

// graphMLKey is a declared key.
type graphMLKey struct {
	// ofLink reads its values on edges.
	ofLink *attribute
	// name is folded.
	name string
	// owner is the element that it is for, or "all".
	owner string
	// fallback is the value of an element that gives none.
	fallback string
}

type graphMLReader struct {
	*draft
	attributes attributes
	keys       map[string]*graphMLKey
	defaults   []*graphMLKey // the keys that have a fallback
	graphs     int
	racks      map[string]int
	declared   []bool // by node
	// hasKind holds the nodes that say they are endpoints or switches.
	hasKind map[int32]bool
	// unknownKind is the error for the first node that says it is something else.
	unknownKind error

	// The elements that are open.
	key     *graphMLKey
	element string // "node", "edge" or none
	node    int32
	cable   cable
}

func readGraphML(d *draft, text string) error {
	r := &graphMLReader{
		draft: d, attributes: attributes{},
		keys: map[string]*graphMLKey{}, racks: map[string]int{}, hasKind: map[int32]bool{},
	}
	line, err := readTags(text, r)
	switch {
	case input.IsError(err):
		return err
	case err != nil:
		return d.errorf(line, "%w", err)
	case r.graphs == 0:
		return d.errorf(0, "the file has no graph element of GraphML")
	}
	d.noteIgnored(r.attributes)
	return cmp.Or(r.checkNodes(), d.mergeDirections())
}

func (r *graphMLReader) start(tag xml.StartElement, line int) error {
	switch tag.Name.Local {
	case "key":
		return r.startKey(tag)
	case "data":
		id := valueOf(tag, "key")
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
		return r.startNode(tag, line)
	case "edge":
		return r.startEdge(tag, line)
	}
	return nil
}

func (r *graphMLReader) startKey(tag xml.StartElement) error {
	id := valueOf(tag, "id")
	name := cmp.Or(valueOf(tag, "attr.name"), id)
	owner := cmp.Or(valueOf(tag, "for"), "all")
	r.key = &graphMLKey{ofLink: r.attributes.named(name), name: input.Fold(name), owner: owner}
	r.keys[id] = r.key
	if len(r.keys) > maxKeys {
		return fmt.Errorf("the file has more than the limit of %d keys", maxKeys)
	}
	return nil
}

func (r *graphMLReader) startNode(tag xml.StartElement, line int) (err error) {
	if r.node, err = r.nodeIn(tag, "id", line); err != nil {
		return err
	}
	n := &r.nodes[r.node]
	if r.declared[r.node] {
		return fmt.Errorf("the node %s is on line %d already", input.Quote(n.Name), n.line)
	}
	r.declared[r.node] = true
	n.line = line
	return r.enter("node", line)
}

func (r *graphMLReader) startEdge(tag xml.StartElement, line int) (err error) {
	r.cable = newCable()
	if r.cable.A, err = r.nodeIn(tag, "source", line); err != nil {
		return err
	}
	if r.cable.B, err = r.nodeIn(tag, "target", line); err != nil {
		return err
	}
	return r.enter("edge", line)
}

// nodeIn returns the node that an attribute of the tag names.
func (r *graphMLReader) nodeIn(tag xml.StartElement, attribute string, line int) (int32, error) {
	name := valueOf(tag, attribute)
	if name == "" {
		return 0, fmt.Errorf("the %s has no %s", tag.Name.Local, attribute)
	}
	node, err := r.named(name, line)
	if len(r.declared) < len(r.nodes) {
		r.declared = append(r.declared, false)
	}
	return node, err
}

// enter opens a node or an edge, and gives it the defaults of its keys.
func (r *graphMLReader) enter(element string, line int) error {
	if r.element != "" {
		return fmt.Errorf("the %s stands inside another %s", element, r.element)
	}
	r.element = element
	for _, key := range r.defaults {
		if key.owner == element || key.owner == "all" {
			if err := r.set(key, key.fallback, line); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *graphMLReader) end(name, text string, line int) error {
	switch name {
	case "default":
		if r.key != nil && r.key.fallback == "" && text != "" {
			r.key.fallback = text
			r.defaults = append(r.defaults, r.key)
		}
	case "data":
		return r.set(r.key, text, line)
	case "node":
		r.element = ""
	case "edge":
		r.element = ""
		return r.connectAll(r.cable, line)
	}
	return nil
}

// set gives the open node or edge its value of a key.
func (r *graphMLReader) set(key *graphMLKey, text string, line int) (err error) {
	if r.element == "edge" {
		return key.ofLink.apply(&r.cable, text)
	}
	if r.element != "node" || text == "" {
		return nil
	}
	n := &r.nodes[r.node]
	switch key.name {
	case "kind", "type", "role":
		kind := input.Fold(text)
		if endpoint := slices.Contains(endpointKinds, kind); endpoint || slices.Contains(switchKinds, kind) {
			n.endpoint = endpoint
			r.hasKind[r.node] = true
		} else if r.unknownKind == nil {
			unknown := input.Unknown(key.name+" of node", text, []string{"endpoint", "switch"})
			r.unknownKind = r.errorf(line, "%w", unknown)
		}
	case "host":
		n.Host = text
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
		n := r.nodes[node]
		return r.errorf(n.line, "the edge leads to %s, which is no node of the graph", input.Quote(n.Name))
	}
	switch {
	case len(r.hasKind) > 0 && len(r.hasKind) < len(r.nodes) && r.unknownKind != nil:
		return r.unknownKind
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
