package bisection

import (
	"container/heap"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/random"
)

// cut is a set of chips.
type cut struct {
	*graph
	inside   []bool
	gain     []float64 // by chip: the capacity saved if it changed sides
	capacity float64
	count    int // of the endpoints inside
	work     int
}

func newCut(g *graph) *cut {
	c := &cut{graph: g, inside: make([]bool, len(g.arcs)), gain: make([]float64, len(g.arcs))}
	for chip, arcs := range g.arcs {
		for _, a := range arcs {
			c.gain[chip] -= a.capacity
		}
	}
	return c
}

func (c *cut) cost() float64 { return c.capacity + float64(c.strays(c.count)*c.rates[c.total-1]) }

func (c *cut) flip(chip int32) {
	c.capacity -= c.gain[chip]
	c.gain[chip] = -c.gain[chip]
	c.inside[chip] = !c.inside[chip]
	if c.inside[chip] {
		c.count += c.endpoints[chip]
	} else {
		c.count -= c.endpoints[chip]
	}
	for _, a := range c.arcs[chip] {
		if c.inside[a.to] == c.inside[chip] {
			c.gain[a.to] -= 2 * a.capacity
		} else {
			c.gain[a.to] += 2 * a.capacity
		}
	}
	c.work += len(c.arcs[chip])
}

// bestCut improves on a known cut, starting from planes of the grid, from the order of the chips, and from balls around some
// of them. It stops if it meets the lower bound.
func (g *graph) bestCut(f *fabric.Fabric, hints Hints, lower, known float64) float64 {
	const budget, mostBalls = 1 << 22, 48
	hosts, stream := g.hosts(), random.New(0, 0)
	starts := append(planes(f, hints), hosts)
	for i, work := 0, 0; known > lower && i < len(starts)+mostBalls && (i < len(starts) || work < budget); i++ {
		var c *cut
		if i < len(starts) {
			c = g.firstHalf(starts[i])
		} else {
			ball, _ := g.breadthFirst([]int32{hosts[random.Below(stream.Uint64(), int32(len(hosts)))]})
			c = g.firstHalf(ball)
		}
		for c.work < budget/len(starts) && c.cost() > lower && c.improve() {
			continue
		}
		known = min(known, c.cost())
		work += c.work
	}
	return known
}

// planes lists the endpoints' chips along each dimension of the grid.
func planes(f *fabric.Fabric, hints Hints) (orders [][]int32) {
	stride := max(1, hints.Group)
	for _, side := range hints.Grid {
		layers := make([][]int32, side)
		for e := range f.Endpoints() {
			layers[e/stride%side] = append(layers[e/stride%side], f.Home(int32(e)))
		}
		orders = append(orders, slices.Concat(layers...))
		stride *= side
	}
	return orders
}

func (g *graph) hosts() (chips []int32) {
	for chip, count := range g.endpoints {
		if count > 0 {
			chips = append(chips, int32(chip))
		}
	}
	return chips
}

// breadthFirst returns the chips that can be reached from some, the nearest first, and their distances counted from 1.
func (g *graph) breadthFirst(starts []int32) (order, depth []int32) {
	order = slices.Clone(starts)
	depth = make([]int32, len(g.arcs))
	for _, chip := range starts {
		depth[chip] = 1
	}
	for i := 0; i < len(order); i++ {
		for _, a := range g.arcs[order[i]] {
			if depth[a.to] == 0 {
				depth[a.to] = depth[order[i]] + 1
				order = append(order, a.to)
			}
		}
	}
	return order, depth
}

// firstHalf takes chips with endpoints in the given order until it has half of those, and then each chip without any that is
// mostly joined to the inside from below.
func (g *graph) firstHalf(chips []int32) *cut {
	c := newCut(g)
	for _, chip := range chips {
		if count := g.endpoints[chip]; count > 0 && !c.inside[chip] && 2*c.count+count <= g.total {
			c.flip(chip)
		}
	}
	order, height := g.breadthFirst(g.hosts())
	for _, chip := range order {
		var lead float64
		for _, a := range g.arcs[chip] {
			if height[a.to] < height[chip] && c.inside[a.to] {
				lead += a.capacity
			} else if height[a.to] < height[chip] {
				lead -= a.capacity
			}
		}
		if lead > 0 {
			c.flip(chip)
		}
	}
	c.work += g.arcCount
	return c
}

// The kinds of chip that improve tells apart.
const (
	hostOutside = iota
	hostInside
	relay
)

// improve is one pass of Fiduccia and Mattheyses (1982): it moves the best chip of the larger side again and again, each at
// most once, and goes back to the best cut that it passed. It reports whether that is better than the one it started from.
func (c *cut) improve() bool {
	const patience = 256
	var queues [relay + 1]moves
	offer := func(chip int32) {
		kind := hostOutside
		if c.endpoints[chip] == 0 {
			kind = relay
		} else if c.inside[chip] {
			kind = hostInside
		}
		heap.Push(&queues[kind], move{chip, c.gain[chip]})
	}
	for chip := range int32(len(c.arcs)) {
		offer(chip)
	}
	c.work += len(c.arcs)
	var moved []int32
	locked := make([]bool, len(c.arcs))
	best := c.cost()
	kept := 0
	for len(moved) < kept+patience {
		chip, ok := c.nextMove(&queues, locked)
		if !ok {
			break
		}
		c.flip(chip)
		locked[chip] = true
		moved = append(moved, chip)
		for _, a := range c.arcs[chip] {
			if !locked[a.to] {
				offer(a.to)
			}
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

func (c *cut) nextMove(queues *[relay + 1]moves, locked []bool) (chip int32, ok bool) {
	var best move
	for kind := range queues {
		if kind == hostOutside && 2*c.count > c.total || kind == hostInside && 2*c.count < c.total {
			continue
		}
		q := &queues[kind]
		for len(*q) > 0 && (locked[(*q)[0].chip] || c.gain[(*q)[0].chip] != (*q)[0].gain) {
			heap.Pop(q)
		}
		if len(*q) > 0 && (!ok || (*q)[0].gain > best.gain) {
			best = (*q)[0]
			ok = true
		}
	}
	return best.chip, ok
}

type move struct {
	chip int32
	gain float64
}

// moves is a heap with the highest gain first.
type moves []move

func (m moves) Len() int           { return len(m) }
func (m moves) Less(i, j int) bool { return m[i].gain > m[j].gain }
func (m moves) Swap(i, j int)      { m[i], m[j] = m[j], m[i] }
func (m *moves) Push(item any)     { *m = append(*m, item.(move)) }

func (m *moves) Pop() any {
	last := (*m)[len(*m)-1]
	*m = (*m)[:len(*m)-1]
	return last
}
