package spaces

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces/internal/document"
	"github.com/netdse/netdse/spaces/internal/schema"
)

// kindKey returns the key whose value declares a section's other keys; "" if they are fixed.
func kindKey(t reflect.Type) string {
	switch schema.Deref(t) {
	case reflect.TypeFor[model.Topology]():
		return "family"
	case reflect.TypeFor[traffic.Job](), reflect.TypeFor[traffic.Workload]():
		return "pattern"
	}
	return ""
}

// declarations returns the proper name and the parameters of a family or a pattern.
func (s *Study) declarations(section reflect.Type, kind string) (string, []param.Decl, error) {
	if kindKey(section) == "family" {
		family, err := s.Registry.Family(kind)
		return family.Name, family.Params, err
	}
	pattern, err := s.Registry.Pattern(kind)
	return pattern.Name, pattern.Params, err
}

// matchKey returns the index of a key among the declarations, or -1 for a fixed key.
func matchKey(key string, t reflect.Type, decls []param.Decl, owner string) (int, error) {
	i := slices.IndexFunc(decls, func(d param.Decl) bool { return schema.Same(d.Name, key) })
	if i >= 0 || schema.Child(t, key).Type != nil {
		return i, nil
	}
	valid := names(schema.Fields(t))
	for _, decl := range decls {
		valid = append(valid, decl.Name)
	}
	if t == reflect.TypeFor[traffic.Job]() {
		valid = append(valid, "jobs")
	}
	if len(key) > 3 && schema.Same(key[:3], "cho") {
		valid = append(valid, "choose")
	}
	return 0, input.Unknown(strings.TrimSpace(owner+" key"), key, valid)
}

func (d *decoder) section(n *document.Node, v reflect.Value, path string) error {
	t := v.Type()
	prefix := strings.TrimPrefix(path+".", ".")
	if n.Kind != document.Map {
		key := schema.Shorthand(t)
		if key == "" || n.Kind == document.List && schema.Child(t, key).Type.Kind() != reflect.Slice {
			return fmt.Errorf("it takes a mapping, such as {%s: ...}, or a {choose: [...]} of them, not %s", schema.Fields(t)[0].Name, n.Describe())
		}
		n = &document.Node{Kind: document.Map, Place: n.Place, Entries: []document.Entry{{Key: key, Place: n.Place, Value: n}}}
	}
	// Which keys a family, a pattern or an application declares is known only once it has been read.
	declaresKeys := kindKey(t) != "" && (n.Get(kindKey(t)) != nil || n.Get("application") != nil && kindKey(t) == "pattern")
	for _, e := range n.Entries { // first, since a misspelt key also looks like a missing one
		if _, err := matchKey(e.Key, t, nil, path); err != nil && !declaresKeys {
			return e.Place.Errorf("%w", err)
		}
		if d.collectsKeys {
			if f := schema.Child(t, e.Key); f.Type != nil {
				d.noteKey(e, prefix+f.Name, f.Help)
			}
		}
	}
	for _, f := range schema.Fields(t) {
		var err error
		if value := n.Get(f.Name); value != nil {
			err = d.decode(value, v.FieldByIndex(f.Index), f, prefix+f.Name)
		} else {
			err = d.absent(n.Place, v.FieldByIndex(f.Index), f, prefix+f.Name)
		}
		if err != nil {
			return err
		}
	}
	imply(n, v)
	var err error
	switch section := v.Addr().Interface().(type) {
	case *model.Topology:
		section.Family, section.Params, err = d.parameters(n, t, section.Family, prefix)
	case *traffic.Job:
		err = d.finishJob(n, section, prefix)
	case interface{ Validate() error }:
		if err = section.Validate(); err != nil {
			err = combination{n.Place.Errorf("%s: %w", path, err)}
		}
	}
	return err
}

func (d *decoder) parameters(n *document.Node, t reflect.Type, kind, prefix string) (string, param.Values, error) {
	name, decls, err := d.study.declarations(t, kind)
	if err != nil {
		return "", nil, err
	}
	values, err := d.declared(n, t, decls, name, prefix)
	return name, values, err
}

