package booksim

import (
	"fmt"
	"math"
	"slices"

	"github.com/netdse/netdse/internal/output"
	"github.com/netdse/netdse/spaces/internal/document"
)

// network is the part of a study that BookSim's topology and routing function decide.
type network struct {
	topology topologyKeys
	routing  routingKeys
	// tiers holds the entries of link.tiers. All other links take one cycle.
	tiers output.Mapping[tierKeys]
	// vcs is the least that the routing needs to be free of deadlock.
	vcs       int
	placement []int
}

var topologies = map[string]func(*importer) network{
	"mesh": (*importer).mesh, "torus": (*importer).torus, "fattree": (*importer).fatTree,
	"flatfly": (*importer).flattenedButterfly, "dragonflynew": (*importer).dragonfly,
}

// size returns k and n for a network of concentration × k^n endpoints.
func (m *importer) size(concentration int) (k, n, endpoints int) {
	const most = 1 << 24
	k = m.whole("k", 2, 65536)
	n = m.whole("n", 1, 16)
	count := float64(concentration) * math.Pow(float64(k), float64(n))
	if count > most {
		m.failf("k", "the network has %.3g terminals, and the limit is %d", count, most)
		return 2, 1, 2
	}
	return k, n, int(count)
}

func (m *importer) algorithm(table map[string]string) string {
	return pick(m.config, "routing_function", m.text("routing_function"), table)
}

// cubeRouting is the equal of one of BookSim's routing functions on a mesh or a torus, and the VCs that it needs.
type cubeRouting struct {
	algorithm string
	vcs       int
}

func (m *importer) cube(family string, routings map[string]cubeRouting) network {
	k, n, _ := m.size(1)
	function := m.text("routing_function")
	routing := pick(m.config, "routing_function", function, routings)
	if routing.algorithm == "adaptive" {
		m.warnf("routing_function = %s is approximated by netdse's adaptive routing, which takes the least loaded port",
			function)
	}
	return network{
		topology: topologyKeys{Family: family, Dims: slices.Repeat([]int{k}, n)},
		routing:  routingKeys{Algorithm: routing.algorithm},
		vcs:      routing.vcs,
	}
}

func (m *importer) mesh() network {
	return m.cube("mesh", map[string]cubeRouting{
		"dor":       {algorithm: "minimal", vcs: 1},
		"dim_order": {algorithm: "minimal", vcs: 1},
		"valiant":   {algorithm: "valiant", vcs: 2},
		"min_adapt": {algorithm: "adaptive", vcs: 2},
	})
}

func (m *importer) torus() network {
	net := m.cube("torus", map[string]cubeRouting{
		"dim_order": {algorithm: "minimal", vcs: 2},
		"valiant":   {algorithm: "valiant", vcs: 4},
		"min_adapt": {algorithm: "adaptive", vcs: 3},
	})
	var tier tierKeys
	if net.topology.Dims[0] == 2 { // BookSim joins the two routers of such a ring both ways round
		tier.Parallel = 2
	}
	if m.whole("use_noc_latency", 0, 1) == 1 {
		tier.Latency = cycles(2)
	}
	if tier != (tierKeys{}) {
		for dim := range net.topology.Dims {
			net.tiers.Add(fmt.Sprint("dim", dim), tier)
		}
	}
	return net
}

func (m *importer) fatTree() network {
	k, n, _ := m.size(1)
	parents := append([]int{1}, slices.Repeat([]int{k}, n-1)...)
	return network{
		topology: topologyKeys{Family: "xgft", M: slices.Repeat([]int{k}, n), W: parents},
		routing:  routingKeys{Algorithm: m.algorithm(map[string]string{"nca": "random", "anca": "adaptive"})},
	}
}

func (m *importer) flattenedButterfly() network {
	c := m.whole("c", 1, 65536)
	k, n, endpoints := m.size(c)
	algorithm := m.algorithm(map[string]string{
		"ran_min": "minimal", "xyyx": "random", "valiant": "valiant", "ugal": "ugal",
	})
	net := network{
		topology: topologyKeys{Family: "hyperx", Dims: slices.Repeat([]int{k}, n), P: c},
		routing:  routingKeys{Algorithm: algorithm},
	}
	if algorithm != "minimal" {
		net.vcs = 2
	}
	if algorithm == "ugal" {
		net.routing.Bias = flits(2)
	}
	x := m.whole("x", 1, 1<<24)
	y := m.whole("y", 1, 1<<24)
	xr := m.whole("xr", 1, 65536)
	yr := m.whole("yr", 1, 65536)
	if xr*yr != c || x*y != endpoints/c {
		m.failf("c", "flatfly needs xr * yr = c and x * y = k^n")
		return net
	}
	if yr > 1 && endpoints > document.MaxValues {
		m.failf("yr", "above 1 it needs a list of all %d terminals, and a study holds at most %d values",
			endpoints, document.MaxValues)
		return net
	}
	// BookSim numbers terminals row by row over the floor, on which each router owns a block of xr by yr.
	for terminal := 0; yr > 1 && terminal < endpoints; terminal++ {
		column, row := terminal%(x*xr), terminal/(x*xr)
		net.placement = append(net.placement, (row/yr*x+column/xr)*c+row%yr*xr+column%xr)
	}
	if m.whole("use_noc_latency", 0, 1) == 1 {
		m.warnf("use_noc_latency = 1 is not modelled for flatfly: the links of a dimension all take their mean latency")
		net.tiers = meanLatencies(k, n, x, xr, yr)
	}
	return net
}

// meanLatencies averages, in each dimension, the distance on the floor between the routers that a link joins.
func meanLatencies(k, n, x, xr, yr int) (tiers output.Mapping[tierKeys]) {
	stride := 1
	for dim := range n {
		var sum float64
		for gap := 1; gap < k; gap++ {
			sum += float64((k - gap) * (gap*stride%x*xr + gap*stride/x*yr))
		}
		mean := sum / float64(k*(k-1)/2)
		tiers.Add(fmt.Sprint("dim", dim), tierKeys{Latency: fmt.Sprintf("%.3fns", mean)})
		stride *= k
	}
	return tiers
}

func (m *importer) dragonfly() network {
	const (
		localCycles  = 10
		globalCycles = 100
		biasFlits    = 30
	)
	k := m.whole("k", 1, 40)
	m.whole("n", 1, 1) // BookSim's groups have one dimension
	routing := routingKeys{Algorithm: m.algorithm(map[string]string{"min": "minimal", "ugal": "ugal"})}
	// BookSim ties each step of a route to one VC, however many there are.
	localVCs := 2
	globalVCs := 1
	if routing.Algorithm == "ugal" {
		localVCs = 4
		globalVCs = 2
		routing.Bias = flits(biasFlits)
	}
	net := network{topology: topologyKeys{Family: "dragonfly", P: k, A: 2 * k, H: k}, routing: routing, vcs: localVCs}
	net.tiers.Add("local", tierKeys{Latency: cycles(localCycles), VCs: localVCs})
	net.tiers.Add("global", tierKeys{Latency: cycles(globalCycles), VCs: globalVCs})
	return net
}
