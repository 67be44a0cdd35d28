// Package document holds a study file as a tree of positioned values and choices, and lays one tree over another.
// Nodes are never changed once built, so trees share them.
package document

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/internal/formula"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/spaces/internal/schema"
)

// Kind is what a node is.
type Kind uint8

// The kinds of node. Parse makes the first four, and Compile the rest.
const (
	Null Kind = iota
	Scalar
	List
	Map
	Choice   // one of Items
	All      // a choice of all that its key allows, not yet listed
	Computed // the value of Formula, in the unit that Text names
)

// Node is one value.
type Node struct {
	Kind  Kind
	Place input.Place
	Text  string
	// Verbatim is Text with its no-break spaces, which only a path needs. It is empty unless it differs from Text.
	Verbatim string
	Items    []*Node
	Entries  []Entry
	// Decision is shared by all copies of a choice, which therefore choose alike.
	Decision *Decision
	Formula  *formula.Formula
	// Chosen marks a value that stands within a choice.
	Chosen bool
	// Listed marks one that netdse offered, for "choose: all".
	Listed bool
}

// Entry is one key of a mapping.
type Entry struct {
	Key   string
	Place input.Place
	Value *Node
}

// Decision is a choice that the user wrote.
type Decision struct {
	Place input.Place
	Size  int
	// Ordered says that neighbouring options are alike.
	Ordered bool
	// Generated says that netdse listed the options, so that checking a few checks all.
	Generated bool
}

// NewChoice returns a choice among options.
func NewChoice(place input.Place, options []*Node) *Node {
	return &Node{Kind: Choice, Place: place, Items: options, Decision: &Decision{Place: place, Size: len(options)}}
}

// Path returns a scalar as the name of a file.
func (n *Node) Path() string { return cmp.Or(n.Verbatim, n.Text) }

// Varies reports whether the node is a choice or an expression, as opposed to a value that is written out.
func (n *Node) Varies() bool { return n.Kind == Choice || n.Kind == All || n.Kind == Computed }

// IsEmpty reports whether the node is null, or a list or a mapping with nothing in it.
func (n *Node) IsEmpty() bool {
	return n.Kind == Null || n.Kind == Map && len(n.Entries) == 0 || n.Kind == List && len(n.Items) == 0
}

// Get returns the value of a key of a mapping; nil if it is absent or empty.
func (n *Node) Get(key string) *Node {
	if i := n.index(key); i >= 0 && n.Entries[i].Value.Kind != Null {
		return n.Entries[i].Value
	}
	return nil
}

func (n *Node) index(key string) int {
	return slices.IndexFunc(n.Entries, func(e Entry) bool { return schema.Same(e.Key, key) })
}

// With returns a copy of a mapping with an entry added, or with the value of its key replaced.
func (n *Node) With(entry Entry) *Node {
	out := *n
	out.Entries = slices.Clone(n.Entries)
	if i := n.index(entry.Key); i >= 0 {
		out.Entries[i].Value = entry.Value
	} else {
		out.Entries = append(out.Entries, entry)
	}
	return &out
}

// Without returns a copy of a mapping without the entries that drop picks.
func (n *Node) Without(drop func(Entry) bool) *Node {
	out := *n
	out.Entries = slices.DeleteFunc(slices.Clone(n.Entries), drop)
	return &out
}

// EachItem returns a copy of a list or a choice with every item changed.
func (n *Node) EachItem(change func(*Node) (*Node, error)) (*Node, error) {
	out := *n
	out.Items = make([]*Node, len(n.Items))
	for i, item := range n.Items {
		var err error
		if out.Items[i], err = change(item); err != nil {
			return nil, err
		}
	}
	return &out, nil
}

// EachEntry returns a copy of a mapping with every value changed.
func (n *Node) EachEntry(change func(Entry) (*Node, error)) (*Node, error) {
	out := *n
	out.Entries = slices.Clone(n.Entries)
	for i, entry := range n.Entries {
		var err error
		if out.Entries[i].Value, err = change(entry); err != nil {
			return nil, err
		}
	}
	return &out, nil
}

// Count returns the number of ways in which the choices under a node can be made.
func (n *Node) Count() float64 {
	count := 1.0
	if n.Kind == Choice {
		count = 0
	}
	for _, item := range n.Items {
		if n.Kind == Choice {
			count += item.Count()
		} else {
			count *= item.Count()
		}
	}
	for _, entry := range n.Entries {
		count *= entry.Value.Count()
	}
	return min(count, 1e300)
}

// Describe names a node for a message.
func (n *Node) Describe() string {
	switch n.Kind {
	case Scalar:
		return input.Quote(n.Text)
	case List:
		return "a list"
	case Map:
		return "a mapping"
	case Null:
		return "an empty value"
	case Computed:
		return "an expression"
	default:
		return "a choice"
	}
}
