package trace

import "google.golang.org/protobuf/encoding/protowire"

// field is one field of a protobuf message.
type field struct {
	id     protowire.Number
	wire   protowire.Type
	number uint64
	bytes  []byte
}

// take reads the first field of a message and returns the rest; ok is false if the message is malformed.
func (f *field) take(message []byte) (rest []byte, ok bool) {
	var n int
	f.id, f.wire, n = protowire.ConsumeTag(message)
	if n < 0 {
		return nil, false
	}
	message = message[n:]
	f.number = 0
	f.bytes = nil
	switch f.wire {
	case protowire.VarintType:
		f.number, n = protowire.ConsumeVarint(message)
	case protowire.BytesType:
		f.bytes, n = protowire.ConsumeBytes(message)
	case protowire.Fixed64Type:
		f.number, n = protowire.ConsumeFixed64(message)
	case protowire.Fixed32Type:
		var number uint32
		number, n = protowire.ConsumeFixed32(message)
		f.number = uint64(number)
	default:
		return nil, false
	}
	return message[max(n, 0):], n >= 0
}

// appendTo appends a repeated number, packed or not.
func (f *field) appendTo(list []uint64) (_ []uint64, ok bool) {
	if f.wire != protowire.BytesType {
		return append(list, f.number), true
	}
	for packed := f.bytes; len(packed) > 0; {
		number, n := protowire.ConsumeVarint(packed)
		if n < 0 {
			return list, false
		}
		list = append(list, number)
		packed = packed[n:]
	}
	return list, true
}
