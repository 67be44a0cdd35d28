package document

import (
	"slices"

	"github.com/netdse/netdse/internal/formula"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/spaces/internal/schema"
)

// form is a kind of mapping that stands for something else.
type form struct {
	// keys lists all that it takes, and marks those of them by which it is known.
	keys, marks []string
}

var (
	choiceForm     = &form{keys: []string{"choose"}, marks: []string{"choose"}}
	rangeForm      = &form{keys: []string{"from", "to", "step", "times"}, marks: []string{"from", "to"}}
	expressionForm = &form{keys: []string{"expr", "unit"}, marks: []string{"expr"}}
)

// Keywords are the keys that start a choice or a computed value.
var Keywords = []string{"choose", "from", "expr"}

// formOf returns nil for a node that stands for itself.
func formOf(n *Node) *form {
	for _, f := range []*form{choiceForm, rangeForm, expressionForm} {
		if slices.ContainsFunc(f.marks, func(key string) bool { return n.index(key) >= 0 }) {
			return f
		}
	}
	return nil
}

// Compile turns the mappings that stand for choices and computed values into nodes of those kinds.
func Compile(n *Node) (*Node, error) { return new(compiler).compile(n, false) }

type compiler struct {
	// rangeOptions counts the options that ranges have made so far.
	rangeOptions int
}

func (c *compiler) compile(n *Node, chosen bool) (*Node, error) {
	form := formOf(n)
	if form == nil {
		out, err := n.EachItem(func(item *Node) (*Node, error) { return c.compile(item, chosen) })
		if err != nil {
			return nil, err
		}
		out.Chosen = chosen
		return out.EachEntry(func(e Entry) (*Node, error) { return c.compile(e.Value, chosen) })
	}
	for _, e := range n.Entries {
		_, err := input.Match("key", e.Key, form.keys)
		if err != nil && form == choiceForm {
			return nil, e.Place.Errorf("%s cannot stand beside choose; put it inside each option", input.Quote(e.Key))
		}
		if err != nil {
			return nil, e.Place.Errorf("%w", err)
		}
	}
	switch form {
	case choiceForm:
		return c.listed(n.Entries[0].Value)
	case rangeForm:
		return c.ranged(n)
	}
	return computed(n)
}

func (c *compiler) listed(list *Node) (*Node, error) {
	if list.Kind == Scalar && schema.Same(list.Text, "all") {
		return &Node{Kind: All, Place: list.Place}, nil
	}
	if list.Kind != List || len(list.Items) == 0 {
		return nil, list.Place.Errorf(`choose takes a list of one or more options, such as [4, 8], or "all"`)
	}
	list, err := list.EachItem(func(item *Node) (*Node, error) { return c.compile(item, true) })
	if err != nil {
		return nil, err
	}
	choice := NewChoice(list.Place, list.Items)
	var values []float64
	for _, item := range list.Items {
		if q, err := formula.ParseQuantity(item.Text); err == nil {
			values = append(values, q.Value)
		}
	}
	choice.Decision.Ordered = len(values) == len(list.Items) && slices.IsSorted(values)
	return choice, nil
}

func computed(n *Node) (*Node, error) {
	text := n.Get("expr")
	if text == nil || text.Kind != Scalar {
		return nil, n.Place.Errorf(`expr takes an expression in quotes, such as "2 * h"`)
	}
	f, err := formula.Compile(text.Text)
	if err != nil {
		return nil, text.Place.Errorf("%w", err)
	}
	out := &Node{Kind: Computed, Place: text.Place, Formula: f}
	if name := n.Get("unit"); name != nil {
		if _, err := formula.ParseQuantity("1 " + name.Text); err != nil || name.Kind != Scalar {
			return nil, name.Place.Errorf("%s is not a unit of time, size or rate", name.Describe())
		}
		out.Text = name.Text
	}
	return out, nil
}
