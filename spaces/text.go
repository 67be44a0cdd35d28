package spaces

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/netdse/netdse/internal/tree"
)

// Text returns the design as a study file.
func (d *Design) Text() string {
	data, _ := json.Marshal(d) // a design holds nothing that JSON refuses
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return tree.Format(nextNode(decoder), func(n *tree.Node) string { return n.Text })
}

// nextNode is far quicker than the YAML parser, which counts in a report of thousands of designs.
func nextNode(decoder *json.Decoder) *tree.Node {
	token, _ := decoder.Token()
	n := &tree.Node{Kind: tree.List}
	switch token {
	case nil:
		return &tree.Node{}
	case json.Delim('{'):
		for n.Kind = tree.Map; decoder.More(); {
			key := nextNode(decoder).Text
			n.Entries = append(n.Entries, tree.Entry{Key: key, Value: nextNode(decoder)})
		}
	case json.Delim('['):
		for decoder.More() {
			n.Items = append(n.Items, nextNode(decoder))
		}
	default:
		return &tree.Node{Kind: tree.Scalar, Text: fmt.Sprint(token)}
	}
	_, _ = decoder.Token() // the closing bracket
	return n
}
