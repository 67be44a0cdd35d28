package testkit

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

// The types of a Node, as Chakra numbers them.
const (
	MetadataNode = iota + 1
	LoadNode
	StoreNode
	ComputeNode
	SendNode
	ReceiveNode
	CollectiveNode
)

// Node is a node of a Chakra trace.
type Node struct {
	ID, Type, Micros uint64
	Name, Inputs     string
	Control, Data    []uint64
	// Attributes holds what Attribute, Int and Text return.
	Attributes [][]byte
}

// Varint returns a protobuf field that holds a number.
func Varint(field protowire.Number, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), value)
}

// Nested returns a protobuf field that holds bytes.
func Nested(field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), value)
}

// Attribute returns an attribute whose value is the given field.
func Attribute(name string, value []byte) []byte {
	return Nested(10, append(Nested(1, []byte(name)), value...))
}

// Int returns an int64 attribute.
func Int(name string, value int) []byte { return Attribute(name, Varint(9, uint64(value))) }

// Text returns a string attribute.
func Text(name, value string) []byte { return Attribute(name, Nested(29, []byte(value))) }

// Collective returns a node of a collective, with Chakra's number for it.
func Collective(id uint64, kind, bytes int, more ...[]byte) Node {
	return Node{ID: id, Type: CollectiveNode, Attributes: append(more, Int("comm_type", kind), Int("comm_size", bytes))}
}

// After returns the node with data dependencies.
func (n Node) After(ids ...uint64) Node {
	n.Data = ids
	return n
}

// Record returns the node as it stands in a file.
func (n Node) Record() []byte {
	packed := func(ids []uint64) (list []byte) {
		for _, id := range ids {
			list = protowire.AppendVarint(list, id)
		}
		return list
	}
	return protowire.AppendBytes(nil, slices.Concat(
		Varint(1, n.ID),
		Nested(2, []byte(n.Name)),
		Varint(3, n.Type),
		Nested(4, packed(n.Control)),
		Nested(5, packed(n.Data)),
		Varint(7, n.Micros),
		Nested(8, Nested(1, []byte(n.Inputs))),
		slices.Concat(n.Attributes...),
	))
}

// Chakra returns one rank's file: a header and the nodes.
func Chakra(nodes ...Node) []byte {
	file := protowire.AppendBytes(nil, Nested(1, []byte("0.0.4")))
	for _, n := range nodes {
		file = append(file, n.Record()...)
	}
	return file
}

// ChakraFiles writes a file for each rank into a folder of the test's own, and returns their prefix.
func ChakraFiles(t testing.TB, ranks ...[]byte) string {
	t.Helper()
	prefix := filepath.Join(t.TempDir(), "job")
	for rank, file := range ranks {
		if err := os.WriteFile(fmt.Sprintf("%s.%d.et", prefix, rank), file, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return prefix
}

// Copies returns the same file for a number of ranks.
func Copies(ranks int, file []byte) [][]byte { return slices.Repeat([][]byte{file}, ranks) }

// Gzip compresses a file.
func Gzip(file []byte) []byte {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	Must(w.Write(file))
	Must(0, w.Close())
	return compressed.Bytes()
}
