package tree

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

// The limits of one file. Aliases count as what they expand to.
const (
	maxNodes = 500_000
	maxKeys  = 1000
	maxDepth = 64
)

// Parse reads YAML or JSON. An empty text gives a Null node.
func Parse(text, source string) (*Node, error) {
	return parse(text, func(p *token.Position) input.Place {
		return input.Place{Source: source, Line: p.Line, Column: p.Column}
	}, source)
}

func parse(text string, place func(*token.Position) input.Place, source string) (*Node, error) {
	r := reader{place: place, anchors: map[string]ast.Node{}}
	tokens := lexer.Tokenize(strings.ReplaceAll(text, "\r\n", "\n"))
	if err := r.checkDepth(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0)
	if placed := yaml.Error(nil); errors.As(err, &placed) && placed.GetToken() != nil {
		return nil, place(placed.GetToken().Position).Errorf("this is not valid YAML: %s", placed.GetMessage())
	} else if err != nil {
		return nil, input.Place{Source: source}.Errorf("this is not valid YAML: %w", err)
	}
	root := &Node{Place: input.Place{Source: source}}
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
			return nil, node.Place.Errorf("a second document starts here; a file holds one")
		}
	}
	return root, nil
}

type reader struct {
	place   func(*token.Position) input.Place
	anchors map[string]ast.Node
	nodes   int
}

// checkDepth comes before parsing, whose time and memory grow with the square of the depth.
func (r *reader) checkDepth(tokens token.Tokens) error {
	brackets, dashes := 0, 0
	for _, t := range tokens {
		if dashes++; t.Type != token.SequenceEntryType {
			dashes = 0
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		}
		if brackets+dashes > maxDepth {
			return tooDeep(r.place(t.Position))
		}
	}
	return nil
}

func tooDeep(place input.Place) error {
	return place.Errorf("values are nested deeper than the limit of %d levels", maxDepth)
}

func (r *reader) read(node ast.Node, depth int) (*Node, error) {
	place := r.place(node.GetToken().Position)
	if r.nodes++; r.nodes > maxNodes {
		return nil, place.Errorf("the file holds more than the limit of %d values, with its aliases expanded", maxNodes)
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
		return &Node{Kind: Scalar, Place: place, Text: strings.TrimSpace(n.Value.Value)}, nil
	case ast.ScalarNode: // as it was typed: YAML would read 010 as eight, and 1.10 as 1.1
		return &Node{Kind: Scalar, Place: place, Text: n.GetToken().Value}, nil
	}
	return nil, place.Errorf("this kind of YAML value has no meaning here")
}

var thousandsGroup = input.Pattern(`^0\d\d\b`)

func (r *reader) readList(place input.Place, n *ast.SequenceNode, depth int) (*Node, error) {
	list := &Node{Kind: List, Place: place}
	for i, value := range n.Values {
		item, err := r.read(value, depth+1)
		if err != nil {
			return nil, err
		}
		if i > 0 && n.IsFlowStyle && strings.HasPrefix(item.Text, "0") && thousandsGroup().MatchString(item.Text) {
			return nil, item.Place.Errorf("inside [ ] a comma separates values; write %s%s without it", list.Items[i-1].Text, item.Text)
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func (r *reader) readMapping(place input.Place, n *ast.MappingNode, depth int) (*Node, error) {
	if len(n.Values) > maxKeys {
		return nil, place.Errorf("a mapping has more than the limit of %d keys", maxKeys)
	}
	mapping := &Node{Kind: Map, Place: place}
	var merged []*Node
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
			return nil, key.Place.Errorf("%s has no key: inside { } a comma ends a value, so write a number without one, and a list in [ ]", input.Quote(key.Text))
		case mapping.index(key.Text) >= 0:
			return nil, key.Place.Errorf("the key %s is given twice", input.Quote(key.Text))
		default:
			mapping.Entries = append(mapping.Entries, Entry{key.Text, key.Place, value})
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
			if mapping.index(entry.Key) < 0 {
				mapping.Entries = append(mapping.Entries, entry)
			}
		}
	}
	return mapping, nil
}
