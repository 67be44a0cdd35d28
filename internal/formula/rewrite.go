package formula

import (
	"errors"
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/netdse/netdse/internal/input"
)

// A formula may call these of the library's functions, and those of ownFunctions.
var (
	libraryFunctions = []string{"min", "max", "abs", "ceil", "floor", "round", "int", "len", "log2"}
	functionNames    = slices.Concat(libraryFunctions, slices.Sorted(maps.Keys(ownFunctions)))
)

// rewriter turns dotted names into calls of Value, and comparisons into calls of Compare. It sees children first.
type rewriter struct {
	spelling Spelling // nil leaves words as they are
	err      error
}

func call(function, first string, rest ...ast.Node) ast.Node {
	return &ast.CallNode{
		Callee:    &ast.IdentifierNode{Value: function},
		Arguments: append([]ast.Node{&ast.StringNode{Value: first}}, rest...),
	}
}

// nameOf returns the name that a rewritten node reads, or "".
func nameOf(node ast.Node) string {
	if c, ok := node.(*ast.CallNode); ok {
		if callee, ok := c.Callee.(*ast.IdentifierNode); ok && callee.Value == "Value" {
			return c.Arguments[0].(*ast.StringNode).Value
		}
	}
	return ""
}

// Visit rewrites one node.
func (r *rewriter) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.IdentifierNode:
		*node = call("Value", n.Value)
	case *ast.MemberNode:
		if key, ok := n.Property.(*ast.StringNode); ok && nameOf(n.Node) != "" {
			*node = call("Value", nameOf(n.Node)+"."+key.Value)
		}
	case *ast.CallNode:
		name := nameOf(n.Callee)
		if q, ok := quantityOf(n, name); ok {
			*node = &ast.FloatNode{Value: q.Value}
			return
		}
		if ownFunctions[name] == nil {
			r.err = input.Unknown("function", name, functionNames)
		} else if len(n.Arguments) != 1 {
			r.err = errors.New(name + " takes one number")
		}
		*node = call("Math", name, n.Arguments...)
	case *ast.BuiltinNode:
		if !slices.Contains(functionNames, n.Name) {
			r.err = input.Unknown("function", n.Name, functionNames)
		}
	case *ast.BinaryNode:
		r.respell(n.Left, n.Right)
		r.respell(n.Right, n.Left)
		if comparisons[n.Operator] != nil {
			*node = call("Compare", n.Operator, n.Left, n.Right)
		} else if n.Operator == "%" {
			*node = call("Math", n.Operator, n.Left, n.Right)
		}
	}
}

// respell gives the words that a name is compared with their proper spelling.
func (r *rewriter) respell(name, other ast.Node) {
	switch other := other.(type) {
	case *ast.StringNode:
		if nameOf(name) != "" && r.spelling != nil && r.err == nil {
			other.Value, r.err = r.spelling(nameOf(name), other.Value)
		}
	case *ast.ArrayNode:
		for _, item := range other.Nodes {
			r.respell(name, item)
		}
	}
}

// nameCollector fills in a formula's Names.
type nameCollector struct{ formula *Formula }

// Visit notes the name that a node reads.
func (c nameCollector) Visit(node *ast.Node) {
	if name := nameOf(*node); name != "" && !slices.Contains(c.formula.Names, name) {
		c.formula.Names = append(c.formula.Names, name)
	}
}
