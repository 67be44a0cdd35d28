package document

import (
	"math"
	"slices"
	"strconv"

	"github.com/netdse/netdse/internal/formula"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces/internal/schema"
)

const maxRange = 100_000

// forms lists the keys of each kind of mapping that stands for something else. Any of the first two marks it.
var forms = [][]string{{"choose", "choose"}, {"from", "to", "step", "times"}, {"expr", "expr", "unit"}}

// Keywords are the keys that start a choice or a computed value.
var Keywords = []string{"choose", "from", "expr"}

func formOf(n *Node) []string {
	for _, keys := range forms {
		if n.index(keys[0]) >= 0 || n.index(keys[1]) >= 0 {
			return slices.Compact(slices.Clone(keys))
		}
	}
	return nil
}

// Compile turns the mappings that stand for choices and computed values into nodes of those kinds.
func Compile(n *Node) (*Node, error) { return new(compiler).compile(n, false) }

type compiler struct{ stepped int }

func (c *compiler) compile(n *Node, chosen bool) (*Node, error) {
	keys := formOf(n)
	if keys == nil {
		out, err := n.EachItem(func(item *Node) (*Node, error) { return c.compile(item, chosen) })
		if err != nil {
			return nil, err
		}
		out.Chosen = chosen
		return out.EachEntry(func(e Entry) (*Node, error) { return c.compile(e.Value, chosen) })
	}
	for _, e := range n.Entries {
		if _, err := input.Match("key", e.Key, keys); err != nil && keys[0] == "choose" {
			return nil, e.Place.Errorf("%s cannot stand beside choose; put it inside each option", input.Quote(e.Key))
		} else if err != nil {
			return nil, e.Place.Errorf("%w", err)
		}
	}
	switch keys[0] {
	case "choose":
		return c.listed(n.Entries[0].Value)
	case "from":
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

func (c *compiler) ranged(n *Node) (*Node, error) {
	given := map[string]formula.Quantity{}
	for _, e := range n.Entries {
		if e.Value.Kind != Scalar {
			return nil, e.Value.Place.Errorf("%s takes a number, not %s", e.Key, e.Value.Describe())
		}
		q, err := formula.ParseQuantity(e.Value.Text)
		if err != nil {
			return nil, e.Value.Place.Errorf("%w", err)
		}
		given[input.Fold(e.Key)] = q
	}
	if n.Get("from") == nil || n.Get("to") == nil || len(given) == 4 {
		return nil, n.Place.Errorf("a range takes from and to, and either step or times")
	}
	from, to := given["from"], given["to"]
	step, stepped := given["step"]
	if _, suffix, _ := unit.Split(n.Get("from").Text); !stepped {
		step, _ = formula.ParseQuantity("1 " + suffix)
	}
	times, geometric := given["times"]
	steps := (to.Value - from.Value) / step.Value
	value := func(i float64) float64 { return from.Value + float64(i*step.Value) }
	if geometric {
		steps, value = math.Log(to.Value/from.Value)/math.Log(times.Value), func(i float64) float64 { return from.Value * math.Pow(times.Value, i) }
	}
	steps = math.Floor(steps + 1e-9)
	switch {
	case to.Unit != from.Unit || step.Unit != from.Unit || times.Unit != "":
		return nil, n.Place.Errorf("from, to and step need units of the same kind, and times has none")
	case to.Value < from.Value:
		return nil, n.Place.Errorf("the range is empty: from is above to")
	case step.Value <= 0:
		return nil, n.Get("step").Place.Errorf("step must be above 0")
	case geometric && (times.Value <= 1 || from.Value <= 0):
		return nil, n.Get("times").Place.Errorf("times must be above 1, and from above 0")
	case steps == 0 && to.Value > from.Value && !stepped && !geometric:
		return nil, n.Place.Errorf("the range needs a step: the default, 1, is wider than it")
	case !(steps < maxRange) || c.stepped+int(steps) > MaxValues:
		return nil, n.Place.Errorf("the range has %s values, and the limit is %d in a range and %d in all; take a larger step",
			strconv.FormatFloat(steps+1, 'g', 12, 64), maxRange, MaxValues)
	}
	options := make([]*Node, int(steps)+1)
	for i := range options {
		text := formula.Quantity{Value: value(float64(i)), Unit: from.Unit}.Like(n.Get("from").Text)
		options[i] = &Node{Kind: Scalar, Place: n.Place, Text: text, Chosen: true}
	}
	c.stepped += len(options)
	choice := NewChoice(n.Place, options)
	choice.Decision.Ordered = true
	return choice, nil
}
