package fabricfile

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

func isGraphML(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "<") }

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
	marks      *nodeMarks
	declared   []bool // by node
	hasRoot    bool
	// isZoo says that the file is one of the Internet Topology Zoo, whose nodes are all routers.
	isZoo bool

	// The elements that are open.
	key     *graphMLKey
	element string // "node", "edge" or none
	node    int32
	cable   cable
}

func readGraphML(d *draft, text string) error {
	r := &graphMLReader{
		draft: d, attributes: attributes{},
		keys: map[string]*graphMLKey{}, marks: newNodeMarks(d),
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
	return cmp.Or(r.checkNodes(), d.mergeRepeats())
}

func (r *graphMLReader) start(tag xml.StartElement, line int) error {
	if !r.hasRoot && tag.Name.Local != "graphml" && tag.Name.Local != "graph" {
		return fmt.Errorf("this is XML of the kind %s, and not GraphML; %s", input.Quote(tag.Name.Local), formatsRead())
	}
	r.hasRoot = true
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
	r.isZoo = r.isZoo || name == zooSpeed || name == "GeoExtent" || name == "Internal" && owner == "node"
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
		return r.plug(r.cable, line)
	}
	return nil
}

// set gives the open node or edge its value of a key.
func (r *graphMLReader) set(key *graphMLKey, text string, line int) error {
	switch {
	case r.element == "edge":
		return key.ofLink.apply(&r.cable, text)
	case r.element == "node" && (!r.isZoo || key.name != "type"): // there it is a word of the map's legend
		return r.marks.set(r.node, key.name, text, line)
	}
	return nil
}

func (r *graphMLReader) checkNodes() error {
	if node := slices.Index(r.declared, false); node >= 0 {
		n := r.nodes[node]
		return r.errorf(n.line, "the edge leads to %s, which is no node of the graph", input.Quote(n.Name))
	}
	err := r.marks.settle()
	if r.isZoo && r.endpoints == unmarked {
		r.endpoints = absent
	}
	return err
}
