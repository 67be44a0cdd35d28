package trace

import (
	"errors"
	"math"
	"strconv"

	"google.golang.org/protobuf/encoding/protowire"
)

// The types of a Chakra node.
const (
	invalidNode = iota
	metadataNode
	loadNode
	storeNode
	computeNode
	sendNode
	receiveNode
	collectiveNode
)

// node is what matters of a Node message of Chakra's schema (et_def.proto, from version 0.0.4). Its slices are
// valid until the next is decoded.
type node struct {
	id, kind, micros  uint64
	name, inputs      []byte
	control, data     []uint64
	onHost, stream    attribute
	collective, group attribute
	size, tag         attribute
	src, dst          attribute
	flops, tensor     attribute
	dimensions        attribute
}

// attribute is the value of an Attribute message, as it was written.
type attribute struct {
	field  protowire.Number // 0 if there is no value
	number uint64
	bytes  []byte
}

// The fields of a Node.
const (
	idField         = 1
	nameField       = 2
	typeField       = 3
	ctrlDepsField   = 4
	dataDepsField   = 5
	durationField   = 7
	inputsField     = 8
	attributesField = 10
	// Only the layouts from before version 0.0.4 have fields beyond attributesField, up to lastOldField.
	lastOldField = 20
)

// attributeNameField is the field of an Attribute that names it.
const attributeNameField = 1

// The fields of an Attribute that hold a value. Each list's number is one above that of its scalar.
const (
	doubleField   = 3
	floatField    = 5
	uint64Field   = 13
	sint32Field   = 15
	sint64Field   = 17
	fixed64Field  = 21
	sfixed32Field = 23
	stringField   = 29
	bytesField    = 31
)

var (
	errNotChakra = errors.New("it is not a Chakra node: the file is damaged, or no Chakra trace")
	errOldLayout = errors.New("it has a layout from before Chakra 0.0.4 (October 2023), as .eg files have, " +
		"which netdse does not read; convert the workload again with a present Chakra")
)

// isHeader tells a GlobalMetadata, which has only two fields and no number, from a Node.
func isHeader(record []byte) bool {
	var f field
	var ok bool
	for len(record) > 0 {
		record, ok = f.take(record)
		if !ok || f.id > 2 || f.wire != protowire.BytesType {
			return false
		}
	}
	return true
}

func (n *node) decode(record []byte) error {
	*n = node{control: n.control[:0], data: n.data[:0]}
	var f field
	var ok, old bool
	for len(record) > 0 {
		if record, ok = f.take(record); !ok {
			return errNotChakra
		}
		switch f.id {
		case idField:
			n.id = f.number
			ok = f.wire == protowire.VarintType
		case nameField:
			n.name = f.bytes
			ok = f.wire == protowire.BytesType
		case typeField:
			n.kind = f.number
			ok = f.wire == protowire.VarintType
		case ctrlDepsField:
			n.control, ok = f.appendTo(n.control)
		case dataDepsField:
			n.data, ok = f.appendTo(n.data)
		case durationField:
			n.micros = f.number
			old = old || f.wire != protowire.VarintType
		case inputsField:
			n.inputs = f.bytes
		case attributesField:
			ok = n.decodeAttribute(f.bytes)
		default:
			old = old || f.id > attributesField && f.id <= lastOldField
		}
		if !ok {
			return errNotChakra
		}
	}
	switch {
	case old && n.kind == invalidNode:
		return errNotChakra
	case old:
		return errOldLayout
	}
	return nil
}

// decodeAttribute keeps an Attribute message if it is one that matters, and reports whether it is well formed.
func (n *node) decodeAttribute(message []byte) (ok bool) {
	var f field
	var name []byte
	var value attribute
	for len(message) > 0 {
		if message, ok = f.take(message); !ok {
			return false
		}
		if f.id == attributeNameField {
			name = f.bytes
		} else if f.id >= doubleField {
			value = attribute{field: f.id, number: f.number, bytes: f.bytes}
		}
	}
	switch string(name) {
	case "is_cpu_op":
		n.onHost = value
	case "stream":
		n.stream = value
	case "comm_type":
		n.collective = value
	case "pg_name":
		n.group = value
	case "comm_group":
		if !n.group.given() {
			n.group = value
		}
	case "comm_size":
		n.size = value
	case "comm_tag":
		n.tag = value
	case "comm_src":
		n.src = value
	case "comm_dst":
		n.dst = value
	case "num_ops":
		n.flops = value
	case "tensor_size":
		n.tensor = value
	case "involved_dim":
		n.dimensions = value
	}
	return true
}

func (a attribute) given() bool { return a.field != 0 }

// isList also holds for an absent attribute, which is an empty list.
func (a attribute) isList() bool { return a.field%2 == 0 }

// value returns the attribute as a number, whichever type it has: 0 if it is absent, and NaN if it is no number.
func (a attribute) value() float64 {
	switch a.field {
	case 0:
		return 0
	case doubleField:
		return math.Float64frombits(a.number)
	case floatField:
		return float64(math.Float32frombits(uint32(a.number)))
	case uint64Field, fixed64Field:
		return float64(a.number)
	case sint32Field, sint64Field:
		return float64(protowire.DecodeZigZag(a.number))
	case sfixed32Field:
		return float64(int32(a.number))
	case stringField:
		if x, err := strconv.ParseFloat(string(a.bytes), 64); err == nil {
			return x
		}
	}
	if a.isList() || a.field >= stringField {
		return math.NaN()
	}
	return float64(int64(a.number))
}

func (a attribute) text() string {
	if a.field == 0 || a.field == stringField || a.field == bytesField {
		return string(a.bytes)
	}
	return strconv.FormatFloat(a.value(), 'f', -1, 64)
}

// zeros returns a bit for each of the first items of a list that is zero or false.
func (a attribute) zeros() (bits uint16, ok bool) {
	var f field
	var room [16]uint64
	list := room[:0]
	for message := a.bytes; len(message) > 0; {
		message, ok = f.take(message)
		if ok {
			list, ok = f.appendTo(list)
		}
		if !ok {
			return 0, false
		}
	}
	for i, item := range list[:min(len(list), len(room))] {
		if item == 0 {
			bits |= 1 << i
		}
	}
	return bits, a.isList()
}