// declared reads the keys of a section that its owner, such as a family, declares. Any other must be a field of t.
func (d *decoder) declared(n *document.Node, t reflect.Type, decls []param.Decl, owner, prefix string) (param.Values, error) {
	values := param.Values{}
	for _, e := range n.Entries {
		i, err := matchKey(e.Key, t, decls, owner)
		if err != nil {
			return nil, e.Place.Errorf("%w", err)
		}
		if i < 0 {
			continue
		}
		decl := decls[i]
		d.noteKey(e, prefix+decl.Name, decl.Help)
		if values[decl.Name], err = d.parameter(e.Value, decl, prefix+decl.Name); err != nil {
			return nil, err
		}
	}
	return param.Canonical(decls, values), nil
}

// parameter reads the value of a declared parameter; an empty node gives the absent value.
func (d *decoder) parameter(n *document.Node, decl param.Decl, path string) (param.Value, error) {
	computedBefore := d.computed
	n, err := d.resolve(n, path)
	if err == nil && path == d.altered {
		n = d.study.another(n, fieldOf(decl))
	}
	if err != nil || n.Kind == document.Null {
		return param.Value{}, err
	}
	if d.places != nil {
		d.places[path] = n.Place
	}
	if decl.Kind == param.PathKind {
		return d.path(n, path)
	}
	words := []string{n.Text}
	switch {
	case n.Kind == document.List && (decl.Kind == param.IntsKind || decl.Kind == param.TextKind):
		if err := d.list(n, reflect.ValueOf(&words).Elem(), schema.Field{}, path); err != nil {
			return param.Value{}, err
		}
	case n.Kind != document.Scalar:
		if err = notOneValue(n); input.IsError(err) {
			return param.Value{}, err
		}
	case decl.Kind == param.IntsKind:
		words = strings.FieldsFunc(n.Text, func(r rune) bool { return strings.ContainsRune("xX×* ", r) })
	}
	var value param.Value
	if err == nil {
		value, err = parseParameter(words, decl)
	}
	if err == nil && decl.Check != nil {
		err = decl.Check(value)
	}
	if err == nil {
		return value, nil
	}
	err = n.Place.Errorf("%s: %w", path, err)
	if d.computed > computedBefore {
		err = combination{err}
	}
	return value, err
}

// path returns the same value for all designs that name a file, so that it is read once.
func (d *decoder) path(n *document.Node, key string) (param.Value, error) {
	files := d.study.files
	value, err := once(files, &files.parameters, n, func(path string) (param.Value, error) { return param.Path(path), nil })
	if err != nil {
		return value, n.Place.Errorf("%s: %w", key, err)
	}
	return value, nil
}

func parseParameter(words []string, decl param.Decl) (param.Value, error) {
	if len(words) == 0 {
		return param.Value{}, errors.New("it needs at least one value")
	}
	if decl.Kind == param.TextKind {
		text, err := canonicalOption(strings.Join(words, " "), schema.Field{Name: "value", Options: decl.Options})
		return param.Text(text), err
	}
	low := strconv.FormatFloat(decl.Min, 'f', -1, 64)
	high := ""
	if decl.Max != 0 {
		high = strconv.FormatFloat(decl.Max, 'f', -1, 64)
	}
	if decl.Kind == param.FloatKind {
		x, err := unit.ParseNumber(strings.TrimSuffix(words[0], ":1")) // a taper is often written 2:1
		if err != nil {
			return param.Value{}, err
		}
		return param.Float(x), checkRange(param.Float(x).String(), low, high)
	}
	list := make([]int, len(words))
	for i, word := range words {
		var err error
		if list[i], err = unit.ParseInt(strings.TrimSuffix(word, ",")); err == nil {
			err = checkRange(strconv.Itoa(list[i]), low, high)
		}
		if err != nil {
			return param.Value{}, err
		}
	}
	if decl.Kind == param.IntKind {
		return param.Int(list[0]), nil
	}
	return param.Ints(list...), nil
}
