package spaces

import (
	"encoding"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces/internal/schema"
)

// JSONSchema returns the schema of a study file, for editors. It knows each key in its usual spelling only, and leaves units
// and what goes together to Load.
func JSONSchema(registry simcore.Registry) ([]byte, error) {
	w := schemaWriter{study: &Study{Registry: registry}, definitions: map[string]*jsonschema.Schema{}}
	scalar := func() *jsonschema.Schema { return ofTypes("string", "number") }
	w.definitions["computed"] = &jsonschema.Schema{AnyOf: []*jsonschema.Schema{
		closed(map[string]*jsonschema.Schema{"from": scalar(), "to": scalar(), "step": scalar(), "times": scalar()}, "from", "to"),
		closed(map[string]*jsonschema.Schema{"expr": scalar(), "unit": ofTypes("string")}, "expr"),
	}}
	root := w.section(studyType)
	root.Schema = "http://json-schema.org/draft-07/schema#"
	root.Title = "A netdse study"
	root.Definitions = w.definitions
	return json.MarshalIndent(root, "", " ")
}

type schemaWriter struct {
	study       *Study
	definitions map[string]*jsonschema.Schema
}

func ofTypes(types ...string) *jsonschema.Schema { return &jsonschema.Schema{Types: types} }

func listOf(item *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "array", Items: item}
}

func reference(name string) *jsonschema.Schema {
	return &jsonschema.Schema{Ref: "#/definitions/" + name}
}

func closed(properties map[string]*jsonschema.Schema, required ...string) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Properties: properties, Required: required, AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}}}
}

func oneOfWords(words []string) *jsonschema.Schema {
	s := new(jsonschema.Schema)
	for _, word := range words {
		s.Enum = append(s.Enum, word)
	}
	return s
}

// value refers to the definition of a key's plain forms and of the choices among them, which may nest.
func (w schemaWriter) value(f schema.Field) *jsonschema.Schema {
	t, words := schema.Deref(f.Type), w.wordsOf(f)
	name := strings.Map(func(r rune) rune {
		if strings.ContainsRune("[]*/ %", r) {
			return '_'
		}
		return r
	}, strings.Join(slices.Concat([]string{t.String(), f.Min, f.Max}, words), "-"))
	name = strings.TrimRight(name, "-")
	if w.definitions[name] == nil {
		w.definitions[name] = new(jsonschema.Schema)
		choice := closed(map[string]*jsonschema.Schema{"choose": {AnyOf: []*jsonschema.Schema{oneOfWords([]string{"all"}), listOf(reference(name))}}}, "choose")
		w.definitions[name].AnyOf = append(w.plain(t, f, words), choice, reference("computed"), ofTypes("null"))
	}
	return reference(name)
}

func (w schemaWriter) wordsOf(f schema.Field) []string {
	words := slices.Clone(w.study.words(f))
	switch {
	case len(f.Options) > 0 || words == nil:
	case f.Name == "family":
		for _, family := range w.study.Registry.Families {
			words = append(words, family.Aliases...)
		}
	case f.Name == "pattern":
		for _, pattern := range w.study.Registry.Patterns {
			words = append(words, pattern.Aliases...)
		}
	case f.Name == "algorithm":
		for _, algorithm := range w.study.Registry.Routings {
			words = append(words, algorithm.Aliases...)
		}
	default: // names that stand for mappings, which may be spelt out too
		return nil
	}
	slices.Sort(words)
	return slices.Compact(words)
}

func (w schemaWriter) plain(t reflect.Type, f schema.Field, words []string) []*jsonschema.Schema {
	text := ofTypes("string", "number")
	textual := reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
	switch t {
	case reflect.TypeFor[traffic.Workload]():
		job := schema.Field{Type: reflect.TypeFor[traffic.Job]()}
		return []*jsonschema.Schema{w.section(t), w.value(job), listOf(w.value(job))}
	case reflect.TypeFor[traffic.Placement]():
		return []*jsonschema.Schema{w.section(t), text, listOf(text)}
	case reflect.TypeFor[model.Entry]():
		return []*jsonschema.Schema{text, ofTypes("object")}
	case reflect.TypeFor[Catalogue](), designType:
		return []*jsonschema.Schema{w.section(t), text}
	}
	switch shorthand := schema.Shorthand(t); {
	case words != nil && t.Kind() == reflect.String:
		return []*jsonschema.Schema{oneOfWords(words)}
	case schema.Fields(t) != nil && textual:
		return []*jsonschema.Schema{w.section(t), text}
	case schema.Fields(t) != nil && shorthand != "":
		return []*jsonschema.Schema{w.section(t), w.value(schema.Child(t, shorthand))}
	case schema.Fields(t) != nil:
		return []*jsonschema.Schema{w.section(t)}
	case textual:
	case t.Kind() == reflect.Slice:
		item := schema.Field{Type: t.Elem(), Min: f.Min, Max: f.Max}
		return []*jsonschema.Schema{listOf(w.value(item)), w.value(item)}
	case t.Kind() == reflect.Map:
		return []*jsonschema.Schema{{Type: "object", AdditionalProperties: w.value(schema.Field{Type: t.Elem()})}}
	case t.Kind() == reflect.Bool:
		return []*jsonschema.Schema{ofTypes("boolean"), oneOfWords(booleans)}
	case t.Kind() == reflect.Int || t.Kind() == reflect.Float64:
		text.Minimum, text.Maximum = bound(f.Min), bound(f.Max)
	}
	return []*jsonschema.Schema{text}
}

func bound(text string) *float64 {
	if x, err := strconv.ParseFloat(text, 64); err == nil {
		return &x
	}
	return nil
}

func (w schemaWriter) section(t reflect.Type) *jsonschema.Schema {
	properties := map[string]*jsonschema.Schema{}
	declare := func(owner string, decls []param.Decl) {
		for _, d := range decls {
			if properties[d.Name] == nil {
				properties[d.Name] = &jsonschema.Schema{AllOf: []*jsonschema.Schema{w.value(schema.Field{Type: reflect.TypeFor[[]string]()})}}
			}
			properties[d.Name].Description += owner + ": " + d.Help + "\n"
		}
	}
	switch kindKey(t) {
	case "family":
		for _, family := range w.study.Registry.Families {
			declare(family.Name, family.Params)
		}
	case "pattern":
		for _, pattern := range w.study.Registry.Patterns {
			declare(pattern.Name, pattern.Params)
		}
	}
	for _, f := range schema.Fields(t) {
		key := &jsonschema.Schema{Description: f.Help, AllOf: []*jsonschema.Schema{w.value(f)}}
		if f.Default != "" {
			key.Description = strings.TrimPrefix(key.Description+"; by default "+f.Default, "; ")
		}
		properties[f.Name] = key
	}
	return closed(properties)
}
