package document

import (
	"errors"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/netdse/netdse/internal/input"
)

// Parse reads YAML or JSON, as input.Read returns it. An empty text gives a Null node. An error is bad input.
func Parse(text, source string) (*Node, error) {
	return (&reader{source: source}).parse(text)
}

func (r *reader) parse(text string) (*Node, error) {
	whole := input.Place{Source: r.source}
	text, r.layout = respace(text)
	if writtenValues(text) > MaxValues {
		return nil, tooMany(whole)
	}
	tokens := lexer.Tokenize(text)
	if err := r.checkTokens(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0)
	if placed, ok := errors.AsType[yaml.Error](err); ok && placed.GetToken() != nil {
		at := placed.GetToken().Position
		return nil, r.place(at).Errorf("this is not valid YAML: %s%s", placed.GetMessage(), hint(text, at.Line))
	}
	if err != nil {
		return nil, whole.Errorf("this is not valid YAML: %w", err)
	}
	r.anchors = map[string]ast.Node{}
	root := &Node{Place: whole}
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); doc.Body == nil || directive {
			continue
		}
		node, err := r.read(doc.Body, 0)
		if err != nil {
			return nil, err
		}
		if root.Kind == Null {
			root = node
		} else if node.Kind != Null {
			return nil, secondDocument(node.Place)
		}
	}
	return root, nil
}

// hint names the usual slips, of which the parser reports only the effect.
func hint(text string, number int) string {
	for line := range strings.Lines(text) {
		number--
		if number > 0 {
			continue
		}
		line = strings.TrimSpace(line)
		switch {
		case strings.HasPrefix(line, "//"), strings.HasPrefix(line, "/*"), strings.Contains(line, " // "):
			return "; a comment starts with #"
		case strings.HasPrefix(line, "```"):
			return "; remove the lines of ``` round the text"
		case keyWithoutSpace().MatchString(line):
			return "; write key: value, with a colon and a space"
		}
		break
	}
	return ""
}

var keyWithoutSpace = input.Pattern(`^[\w-]+(:\S|\s*=)`)

type reader struct {
	source string
	// isArgument says that the text is no file, so that it has no lines.
	isArgument bool
	layout     layout
	anchors    map[string]ast.Node
	nodes      int
}

func (r *reader) place(p *token.Position) input.Place {
	if r.isArgument {
		return input.Place{Source: r.source}
	}
	return input.Place{Source: r.source, Line: p.Line, Column: r.layout.column(p.Line, p.Column)}
}

func (r *reader) read(node ast.Node, depth int) (*Node, error) {
	place := r.place(node.GetToken().Position)
	r.nodes++
	if r.nodes > MaxValues {
		return nil, tooMany(place)
	}
	if depth > maxDepth {
		return nil, tooDeep(place)
	}
	switch n := node.(type) {
	case *ast.NullNode, *ast.CommentGroupNode:
		return &Node{Place: place}, nil
	case *ast.AnchorNode:
		value, err := r.read(n.Value, depth)
		r.anchors[n.Name.GetToken().Value] = n.Value
		return value, err
	case *ast.AliasNode:
		name := n.Value.GetToken().Value
		if r.anchors[name] == nil {
			return nil, place.Errorf("no anchor %s stands before this alias", input.Quote(name))
		}
		return r.read(r.anchors[name], depth+1)
	case *ast.TagNode:
		return nil, place.Errorf("YAML tags have no meaning here; put quotes round a value that starts with !")
	case *ast.MappingNode:
		return r.readMapping(place, n, depth)
	case *ast.SequenceNode:
		return r.readList(place, n, depth)
	case *ast.LiteralNode:
		return scalar(strings.TrimSpace(n.Value.Value), place), nil
	case ast.ScalarNode: // as it was typed: YAML would read 010 as eight, and 1.10 as 1.1
		return scalar(n.GetToken().Value, place), nil
	}
	return nil, place.Errorf("this kind of YAML value has no meaning here")
}

func scalar(text string, place input.Place) *Node {
	n := &Node{Kind: Scalar, Place: place, Text: input.PlainSpaces(text)}
	if n.Text != text {
		n.Verbatim = text
	}
	return n
}

// thousandsGroup matches what is left of a number such as 1,024 once its comma has been taken for a list's.
var thousandsGroup = input.Pattern(`^0\d\d\b`)

func (r *reader) readList(place input.Place, n *ast.SequenceNode, depth int) (*Node, error) {
	list := &Node{Kind: List, Place: place}
	for i, value := range n.Values {
		item, err := r.read(value, depth+1)
		if err != nil {
			return nil, err
		}
		if i > 0 && n.IsFlowStyle && strings.HasPrefix(item.Text, "0") && thousandsGroup().MatchString(item.Text) {
			return nil, item.Place.Errorf("inside [ ] a comma separates values; write %s%s without it",
				list.Items[i-1].Text, item.Text)
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func (r *reader) readMapping(place input.Place, n *ast.MappingNode, depth int) (*Node, error) {
	mapping := &Node{Kind: Map, Place: place}
	var merged []*Node
	given := map[string]bool{}
	add := func(e Entry) {
		given[input.Fold(e.Key)] = true
		mapping.Entries = append(mapping.Entries, e)
	}
	for _, pair := range n.Values {
		key, err := r.read(pair.Key, depth+1)
		if err != nil {
			return nil, err
		}
		value, err := r.read(pair.Value, depth+1)
		switch {
		case err != nil:
			return nil, err
		case pair.Key.IsMergeKey():
			merged = append(append(merged, value), value.Items...)
		case key.Kind != Scalar:
			return nil, key.Place.Errorf("a key must be a word")
		case value.Kind == Null && n.IsFlowStyle && key.Text != "" && key.Text[0] >= '0' && key.Text[0] <= '9':
			return nil, key.Place.Errorf("%s has no key: inside { } a comma ends a value, "+
				"so write a number without one, and a list in [ ]", input.Quote(key.Text))
		case given[input.Fold(key.Text)]:
			return nil, key.Place.Errorf("the key %s is given twice", input.Quote(key.Text))
		default:
			add(Entry{Key: key.Text, Place: key.Place, Value: value})
		}
	}
	if !n.IsFlowStyle && len(mapping.Entries) > 0 {
		mapping.Place = mapping.Entries[0].Place
	}
	for _, other := range merged {
		if other.Kind != Map && other.Kind != List {
			return nil, other.Place.Errorf("<< takes a mapping, not %s", other.Describe())
		}
		for _, entry := range other.Entries {
			if !given[input.Fold(entry.Key)] {
				add(entry)
			}
		}
	}
	return mapping, nil
}
