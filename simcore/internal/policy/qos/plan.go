// Package qos builds arbitration tables, and picks the class that a port serves next, for any engine.
package qos

import (
	"math/bits"
	"slices"

	"github.com/netdse/netdse/simcore/model"
)

// credits returns the units of 64 bytes that a packet is charged.
func credits(bytes int32) int32 { return (bytes + 63) >> 6 }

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
	for i := 2*len(entries) - 1; i >= 0; i-- {
		for class := 0; i < len(entries) && class < classes; class++ {
			t.ahead[i*classes+class] = uint16(next[class] - i)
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

type rule uint8

const (
	roundRobin rule = iota
	priority
	simpleBandwidth
	deficit
	virtualLanes
)

var rules = map[string]rule{model.RoundRobin: roundRobin, model.Priority: priority, model.SBT: simpleBandwidth, model.DTable: deficit, model.VLArb: virtualLanes}

// arbiter is the configuration of one kind of port.
type arbiter struct {
	high, low table // a Deficit Table is low
	highLimit int32 // in credits
}

// Plan is a scheduler with its tables. It is immutable.
type Plan struct {
	// Resolved is the request without the settings that have no effect.
	Resolved *model.QoS

	rule      rule
	weights   []int32 // of the Simple Bandwidth Table
	port, nic arbiter
}

// New makes the plan for a request that has passed its Validate.
func New(q *model.QoS) (*Plan, *model.Refusal) {
	p := &Plan{rule: rules[q.Scheduler], Resolved: resolved(q)}
	q = p.Resolved
	if p.rule == simpleBandwidth {
		share, sum, refusal := shares(q.Classes)
		for i := range share {
			p.weights = append(p.weights, int32(max(1, round(times(share[i].Quo(share[i], sum), 100, 1)))))
		}
		return p, refusal
	}
	p.port = newArbiter(q, model.Arbitration{High: q.High, Low: slices.Concat(q.Table, q.Low), HighLimit: q.HighLimit})
	if q.Entries > 0 {
		built, refusal := build(q)
		if refusal != nil {
			return nil, refusal
		}
		p.port.low = newTable(built, len(q.Classes))
	}
	p.nic = p.port
	if q.NIC != nil {
		p.nic = newArbiter(q, *q.NIC)
	}
	return p, nil
}

func resolved(q *model.QoS) *model.QoS {
	r := &model.QoS{Scheduler: q.Scheduler, Classes: slices.Clone(q.Classes), Header: q.Header}
	switch {
	case q.Scheduler == model.DTable && len(q.Table) > 0:
		r.Table = q.Table
	case q.Scheduler == model.VLArb && len(q.High)+len(q.Low) > 0:
		r.Arbitration = q.Arbitration
	case q.Scheduler == model.DTable || q.Scheduler == model.VLArb:
		r.Entries = q.Entries
		r.MaxWeight = q.MaxWeight
		r.MeanWeight = q.MeanWeight
		r.Correction = q.Correction
	}
	if q.Scheduler == model.VLArb {
		r.NIC = q.NIC
	}
	for i := 0; r.Entries == 0 && i < len(r.Classes); i++ {
		r.Classes[i].Distance = 0
		if q.Scheduler != model.SBT {
			r.Classes[i].Share = 0
		}
	}
	return r
}

func newArbiter(q *model.QoS, a model.Arbitration) arbiter {
	const unlimited, creditsPerUnit = 255, 64
	compile := func(written []model.Entry) table {
		entries := make([]entry, len(written))
		for i, e := range written {
			class, _ := q.Find(e.Class) // Validate has found it
			entries[i] = entry{uint8(class), int32(e.Weight)}
		}
		return newTable(entries, len(q.Classes))
	}
	limit := int32(max(1, a.HighLimit*creditsPerUnit))
	if a.HighLimit == unlimited {
		limit = noLimit
	}
	return arbiter{high: compile(a.High), low: compile(a.Low), highLimit: limit}
}

// Table returns the table that was built from shares, with an entry of weight 0 where no class has a turn; nil if none was.
func (p *Plan) Table() (built []model.Entry) {
	for _, e := range p.port.low.entries[:p.Resolved.Entries] {
		built = append(built, model.Entry{Class: p.Resolved.Classes[e.class].Name, Weight: int(e.weight)})
	}
	return built
}

// Weights returns the packets that each class sends in a round of the Simple Bandwidth Table; nil for another scheduler.
func (p *Plan) Weights() []int32 { return slices.Clone(p.weights) }

// Serves reports whether a class ever gets a turn.
func (p *Plan) Serves(class int) bool {
	return p.rule < deficit || (p.port.high.classes|p.port.low.classes)&(p.nic.high.classes|p.nic.low.classes)>>class&1 != 0
}

// Bits returns the memory that a switch port needs for its tables and its counters by class.
func (p *Plan) Bits() int {
	classes := len(p.Resolved.Classes)
	widthOf := func(values int) int { return bits.Len(uint(values - 1)) }
	switch entries := slices.Concat(p.port.high.entries, p.port.low.entries); p.rule {
	case simpleBandwidth:
		return classes * 2 * widthOf(101)
	case deficit:
		heaviest := slices.MaxFunc(entries, func(a, b entry) int { return int(a.weight - b.weight) }).weight
		return len(entries)*(widthOf(classes)+widthOf(int(heaviest)+1)) + classes*widthOf(largestMTU(p.Resolved))
	default:
		return 16 * len(entries)
	}
}
