package families

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"sort"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
)

var jellyfishFamily = topology.Family{
	Name:  "jellyfish",
	Help:  "a connected random graph in which all switches have equally many links",
	Tiers: []string{"global"},
	Params: []param.Decl{
		{Name: "switches", Min: 1, Max: maxSide, Help: "number of switches; by default the fewest that carry the endpoints in balance"},
		{Name: "degree", Min: 0, Max: maxPorts, Help: "links from each switch to others; by default all the ports that are free"},
		{Name: "p", Min: 1, Max: maxPorts, Help: "endpoints on each switch; fitted to endpoints, or else as many as are balanced"},
		{Name: "seed", Default: param.Int(1), Max: 1 << 50, Help: "picks the graph"},
	},
	Fit: fitJellyfish,
}

type jellyfishSize struct{ switches, degree, p int }

func fitJellyfish(r topology.Request) (topology.Shape, error) {
	given := jellyfishSize{r.Params.Int("switches"), r.Params.Int("degree"), r.Params.Int("p")}
	switch {
	case given.switches == 0 && r.Endpoints == 0:
		return topology.Shape{}, paramErrorf("", "a jellyfish needs switches, or endpoints to fit them to")
	case !r.Params.Has("degree"):
	case given.switches > 0 && given.degree >= given.switches:
		return topology.Shape{}, paramErrorf("degree", "among %d switches each can have %d neighbours at most, not %d", given.switches, given.switches-1, given.degree)
	case given.degree < min(2, given.switches-1):
		return topology.Shape{}, paramErrorf("degree", "a degree of %d cannot connect %d switches", given.degree, given.switches)
	}
	least, most := given.p, given.p
	switch {
	case given.p > 0:
	case given.switches > 0 && r.Endpoints > 0:
		least = ceilDiv(r.Endpoints, given.switches)
		most = least
	default:
		least = 1
		most = min(cmp.Or(r.Radix, maxPorts), cmp.Or(r.Endpoints, given.switches))
	}
	pick := picker[jellyfishSize]{request: r}
	for p := least; p <= most; p++ {
		s := jellyfishSize{cmp.Or(given.switches, ceilDiv(r.Endpoints, p)), given.degree, p}
		if r.Params.Has("degree") {
			s.switches = max(s.switches, s.degree+1)
			if s.degree < 2 {
				s.switches = s.degree + 1
			}
		} else {
			s.degree = s.freeDegree(r.Radix, least == most)
		}
		pick.consider(s, s.candidate())
	}
	return pick.best.shape(r.Params.Int("seed")), nil
}

// freeDegree gives the links all the ports that are left. Without a radix it gives the fewest links that balance a
// fixed p, or else with which two hops could reach every switch.
func (s jellyfishSize) freeDegree(radix int, fixed bool) int {
	degree := radix - s.p
	if radix == 0 {
		degree = 2 + sort.Search(max(0, s.switches-2), func(i int) bool {
			s.degree = 2 + i
			if fixed {
				return s.candidate().strain <= 1
			}
			return s.degree*s.degree+1 >= s.switches
		})
	}
	return min(max(degree, 2), s.switches-1)
}

// candidate takes the mean distance from Moore's bound, to which a random graph comes near.
func (s jellyfishSize) candidate() candidate {
	c := candidate{switches: s.switches, endpoints: product(s.switches, s.p), radix: s.p + s.degree}
	distances := s.switches * s.switches / 4 // round a ring
	if s.degree > 2 {
		distances = 0
		for left, reached := s.switches-1, s.degree; left > 0; left, reached = left-reached, reached*(s.degree-1) {
			distances += left
		}
	}
	if s.degree > 0 {
		c.strain = float64(s.p) * float64(distances) / float64(s.switches*s.degree)
	}
	return c
}

func (s jellyfishSize) shape(seed int) topology.Shape {
	c := s.candidate()
	shape := topology.Shape{
		Params: param.Values{"switches": param.Int(s.switches), "degree": param.Int(s.degree), "p": param.Int(s.p), "seed": param.Int(seed)},
		Label:  fmt.Sprintf("%d switches degree=%d p=%d", s.switches, s.degree, s.p),
		Chips:  c.switches, Endpoints: c.endpoints, Radix: c.radix, Links: product(s.switches, s.degree) / 2, Group: s.p,
		Build: func() (*topology.Network, error) { return s.build(seed) },
	}
	if seed != 1 {
		shape.Label += fmt.Sprint(" seed=", seed)
	}
	return shape
}

// build gives a random regular graph, as Singla et al. (2012) do, but around a ring through all switches in random
// order, so that it is always connected. If switches and degree are both odd, one port stays unwired.
func (s jellyfishSize) build(seed int) (*topology.Network, error) {
	stream := random.New(uint64(seed), 0)
	rng := rand.New(&stream)
	g := regularGraph{neighbours: make([][]int32, s.switches)}
	order := rng.Perm(s.switches)
	for offset := 1; offset <= s.degree/2; offset++ {
		for i, chip := range order {
			g.join(chip, order[(i+offset)%s.switches])
		}
	}
	for i := range s.degree % 2 * (s.switches / 2) {
		g.join(order[i], order[i+s.switches/2])
	}
	g.shuffle(g.edges[min(s.switches, len(g.edges)):], rng)
	b := fabric.NewBuilder(s.switches, func(int) fabric.Chip { return fabric.Chip{Ports: s.degree, Endpoints: s.p} })
	for _, e := range g.edges {
		b.Connect(e[0], e[1], "global")
	}
	f, err := b.Fabric()
	return &topology.Network{Fabric: f}, err
}

// regularGraph has no loops and no parallel edges.
type regularGraph struct {
	edges      [][2]fabric.Port
	neighbours [][]int32 // by chip, then by port
}

func (g *regularGraph) join(a, b int) {
	g.edges = append(g.edges, [2]fabric.Port{{Chip: a, Port: len(g.neighbours[a])}, {Chip: b, Port: len(g.neighbours[b])}})
	g.neighbours[a], g.neighbours[b] = append(g.neighbours[a], int32(b)), append(g.neighbours[b], int32(a))
}

func (g *regularGraph) canJoin(a, b fabric.Port) bool {
	return a.Chip != b.Chip && !slices.Contains(g.neighbours[a.Chip], int32(b.Chip))
}

// shuffle lets random pairs of the edges trade ends. In a dense graph few trades are possible, so the tries are limited.
func (g *regularGraph) shuffle(edges [][2]fabric.Port, rng *rand.Rand) {
	const tradesEach, triesEach = 4, 40
	for try, trades := 0, 0; try < triesEach*len(edges) && trades < tradesEach*len(edges); try++ {
		e := &edges[try%len(edges)]
		f := &edges[rng.IntN(len(edges))]
		if rng.IntN(2) == 0 {
			f[0], f[1] = f[1], f[0]
		}
		if !g.canJoin(e[0], f[0]) || !g.canJoin(e[1], f[1]) {
			continue
		}
		e[1], f[0] = f[0], e[1]
		for _, edge := range [...][2]fabric.Port{*e, *f} {
			g.neighbours[edge[0].Chip][edge[0].Port] = int32(edge[1].Chip)
			g.neighbours[edge[1].Chip][edge[1].Port] = int32(edge[0].Chip)
		}
		trades++
	}
}
