package document

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/spaces/internal/schema"
)

// Set applies an assignment "path.to.key=VALUE" to a parsed tree whose keys are those of type t. A path that
// passes through a choice reaches each of its options.
func Set(root *Node, t reflect.Type, assignment string) (*Node, error) {
	place := input.Place{Source: "--set " + input.Quote(assignment)}
	path, text, found := strings.Cut(assignment, "=")
	keys := strings.Split(strings.TrimSpace(path), ".")
	if !found || slices.Contains(keys, "") || len(keys) > maxDepth {
		return nil, place.Errorf("write it as path.to.key=VALUE")
	}
	value, err := (&reader{source: place.Source, isArgument: true}).parse(text)
	if err != nil {
		return nil, err
	}
	return assign(root, t, keys, value, place)
}

// assign returns a copy of a node, whose keys are those of type t, with a value at a path.
func assign(n *Node, t reflect.Type, path []string, value *Node, place input.Place) (*Node, error) {
	if len(path) == 0 {
		return value, nil
	}
	key := path[0]
	index, err := strconv.Atoi(key)
	isIndex := err == nil
	form := formOf(n)
	options := n.Get("choose")
	switch {
	case options != nil && options.Kind == List && !schema.Same(key, "choose") && schema.Fields(t) != nil:
		options, err := options.EachItem(func(item *Node) (*Node, error) { return assign(item, t, path, value, place) })
		return n.With(Entry{Key: "choose", Value: options}), err
	case n.Kind == List && isIndex:
		if index < 0 || index > len(n.Items) {
			return nil, place.Errorf("the list has %d items, counted from 0, so it has no item %d", len(n.Items), index)
		}
		out := *n
		out.Items = slices.Clone(n.Items)
		if index == len(n.Items) {
			out.Items = append(out.Items, &Node{Place: place})
		}
		out.Items[index], err = assign(out.Items[index], schema.Child(t, key).Type, path[1:], value, place)
		return &out, err
	case n.Kind == Null && isIndex:
		return assign(&Node{Kind: List, Place: place}, t, path, value, place)
	case n.Kind == Null:
		n = &Node{Kind: Map, Place: place}
	case n.Kind != Map || form != nil && !slices.Contains(form.keys, input.Fold(key)):
		n = asSection(n, t)
		if n == nil {
			return nil, place.Errorf("the value before %s is not a mapping, so it has no keys", input.Quote(key))
		}
	}
	child := n.Get(key)
	childType := schema.Child(t, key).Type
	if child == nil {
		child = &Node{Place: place}
	}
	if schema.Same(key, "choose") && t != nil {
		childType = reflect.SliceOf(t)
	}
	child, err = assign(child, childType, path[1:], value, place)
	return n.With(Entry{Key: key, Place: place, Value: child}), err
}

// asSection spells out a section that was given by its shorthand; nil if the section has none.
func asSection(n *Node, t reflect.Type) *Node {
	key := schema.Shorthand(t)
	if key == "" {
		return nil
	}
	return &Node{Kind: Map, Place: n.Place, Entries: []Entry{{Key: key, Place: n.Place, Value: n}}}
}
