// Package schema reads the keys of the study file from the tags of the structs that hold them.
package schema

import (
	"reflect"
	"strings"
	"sync"

	"github.com/netdse/netdse/internal/input"
)

// Field is one key of a section.
type Field struct {
	Name  string
	Index []int
	Type  reflect.Type
	// Default, Min and Max are written as a study would write them; each may be empty.
	Default, Min, Max string
	Options           []string
	Required          bool
	// Shorthand marks the key that a plain value stands for when it is given in place of the section.
	Shorthand bool
	Help      string
}

var cache sync.Map

// Fields returns the keys of a struct or a pointer to one, with those of embedded structs; nil for other types.
func Fields(t reflect.Type) []Field {
	t = Deref(t)
	if t == nil || t.Kind() != reflect.Struct {
		return nil
	}
	if fields, ok := cache.Load(t); ok {
		return fields.([]Field)
	}
	var fields []Field
	for _, f := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		fields = append(fields, Field{
			Name: name, Index: f.Index, Type: f.Type, Help: f.Tag.Get("help"),
			Default: f.Tag.Get("default"), Min: f.Tag.Get("min"), Max: f.Tag.Get("max"),
			Options:  strings.FieldsFunc(f.Tag.Get("options"), func(r rune) bool { return r == ',' }),
			Required: f.Tag.Get("required") != "", Shorthand: f.Tag.Get("shorthand") != "",
		})
	}
	cache.Store(t, fields)
	return fields
}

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
