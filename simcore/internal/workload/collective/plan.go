package collective

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// Plan is the phases through which each chunk of a collective passes. It has none for a group of one.
type Plan struct {
	Call
	Phases []Phase
	// Chunks is how many there are, and Active how many of them run at once in a dimension.
	Chunks, Active int32
	// Members counts those whose data meet, which is fewer than the group's if the call skips a dimension.
	Members int32

	group *Group
	axes  []axis // the dimensions that take part, from the lowest
	// striped says that a broadcast or a reduce over two dimensions divides its data among the lines of the second.
	striped bool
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

	algorithm traffic.Algorithm
	// copies, if above 1, is how many of its rings take each way.
	copies   int32
	tours    []*tour // by lane, unless the rings follow the members' order
	op       program.Op
	axis     int
	schedule schedule
	window   int32
}

// NewPlan plans a call by the algorithms that a job states: one, or one for each of its dimensions.
func NewPlan(call Call, g *Group, settings traffic.Collectives) *Plan {
	p := layOut(call, g, settings)
	p.cutInto(int32(settings.Splits), int32(settings.ActiveChunks))
	algorithms := settings.AlgorithmOf(call.Op.String())
	for i := range p.Phases {
		phase := &p.Phases[i]
		p.assign(phase, algorithms[min(phase.Dimension, len(algorithms)-1)], int32(settings.Rings), int32(settings.Window))
	}
	return p
}

func (p *Plan) cutInto(chunks, active int32) {
	p.Chunks = max(1, chunks)
	p.Active = max(1, active)
	if p.Op == program.Barrier {
		p.Chunks = 1
	}
}

// layOut returns a plan whose phases have yet to get their algorithms.
func layOut(call Call, g *Group, settings traffic.Collectives) *Plan {
	p := &Plan{Call: call, Members: 1, group: g}
	sides, stride := g.sides, int32(1)
	if call.Uneven {
		sides = g.flat()
		call.Skip = 0
	}
	for d, side := range sides {
		if side > 1 && call.Skip>>d&1 == 0 {
			p.axes = append(p.axes, axis{dimension: d, side: side, stride: stride})
			p.Members *= side
		}
		stride *= side
	}
	add := func(op program.Op, axis int) {
		p.Phases = append(p.Phases, Phase{Dimension: p.axes[axis].dimension, op: op, axis: axis})
	}
	last := len(p.axes) - 1
	switch {
	case call.Op == program.AllReduce && settings.Optimization != "baseline" && last > 0:
		for axis := range last {
			add(program.ReduceScatter, axis)
		}
		add(program.AllReduce, last)
		for axis := last - 1; axis >= 0; axis-- {
			add(program.AllGather, axis)
		}
	case call.Op == program.AllGather || call.Op == program.Broadcast || call.Op == program.Scatter:
		for axis := last; axis >= 0; axis-- {
			add(call.Op, axis)
		}
	default:
		for axis := range p.axes {
			add(call.Op, axis)
		}
	}
	return p
}

// stripe makes a broadcast over two dimensions scatter its data along the root's line of the first, broadcast each block along
// the second, and gather the blocks along every line of the first. A reduce does the reverse.
func (p *Plan) stripe() {
	ops := [...]program.Op{program.Scatter, program.Broadcast, program.AllGather}
	if p.Op == program.Reduce {
		ops = [...]program.Op{program.ReduceScatter, program.Reduce, program.Gather}
	}
	p.striped = true
	p.Phases = nil
	for i, op := range ops {
		p.Phases = append(p.Phases, Phase{Dimension: p.axes[i%2].dimension, op: op, axis: i % 2})
	}
}

// takesPart reports whether the data of a phase passes through a member's line.
func (p *Plan) takesPart(member int32, phase *Phase) bool {
	apartFromRoot := func(a axis) bool { return a.of(member) != a.of(p.Root) }
	switch {
	case p.striped:
		return phase.op != program.Scatter && phase.op != program.Gather || !apartFromRoot(p.axes[1])
	case p.Op.Rooted():
		return !slices.ContainsFunc(p.axes[:phase.axis], apartFromRoot)
	}
	return true
}

