package spaces

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/netdse/netdse/spaces/internal/document"
)

// Text returns the design as a study file.
func (d *Design) Text() string {
	data, _ := json.Marshal(d) // a design holds nothing that JSON refuses
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return document.Format(nextNode(decoder), func(n *document.Node) string { return n.Text })
}

// nextNode reads the next value of a JSON text. It is far quicker than the YAML parser, which counts in a report of
// thousands of designs.
func nextNode(decoder *json.Decoder) *document.Node {
	token, _ := decoder.Token()
	n := &document.Node{Kind: document.List}
	switch token {
	case nil:
		return &document.Node{}
	case json.Delim('{'):
		n.Kind = document.Map
		for decoder.More() {
			key := nextNode(decoder).Text
			n.Entries = append(n.Entries, document.Entry{Key: key, Value: nextNode(decoder)})
		}
	case json.Delim('['):
		for decoder.More() {
			n.Items = append(n.Items, nextNode(decoder))
		}
	default:
		return &document.Node{Kind: document.Scalar, Text: fmt.Sprint(token)}
	}
	_, _ = decoder.Token() // the closing bracket
	return n
}
