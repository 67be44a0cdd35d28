package collective

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// Chooser plans the collectives of one group under algorithm: auto. As a library does, it prices a few ways to run each by
// their steps' latencies and their bytes, and takes the quickest. It is not safe for concurrent use.
type Chooser struct {
	site     *Site
	settings traffic.Collectives
	// places holds each member's place on the site.
	places []int32
	// grid is the group in its dimensions. Unless the job has stated those, line is the same group in one, and byHost in two:
	// inside the hosts, and across them.
	grid, line, byHost *Group
	tours              []*tour
}

// NewChooser returns the chooser for a group whose members have the given places. With stated it keeps the group's
// dimensions, and otherwise it takes those of the site or none.
func NewChooser(g *Group, places []int32, site *Site, settings traffic.Collectives, stated bool) *Chooser {
	c := &Chooser{site: site, settings: settings, places: places, grid: g}
	if !stated {
		c.grid = NewGroup(places, g.Hosts, site.Sides())
		c.line = c.grid.Line()
		c.byHost = NewGroup(places, g.Hosts, []int{int(site.XPUs), int(slices.Max(places)/site.XPUs) + 1})
	}
	if settings.Rings == 0 {
		c.tours = site.tours(places)
	}
	return c
}

// SizeClass rounds a size down by at most a sixteenth. The calls of one class share a plan.
func SizeClass(bytes unit.Bytes) unit.Bytes {
	const keptBits = 5
	dropped := max(0, bits.Len64(uint64(bytes))-keptBits)
	return bytes >> dropped << dropped
}

// Plan returns the plan for a call with so much data.
func (c *Chooser) Plan(call Call, data Data) *Plan {
	var best *Plan
	var least float64
	for _, layout := range c.layouts(call) {
		for _, chunks := range c.splits(call.Op) {
			p := new(*layout)
			p.Phases = slices.Clone(layout.Phases)
			p.cutInto(chunks, c.activeChunks(call.Op, chunks))
			time := c.complete(p, p.Whole(data))
			if best == nil || time < least*(1-worthwhile) && c.fitsMemory(p) {
				best = p
				least = time
			}
		}
	}
	return best
}

// worthwhile is the gain for which a way with more messages is taken, since the prices are no finer than that. worthTwice is
// that for running every ring twice.
const worthwhile, worthTwice = 0.02, 0.1

// layouts returns the phases in which a call may run, those with the fewest messages first.
func (c *Chooser) layouts(call Call) []*Plan {
	grid := layOut(call, c.grid, c.settings)
	if c.line == nil || len(grid.axes) < 2 {
		return []*Plan{grid}
	}
	line := layOut(call, c.line, c.settings)
	switch call.Op {
	case program.AllToAll, program.Gather, program.Scatter: // in dimensions they would send their bytes several times
		return []*Plan{line}
	case program.Broadcast, program.Reduce:
		if byHost := layOut(call, c.byHost, c.settings); len(byHost.axes) == 2 {
			byHost.stripe()
			return []*Plan{byHost, line}
		}
		return []*Plan{line}
	default:
		return []*Plan{grid, line}
	}
}

// fitsMemory reports whether a run can keep all lanes that a plan has under way.
func (c *Chooser) fitsMemory(p *Plan) bool {
	const mostLanes = 1 << 17
	widest := slices.MaxFunc(p.Phases, func(a, b Phase) int { return cmp.Compare(a.Lanes, b.Lanes) })
	return p.Active == 1 || len(c.places)*int(min(p.Active, p.Chunks)*widest.Lanes) <= mostLanes
}

// splits returns the numbers of chunks that are worth a try.
func (c *Chooser) splits(op program.Op) []int32 {
	// A chain needs about as many chunks as it has members, whereas a few keep all dimensions at work.
	const mostAcrossDimensions, mostAlongChains, mostInAll = 16, 512, 1 << 21
	most := int32(1)
	switch op {
	case program.AllReduce, program.AllGather, program.ReduceScatter:
		most = mostAcrossDimensions
	case program.Broadcast, program.Reduce:
		most = mostAlongChains
	default:
	}
	if given := int32(c.settings.Splits); given > 0 {
		return []int32{given}
	}
	counts := []int32{1}
	for count := int32(2); count <= most && int(count)*len(c.places) <= mostInAll; count *= 2 {
		counts = append(counts, count)
	}
	return counts
}

