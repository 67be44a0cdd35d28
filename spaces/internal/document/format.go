package document

import (
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

var plainWord = input.Pattern(`^[A-Za-z0-9/][\w./+-]*$`)

// Format writes a parsed tree as YAML. The function gives the text of each scalar.
func Format(root *Node, text func(*Node) string) string {
	var b strings.Builder
	for _, e := range root.Entries {
		b.WriteString(word(e.Key) + ": " + flow(e.Value, text, "\n  ") + "\n")
	}
	return b.String()
}

func word(text string) string {
	if plainWord().MatchString(text) && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}

// flow writes a node in brackets. Where that is too wide for a line, each part starts with the given line break.
func flow(n *Node, text func(*Node) string, newline string) string {
	const width = 100
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, flow(item, text, newline+"  "))
	}
	for _, e := range n.Entries {
		parts = append(parts, word(e.Key)+": "+flow(e.Value, text, newline+"  "))
	}
	inside := strings.Join(parts, ", ")
	if len(inside) > width {
		inside = newline + strings.Join(parts, ","+newline)
	}
	switch n.Kind {
	case Scalar:
		return word(text(n))
	case List:
		return "[" + inside + "]"
	case Map:
		return "{" + inside + "}"
	default:
		return "null"
	}
}
