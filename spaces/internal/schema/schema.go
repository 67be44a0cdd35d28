// Package schema reads the keys of the study file from the tags of the structs that hold them.
package schema

import (
	"reflect"
	"strings"
	"sync"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/param"
)

// Field is one key of a section.
type Field struct {
	Name  string
	Index []int
	Type  reflect.Type
	// Default, Min and Max are written as a study would write them; each may be empty.
	Default, Min, Max string
	// Options lists the key's values. In its place, Words may name a list that is kept elsewhere, such as "families".
	Options  []string
	Words    string
	Required bool
	// Shorthand marks the key that a plain value stands for when it is given in place of the section.
	Shorthand bool
	Help      string
}

// Section is the keys of a struct.
type Section struct {
	Fields []Field
	// Params is the index of its field of type param.Values, or nil. That field holds the keys which the section's
	// family, pattern or the like declares, and it stands after the first BeforeParams of Fields.
	Params       []int
	BeforeParams int
	// Kinds lists the keys that may name that family or pattern: those with Words. It is empty without Params.
	Kinds []Field
}

// sections holds a *Section for each struct type, since every design of a space reads the same few.
var sections sync.Map

// SectionOf returns the keys of a struct or a pointer to one, with those of embedded structs. For any other type, or
// nil, it returns the zero Section.
func SectionOf(t reflect.Type) Section {
	t = Deref(t)
	if t == nil || t.Kind() != reflect.Struct {
		return Section{}
	}
	known, ok := sections.Load(t)
	if !ok {
		known, _ = sections.LoadOrStore(t, newSection(t))
	}
	return *known.(*Section)
}

func newSection(t reflect.Type) *Section {
	s := new(Section)
	for _, f := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		switch {
		case f.Type == reflect.TypeFor[param.Values]():
			s.Params = f.Index
			s.BeforeParams = len(s.Fields)
		case name != "" && name != "-":
			s.Fields = append(s.Fields, newField(name, f))
		}
	}
	for _, f := range s.Fields {
		if f.Words != "" && s.Params != nil {
			s.Kinds = append(s.Kinds, f)
		}
	}
	return s
}

func newField(name string, f reflect.StructField) Field {
	return Field{
		Name:      name,
		Index:     f.Index,
		Type:      f.Type,
		Default:   f.Tag.Get("default"),
		Min:       f.Tag.Get("min"),
		Max:       f.Tag.Get("max"),
		Options:   strings.FieldsFunc(f.Tag.Get("options"), func(r rune) bool { return r == ',' }),
		Words:     f.Tag.Get("words"),
		Required:  f.Tag.Get("required") != "",
		Shorthand: f.Tag.Get("shorthand") != "",
		Help:      f.Tag.Get("help"),
	}
}

// Fields returns the Fields of SectionOf.
func Fields(t reflect.Type) []Field { return SectionOf(t).Fields }

// Deref returns the type that a pointer type points to, and any other type, or nil, as it is.
func Deref(t reflect.Type) reflect.Type {
	if t != nil && t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// Child returns the field under a key or an index of a type. Its Type is nil if there is none.
func Child(t reflect.Type, key string) Field {
	t = Deref(t)
	if t != nil && (t.Kind() == reflect.Map || t.Kind() == reflect.Slice) {
		return Field{Name: key, Type: t.Elem()}
	}
	for _, f := range Fields(t) {
		if Same(f.Name, key) {
			return f
		}
	}
	return Field{}
}

// Shorthand returns the name of a section's shorthand key, or "".
func Shorthand(t reflect.Type) string {
	for _, f := range Fields(t) {
		if f.Shorthand {
			return f.Name
		}
	}
	return ""
}

// Same reports whether two spellings are of one key.
func Same(a, b string) bool {
	return a == b || len(a) == len(b) && input.Fold(a) == input.Fold(b)
}
