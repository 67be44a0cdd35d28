package packet

import (
	"math/bits"

	"github.com/netdse/netdse/simcore/unit"
)

// kind is what an event is about. At one chip and instant, events run in this order and then by id.
type kind uint32

const (
	creditArrives kind = iota // id is a lane, and value its bytes
	rankDue                   // id is a queue
	sourceDue                 // id is a source
	inputFree                 // id is a link, and value a traffic class
	outputFree                // id is a link
	outputRetry               // id is a link
	headReady                 // id is a lane, and value its packet, so that the two are fetched at once
	headCrossed               // likewise
	outputTurn                // id is a link

	idBits = 28
)

// event is a node of an intrusive list. Node 0 ends every list and sorts after all others.
type event struct {
	// key holds the low half of the time, then the kind and the id.
	key   uint64
	next  int32
	chip  int32
	value int32
}

const wheelSlots = 1 << 14

// calendar is a timing wheel whose slots are no wider than the least delay between two chips. Nothing that a
// chip does in one slot can reach another within it, so a slot is run chip by chip and only each chip's few
// events need sorting.
type calendar struct {
	events []event
	free   int32

	shift    uint8 // a slot is 1<<shift picoseconds
	cursor   int64 // the current slot, counted from time 0
	slots    [wheelSlots]int32
	occupied [wheelSlots / 64]uint64
	far      farHeap // events beyond one turn of the wheel

	// The slot being run: its bounds, the events of each chip, and the chips that have any.
	start, end unit.Time
	byChip     []int32
	active     []uint64
	running    int32
}

func (c *calendar) init(chips int, widest unit.Time) {
	const widestShift = 30 // the key holds 32 bits of time
	c.shift = uint8(min(bits.Len64(uint64(max(widest, 1)))-1, widestShift))
	c.events = []event{{key: ^uint64(0)}}
	c.byChip, c.active, c.running = make([]int32, chips), make([]uint64, (chips+63)/64), -1
}

// schedule returns the event, which stays valid until the next is scheduled.
func (c *calendar) schedule(at unit.Time, chip int32, k kind, id int32) *event {
	node := c.free
	if node == 0 {
		node, c.events = int32(len(c.events)), append(c.events, event{})
	}
	ev := &c.events[node]
	c.free = ev.next
	ev.key, ev.chip = uint64(at)<<32|uint64(k)<<idBits|uint64(id), chip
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

func (c *calendar) file(slot int64, node int32) {
	slot &= wheelSlots - 1
	c.events[node].next, c.slots[slot] = c.slots[slot], node
	c.occupied[slot>>6] |= 1 << (slot & 63)
}

func (c *calendar) insert(list *int32, node int32) {
	ev := &c.events[node]
	for c.events[*list].key < ev.key {
		list = &c.events[*list].next
	}
	ev.next, *list = *list, node
}

// open deals the earliest slot's events before limit out to their chips, and returns the words of active that
// hold them. The range is empty if there are none.
func (c *calendar) open(limit unit.Time) (first, last int32) {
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

func (c *calendar) timeOf(key uint64) unit.Time { return c.start>>32<<32 | unit.Time(key>>32) }

// advance moves the cursor to the first slot that holds an event, unless that is after the given one.
func (c *calendar) advance(lastSlot int64) bool {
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

func (c *calendar) nextOccupied() (slot int64, found bool) {
	for slot = c.cursor; slot < c.cursor+wheelSlots; slot = slot&^63 + 64 {
		if word := c.occupied[slot&(wheelSlots-1)>>6] >> (slot & 63); word != 0 {
			return slot + int64(bits.TrailingZeros64(word)), true
		}
	}
	return 0, false
}

type farEvent struct {
	slot int64
	node int32
}

// farHeap is a binary heap by slot. It is spelt out because container/heap allocates on every push.
type farHeap []farEvent

func (h *farHeap) push(ev farEvent) {
	*h = append(*h, ev)
	heap, i := *h, len(*h)-1
	for ; i > 0 && heap[(i-1)/2].slot > ev.slot; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = ev
}

func (h *farHeap) pop() farEvent {
	heap, last := *h, len(*h)-1
	top, moved, i := heap[0], heap[last], 0
	for child := 1; child < last; child = 2*i + 1 {
		if child+1 < last && heap[child+1].slot < heap[child].slot {
			child++
		}
		if heap[child].slot >= moved.slot {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i], *h = moved, heap[:last]
	return top
}
