package spaces

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/formula"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces/internal/document"
	"github.com/netdse/netdse/spaces/internal/schema"
)

// combination marks an error that other values of the study's choices may avoid.
type combination struct{ error }

func (c combination) Unwrap() error { return c.error }

// decoder makes one design from a tree, taking each choice from a genome.
type decoder struct {
	study  *Study
	genome search.Genome // nil where no choice may stand
	// places, if not nil, collects the place of each path.
	places map[string]input.Place

	// keys lists those that were written, if collectsKeys.
	keys         []writtenKey
	collectsKeys bool
	// altered is the path of a key that gets another value than was written, to see whether that matters.
	altered string
	// listedProfiles holds the place of each profile that came from "choose: all", by path.
	listedProfiles map[string]input.Place
	// byteRates is Design.ByteRates.
	byteRates map[string]string

	// defaults holds those that a preset replaces, by path.
	defaults map[string]string

	active    []int
	varied    []string
	computed  int
	variables *document.Node
	values    map[string]*document.Node // nil while a variable is being computed
}

func (s *Study) newDecoder(genome search.Genome) *decoder {
	return &decoder{study: s, genome: genome, values: map[string]*document.Node{}}
}

func (d *decoder) design(root *document.Node) (*Design, error) {
	design := new(Design)
	if root.Kind == document.Choice {
		design.Variant = d.study.variants[d.genome[d.study.genes[root.Decision]]]
	}
	root, err := d.resolve(root, "")
	if err != nil {
		return nil, err
	}
	if err := d.readVariables(root); err != nil {
		return nil, err
	}
	if err := d.readPreset(root); err != nil {
		return nil, err
	}
	sections := root.Without(func(e document.Entry) bool { return schema.Same(e.Key, "variables") })
	if err := d.section(sections, reflect.ValueOf(design).Elem(), ""); err != nil {
		return nil, err
	}
	if err := d.equipHosts(design); err != nil {
		return nil, err
	}
	design.Varied = d.varied
	design.Variables = map[string]string{}
	for _, e := range d.variables.Entries {
		if value, err := d.variable(e.Key); err == nil && value.Kind == document.Scalar {
			design.Variables[e.Key] = value.Text
		} else if err != nil && !errors.As(err, new(combination)) {
			return nil, err
		}
	}
	design.ByteRates = d.byteRates
	if err := d.checkJobs(design, root); err != nil {
		return design, err
	}
	return design, d.checkListedProfiles(design)
}

// resolve makes the choice that a node is, or computes its value.
func (d *decoder) resolve(n *document.Node, path string) (*document.Node, error) {
	for n.Kind == document.Choice && d.genome != nil {
		gene := d.study.genes[n.Decision]
		if !slices.Contains(d.active, gene) {
			d.active = append(d.active, gene)
		}
		n = n.Items[d.genome[gene]]
	}
	switch {
	case d.genome == nil && n.Kind > document.Map:
		return nil, n.Place.Errorf("%s is the same for all designs, so it cannot be %s", path, n.Describe())
	case n.Kind == document.All:
		return nil, n.Place.Errorf("%s has no list of all its values; write them out, or give from and to", path)
	case n.Kind == document.Computed:
		d.computed++
		var err error
		if n, err = d.compute(n); err != nil {
			return nil, err
		}
	}
	if n.Chosen && n.Kind != document.Map {
		d.varied = append(d.varied, path)
	}
	return n, nil
}

func (d *decoder) readVariables(root *document.Node) (err error) {
	d.variables = root.Get("variables")
	if d.variables == nil {
		d.variables = &document.Node{Kind: document.Map}
	}
	if d.variables, err = d.resolve(d.variables, "variables"); err != nil {
		return err
	}
	if d.variables.Kind != document.Map {
		return d.variables.Place.Errorf("variables maps names to values or choices, and this is %s", d.variables.Describe())
	}
	if endpoints := root.Get("endpoints"); endpoints != nil && d.variables.Get("endpoints") == nil {
		d.variables = d.variables.With(document.Entry{Key: "endpoints", Value: endpoints})
	}
	return nil
}

func (d *decoder) variable(name string) (*document.Node, error) {
	n := d.variables.Get(name)
	if n == nil {
		var known []string
		for _, e := range d.variables.Entries {
			known = append(known, e.Key)
		}
		return nil, input.Unknown("variable", name, known)
	}
	if value, started := d.values[name]; value != nil {
		return value, nil
	} else if started {
		return nil, n.Place.Errorf("the variable %s depends on itself", input.Quote(name))
	}
	d.values[name] = nil
	value, err := d.resolve(n, "variables."+name)
	if err == nil && value.Kind == document.List {
		value, err = value.EachItem(func(item *document.Node) (*document.Node, error) { return d.resolve(item, "variables."+name) })
	}
	d.values[name] = value
	if err != nil {
		delete(d.values, name)
	}
	return value, err
}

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
		return nil, combination{n.Place.Errorf("%w", err)}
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
	switch lower := strings.ToLower(n.Text); {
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
			return nil, combination{place.Errorf("the expression gives %v", x)}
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
