package collective

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/simcore/internal/dag"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// Plan is the phases through which each chunk of a collective passes. It has none for a group of one.
type Plan struct {
	Call
	Phases []Phase
	Chunks int32
	// Members counts those whose data meet, which is fewer than the group's if the call skips a dimension.
	Members int32

	group *Group
	axes  []axis // the dimensions that take part, from the lowest
}

type axis struct {
	dimension    int
	side, stride int32
}

func (a axis) of(member int32) int32 { return member / a.stride % a.side }

// Phase is one operation along one dimension.
type Phase struct {
	Dimension int
	// Lanes is the number of parts that run side by side, and Rings that of rings among them, or 1.
	Lanes, Rings int32

	op       dag.Op
	axis     int
	schedule schedule
	window   int32
}

// NewPlan plans a call. A list of algorithms must have one entry, or one for each of the job's dimensions.
func NewPlan(call Call, g *Group, settings traffic.Collectives) *Plan {
	p := &Plan{Call: call, Chunks: int32(max(1, settings.Splits)), Members: 1, group: g}
	sides, stride := g.sides, int32(1)
	if call.Uneven {
		sides, call.Skip = g.flat(), 0
	}
	for d, side := range sides {
		if side > 1 && call.Skip>>d&1 == 0 {
			p.axes = append(p.axes, axis{dimension: d, side: side, stride: stride})
			p.Members *= side
		}
		stride *= side
	}
	algorithms := settings.AlgorithmOf(call.Op.String())
	add := func(op dag.Op, axis int) {
		algorithm := algorithms[min(p.axes[axis].dimension, len(algorithms)-1)]
		p.Phases = append(p.Phases, p.phase(op, axis, algorithm, settings))
	}
	last := len(p.axes) - 1
	switch {
	case call.Op == dag.AllReduce && settings.Optimization != "baseline" && last > 0:
		for axis := range last {
			add(dag.ReduceScatter, axis)
		}
		add(dag.AllReduce, last)
		for axis := last - 1; axis >= 0; axis-- {
			add(dag.AllGather, axis)
		}
	case call.Op == dag.AllGather || call.Op == dag.Broadcast || call.Op == dag.Scatter:
		for axis := last; axis >= 0; axis-- {
			add(call.Op, axis)
		}
	default:
		for axis := range p.axes {
			add(call.Op, axis)
		}
	}
	if call.Op == dag.Barrier {
		p.Chunks = 1
	}
	return p
}

func (p *Plan) phase(op dag.Op, axis int, algorithm traffic.Algorithm, settings traffic.Collectives) Phase {
	others := p.axes[axis].side - 1
	phase := Phase{Dimension: p.axes[axis].dimension, Lanes: 1, Rings: 1, op: op, axis: axis, window: 1}
	var rooted shape
	switch algorithm {
	case traffic.Ring:
		phase.schedule, rooted = ring{}, chain{}
		if op == dag.AllToAll { // in each round every member sends one place further round the ring
			phase.schedule = direct{}
		} else {
			phase.Rings = int32(max(1, settings.Rings))
			phase.Lanes = phase.Rings
		}
	case traffic.Direct:
		phase.schedule, rooted = direct{}, star{}
		phase.window = min(others, cmp.Or(int32(settings.Window), others))
	case traffic.HalvingDoubling:
		phase.schedule, rooted = halving{}, binomial{}
	case traffic.DoubleBinaryTree:
		phase.schedule, rooted = tree{binary{}}, binary{}
		phase.Lanes, phase.window = 2, 2
	}
	if op.Rooted() {
		phase.schedule = tree{rooted}
	}
	if op == dag.Barrier {
		phase.op, phase.Lanes, phase.Rings = dag.AllGather, 1, 1
	}
	return phase
}

// Data is what one member brings to a collective: the Bytes of its step, or for an uneven call every member's shard.
type Data struct {
	Bytes unit.Bytes
	Sizes []unit.Bytes
}

// Whole returns the size of the buffer that holds all shards, by which nccl-tests reckons a collective's bandwidth.
func (p *Plan) Whole(data Data) (bytes unit.Bytes) {
	switch {
	case p.Op == dag.Barrier:
		return 0
	case p.Uneven:
		for _, size := range data.Sizes {
			bytes += size
		}
		return bytes
	case p.Op == dag.AllGather || p.Op == dag.Gather:
		return data.Bytes * unit.Bytes(p.Members)
	}
	return data.Bytes
}

// BusFactor returns nccl-tests' ratio of the bus bandwidth to the algorithm bandwidth.
func (p *Plan) BusFactor() float64 {
	others := float64(p.Members-1) / float64(p.Members)
	switch p.Op {
	case dag.AllReduce:
		return 2 * others
	case dag.Broadcast, dag.Reduce:
		return 1
	default:
		return others
	}
}

// Begin makes part a member's work on one lane of a phase of a chunk.
func (p *Plan) Begin(part *Part, member int32, data Data, chunk, phase, lane int32) {
	ph := &p.Phases[phase]
	a := p.axes[ph.axis]
	*part = Part{schedule: ph.schedule, op: ph.op, n: a.side, me: a.of(member), root: a.of(p.Root), stride: a.stride, window: ph.window, lane: lane, lanes: ph.Lanes, host: 1}
	for _, lower := range p.axes[:ph.axis] {
		if p.Op.Rooted() && lower.of(member) != lower.of(p.Root) {
			return // the data passes only through lines that meet the root's lower coordinates
		}
	}
	if p.Uneven {
		part.sizes, part.piece, part.pieces = data.Sizes, chunk*ph.Lanes+lane, p.Chunks*ph.Lanes
		for member := range a.side {
			part.total += part.block(member)
		}
	} else {
		inLine := p.inLine(cut(p.Whole(data), p.Members, p.Chunks, chunk), member, ph)
		part.total = cut(inLine, a.side, ph.Lanes, lane)
		part.base, part.extra = part.total/unit.Bytes(a.side), int32(part.total%unit.Bytes(a.side))
	}
	if lane > 0 {
		part.host = p.group.hostRun(member-part.me*a.stride, a)
	}
	part.Rounds = ph.schedule.begin(part)
}

// inLine returns how much of a chunk a member's line handles in a phase.
func (p *Plan) inLine(bytes unit.Bytes, member int32, ph *Phase) unit.Bytes {
	switch {
	case p.Op == dag.Gather || p.Op == dag.Scatter:
		for _, higher := range slices.Backward(p.axes[ph.axis+1:]) {
			bytes = share(bytes, higher.side, higher.of(member))
		}
	case p.Op == dag.AllGather || p.Op == dag.ReduceScatter || len(p.Phases) > len(p.axes):
		for _, lower := range p.axes[:ph.axis] {
			bytes = share(bytes, lower.side, lower.of(member))
		}
	}
	return bytes
}
