package bisection

import "github.com/netdse/netdse/simcore/internal/algo/heap"

// cut is a set of chips, which is empty at first.
type cut struct {
	graph           *graph
	inside          []bool    // by chip
	gain            []float64 // by chip: the capacity saved if it changed sides
	capacity        float64   // of the arcs that leave the set
	endpointsInside int
	work            int // arcs looked at
}

func newCut(g *graph) *cut {
	c := &cut{graph: g, inside: make([]bool, g.chips()), gain: make([]float64, g.chips())}
	for chip, arcs := range g.arcs {
		for _, a := range arcs {
			c.gain[chip] -= a.capacity
		}
	}
	return c
}

// excess returns how many more endpoints are inside than outside.
func (c *cut) excess() int { return 2*c.endpointsInside - c.graph.endpoints }

// misplaced returns how many endpoints must be cut off from their chips to make the halves equal.
func (c *cut) misplaced() float64 { return float64(max(c.excess(), -c.excess()) / 2) }

// cost returns a capacity that is enough to halve the endpoints.
func (c *cut) cost() float64 { return c.capacity + float64(c.misplaced()*c.graph.fastestRate()) }

// flip moves a chip to the other side.
func (c *cut) flip(chip int32) {
	c.capacity -= c.gain[chip]
	c.gain[chip] = -c.gain[chip]
	c.inside[chip] = !c.inside[chip]
	if c.inside[chip] {
		c.endpointsInside += c.graph.endpointsOf[chip]
	} else {
		c.endpointsInside -= c.graph.endpointsOf[chip]
	}
	arcs := c.graph.arcs[chip]
	for _, a := range arcs {
		if c.inside[a.to] == c.inside[chip] {
			c.gain[a.to] -= 2 * a.capacity
		} else {
			c.gain[a.to] += 2 * a.capacity
		}
	}
	c.work += len(arcs)
}

// improve is one pass of Fiduccia and Mattheyses (1982): it moves the best chip of the larger side again and again,
// each at most once, and goes back to the best cut that it passed. It reports whether that is better than the one from
// which it started.
func (c *cut) improve() bool {
	const patience = 256 // moves without a better cut
	moves := moveQueue{cut: c, locked: make([]bool, c.graph.chips())}
	for chip := range int32(c.graph.chips()) {
		moves.offer(chip)
	}
	c.work += c.graph.chips()
	var moved []int32
	best := c.cost()
	kept := 0
	for len(moved) < kept+patience {
		chip, ok := moves.best()
		if !ok {
			break
		}
		c.flip(chip)
		moves.locked[chip] = true
		moved = append(moved, chip)
		for _, a := range c.graph.arcs[chip] {
			moves.offer(a.to)
		}
		if c.cost() < best {
			best = c.cost()
			kept = len(moved)
		}
	}
	for _, chip := range moved[kept:] {
		c.flip(chip)
	}
	return kept > 0
}

// The kinds of chip, by what moving one does to the balance.
const (
	hostOutside = iota
	hostInside
	withoutEndpoints
	chipKinds
)

// moveQueue holds the chips that may still move, by falling gain. A chip is offered again whenever its gain changes,
// and its stale entries are dropped when they come up.
type moveQueue struct {
	cut    *cut
	locked []bool // by chip: whether it has moved
	byKind [chipKinds]heap.Min[float64, int32]
}

func (q *moveQueue) offer(chip int32) {
	if q.locked[chip] {
		return
	}
	kind := hostOutside
	if q.cut.graph.endpointsOf[chip] == 0 {
		kind = withoutEndpoints
	} else if q.cut.inside[chip] {
		kind = hostInside
	}
	q.byKind[kind].Push(heap.Entry[float64, int32]{Key: -q.cut.gain[chip], Value: chip})
}

// best returns the chip that gains most, among those that would not add to the larger side.
func (q *moveQueue) best() (chip int32, ok bool) {
	c := q.cut
	for kind := range q.byKind {
		if kind == hostOutside && c.excess() > 0 || kind == hostInside && c.excess() < 0 {
			continue
		}
		if first, found := q.firstOf(kind); found && (!ok || c.gain[first] > c.gain[chip]) {
			chip = first
			ok = true
		}
	}
	return chip, ok
}

func (q *moveQueue) firstOf(kind int) (chip int32, ok bool) {
	for entries := &q.byKind[kind]; len(*entries) > 0; entries.Pop() {
		first := (*entries)[0]
		if !q.locked[first.Value] && first.Key == -q.cut.gain[first.Value] {
			return first.Value, true
		}
	}
	return 0, false
}
