// Package qos builds arbitration tables, and picks the class that a port serves next, for any engine.
package qos

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/netdse/netdse/simcore/model"
)

// rule is a scheduler.
type rule uint8

const (
	roundRobin rule = iota
	priority
	simpleBandwidth
	deficit
	virtualLanes
)

var rules = map[string]rule{
	model.RoundRobin: roundRobin,
	model.Priority:   priority,
	model.SBT:        simpleBandwidth,
	model.DTable:     deficit,
	model.VLArb:      virtualLanes,
}

// arbiter is the configuration of one kind of port.
type arbiter struct {
	high, low table // a Deficit Table is low
	highLimit int32 // in credits
}

func (a *arbiter) serves(class int) bool { return (a.high.classes|a.low.classes)>>class&1 != 0 }

// Plan is a scheduler with its tables. It is immutable.
type Plan struct {
	// Resolved is the request without the settings that have no effect.
	Resolved *model.QoS

	rule      rule
	weights   []int32 // of the Simple Bandwidth Table
	port, nic arbiter
}

// New makes the plan for a request that has passed its Validate, or says why no table can meet it.
func New(q *model.QoS) (*Plan, *model.Refusal) {
	rule, known := rules[cmp.Or(q.Scheduler, model.RoundRobin)]
	if !known {
		return nil, model.Refusef("there is no such scheduler", 1, "there is no scheduler %q", q.Scheduler)
	}
	p := &Plan{rule: rule, Resolved: resolved(q)}
	var refusal *model.Refusal
	switch rule {
	case roundRobin, priority:
	case simpleBandwidth:
		p.weights, refusal = packetWeights(p.Resolved.Classes)
	case deficit, virtualLanes:
		refusal = p.compileTables()
	}
	if refusal != nil {
		return nil, refusal
	}
	return p, nil
}

// compileTables makes the arbiters from the tables that are written, or else from the one that the shares give.
func (p *Plan) compileTables() *model.Refusal {
	q := p.Resolved
	p.port = newArbiter(q, model.Arbitration{High: q.High, Low: slices.Concat(q.Table, q.Low), HighLimit: q.HighLimit})
	if q.Entries > 0 {
		built, refusal := build(q)
		if refusal != nil {
			return refusal
		}
		p.port.low = newTable(built, len(q.Classes))
	}
	p.nic = p.port
	if q.NIC != nil {
		p.nic = newArbiter(q, *q.NIC)
	}
	return nil
}

// resolved returns the request without the settings that have no effect under its scheduler.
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
	if r.Entries > 0 { // a table is built from shares and distances
		return r
	}
	for i := range r.Classes {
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
			entries[i] = entry{class: uint8(class), weight: int32(e.Weight)}
		}
		return newTable(entries, len(q.Classes))
	}
	limit := int32(max(1, a.HighLimit*creditsPerUnit))
	if a.HighLimit == unlimited {
		limit = noLimit
	}
	return arbiter{high: compile(a.High), low: compile(a.Low), highLimit: limit}
}

// Table returns the table that was built from shares, with an entry of weight 0 where no class has a turn; nil if none
// was.
func (p *Plan) Table() (built []model.Entry) {
	for _, e := range p.port.low.entries[:p.Resolved.Entries] {
		built = append(built, model.Entry{Class: p.Resolved.Classes[e.class].Name, Weight: int(e.weight)})
	}
	return built
}

// Weights returns the packets that each class sends in a round of the Simple Bandwidth Table; nil for another
// scheduler.
func (p *Plan) Weights() []int32 { return slices.Clone(p.weights) }

// Serves reports whether a class ever gets a turn, both at a switch and at a NIC.
func (p *Plan) Serves(class int) bool {
	usesTables := p.rule == deficit || p.rule == virtualLanes
	return !usesTables || p.port.serves(class) && p.nic.serves(class)
}

// Bits returns the memory that a switch port needs for its tables and its counters by class.
func (p *Plan) Bits() int {
	const bitsPerLaneEntry = 16 // as InfiniBand lays one out
	classes := len(p.Resolved.Classes)
	widthOf := func(values int) int { return bits.Len(uint(values - 1)) }
	entries := slices.Concat(p.port.high.entries, p.port.low.entries)
	switch p.rule {
	case roundRobin, priority:
		return 0
	case simpleBandwidth:
		return classes * 2 * widthOf(roundPackets+1)
	case deficit:
		heaviest := slices.MaxFunc(entries, func(a, b entry) int { return cmp.Compare(a.weight, b.weight) }).weight
		return len(entries)*(widthOf(classes)+widthOf(int(heaviest)+1)) + classes*widthOf(largestMTU(p.Resolved))
	case virtualLanes:
		return bitsPerLaneEntry * len(entries)
	}
	panic("qos: no size for the scheduler " + p.Resolved.Scheduler)
}
