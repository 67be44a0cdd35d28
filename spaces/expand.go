package spaces

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces/internal/document"
	"github.com/netdse/netdse/spaces/internal/schema"
)

// expander lists the options of each "choose: all". Where the keys or the options of a section depend on one of
// its choices, it turns the section into a choice of sections.
type expander struct {
	study *Study
	lists map[string]*document.Node
	// A key that a section's family or pattern lacks is dropped. It is an error only if no other has it.
	used    map[input.Place]bool
	dropped []*input.Error
	budget  int
}

func newExpander(s *Study) *expander {
	return &expander{study: s, lists: map[string]*document.Node{}, used: map[input.Place]bool{}, budget: 2_000_000}
}

func (x *expander) unusedKey() error {
	for _, err := range x.dropped {
		if !x.used[err.Place] {
			return err
		}
	}
	return nil
}

func (x *expander) spend(place input.Place, nodes int) error {
	x.budget -= nodes
	if x.budget < 0 {
		return place.Errorf("the variants and choices multiply out past the limit of 2 million values")
	}
	return nil
}

func (x *expander) expand(n *document.Node, f schema.Field) (*document.Node, error) {
	if err := x.spend(n.Place, 1); err != nil {
		return nil, err
	}
	switch n.Kind {
	case document.All:
		if words := x.study.words(f); words != nil {
			return x.list(n, x.withoutExplicit(f, words)), nil
		}
	case document.Choice:
		return n.EachItem(func(item *document.Node) (*document.Node, error) { return x.expand(item, f) })
	case document.List:
		return n.EachItem(func(item *document.Node) (*document.Node, error) { return x.expand(item, schema.Child(f.Type, "0")) })
	case document.Map:
		n, err := n.EachEntry(func(e document.Entry) (*document.Node, error) { return x.expand(e.Value, schema.Child(f.Type, e.Key)) })
		if err != nil || kindKey(f.Type) == "" {
			return n, err
		}
		return x.section(n, f.Type)
	}
	return n, nil
}

// withoutExplicit drops, from the names of all families, those that cannot size themselves.
func (x *expander) withoutExplicit(f schema.Field, words []string) []string {
	if f.Name != "family" && kindKey(f.Type) != "family" {
		return words
	}
	return slices.DeleteFunc(words, func(name string) bool {
		family, _ := x.study.Registry.Family(name)
		return family.Explicit
	})
}

// words returns all values of a key that takes one of a few words; nil for other keys.
func (s *Study) words(f schema.Field) (words []string) {
	switch t := schema.Deref(f.Type); {
	case t == nil:
	case len(f.Options) > 0:
		return f.Options
	case t.Kind() == reflect.Bool:
		return []string{"false", "true"}
	case t == reflect.TypeFor[traffic.Placement]():
		return []string{"linear", "spread", "random"}
	case t == reflect.TypeFor[model.Profile]():
		for _, p := range model.Profiles() {
			words = append(words, p.Name)
		}
	case f.Name == "family":
		for _, family := range s.Registry.Families {
			words = append(words, family.Name)
		}
	case f.Name == "pattern":
		for _, pattern := range s.Registry.Patterns {
			words = append(words, pattern.Name)
		}
	case f.Name == "algorithm":
		for _, algorithm := range s.Registry.Routings {
			words = append(words, algorithm.Name)
		}
	case schema.Shorthand(t) != "":
		return s.words(schema.Child(t, schema.Shorthand(t)))
	}
	return words
}

// list returns the choice among words that stands for all, the same one each time.
func (x *expander) list(all *document.Node, words []string) *document.Node {
	key := fmt.Sprint(all.Place, words)
	if x.lists[key] == nil {
		options := make([]*document.Node, len(words))
		for i, word := range words {
			options[i] = &document.Node{Kind: document.Scalar, Place: all.Place, Text: word, Chosen: true, Listed: true}
		}
		x.lists[key] = document.NewChoice(all.Place, options)
		x.lists[key].Decision.Generated = len(words) > 100
	}
	return x.lists[key]
}

func (x *expander) section(n *document.Node, t reflect.Type) (*document.Node, error) {
	key := kindKey(t)
	kind := n.Get(key)
	if kind != nil && kind.Kind == document.Choice {
		return x.hoist(n, t, key)
	}
	if kind == nil || kind.Kind != document.Scalar {
		return n, nil
	}
	name, decls, err := x.study.declarations(t, kind.Text)
	if err != nil {
		return nil, kind.Place.Errorf("%w", err)
	}
	n = n.Without(func(e document.Entry) bool {
		_, err := matchKey(e.Key, t, decls, name)
		x.used[e.Place] = x.used[e.Place] || err == nil
		if err != nil {
			x.dropped = append(x.dropped, &input.Error{Place: e.Place, Cause: err})
		}
		return err != nil
	})
	for _, decl := range decls {
		all := n.Get(decl.Name)
		if all == nil || all.Kind != document.All {
			continue
		}
		for _, need := range decl.Needs {
			if value := n.Get(need); value != nil && value.Kind == document.Choice {
				return x.hoist(n, t, need)
			}
		}
		words, err := x.declaredValues(n, decl, decls)
		if err == nil {
			err = x.spend(all.Place, len(words))
		}
		if err != nil {
			return nil, err
		}
		if len(words) > 0 {
			n = n.With(document.Entry{Key: decl.Name, Value: x.list(all, words)})
		}
	}
	return n, nil
}

func (x *expander) hoist(n *document.Node, t reflect.Type, key string) (*document.Node, error) {
	return n.Get(key).EachItem(func(option *document.Node) (*document.Node, error) {
		if err := x.spend(option.Place, len(n.Entries)); err != nil {
			return nil, err
		}
		return x.section(n.With(document.Entry{Key: key, Value: option}), t)
	})
}

func (x *expander) declaredValues(section *document.Node, decl param.Decl, decls []param.Decl) ([]string, error) {
	if decl.All == nil {
		return decl.Options, nil
	}
	given := param.Values{}
	for _, need := range decl.Needs {
		value := section.Get(need)
		declared := param.Decl{Name: need}
		if value == nil {
			continue
		}
		if i := slices.IndexFunc(decls, func(d param.Decl) bool { return d.Name == need }); i >= 0 {
			declared = decls[i]
		}
		if value.Kind == document.Computed || value.Count() > 1 {
			return nil, value.Place.Errorf("to list all of %s, %s must be a value or a choice of values", decl.Name, need)
		}
		var err error
		if given[need], err = x.study.newDecoder(nil).parameter(value, declared, need); err != nil {
			return nil, err
		}
	}
	values, err := decl.All(given)
	if err != nil {
		return nil, section.Get(decl.Name).Place.Errorf("%w", err)
	}
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = value.String()
	}
	return words, nil
}
