package formula

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// quantityCall is the function whose calls stand for quantities, which the parser cannot read: 2us is (2000, "ns").
const quantityCall = "__quantity"

// token matches a quoted word, a name, or a number with the word or the % that follows it.
var token = input.Pattern(`"[^"]*"|'[^']*'|0[xXoObB][\da-fA-F_]+\b|[\pL_$][\pL\d_]*|` +
	`((?:\d[\d_]*\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)(?: *(%|\pL+(?:/(?:s|bit)\b)?))?`)

// noOperand matches what may follow a percentage. Before an operand, % is a remainder.
var noOperand = input.Pattern(`^\s*(?:$|[)\],<>=!&|*/?:+-]|(?:and|or|in|not)\b)`)

var operatorWords = []string{"and", "or", "in", "not", "matches", "contains", "startsWith", "endsWith"}

// metricUnits lists the units that only metrics have, each as a multiple of the one that formulas count in.
var metricUnits = map[string]Quantity{
	"mW": {1e-3, "W"}, "W": {1, "W"}, "kW": {1e3, "W"}, "MW": {1e6, "W"},
	"uJ": {1e-6, "J"}, "µJ": {1e-6, "J"}, "mJ": {1e-3, "J"}, "J": {1, "J"}, "kJ": {1e3, "J"}, "MJ": {1e6, "J"},
	"Wh": {3.6e3, "J"}, "kWh": {3.6e6, "J"}, "MWh": {3.6e9, "J"},
	"pJ/bit": {1, "pJ/bit"}, "nJ/bit": {1e3, "pJ/bit"}, "USD": {1, "USD"}, "usd": {1, "USD"},
}

// withoutUnits replaces each quantity in a text by a call of quantityCall.
func withoutUnits(text string) (string, error) {
	var out strings.Builder
	copied := 0
	for _, at := range token().FindAllStringSubmatchIndex(text, -1) {
		if at[4] < 0 {
			continue
		}
		number := text[at[2]:at[3]]
		suffix := text[at[4]:at[5]]
		if slices.Contains(operatorWords, suffix) || suffix == "%" && !noOperand().MatchString(text[at[1]:]) {
			continue
		}
		q, err := readQuantity(number, suffix)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&out, "%s%s(%s, %q)", text[copied:at[0]], quantityCall, strconv.FormatFloat(q.Value, 'e', -1, 64), q.Unit)
		copied = at[1]
	}
	return out.String() + text[copied:], nil
}

func readQuantity(number, suffix string) (Quantity, error) {
	value, _, err := unit.Split(number)
	if err != nil {
		return Quantity{}, err
	}
	if one, known := metricUnits[suffix]; known {
		return Quantity{value * one.Value, one.Unit}, nil
	}
	q, err := ParseQuantity(number + " " + suffix)
	if err != nil && q.Unit == "" {
		return q, fmt.Errorf("%s is no unit; write a number such as 15e6, or a quantity such as 2us, 32KiB, 400Gbps, 1%%, 5kW, 2kJ or 900USD",
			input.Quote(suffix))
	}
	return q, err
}

// quantityOf returns the quantity that a node stands for, given the name of the function that it calls.
func quantityOf(call *ast.CallNode, function string) (Quantity, bool) {
	if function != quantityCall || len(call.Arguments) != 2 {
		return Quantity{}, false
	}
	value, err := strconv.ParseFloat(call.Arguments[0].String(), 64)
	name, isWord := call.Arguments[1].(*ast.StringNode)
	if err != nil || !isWord {
		return Quantity{}, false
	}
	return Quantity{value, name.Value}, true
}

// dimension is what is known of the unit of a part of a formula.
type dimension struct {
	// unit is that of a Quantity, or mixed.
	unit string
	// bare marks a number without a unit, which takes that of whatever it meets.
	bare bool
	// stated says that a unit was written in this part. Parts without any are not checked: their author does the converting.
	stated bool
}

// mixed is the unit of a product or a quotient that no metric and no key has.
const mixed = "mixed"

var nouns = map[string]string{
	"": "a plain number or a percentage", "ns": "a time", "B": "a size", "Gbps": "a rate", "W": "a power", "J": "an energy",
	"pJ/bit": "an energy per bit", "USD": "a price", mixed: "a product or a quotient of different units",
}

// HasUnits reports whether a quantity stands in the formula, percentages aside.
func (f *Formula) HasUnits() bool { return statedUnit().MatchString(f.source) }

var statedUnit = input.Pattern(quantityCall + `\([^,]*, "[^"]`)

// Unit checks that each quantity in the formula meets only values of its own kind. It returns the unit of the result if
// those quantities decide it. unitOf gives the unit of a name as a Quantity has it, or "Gb/s"; any other is a plain number.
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
		argument := c.alike(n.Arguments...)
		if argument.unit != "" {
			argument.unit = mixed
		}
		return argument
	case *ast.BuiltinNode:
		if n.Name == "len" {
			return dimension{}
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
