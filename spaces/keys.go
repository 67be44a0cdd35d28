package spaces

import (
	"reflect"
	"slices"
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

// Keys lists the keys of the study file, without those that the entries of a registry declare.
func Keys() (keys []Key) {
	eachKey(func(prefix string, f schema.Field) {
		key := Key{Path: prefix + f.Name, Default: f.Default, Min: f.Min, Max: f.Max, Options: f.Options, Help: f.Help}
		if list := vocabularies[f.Words]; list.closed {
			key.Options = namesOfEntries(list.entries(simcore.Builtin()))
		}
		if key.Help != "" {
			keys = append(keys, key)
		}
	})
	return keys
}

// DeclaredKeys lists the keys that a registry's applications and routing algorithms add to Keys. A key that several
// declare is listed once, as the first declares it.
func DeclaredKeys(registry simcore.Registry) (keys []Key) {
	study := &Study{Registry: registry}
	eachKey(func(prefix string, kind schema.Field) {
		for _, e := range study.entriesFor(kind) {
			for _, decl := range e.claimed {
				key := Key{Path: prefix + decl.Name, Default: decl.Default.String(), Options: decl.Options, Help: decl.Help}
				key.Min, key.Max = decl.Range()
				if !slices.ContainsFunc(keys, func(listed Key) bool { return listed.Path == key.Path }) {
					keys = append(keys, key)
				}
			}
		}
	})
	return keys
}

// listedElsewhere holds the paths of sections whose keys are listed under power and under workload.
var listedElsewhere = []string{"link.tiers.NAME.power", "workload.jobs"}

// eachKey visits the fixed keys of a study, with the path of their section and a dot. A section that stands in several
// places is visited in the first.
func eachKey(visit func(prefix string, f schema.Field)) {
	visited := map[reflect.Type]bool{designType: true}
	var walk func(t reflect.Type, prefix string)
	walk = func(t reflect.Type, prefix string) {
		t = schema.Deref(t)
		switch t.Kind() {
		case reflect.Map:
			walk(t.Elem(), prefix+"NAME.")
		case reflect.Slice:
			walk(t.Elem(), prefix+"0.")
		}
		if visited[t] {
			return
		}
		visited[t] = schema.Fields(t) != nil
		for _, f := range schema.Fields(t) {
			visit(prefix, f)
			if !slices.Contains(listedElsewhere, prefix+f.Name) {
				walk(f.Type, prefix+f.Name+".")
			}
		}
	}
	walk(studyType, "")
}

// Word returns a value of the key at a dotted path as designs spell it, given any spelling or alias that a study may
// use. If the key takes any text, that is returned as it is.
func (s *Study) Word(path, text string) (string, error) {
	f := fieldAt(path)
	if f.Words != "" && !vocabularies[f.Words].closed {
		return s.canonicalWord(text, f)
	}
	words := s.words(f)
	if words == nil {
		return text, nil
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
