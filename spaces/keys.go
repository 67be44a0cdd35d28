package spaces

import (
	"reflect"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/spaces/internal/schema"
)

// Key describes one key of the study file.
type Key struct {
	// Path joins the keys above it with dots; NAME stands for any key of a mapping, and 0 for any index.
	Path string
	// Default, Min and Max are written as a study would write them; each may be empty.
	Default, Min, Max string
	Options           []string
	Help              string
}

// Keys lists the keys of the study file, without those that families and patterns declare.
func Keys() []Key {
	listed := map[reflect.Type]bool{designType: true}
	var keys []Key
	var add func(t reflect.Type, prefix string)
	add = func(t reflect.Type, prefix string) {
		t = schema.Deref(t)
		switch t.Kind() {
		case reflect.Map:
			add(t.Elem(), prefix+"NAME.")
		case reflect.Slice:
			add(t.Elem(), prefix+"0.")
		}
		if listed[t] {
			return
		}
		listed[t] = schema.Fields(t) != nil
		for _, f := range schema.Fields(t) {
			if f.Help != "" {
				keys = append(keys, Key{Path: prefix + f.Name, Default: f.Default, Min: f.Min, Max: f.Max, Options: f.Options, Help: f.Help})
			}
			if prefix+f.Name != "link.tiers.NAME.power" && f.Name != "jobs" { // their keys are listed under power and workload
				add(f.Type, prefix+f.Name+".")
			}
		}
	}
	add(studyType, "")
	return keys
}

// Word returns a value of the key at a dotted path as designs spell it, given any spelling or alias that a study may use.
// If the key takes any text, that is returned as it is.
func (s *Study) Word(path, text string) (string, error) {
	f := fieldAt(path)
	words := s.words(f)
	switch {
	case words == nil:
		return text, nil
	case len(f.Options) > 0:
	case f.Name == "family":
		family, err := s.Registry.Family(text)
		return family.Name, err
	case f.Name == "pattern":
		pattern, err := s.Registry.Pattern(text)
		return pattern.Name, err
	case f.Name == "algorithm":
		return s.canonicalWord(text, f)
	}
	i, err := input.Match("value of "+path, text, words)
	return words[i], err
}

func fieldAt(path string) schema.Field {
	f := schema.Field{Type: designType}
	for key := range strings.SplitSeq(path, ".") {
		f = schema.Child(f.Type, key)
	}
	return f
}

// DeclaredKeys lists the keys that a registry's applications and routing algorithms add to Keys.
func DeclaredKeys(simcore.Registry) []Key { return nil }