// activeChunks lets a member of a chain or a tree take in some chunks while it passes others on.
func (c *Chooser) activeChunks(op program.Op, chunks int32) int32 {
	switch {
	case c.settings.ActiveChunks > 0:
		return int32(c.settings.ActiveChunks)
	case op.Rooted():
		return chunks
	}
	return 1
}

// complete gives each phase of a plan its quickest algorithm, and returns the time of the whole for a buffer of so many bytes.
// Chunks pass through the phases one after another, so the busiest ports set the pace, and the others add one chunk's time.
func (c *Chooser) complete(p *Plan, bytes unit.Bytes) float64 {
	const nic = -1 // stands for all levels without ports of their own
	chunks := float64(p.Chunks)
	busy := map[int]float64{}
	var oneChunk, busiest, messages float64
	for i := range p.Phases {
		phase := &p.Phases[i]
		way := c.quickest(p, phase, float64(p.inLine(bytes, 0, phase))/chunks)
		p.assign(phase, way.algorithm, way.rings, int32(c.settings.Window))
		phase.copies = way.copies
		if way.algorithm == traffic.Ring && c.toursServe(p) {
			phase.tours = c.tours
		}
		ports := nic
		if c.site.Levels[way.level].Own {
			ports = way.level
		}
		oneChunk += way.first
		messages += way.messages
		busy[ports] += way.further
		busiest = max(busiest, busy[ports])
	}
	return (oneChunk + float64((chunks-1)*busiest)) * c.handicap(p, messages)
}

// handicap returns the factor by which a plan's time counts longer for so many messages from each member for each chunk. They
// make a simulation slow, so each doubling beyond half a million has to gain something worthwhile.
func (c *Chooser) handicap(p *Plan, messages float64) float64 {
	const free = 1 << 19
	all := messages * float64(p.Chunks) * float64(len(c.places))
	return 1 + float64(worthwhile*math.Log2(max(1, all/free)))
}

// toursServe reports whether a plan's rings run through the whole group.
func (c *Chooser) toursServe(p *Plan) bool {
	return c.tours != nil && len(p.axes) == 1 && int(p.Members) == len(c.places)
}

// quickest returns the best way for one phase, in which a line handles chunks of so many bytes.
func (c *Chooser) quickest(p *Plan, phase *Phase, bytes float64) way {
	l := c.lineOf(p, phase)
	ways := l.ways(phase.op, bytes)
	algorithms := c.settings.AlgorithmOf(p.Op.String())
	if stated := algorithms[min(phase.Dimension, len(algorithms)-1)]; stated != traffic.Auto {
		w := ways[len(ways)-1]
		w.algorithm = stated
		w.rings = int32(c.settings.Rings)
		w.copies = 1
		return w
	}
	total := func(w way) float64 {
		return (w.first + float64(float64(p.Chunks-1)*w.further)) * c.handicap(p, w.messages)
	}
	best := ways[0]
	for _, w := range ways[1:] {
		gain := worthwhile
		if w.copies > 1 {
			gain = worthTwice
		}
		if total(w) < total(best)*(1-gain) {
			best = w
		}
	}
	return best
}

// lineOf returns the line of the first member in a phase, which stands for all.
func (c *Chooser) lineOf(p *Plan, phase *Phase) line {
	a := p.axes[phase.axis]
	l := line{site: c.site, places: c.places, axis: a, rings: 1, delay: float64(c.settings.EndpointDelay)}
	l.scattered = c.site.XPUs == 1 && c.site.Tours == nil && !slices.IsSorted(c.places)
	switch {
	case c.settings.Rings > 0:
		l.rings = int32(c.settings.Rings)
		l.ringsGiven = true
	case c.toursServe(p):
		l.rings = int32(len(c.tours))
		l.tour = c.tours[0]
	case a.side > 2 && (l.wiring() == Looped || l.wiring() == Chained && c.site.Levels[l.apart(1).level].crowdsNeighbours()):
		l.rings = 2 // one each way round
	case a.stride == 1:
		l.rings = min(mostRings, max(1, p.group.hostRun(0, a)/c.site.PerNIC))
	}
	return l
}
