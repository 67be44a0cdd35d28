package output

import (
	"strconv"

	"github.com/goccy/go-yaml"
)

// YAML returns a struct, whose fields have yaml tags, as a document in the style of the example studies. Each comment
// stands above the key whose path it has, such as "$.link".
func YAML(value any, comments map[string]string) (string, error) {
	above := yaml.CommentMap{}
	for path, comment := range comments {
		above[path] = []*yaml.Comment{yaml.HeadComment(" " + comment)}
	}
	text, err := yaml.MarshalWithOptions(value, yaml.IndentSequence(true), yaml.WithComment(above))
	return string(text), err
}

// Quoted is text of a user's, such as a name or a path. It is written between quotes and on one line, so that it is
// read back as it is, whatever it holds.
type Quoted string

// MarshalYAML writes the text between double quotes.
func (q Quoted) MarshalYAML() ([]byte, error) { return []byte(strconv.Quote(string(q))), nil }

// Decimal is a number that is written as people write it: without an exponent, and without a point if it is whole.
type Decimal float64

// String writes the number exactly.
func (d Decimal) String() string { return strconv.FormatFloat(float64(d), 'f', -1, 64) }

// MarshalYAML writes the number as String does.
func (d Decimal) MarshalYAML() ([]byte, error) { return []byte(d.String()), nil }

// OneLine writes an item of a list, or a value of a mapping, in braces or brackets on one line. A field of a struct
// gets the same from the option flow of its tag.
type OneLine[T any] struct{ Value T }

// MarshalYAML writes the value in YAML's flow style.
func (o OneLine[T]) MarshalYAML() ([]byte, error) {
	return yaml.MarshalWithOptions(o.Value, yaml.Flow(true))
}

// Mapping is a mapping that keeps its keys in the order in which they were added, with each value on one line.
type Mapping[T any] []mappingEntry[T]

type mappingEntry[T any] struct {
	key   string
	value T
}

// Add appends a key, which must be new.
func (m *Mapping[T]) Add(key string, value T) {
	*m = append(*m, mappingEntry[T]{key: key, value: value})
}

// MarshalYAML gives the encoder the entries in order.
func (m Mapping[T]) MarshalYAML() (any, error) {
	entries := make(yaml.MapSlice, len(m))
	for i, entry := range m {
		entries[i] = yaml.MapItem{Key: entry.key, Value: OneLine[T]{Value: entry.value}}
	}
	return entries, nil
}
