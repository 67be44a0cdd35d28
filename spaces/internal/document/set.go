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

func assign(n *Node, t reflect.Type, path []string, value *Node, place input.Place) (*Node, error) {
	if len(path) == 0 {
		return value, nil
	}
	key, rest := path[0], path[1:]
	index, notIndex := strconv.Atoi(key)
	form := formOf(n)
	switch options := n.Get("choose"); {
	case options != nil && options.Kind == List && !schema.Same(key, "choose") && schema.Fields(t) != nil:
		options, err := options.EachItem(func(item *Node) (*Node, error) { return assign(item, t, path, value, place) })
		return n.With(Entry{Key: "choose", Value: options}), err
	case n.Kind == List && notIndex == nil:
		if index < 0 || index > len(n.Items) {
			return nil, place.Errorf("the list has %d items, counted from 0, so it has no item %d", len(n.Items), index)
		}
		out := *n
		out.Items = slices.Clone(n.Items)
		if index == len(n.Items) {
			out.Items = append(out.Items, &Node{Place: place})
		}
		var err error
		out.Items[index], err = assign(out.Items[index], schema.Child(t, key).Type, rest, value, place)
		return &out, err
	case n.Kind == Null && notIndex == nil:
		return assign(&Node{Kind: List, Place: place}, t, path, value, place)
	case n.Kind == Null:
		n = &Node{Kind: Map, Place: place}
	case n.Kind != Map || form != nil && !slices.Contains(form, input.Fold(key)):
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
	child, err := assign(child, childType, rest, value, place)
	return n.With(Entry{key, place, child}), err
}

// asSection spells out a section that was given by its shorthand; nil if the section has none.
func asSection(n *Node, t reflect.Type) *Node {
	key := schema.Shorthand(t)
	if key == "" {
		return nil
	}
	return &Node{Kind: Map, Place: n.Place, Entries: []Entry{{key, n.Place, n}}}
}
