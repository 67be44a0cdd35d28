// Package formula evaluates the expressions of a study: computed values and constraints.
package formula

import (
	"errors"
	"fmt"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"
)

// Formula is a compiled expression. It is safe for concurrent use.
type Formula struct {
	// Text is the expression as it was written.
	Text string
	// Names lists the dotted names that it reads.
	Names []string

	// source is the text that was parsed, with calls in place of its quantities.
	source  string
	program *vm.Program
	// sides computes the two sides of a formula that is one comparison.
	sides *vm.Program
}

// Spelling returns the proper spelling of a quoted word that is compared with a name, or says why it can never be
// equal.
type Spelling func(name, word string) (string, error)

// Lookup returns the value of a name: a float64, a string, a bool or a list of them.
type Lookup func(name string) (any, error)

// Compile reads an expression.
func Compile(text string) (*Formula, error) {
	root, err := parse(text)
	if err != nil {
		return nil, err
	}
	return newFormula(text, root, nil)
}

// Conditions reads an expression as the conditions that it joins with &&, which may be only one. Each has the whole
// Text.
func Conditions(text string, spelling Spelling) (conditions []*Formula, _ error) {
	root, err := parse(text)
	if err != nil {
		return nil, err
	}
	for _, node := range conjuncts(root) {
		condition, err := newFormula(text, node, spelling)
		if err != nil {
			return nil, err
		}
		conditions = append(conditions, condition)
	}
	return conditions, nil
}

func conjuncts(node ast.Node) []ast.Node {
	if both, ok := node.(*ast.BinaryNode); ok && (both.Operator == "&&" || both.Operator == "and") {
		return append(conjuncts(both.Left), conjuncts(both.Right)...)
	}
	return []ast.Node{node}
}

func parse(text string) (ast.Node, error) {
	const longest = 2000
	if len(text) > longest {
		return nil, fmt.Errorf("the expression is longer than the limit of %d characters", longest)
	}
	source, err := withoutUnits(text)
	if err != nil {
		return nil, fmt.Errorf("cannot read the expression %q: %w", text, err)
	}
	tree, err := parser.Parse(source)
	if err != nil {
		return nil, explain(text, err)
	}
	return tree.Node, nil
}

func newFormula(text string, node ast.Node, spelling Spelling) (_ *Formula, err error) {
	f := &Formula{Text: text, source: node.String()}
	root, isBinary := node.(*ast.BinaryNode)
	r := &rewriter{spelling: spelling}
	ast.Walk(&node, r)
	if r.err != nil {
		return nil, r.err
	}
	ast.Walk(&node, nameCollector{formula: f})
	if f.program, err = compile(node); err != nil {
		return nil, explain(text, err)
	}
	if isBinary && comparisons[root.Operator] != nil {
		f.sides, err = compile(&ast.ArrayNode{Nodes: []ast.Node{root.Left, root.Right}})
	}
	return f, err
}

func compile(node ast.Node) (*vm.Program, error) {
	options := []expr.Option{expr.Env(environment{}), expr.DisableAllBuiltins()}
	for _, name := range libraryFunctions {
		options = append(options, expr.EnableBuiltin(name))
	}
	return expr.Compile(node.String(), options...)
}

func explain(text string, err error) error {
	var placed *file.Error
	if !errors.As(err, &placed) {
		return err
	}
	hint := ""
	switch {
	case strings.Contains(placed.Message, `Operator("=")`):
		hint = "; write == to compare"
	case strings.Contains(placed.Message, `Operator(",")`):
		hint = "; write a number without commas, such as 15e6, and join conditions with &&"
	}
	return fmt.Errorf("cannot read the expression %q: %s%s", text, placed.Message, hint)
}

// Eval returns the formula's value. An error from the lookup is returned as it is.
func (f *Formula) Eval(lookup Lookup) (any, error) { return f.run(f.program, lookup) }

func (f *Formula) run(program *vm.Program, lookup Lookup) (any, error) {
	var failed error
	value, err := expr.Run(program, environment{Value: func(name string) (value any, _ error) {
		value, failed = lookup(name)
		return value, failed
	}})
	var placed *file.Error
	switch {
	case failed != nil:
		return nil, failed
	case errors.As(err, &placed):
		return nil, fmt.Errorf("cannot evaluate %q: %s", f.Text, placed.Message)
	}
	return value, err
}

// Sides returns the two numbers that the formula compares, if it is a single comparison of numbers.
func (f *Formula) Sides(lookup Lookup) (left, right float64, ok bool) {
	if f.sides == nil {
		return 0, 0, false
	}
	value, err := f.run(f.sides, lookup)
	if err != nil {
		return 0, 0, false
	}
	sides := value.([]any)
	left, isLeft := Number(sides[0])
	right, isRight := Number(sides[1])
	return left, right, isLeft && isRight
}

// Number returns a value of a formula as a number, if it is one.
func Number(value any) (float64, bool) {
	if n, ok := value.(int); ok {
		return float64(n), true
	}
	x, ok := value.(float64)
	return x, ok
}