// assign gives a phase its algorithm. Rings and window may be 0 for their defaults.
func (p *Plan) assign(phase *Phase, algorithm traffic.Algorithm, rings, window int32) {
	op, others := phase.op, p.axes[phase.axis].side-1
	phase.algorithm = algorithm
	phase.Lanes = 1
	phase.Rings = 1
	phase.window = 1
	var rooted shape
	switch algorithm {
	case traffic.Ring:
		phase.schedule = ring{}
		rooted = chain{}
		if op == program.AllToAll { // in each round every member sends one place further round the ring
			phase.schedule = direct{}
		} else {
			phase.Rings = max(1, rings)
			phase.Lanes = phase.Rings
		}
	case traffic.Direct:
		phase.schedule = direct{}
		rooted = star{}
		phase.window = min(others, cmp.Or(window, others))
	case traffic.HalvingDoubling:
		phase.schedule = halving{}
		rooted = binomial{}
	case traffic.DoubleBinaryTree:
		phase.schedule = tree{binary{}}
		rooted = binary{}
		phase.Lanes = 2
		phase.window = 2
	}
	if op.Rooted() {
		phase.schedule = tree{rooted}
	}
	if op == program.Barrier {
		phase.op = program.AllGather
		phase.Lanes = 1
		phase.Rings = 1
	}
}

// String says how the plan runs, such as "ring, halving-doubling over 8x16, 4 splits".
func (p *Plan) String() string {
	var algorithms, sides []string
	rings := int32(1)
	for _, a := range p.axes {
		phase := p.Phases[slices.IndexFunc(p.Phases, func(phase Phase) bool { return phase.Dimension == a.dimension })]
		algorithms, sides = append(algorithms, string(phase.algorithm)), append(sides, strconv.Itoa(int(a.side)))
		rings = max(rings, phase.Rings)
	}
	if len(slices.Compact(slices.Clone(algorithms))) == 1 {
		algorithms = algorithms[:1]
	}
	text := strings.Join(algorithms, ", ") + " over " + strings.Join(sides, "x")
	if rings > 1 {
		text += fmt.Sprintf(", %d rings", rings)
	}
	if p.Chunks > 1 {
		text += fmt.Sprintf(", %d splits", p.Chunks)
	}
	return text
}

// Data is what one member brings to a collective: the Bytes of its step, or for an uneven call every member's shard.
type Data struct {
	Bytes unit.Bytes
	Sizes []unit.Bytes
}

// Whole returns the size of the buffer that holds all shards, by which nccl-tests reckons a collective's bandwidth.
func (p *Plan) Whole(data Data) (bytes unit.Bytes) {
	switch {
	case p.Op == program.Barrier:
		return 0
	case p.Uneven:
		for _, size := range data.Sizes {
			bytes += size
		}
		return bytes
	case p.Op == program.AllGather || p.Op == program.Gather:
		return data.Bytes * unit.Bytes(p.Members)
	}
	return data.Bytes
}

// BusFactor returns nccl-tests' ratio of the bus bandwidth to the algorithm bandwidth.
func (p *Plan) BusFactor() float64 {
	others := float64(p.Members-1) / float64(p.Members)
	switch p.Op {
	case program.AllReduce:
		return 2 * others
	case program.Broadcast, program.Reduce:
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
	if !p.takesPart(member, ph) {
		return
	}
	if p.Uneven {
		part.sizes = data.Sizes
		part.piece = chunk*ph.Lanes + lane
		part.pieces = p.Chunks * ph.Lanes
		for member := range a.side {
			part.total += part.block(member)
		}
	} else {
		inLine := p.inLine(cut(p.Whole(data), p.Members, p.Chunks, chunk), member, ph)
		part.total = cut(inLine, a.side, ph.Lanes, lane)
		part.base = part.total / unit.Bytes(a.side)
		part.extra = int32(part.total % unit.Bytes(a.side))
	}
	if ph.copies > 1 {
		part.lane = lane / ph.copies
		part.lanes = ph.Lanes / ph.copies
	}
	if ph.tours != nil {
		part.tour = ph.tours[part.lane]
	} else if part.lane > 0 {
		part.host = p.group.hostRun(member-part.me*a.stride, a)
	}
	part.Rounds = ph.schedule.begin(part)
}

// inLine returns how much of a chunk a member's line handles in a phase.
func (p *Plan) inLine(bytes unit.Bytes, member int32, ph *Phase) unit.Bytes {
	switch {
	case p.Op == program.Gather || p.Op == program.Scatter:
		for _, higher := range slices.Backward(p.axes[ph.axis+1:]) {
			bytes = share(bytes, higher.side, higher.of(member))
		}
	case p.Op == program.AllGather || p.Op == program.ReduceScatter || len(p.Phases) > len(p.axes):
		for _, lower := range p.axes[:ph.axis] {
			bytes = share(bytes, lower.side, lower.of(member))
		}
	}
	return bytes
}
