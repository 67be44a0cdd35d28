package formula

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"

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
	"mW": watts(1e-3), "W": watts(1), "kW": watts(1e3), "MW": watts(1e6),
	"uJ": joules(1e-6), "µJ": joules(1e-6), "mJ": joules(1e-3), "J": joules(1), "kJ": joules(1e3), "MJ": joules(1e6),
	"Wh": joules(3.6e3), "kWh": joules(3.6e6), "MWh": joules(3.6e9),
	"pJ/bit": {Value: 1, Unit: "pJ/bit"}, "nJ/bit": {Value: 1e3, Unit: "pJ/bit"},
	"USD": {Value: 1, Unit: "USD"}, "usd": {Value: 1, Unit: "USD"},
}

func watts(count float64) Quantity { return Quantity{Value: count, Unit: "W"} }

func joules(count float64) Quantity { return Quantity{Value: count, Unit: "J"} }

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
		out.WriteString(text[copied:at[0]])
		fmt.Fprintf(&out, "%s(%s, %q)", quantityCall, strconv.FormatFloat(q.Value, 'e', -1, 64), q.Unit)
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
		return Quantity{Value: value * one.Value, Unit: one.Unit}, nil
	}
	q, err := ParseQuantity(number + " " + suffix)
	if err != nil && q.Unit == "" {
		return q, fmt.Errorf("%s is no unit; write a number such as 15e6, or a quantity such as 2us, 32KiB, 400Gbps, "+
			"1%%, 5kW, 2kJ or 900USD",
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
	return Quantity{Value: value, Unit: name.Value}, true
}
