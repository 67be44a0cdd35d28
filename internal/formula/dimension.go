package formula

import (
	"fmt"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"github.com/netdse/netdse/internal/input"
)

// dimension is what is known of the unit of a part of a formula.
type dimension struct {
	// unit is that of a Quantity, or mixed.
	unit string
	// bare marks a number without a unit, which takes that of whatever it meets.
	bare bool
	// stated says that a unit was written in this part. Parts without any are not checked: their author does the
	// converting.
	stated bool
}

// mixed is the unit of a product or a quotient that no metric and no key has.
const mixed = "mixed"

var nouns = map[string]string{
	"": "a plain number or a percentage", "ns": "a time", "B": "a size", "Gbps": "a rate", "W": "a power",
	"J": "an energy", "pJ/bit": "an energy per bit", "USD": "a price",
	mixed: "a product or a quotient of different units",
}

// HasUnits reports whether a quantity stands in the formula, percentages aside.
func (f *Formula) HasUnits() bool { return statedUnit().MatchString(f.source) }

var statedUnit = input.Pattern(quantityCall + `\([^,]*, "[^"]`)

// Unit checks that each quantity in the formula meets only values of its own kind. It returns the unit of the result if
// those quantities decide it. unitOf gives the unit of a name as a Quantity has it, or "Gb/s"; any other is a plain
// number.
func (f *Formula) Unit(unitOf func(name string) string) (string, error) {
	if !strings.Contains(f.source, quantityCall) {
		return "", nil
	}
	tree, err := parser.Parse(f.source)
	if err != nil {
		return "", err
	}
	c := unitChecker{unitOf: unitOf}
	result := c.of(tree.Node)
	if result.stated && result.unit == mixed {
		c.err = fmt.Errorf("it gives %s; write it with plain numbers", nouns[mixed])
	}
	switch {
	case c.err != nil:
		return "", fmt.Errorf("in %s, %w", input.Quote(f.Text), c.err)
	case !result.stated:
		return "", nil
	}
	return result.unit, nil
}

// unitChecker works out the unit of each part of a formula, and keeps the first disagreement.
type unitChecker struct {
	unitOf func(name string) string
	err    error
}

func (c *unitChecker) of(node ast.Node) dimension {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		return c.named(n.Value)
	case *ast.MemberNode:
		if _, dotted := n.Property.(*ast.StringNode); dotted {
			return c.named(n.String())
		}
		return c.of(n.Node)
	case *ast.CallNode:
		if q, ok := quantityOf(n, n.Callee.String()); ok {
			return dimension{unit: q.Unit, stated: true}
		}
		return c.ofPlainNumber(n.Arguments)
	case *ast.BuiltinNode:
		switch n.Name {
		case "len":
			return dimension{}
		case "log2":
			return c.ofPlainNumber(n.Arguments)
		}
		return c.alike(n.Arguments...)
	case *ast.UnaryNode:
		return c.of(n.Node)
	case *ast.ArrayNode:
		return c.alike(n.Nodes...)
	case *ast.ConditionalNode:
		c.of(n.Cond)
		return c.alike(n.Exp1, n.Exp2)
	case *ast.BinaryNode:
		return c.binary(n)
	}
	return dimension{bare: true}
}

// ofPlainNumber returns the unit of a function, such as a root, that keeps no unit of its argument.
func (c *unitChecker) ofPlainNumber(arguments []ast.Node) dimension {
	argument := c.alike(arguments...)
	if argument.unit != "" {
		argument.unit = mixed
	}
	return argument
}

func (c *unitChecker) named(name string) dimension {
	unit := strings.Replace(c.unitOf(name), "Gb/s", "Gbps", 1)
	if nouns[unit] == "" {
		unit = ""
	}
	return dimension{unit: unit}
}

func (c *unitChecker) binary(n *ast.BinaryNode) dimension {
	switch n.Operator {
	case "+", "-", "%", "..", "??":
		return c.alike(n.Left, n.Right)
	case "*", "/", "^", "**":
		return product(n.Operator, c.of(n.Left), c.of(n.Right))
	case "&&", "||", "and", "or":
		c.of(n.Left)
		c.of(n.Right)
	default:
		c.alike(n.Left, n.Right)
	}
	return dimension{bare: true}
}

func product(operator string, left, right dimension) dimension {
	result := dimension{unit: mixed, bare: left.bare && right.bare, stated: left.stated || right.stated}
	switch {
	case left.unit == "" && right.unit == "", operator == "/" && left.unit == right.unit && left.unit != mixed:
		result.unit = ""
		// A percentage of a bare number is as bare.
		result.bare = result.bare || left.bare && right.stated || right.bare && left.stated
	case right.unit == "" && (operator == "*" || operator == "/"):
		result.unit = left.unit
	case left.unit == "" && operator == "*":
		result.unit = right.unit
	}
	return result
}

// alike returns the unit of values that must all have the same.
func (c *unitChecker) alike(nodes ...ast.Node) dimension {
	all := dimension{bare: true}
	for _, node := range nodes {
		next := c.of(node)
		stated := all.stated || next.stated
		switch {
		case all.bare:
			all = next
		case !next.bare && stated && (next.unit != all.unit || next.unit == mixed) && c.err == nil:
			c.err = fmt.Errorf("the units do not agree: %s meets %s", nouns[all.unit], nouns[next.unit])
		}
		all.stated = stated
	}
	return all
}
