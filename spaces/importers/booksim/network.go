package booksim

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// network is the part of a study that BookSim's topology and routing function decide.
type network struct {
	topology, routing string
	// tiers holds the entries of link.tiers. All other links take one cycle.
	tiers     []string
	endpoints int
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
	k, n = m.whole("k", 2, 65536), m.whole("n", 1, 16)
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

func (m *importer) cube(family string, routings map[string]string, vcs map[string]int) network {
	k, n, endpoints := m.size(1)
	algorithm := m.algorithm(routings)
	if algorithm == "adaptive" {
		m.warnf("routing_function = %s is approximated by netdse's adaptive routing, which takes the least loaded port", m.text("routing_function"))
	}
	return network{
		topology: fmt.Sprintf("family: %s, dims: %s", family, list(slices.Repeat([]int{k}, n))),
		routing:  "algorithm: " + algorithm, endpoints: endpoints, vcs: vcs[algorithm],
	}
}

func (m *importer) mesh() network {
	return m.cube("mesh", map[string]string{"dor": "minimal", "dim_order": "minimal", "valiant": "valiant", "min_adapt": "adaptive"},
		map[string]int{"valiant": 2, "adaptive": 2})
}

func (m *importer) torus() network {
	net := m.cube("torus", map[string]string{"dim_order": "minimal", "valiant": "valiant", "min_adapt": "adaptive"},
		map[string]int{"minimal": 2, "valiant": 4, "adaptive": 3})
	var keys []string
	if m.whole("k", 2, 65536) == 2 { // BookSim joins the two routers of such a ring both ways round
		keys = append(keys, "parallel: 2")
	}
	if m.whole("use_noc_latency", 0, 1) == 1 {
		keys = append(keys, "latency: 2ns")
	}
	for dim := 0; keys != nil && dim < m.whole("n", 1, 16); dim++ {
		net.tiers = append(net.tiers, fmt.Sprintf("dim%d: {%s}", dim, strings.Join(keys, ", ")))
	}
	return net
}

func (m *importer) fatTree() network {
	k, n, endpoints := m.size(1)
	parents := append([]int{1}, slices.Repeat([]int{k}, n-1)...)
	return network{
		topology: fmt.Sprintf("family: xgft, m: %s, w: %s", list(slices.Repeat([]int{k}, n)), list(parents)),
		routing:  "algorithm: " + m.algorithm(map[string]string{"nca": "random", "anca": "adaptive"}), endpoints: endpoints,
	}
}

func (m *importer) flattenedButterfly() network {
	c := m.whole("c", 1, 65536)
	k, n, endpoints := m.size(c)
	algorithm := m.algorithm(map[string]string{"ran_min": "minimal", "xyyx": "random", "valiant": "valiant", "ugal": "ugal"})
	net := network{
		topology: fmt.Sprintf("family: hyperx, dims: %s, p: %d", list(slices.Repeat([]int{k}, n)), c),
		routing:  "algorithm: " + algorithm, endpoints: endpoints,
	}
	if algorithm != "minimal" {
		net.vcs = 2
	}
	if algorithm == "ugal" {
		net.routing += fmt.Sprintf(", bias: %dB", 2*flitBytes)
	}
	x := m.whole("x", 1, 1<<24)
	y := m.whole("y", 1, 1<<24)
	xr := m.whole("xr", 1, 65536)
	yr := m.whole("yr", 1, 65536)
	if xr*yr != c || x*y != endpoints/c {
		m.failf("c", "flatfly needs xr * yr = c and x * y = k^n")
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
func meanLatencies(k, n, x, xr, yr int) (tiers []string) {
	for dim, stride := 0, 1; dim < n; dim, stride = dim+1, stride*k {
		var sum float64
		for gap := 1; gap < k; gap++ {
			sum += float64((k - gap) * (gap*stride%x*xr + gap*stride/x*yr))
		}
		tiers = append(tiers, fmt.Sprintf("dim%d: {latency: %.3fns}", dim, sum/float64(k*(k-1)/2)))
	}
	return tiers
}

func (m *importer) dragonfly() network {
	const localCycles, globalCycles, biasFlits = 10, 100, 30
	k, _ := m.whole("k", 1, 40), m.whole("n", 1, 1)
	algorithm := m.algorithm(map[string]string{"min": "minimal", "ugal": "ugal"})
	// BookSim ties each step of a route to one VC, however many there are.
	localVCs := 2
	globalVCs := 1
	routing := "algorithm: " + algorithm
	if algorithm == "ugal" {
		localVCs = 4
		globalVCs = 2
		routing = fmt.Sprintf("%s, bias: %dB", routing, biasFlits*flitBytes)
	}
	return network{
		topology: fmt.Sprintf("family: dragonfly, p: %d, a: %d, h: %d", k, 2*k, k), routing: routing,
		endpoints: 2 * k * k * (2*k*k + 1), vcs: localVCs,
		tiers: []string{
			fmt.Sprintf("local: {latency: %dns, vcs: %d}", localCycles, localVCs),
			fmt.Sprintf("global: {latency: %dns, vcs: %d}", globalCycles, globalVCs),
		},
	}
}
