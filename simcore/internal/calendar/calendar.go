// Package calendar orders the events of an engine, by time, chip, kind and id.
package calendar

import (
	"iter"
	"math/bits"

	"github.com/netdse/netdse/simcore/unit"
)

// Kind is what an event is about, below 16. At one chip and instant, events run in the order of their kinds and then by id.
type Kind uint32

// IDBits is the width of an event's id.
const IDBits = 28

// List is the first of some events, or 0 if there are none.
type List int32

// Event is a node of an intrusive list. Node 0 ends every list and sorts after all others.
type Event struct {
	// key holds the low half of the time, then the kind and the id.
	key  uint64
	next List
	chip int32
	// Value is the engine's to set.
	Value int32
}

const wheelSlots = 1 << 14

// Calendar is a timing wheel whose slots are no wider than the least delay between two chips. Nothing that a
// chip does in one slot can reach another within it, so a slot is run chip by chip and only each chip's few
// events need sorting.
type Calendar struct {
	events []Event
	free   List

	shift    uint8 // a slot is 1<<shift picoseconds
	cursor   int64 // the current slot, counted from time 0
	slots    [wheelSlots]List
	occupied [wheelSlots / 64]uint64
	touched  [wheelSlots / 64 / 64]uint64 // the words of occupied that may have a bit
	far      farHeap                      // events beyond one turn of the wheel

	// The slot being run: its bounds, the events of each chip, and the chips that have any.
	start, end unit.Time
	byChip     []List
	active     []uint64
	running    int32
}

// Init empties the calendar. No slot is wider than the given time.
func (c *Calendar) Init(chips int, widest unit.Time) {
	const widestShift = 30 // the key holds 32 bits of time
	c.shift = uint8(min(bits.Len64(uint64(max(widest, 1)))-1, widestShift))
	clear(c.slots[:]) // a fresh page that is read before it is written faults twice
	c.events = []Event{{key: ^uint64(0)}}
	c.byChip, c.active, c.running = make([]List, chips), make([]uint64, (chips+63)/64), -1
}

// Schedule returns the event, which stays valid until the next is scheduled.
func (c *Calendar) Schedule(at unit.Time, chip int32, k Kind, id int32) *Event {
	node := c.free
	if node == 0 {
		node, c.events = List(len(c.events)), append(c.events, Event{})
	}
	ev := &c.events[node]
	c.free = ev.next
	ev.key, ev.chip = uint64(at)<<32|uint64(k)<<IDBits|uint64(id), chip
	switch slot := int64(at) >> (c.shift & 63); {
	case at < c.end && chip == c.running:
		c.insert(&c.byChip[chip], node)
	case slot-c.cursor < wheelSlots:
		c.file(slot, node)
	default:
		c.far.push(farEvent{slot, node})
	}
	return ev
}

// Chips yields the events of each chip that has any in the slot that Open returned. All of them must be taken.
func (c *Calendar) Chips(first, last int32) iter.Seq[*List] {
	return func(yield func(*List) bool) {
		for word := first; word <= last; word++ {
			for chips := c.active[word]; chips != 0; chips &= chips - 1 {
				c.running = word<<6 | int32(bits.TrailingZeros64(chips))
				if !yield(&c.byChip[c.running]) {
					return
				}
			}
			c.active[word] = 0
		}
	}
}

// Take removes the first event of a list.
func (c *Calendar) Take(list *List) (now unit.Time, k Kind, id, value int32) {
	node := *list
	ev := &c.events[node]
	*list, ev.next, c.free = ev.next, c.free, node
	return c.timeOf(ev.key), Kind(ev.key) >> IDBits, int32(ev.key & (1<<IDBits - 1)), ev.Value
}

// StartsAt reports whether a list's first event is at the given time of this slot.
func (c *Calendar) StartsAt(list List, now unit.Time) bool {
	return list != 0 && uint32(c.events[list].key>>32) == uint32(now)
}

// SlotStart returns a time that every chip has reached.
func (c *Calendar) SlotStart() unit.Time { return c.start }

// Reached returns the end of the slot that ran last.
func (c *Calendar) Reached() unit.Time { return c.end }

func (c *Calendar) file(slot int64, node List) {
	slot &= wheelSlots - 1
	c.events[node].next, c.slots[slot] = c.slots[slot], node
	c.occupied[slot>>6] |= 1 << (slot & 63)
	c.touched[slot>>12] |= 1 << (slot >> 6 & 63)
}

func (c *Calendar) insert(list *List, node List) {
	ev := &c.events[node]
	for c.events[*list].key < ev.key {
		list = &c.events[*list].next
	}
	ev.next, *list = *list, node
}

// Open deals the earliest slot's events before limit out to their chips, and returns the range of chips, in words
// of 64, that hold them. The range is empty if there are none.
func (c *Calendar) Open(limit unit.Time) (first, last int32) {
	first, last = int32(len(c.active)), -1
	c.running = -1
	if !c.advance(int64(limit-1) >> c.shift) {
		return first, last
	}
	c.start = unit.Time(c.cursor << c.shift)
	c.end = min(c.start+1<<c.shift, limit)
	slot := c.cursor & (wheelSlots - 1)
	node := c.slots[slot]
	c.slots[slot] = 0
	c.occupied[slot>>6] &^= 1 << (slot & 63)
	for node != 0 {
		ev := &c.events[node]
		next := ev.next
		if c.timeOf(ev.key) < c.end {
			c.insert(&c.byChip[ev.chip], node)
			word := ev.chip >> 6
			c.active[word] |= 1 << (ev.chip & 63)
			first, last = min(first, word), max(last, word)
		} else {
			c.file(slot, node)
		}
		node = next
	}
	return first, last
}

func (c *Calendar) timeOf(key uint64) unit.Time { return c.start>>32<<32 | unit.Time(key>>32) }

// advance moves the cursor to the first slot that holds an event, unless that is after the given one.
func (c *Calendar) advance(lastSlot int64) bool {
	for {
		for len(c.far) > 0 && c.far[0].slot-c.cursor < wheelSlots {
			ev := c.far.pop()
			c.file(ev.slot, ev.node)
		}
		next, found := c.nextOccupied()
		if !found && len(c.far) > 0 {
			next = c.far[0].slot
		} else if !found {
			return false
		}
		if next > lastSlot {
			return false
		}
		if c.cursor = next; found {
			return true
		}
	}
}

func (c *Calendar) nextOccupied() (slot int64, found bool) {
	for slot = c.cursor; slot < c.cursor+wheelSlots; {
		at := slot & (wheelSlots - 1) >> 6
		if word := c.occupied[at] >> (slot & 63); word != 0 {
			return slot + int64(bits.TrailingZeros64(word)), true
		}
		if c.occupied[at] == 0 {
			c.touched[at>>6] &^= 1 << (at & 63)
		}
		untouched := min(int64(bits.TrailingZeros64(c.touched[at>>6]>>(at&63)>>1)), 63-at&63)
		slot = slot&^63 + 64*(1+untouched)
	}
	return 0, false
}
