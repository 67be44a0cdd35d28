package qos

import (
	"math"
	"math/bits"

	"github.com/netdse/netdse/simcore/model"
)

// None is the class picked when no active class may be served.
const None = -1

// noLimit is the high limit of a table that never yields.
const noLimit = math.MaxInt32

// Heads holds the bytes of the first packet of each active class.
type Heads [model.MaxClasses]int32

// Ports holds the schedulers of one simulation.
type Ports struct {
	plan      *Plan
	classes   int
	forgiving uint32 // a bit for each class
	ports     []port
	// Each of these is by port, then by class, and nil under another scheduler.
	packetsLeft []int32 // in the round of the Simple Bandwidth Table
	deficits    []int32 // of the Deficit Table
	heads       Heads   // scratch space
}

// turn is a place in a table, and the credits left there.
type turn struct {
	left     int32
	position uint16
	class    uint8
}

type port struct {
	high, low turn  // a scheduler with no table, or with one, uses the low
	highSent  int32 // credits since the low table's last packet
}

// Start returns so many schedulers, each at the start of its tables.
func (p *Plan) Start(ports int) *Ports {
	s := &Ports{plan: p, classes: len(p.Resolved.Classes), ports: make([]port, ports)}
	switch p.rule {
	case roundRobin, priority:
		s.forgiving = math.MaxUint32
	case simpleBandwidth:
		s.packetsLeft = make([]int32, ports*s.classes)
	case deficit:
		s.forgiving = p.port.low.classes
		s.deficits = make([]int32, ports*s.classes)
	case virtualLanes:
	}
	return s
}

// Pick returns the class that a free port sends now, and charges it; or None. The mask active, which is not 0, has a
// bit for each class with a packet that can go. The flag rested says that the link has stood idle since its last
// packet, and nic that it leaves an endpoint.
func (s *Ports) Pick(id int32, active uint32, heads *Heads, rested, nic bool) int {
	p := &s.ports[id]
	a := &s.plan.port
	if nic {
		a = &s.plan.nic
	}
	switch s.plan.rule {
	case roundRobin:
		p.low.class = following(p.low.class, active)
		return int(p.low.class)
	case priority:
		return bits.TrailingZeros32(active)
	case simpleBandwidth:
		return p.low.simpleBandwidth(s.packetsLeft[int(id)*s.classes:][:s.classes], s.plan.weights, active)
	case deficit:
		if rested {
			p.low.left = 0
		}
		return p.low.deficit(&a.low, s.deficits[int(id)*s.classes:], active&a.low.classes, heads)
	case virtualLanes:
		return p.virtualLanes(a, active, heads)
	}
	panic("qos: no rule for the scheduler")
}

// Admit is Pick for a port that has rested and has one active class. It reports whether the class is served.
func (s *Ports) Admit(id int32, class uint8, bytes int32, nic bool) bool {
	s.heads[class&31] = bytes
	return s.Pick(id, 1<<class, &s.heads, true, nic) != None
}

// Forgives reports whether Admit always serves a class, and an idle link clears its account. Of the packets that such a
// class sends without a rival, only the last needs to be told to Admit, and only before the next Pick.
func (s *Ports) Forgives(class uint8) bool { return s.forgiving>>(class&31)&1 != 0 }

// following returns the next class in turn among some.
func following(class uint8, among uint32) uint8 {
	return (class + 1 + uint8(bits.TrailingZeros32(bits.RotateLeft32(among, -int(class)-1)))) & 31
}

// simpleBandwidth charges each packet 1, whatever its size.
func (t *turn) simpleBandwidth(left, weights []int32, active uint32) int {
	if active>>t.class&1 == 0 || left[t.class] == 0 {
		var funded uint32
		for class, weight := range left {
			funded |= uint32(min(weight, 1)) << class
		}
		funded &= active
		if funded == 0 {
			funded = active
			copy(left, weights)
		}
		t.class = following(t.class, funded)
	}
	left[t.class]--
	return int(t.class)
}

// deficit saves for a class's next entry what it could not spend, unless it had nothing to send.
func (t *turn) deficit(table *table, saved []int32, active uint32, heads *Heads) int {
	if active == 0 {
		return None
	}
	if active>>t.class&1 == 0 {
		t.left = 0
	}
	for t.left == 0 || credits(heads[t.class&31]) > t.left {
		saved[t.class] += t.left
		t.position = table.after(t.position, active)
		e := table.entries[t.position]
		t.class = e.class
		t.left = e.weight + saved[e.class]
		saved[e.class] = 0
	}
	t.left -= credits(heads[t.class&31])
	return int(t.class)
}

// virtualLanes is InfiniBand's arbiter: the high table goes first, until its limit gives the low one a packet.
func (p *port) virtualLanes(a *arbiter, active uint32, heads *Heads) int {
	high := active & a.high.classes
	low := active & a.low.classes
	switch {
	case high != 0 && (low == 0 || p.highSent < a.highLimit):
		class := p.high.overrun(&a.high, high, heads)
		p.highSent = min(p.highSent+credits(heads[class]), noLimit/2)
		return class
	case low != 0:
		p.highSent = 0
		return p.low.overrun(&a.low, low, heads)
	}
	return None
}

// overrun starts a packet while any weight remains, and carries no debt.
func (t *turn) overrun(table *table, active uint32, heads *Heads) int {
	if t.left <= 0 || active>>t.class&1 == 0 {
		t.position = table.after(t.position, active)
		t.class = table.entries[t.position].class
		t.left = table.entries[t.position].weight
	}
	t.left -= credits(heads[t.class&31])
	return int(t.class)
}
