package packet

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// centre is the central crossbar of hierarchical switches. A packet that changes group queues for one of its
// group's links to the centre. It keeps its place in the input buffer meanwhile, so that no new wait can close a cycle.
type centre struct {
	input, output []int32     // by link: the group of its port at either end
	freeAt        []unit.Time // by group, then by link to the centre
	links         int32
	speedup       float64
	latency       unit.Time // beyond that within a group
}

// addCentre groups the ports of each chip in order, those of endpoints first.
func (e *Engine) addCentre(sw model.Switch) {
	f := e.Fabric
	c := &centre{
		input: make([]int32, len(e.links)), output: make([]int32, len(e.links)),
		links: int32(sw.CentralLinks), speedup: sw.CentralSpeedup, latency: sw.Latency - *sw.GroupLatency,
	}
	ports := make([]int, f.Chips())
	group := make([]int32, f.Chips())
	groups := int32(0)
	plug := func(logical int32) {
		l, t := f.Link(logical), e.Trunks[logical]
		for cable := int32(0); l.Kind != fabric.Unwired && cable < t.Count; cable++ {
			if ports[l.From]%sw.GroupPorts == 0 {
				group[l.From] = groups
				groups++
			}
			ports[l.From]++
			c.output[t.First+cable], c.input[e.Trunks[l.Reverse].First+cable] = group[l.From], group[l.From]
		}
	}
	for endpoint := range int32(f.Sources()) {
		plug(f.Ejection(endpoint))
	}
	for link := range int32(f.Ports()) {
		plug(link)
	}
	c.freeAt = make([]unit.Time, groups*c.links)
	e.centre = c
}

// cross sends the head of a lane through the centre if its output is in another group, and reports whether that takes time.
func (e *Engine) cross(id, out int32, now unit.Time) bool {
	c, input := e.centre, id>>e.laneShift
	if c.input[input] == c.output[out] {
		return false
	}
	links := c.freeAt[c.input[input]*c.links:][:c.links]
	soonest := &links[0]
	for i := range links {
		if links[i] < *soonest {
			soonest = &links[i]
		}
	}
	p := e.headOf(id)
	in := &e.links[input]
	start := max(now, *soonest)
	*soonest = start + unit.Time(float64(e.wires[in.wire].Serialisation(p.bytes))/c.speedup)
	if e.ledger != nil {
		e.ledger.accounts[e.lanes[id].head].centre += c.latency
	}
	at := start + max(0, p.ready+c.latency-now)
	if at == now {
		return false
	}
	p.output = out
	e.links[out].backlog += int64(p.bytes) // for adaptive routing to see
	e.Schedule(at, in.to, headCrossed, id, e.lanes[id].head)
	return true
}
