package formula

import (
	"fmt"
	"math"
	"strings"
)

// environment is what a rewritten formula calls.
type environment struct {
	Value func(name string) (any, error)
}

// comparisons decide from the sign of left minus right.
var comparisons = map[string]func(sign float64) bool{
	"==": func(s float64) bool { return s == 0 }, "!=": func(s float64) bool { return s != 0 },
	"<": func(s float64) bool { return s < 0 }, "<=": func(s float64) bool { return s <= 0 },
	">": func(s float64) bool { return s > 0 }, ">=": func(s float64) bool { return s >= 0 },
}

// Compare takes numbers as equal if only rounding can have parted them.
func (environment) Compare(operator string, left, right any) (bool, error) {
	const tolerance = 1e-9
	a, isLeft := Number(left)
	b, isRight := Number(right)
	switch {
	case isLeft && isRight:
		difference := a - b
		if math.Abs(difference) <= tolerance*min(math.Abs(a), math.Abs(b)) {
			difference = 0
		}
		return comparisons[operator](difference), nil
	case operator == "==" || operator == "!=":
		return strings.EqualFold(fmt.Sprint(left), fmt.Sprint(right)) == (operator == "=="), nil
	}
	return false, fmt.Errorf("%s compares numbers, not %v and %v", operator, left, right)
}

// Math applies the functions and operators that the library lacks for real numbers.
func (environment) Math(name string, operands ...any) (float64, error) {
	x := make([]float64, len(operands))
	for i, operand := range operands {
		var ok bool
		if x[i], ok = Number(operand); !ok {
			return 0, fmt.Errorf("%s needs numbers, not %v", name, operand)
		}
	}
	if name == "%" {
		return math.Mod(x[0], x[1]), nil
	}
	return ownFunctions[name](x[0]), nil
}

// ownFunctions are those that the library lacks.
var ownFunctions = map[string]func(float64) float64{"sqrt": math.Sqrt}
