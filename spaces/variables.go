package spaces

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/formula"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces/internal/document"
)

func (d *decoder) readVariables(root *document.Node) (err error) {
	d.variables = root.Get("variables")
	if d.variables == nil {
		d.variables = &document.Node{Kind: document.Map}
	}
	if d.variables, err = d.resolve(d.variables, "variables"); err != nil {
		return err
	}
	if d.variables.Kind != document.Map {
		return d.variables.Place.Errorf("variables maps names to values or choices, and this is %s",
			d.variables.Describe())
	}
	if endpoints := root.Get("endpoints"); endpoints != nil && d.variables.Get("endpoints") == nil {
		d.variables = d.variables.With(document.Entry{Key: "endpoints", Value: endpoints})
	}
	return nil
}

// variable returns the value of a variable, which it computes once.
func (d *decoder) variable(name string) (*document.Node, error) {
	n := d.variables.Get(name)
	if n == nil {
		var known []string
		for _, e := range d.variables.Entries {
			known = append(known, e.Key)
		}
		return nil, input.Unknown("variable", name, known)
	}
	value, started := d.values[name]
	if value != nil {
		return value, nil
	}
	if started {
		return nil, n.Place.Errorf("the variable %s depends on itself", input.Quote(name))
	}
	d.values[name] = nil
	value, err := d.resolve(n, "variables."+name)
	if err == nil && value.Kind == document.List {
		value, err = value.EachItem(func(item *document.Node) (*document.Node, error) {
			return d.resolve(item, "variables."+name)
		})
	}
	d.values[name] = value
	if err != nil {
		delete(d.values, name)
	}
	return value, err
}

// compute returns the value of an expression, in the unit that the expression or its variables give it.
func (d *decoder) compute(n *document.Node) (*document.Node, error) {
	var units []string
	var byteRate string // a variable's rate in bytes a second, which a resulting rate follows
	values := map[string]any{}
	unitOf := map[string]string{}
	for _, name := range n.Formula.Names {
		variable, err := d.variable(name)
		if err != nil && !input.IsError(err) {
			err = n.Place.Errorf("%w", err)
		}
		if err != nil {
			return nil, err
		}
		var own []string
		values[name] = operand(variable, &own)
		if len(own) > 0 {
			unitOf[name] = own[0]
		}
		units = append(units, own...)
		if unit.CountsBytes(variable.Text) {
			byteRate = variable.Text
		}
	}
	value, err := n.Formula.Eval(func(name string) (any, error) { return values[name], nil })
	if err != nil {
		return nil, combination{error: n.Place.Errorf("%w", err)}
	}
	stated, err := n.Formula.Unit(func(name string) string { return unitOf[name] })
	if err != nil {
		return nil, n.Place.Errorf("%w", err)
	}
	suffix := cmp.Or(stated, n.Text)
	slices.Sort(units)
	units = slices.Compact(units)
	if suffix == "" && len(units) == 1 && !n.Formula.HasUnits() {
		suffix = units[0]
	}
	return result(value, suffix, byteRate, n.Place)
}

// operand returns a variable as a formula takes it, and notes its unit.
func operand(n *document.Node, units *[]string) any {
	if n.Kind == document.List {
		list := make([]any, len(n.Items))
		for i, item := range n.Items {
			list[i] = operand(item, units)
		}
		return list
	}
	q, err := formula.ParseQuantity(n.Text)
	lower := strings.ToLower(n.Text)
	switch {
	case lower == "true" || lower == "false":
		return lower == "true"
	case err != nil:
		return n.Text
	case q.Unit != "" && !slices.Contains(*units, q.Unit):
		*units = append(*units, q.Unit)
	}
	return q.Value
}

// result returns the node for a formula's value. A rate is written in bytes a second if the example is.
func result(value any, suffix, example string, place input.Place) (*document.Node, error) {
	n := &document.Node{Kind: document.Scalar, Place: place, Text: fmt.Sprint(value), Chosen: true}
	if x, ok := formula.Number(value); ok {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return nil, combination{error: place.Errorf("the expression gives %v", x)}
		}
		n.Text = formula.Quantity{Value: x, Unit: suffix}.Like(example)
	}
	if list, ok := value.([]any); ok {
		n.Kind = document.List
		n.Text = ""
		for _, item := range list {
			node, err := result(item, suffix, example, place)
			if err != nil {
				return nil, err
			}
			node.Chosen = false
			n.Items = append(n.Items, node)
		}
	}
	return n, nil
}
