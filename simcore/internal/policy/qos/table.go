package qos

import "math/bits"

// credits returns the units of 64 bytes that a packet is charged.
func credits(bytes int32) int32 { return (bytes + 63) >> 6 }

// entry is one turn of a table. Its weight is in credits.
type entry struct {
	class  uint8
	weight int32
}

// table is a ring of entries.
type table struct {
	entries []entry
	classes uint32 // a bit for each that has weight
	// ahead holds, for each position and class, how many entries later that class next has weight.
	ahead  []uint16
	stride int
}

func newTable(entries []entry, classes int) table {
	t := table{entries: entries, ahead: make([]uint16, len(entries)*classes), stride: classes}
	next := make([]int, classes)
	for i := 2*len(entries) - 1; i >= 0; i-- { // twice round, so that the last entries see the first
		if i < len(entries) {
			for class := range classes {
				t.ahead[i*classes+class] = uint16(next[class] - i)
			}
		}
		if e := entries[i%len(entries)]; e.weight > 0 {
			next[e.class] = i
			t.classes |= 1 << e.class
		}
	}
	return t
}

// after returns the next position that belongs to an active class. All of those must be in the table.
func (t *table) after(position uint16, active uint32) uint16 {
	ahead := t.ahead[int(position)*t.stride:]
	nearest := uint16(len(t.entries))
	for ; active != 0; active &= active - 1 {
		nearest = min(nearest, ahead[bits.TrailingZeros32(active)])
	}
	position += nearest
	if int(position) >= len(t.entries) {
		position -= uint16(len(t.entries))
	}
	return position
}
