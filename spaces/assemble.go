package spaces

import (
	"reflect"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/spaces/internal/document"
	"github.com/netdse/netdse/spaces/internal/schema"
)

// assemble reads the plan, and builds the tree of the space from the sections and their variants. It returns the
// tree of the baseline, or nil.
func (s *Study) assemble() (baseline *document.Node, err error) {
	if s.written.Kind != document.Map {
		return nil, s.written.Place.Errorf("a study is a mapping with at least a topology, and this is %s; "+
			"see netdse example", s.written.Describe())
	}
	for _, e := range s.written.Entries {
		if _, err := input.Match("key", e.Key, names(schema.Fields(studyType))); err != nil {
			return nil, e.Place.Errorf("%w", err)
		}
	}
	all, err := document.Compile(s.written)
	if err != nil {
		return nil, err
	}
	keysOf := func(t reflect.Type) *document.Node {
		return all.Without(func(e document.Entry) bool { return schema.Child(t, e.Key).Type == nil })
	}
	plan := reflect.ValueOf(&s.Plan).Elem()
	if err := s.newDecoder(nil).read(keysOf(plan.Type()), slot{value: plan}); err != nil {
		return nil, err
	}
	base := keysOf(designType)
	variants := all.Get("variants")
	if s.root, err = s.withVariants(base, variants); err != nil {
		return nil, err
	}
	x := newExpander(s)
	if s.root, err = x.expand(s.root, schema.Field{Type: designType}); err != nil {
		return nil, err
	}
	if overlay := all.Get("baseline"); overlay != nil {
		if baseline, err = s.baselineTree(base, variants, overlay); err != nil {
			return nil, err
		}
		if baseline, err = x.expand(baseline, schema.Field{Type: designType}); err != nil {
			return nil, err
		}
	}
	s.number(s.root)
	if baseline != nil { // its own choices take the last genes
		s.number(baseline)
	}
	if err := x.unusedKey(); err != nil {
		return nil, err
	}
	return s.lookUpHosts(baseline)
}

func names(fields []schema.Field) []string {
	list := make([]string, len(fields))
	for i, f := range fields {
		list[i] = f.Name
	}
	return list
}

func (s *Study) withVariants(base, variants *document.Node) (*document.Node, error) {
	if variants == nil {
		return base, nil
	}
	if len(variants.Entries) == 0 {
		return nil, variants.Place.Errorf("variants maps each label to an overlay of sections, such as {small: " +
			"{switch: {vcs: 2}}}")
	}
	var options []*document.Node
	for _, e := range variants.Entries {
		option, err := overlaid(base, e.Value, false)
		if err != nil {
			return nil, err
		}
		s.variants = append(s.variants, e.Key)
		options = append(options, option)
	}
	return document.NewChoice(variants.Place, options), nil
}

// overlaid lays a variant, or with fix the baseline, over the study's sections.
func overlaid(base, overlay *document.Node, fix bool) (*document.Node, error) {
	switch {
	case overlay.Kind == document.Null:
		return base, nil
	case overlay.Kind != document.Map:
		return nil, overlay.Place.Errorf("an overlay is a mapping of sections, not %s", overlay.Describe())
	}
	for _, e := range overlay.Entries {
		if schema.Child(studyType, e.Key).Type != nil && schema.Child(designType, e.Key).Type == nil {
			return nil, e.Place.Errorf("%s is the same for all designs, so it cannot stand in an overlay", e.Key)
		}
	}
	out := *document.Overlay(base, overlay, designType, fix)
	out.Place = overlay.Place
	return &out, nil
}

// number gives a gene to each decision under a node that lacks one.
func (s *Study) number(n *document.Node) {
	if _, known := s.genes[n.Decision]; n.Kind == document.Choice && !known {
		s.genes[n.Decision] = len(s.decisions)
		s.decisions = append(s.decisions, n.Decision)
	}
	for _, item := range n.Items {
		s.number(item)
	}
	for _, e := range n.Entries {
		s.number(e.Value)
	}
}
