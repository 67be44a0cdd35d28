// Package param declares the parameters of topology families and traffic patterns. Validation, listings and
// "choose: all" are all driven from these declarations.
package param

// Kind is the type of a parameter's value.
type Kind uint8

// The kinds of value.
const (
	IntKind   Kind = iota // a whole number
	FloatKind             // a number or a percentage
	IntsKind              // a list of whole numbers: [8, 8], "8x8" or a single number
	TextKind              // a word or a phrase
	PathKind              // the path of a file, relative to the study's; see Read
)

// Decl declares one parameter.
type Decl struct {
	Name string
	Kind Kind
	// Help is one line that says what the parameter is and, if it has no default, how it is fitted.
	Help string
	// Default is used when the study is silent. Left zero, the parameter stays absent from Values.
	Default Value
	// Min and Max bound a number, or each number of a list. Max 0 means no upper bound.
	Min, Max float64
	// Options lists the valid values of a TextKind parameter. Empty means any text.
	Options []string
	// Check, if set, rejects a value that is wrong whatever the other parameters are.
	Check func(Value) error
	// All, if set, lists the values that "choose: all" stands for, given the parameters named in Needs.
	All   func(Values) ([]Value, error)
	Needs []string
}

// WithDefaults returns a copy of values in which the declared defaults fill the gaps.
func WithDefaults(decls []Decl, values Values) Values {
	filled := Values{}
	for _, d := range decls {
		if values.Has(d.Name) {
			filled[d.Name] = values[d.Name]
		} else if d.Default.set {
			filled[d.Name] = d.Default
		}
	}
	return filled
}
