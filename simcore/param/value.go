package param

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// Value is the immutable value of one parameter. The zero Value is absent.
type Value struct {
	set    bool
	kind   Kind
	number float64
	ints   []int
	text   string
	file   *file // of a path
}

// Int returns a whole-number value.
func Int(n int) Value { return Value{set: true, kind: IntKind, number: float64(n)} }

// Float returns a number value.
func Float(x float64) Value { return Value{set: true, kind: FloatKind, number: x} }

// Ints returns a list value.
func Ints(list ...int) Value { return Value{set: true, kind: IntsKind, ints: slices.Clone(list)} }

// Text returns a text value.
func Text(s string) Value { return Value{set: true, kind: TextKind, text: s} }

// String writes the value as a study may spell it; an absent value is empty.
func (v Value) String() string {
	switch {
	case !v.set || v.kind == TextKind || v.kind == PathKind:
		return v.text
	case v.kind == IntsKind:
		parts := make([]string, len(v.ints))
		for i, n := range v.ints {
			parts[i] = strconv.Itoa(n)
		}
		return strings.Join(parts, "x")
	}
	return strconv.FormatFloat(v.number, 'f', -1, 64)
}

// MarshalJSON writes a number, a list or a string.
func (v Value) MarshalJSON() ([]byte, error) {
	switch v.kind {
	case TextKind, PathKind:
		return json.Marshal(v.text)
	case IntsKind:
		return json.Marshal(v.ints)
	default:
		return json.Marshal(v.number)
	}
}

// UnmarshalJSON reads what MarshalJSON writes.
func (v *Value) UnmarshalJSON(data []byte) error {
	switch {
	case bytes.HasPrefix(data, []byte(`"`)):
		*v = Text("")
		return json.Unmarshal(data, &v.text)
	case bytes.HasPrefix(data, []byte("[")):
		*v = Ints()
		return json.Unmarshal(data, &v.ints)
	}
	*v = Float(0)
	return json.Unmarshal(data, &v.number)
}

// Values maps parameter names to values. Each getter returns its zero value for an absent parameter.
type Values map[string]Value

// Has reports whether the parameter has a value.
func (vs Values) Has(name string) bool { return vs[name].set }

// Int returns a whole-number parameter.
func (vs Values) Int(name string) int { return int(vs[name].number) }

// Float returns a number parameter.
func (vs Values) Float(name string) float64 { return vs[name].number }

// Ints returns a copy of a list parameter.
func (vs Values) Ints(name string) []int { return slices.Clone(vs[name].ints) }

// Text returns a parameter as text.
func (vs Values) Text(name string) string { return vs[name].String() }
