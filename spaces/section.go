package spaces

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/spaces/internal/document"
	"github.com/netdse/netdse/spaces/internal/schema"
)

// section fills a struct from a mapping: its fixed keys by their tags, and those that its family, its pattern or the
// like declares. It then calls the struct's Validate, if there is one.
func (d *decoder) section(n *document.Node, v reflect.Value, path string) error {
	n, err := asMapping(n, v.Type())
	if err != nil {
		return err
	}
	// This comes first, since a misspelt key also looks like a missing one.
	if err := d.checkKeys(n, v.Type(), path); err != nil {
		return err
	}
	keys := schema.SectionOf(v.Type())
	if err := d.fixedKeys(n, v, keys.Fields[:keys.BeforeParams], path); err != nil {
		return err
	}
	if keys.Params != nil {
		if err := d.declaredKeys(n, v, path); err != nil {
			return err
		}
	}
	if err := d.fixedKeys(n, v, keys.Fields[keys.BeforeParams:], path); err != nil {
		return err
	}
	imply(n, v)
	if section, validates := v.Addr().Interface().(interface{ Validate() error }); validates {
		if err := section.Validate(); err != nil {
			return combination{n.Place.Errorf("%s: %w", path, err)}
		}
	}
	return nil
}

// asMapping spells out a section that is written as the value of its shorthand key.
func asMapping(n *document.Node, t reflect.Type) (*document.Node, error) {
	if n.Kind == document.Map {
		return n, nil
	}
	key := schema.Shorthand(t)
	if key == "" || n.Kind == document.List && schema.Child(t, key).Type.Kind() != reflect.Slice {
		return nil, fmt.Errorf("it takes a mapping, such as {%s: ...}, or a {choose: [...]} of them, not %s",
			schema.Fields(t)[0].Name, n.Describe())
	}
	only := document.Entry{Key: key, Place: n.Place, Value: n}
	return &document.Node{Kind: document.Map, Place: n.Place, Entries: []document.Entry{only}}, nil
}

func childPath(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

// checkKeys notes the fixed keys of a section, and refuses any other unless something may yet declare it.
func (d *decoder) checkKeys(n *document.Node, t reflect.Type, path string) error {
	mayDeclare := slices.ContainsFunc(schema.SectionOf(t).Kinds, func(kind schema.Field) bool {
		return kind.Default != "" || n.Get(kind.Name) != nil
	})
	for _, e := range n.Entries {
		f := schema.Child(t, e.Key)
		switch {
		case f.Type != nil && d.collectsKeys:
			d.noteKey(e, childPath(path, f.Name), f.Help)
		case f.Type == nil && !mayDeclare:
			if err := d.study.checkForeignKey(e, t, nil, path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *decoder) fixedKeys(n *document.Node, v reflect.Value, fields []schema.Field, path string) error {
	for _, f := range fields {
		into := slot{value: v.FieldByIndex(f.Index), field: f, path: childPath(path, f.Name)}
		var err error
		if value := n.Get(f.Name); value != nil {
			err = d.read(value, into)
		} else {
			err = d.absent(n.Place, into)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// claim is a key that an entry of a vocabulary is known by, in the sections that do not name the entry.
type claim struct {
	// kind is the key that would name it.
	kind  string
	entry entry
	decl  param.Decl
}

// claims lists all that may bear on sections of type t.
func (s *Study) claims(t reflect.Type) (claims []claim) {
	for _, kind := range schema.SectionOf(t).Kinds {
		for _, e := range s.entriesFor(kind) {
			for _, decl := range e.claimed {
				claims = append(claims, claim{kind: kind.Name, entry: e, decl: decl})
			}
		}
	}
	return claims
}

// claimOn finds the first of the claims on a key.
func (s *Study) claimOn(key string, t reflect.Type) (claim, bool) {
	for _, c := range s.claims(t) {
		if schema.Same(c.decl.Name, key) {
			return c, true
		}
	}
	return claim{}, false
}

func indexOfKey(decls []param.Decl, key string) int {
	return slices.IndexFunc(decls, func(d param.Decl) bool { return schema.Same(d.Name, key) })
}

// checkForeignKey judges a key that is neither a field of t nor among decls. It returns nil for one that the section
// may ignore. The owner is what a message calls the section.
func (s *Study) checkForeignKey(e document.Entry, t reflect.Type, decls []param.Decl, owner string) error {
	c, claimed := s.claimOn(e.Key, t)
	switch {
	case claimed && (c.entry.othersIgnore || e.Value.Kind == document.Null):
		return nil
	case claimed:
		return e.Value.Place.Errorf("%s is a key of %s: %s", c.decl.Name, c.kind, c.entry.name)
	}
	valid := slices.Concat(names(schema.Fields(t)), param.Names(decls), formOf(t).moreKeys)
	for _, other := range s.claims(t) {
		if !slices.Contains(valid, other.decl.Name) {
			valid = append(valid, other.decl.Name)
		}
	}
	if len(e.Key) > 3 && schema.Same(e.Key[:3], "cho") {
		valid = append(valid, "choose")
	}
	return e.Place.Errorf("%w", input.Unknown(strings.TrimSpace(owner+" key"), e.Key, valid))
}
