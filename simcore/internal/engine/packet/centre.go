package packet

import (
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// centre is the central crossbar of hierarchical switches. A packet that changes group queues for one of its
// group's links to the centre. It keeps its place in the input buffer meanwhile, so no new wait can close a cycle.
type centre struct {
	input, output []int32     // by link: the group of its port at either end
	freeAt        []unit.Time // by group, then by link to the centre
	links         int32
	speedup       float64
	latency       unit.Time // beyond that within a group
}

// addCentre groups the ports of each chip in order, those of endpoints first.
func (e *Engine) addCentre(sw *model.Switch) {
	f := e.cables.Fabric
	c := &centre{
		input: make([]int32, len(e.links)), output: make([]int32, len(e.links)),
		links: int32(sw.CentralLinks), speedup: sw.CentralSpeedup, latency: sw.Latency - *sw.GroupLatency,
	}
	ports := make([]int, f.Chips())   // by chip: those that have a group
	group := make([]int32, f.Chips()) // by chip: its latest
	groups := int32(0)
	plug := func(link int32) {
		chip := f.Link(link).From
		trunk := e.cables.Trunk(link)
		for cable := trunk.First; cable < trunk.End(); cable++ {
			if ports[chip]%sw.GroupPorts == 0 {
				group[chip] = groups
				groups++
			}
			ports[chip]++
			c.output[cable] = group[chip]
			c.input[e.cables.Reverse(cable)] = group[chip]
		}
	}
	for endpoint := range int32(f.Endpoints()) {
		plug(f.Ejection(endpoint))
	}
	for link := range int32(f.Ports()) {
		plug(link)
	}
	c.freeAt = make([]unit.Time, groups*c.links)
	e.centre = c
}

// cross sends the head of a lane through the centre if its output is in another group, and reports whether that takes
// time.
func (e *Engine) cross(id, out int32, now unit.Time) bool {
	c := e.centre
	input := e.linkOf(id)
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
		e.ledger.NoteSwitch(e.lanes[id].head, c.latency)
	}
	at := start + max(0, p.ready+c.latency-now)
	if at == now {
		return false
	}
	p.output = out
	e.links[out].backlog += int64(p.bytes) // for adaptive routing to see
	e.events.Schedule(at, in.to, headCrossed, id, e.lanes[id].head)
	return true
}
