package booksim

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/output"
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
	// isIrregular says that only its routes can tell vcs.
	isIrregular bool
	// lacksLoops says that a terminal's packets to itself would not cross the network, as they do in BookSim.
	lacksLoops bool
}

func (net network) links() linkKeys {
	return linkKeys{Rate: fmt.Sprintf("%dGbps", flitBytes*8), Latency: cycles(1), Tiers: net.tiers}
}

var topologies = map[string]func(*importer) network{
	"mesh": (*importer).mesh, "torus": (*importer).torus, "fattree": (*importer).fatTree,
	"flatfly": (*importer).flattenedButterfly, "dragonflynew": (*importer).dragonfly,
	"cmesh": (*importer).concentratedMesh, "fly": (*importer).butterfly, "anynet": (*importer).anynet,
}

const mostTerminals = 1 << 24

// size returns k and n for a network of concentration × k^n endpoints.
func (m *importer) size(concentration int) (k, n, endpoints int) {
	k = m.whole("k", 2, 65536)
	n = m.whole("n", 1, 16)
	count := float64(concentration) * math.Pow(float64(k), float64(n))
	if count > mostTerminals {
		m.failf("k", "the network has %.3g terminals, and the limit is %d", count, mostTerminals)
		return 2, 1, 2
	}
	return k, n, int(count)
}

// routingOf returns what a table makes of the routing function. BookSim has none by default, and the plain one of the
// topology then takes its place.
func routingOf[T any](m *importer, plain string, table map[string]T) T {
	m.function = m.text("routing_function")
	if m.function == defaults["routing_function"] {
		m.warnf("routing_function is not set, and BookSim would not run without it; the study takes %s", plain)
		m.function = plain
	}
	return pick(m.config, "routing_function", m.function, table)
}

func (m *importer) algorithm(plain string, table map[string]string) string {
	return routingOf(m, plain, table)
}

// checkAdaptive admits netdse's adaptive routing for BookSim's only where there is little to adapt to.
func (m *importer) checkAdaptive(algorithm string) {
	if algorithm != "adaptive" {
		return
	}
	if m.text("traffic") != "uniform" {
		m.failf("routing_function", "%s can be imported only with uniform traffic: under other patterns, "+
			"netdse's adaptive routing spreads the load much better", m.function)
	}
	m.warnf("routing_function = %s is approximated by netdse's adaptive routing, which takes the least loaded port",
		m.function)
}

// cubeRouting is the equal of one of BookSim's routing functions on a mesh or a torus, and the VCs that it needs.
type cubeRouting struct {
	algorithm string
	vcs       int
}

func (m *importer) cube(family string, routings map[string]cubeRouting) network {
	k, n, _ := m.size(1)
	routing := routingOf(m, "dim_order", routings)
	m.checkAdaptive(routing.algorithm)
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
		"xy_yx":     {algorithm: "xy-yx", vcs: 2},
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
	if m.isSet("use_noc_latency") {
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
	algorithm := m.algorithm("nca", map[string]string{"nca": "random", "anca": "adaptive"})
	m.checkAdaptive(algorithm)
	return network{
		topology: topologyKeys{Family: "xgft", M: slices.Repeat([]int{k}, n), W: parents},
		routing:  routingKeys{Algorithm: algorithm},
	}
}

// butterfly imports fly. With one stage that is a single switch.
func (m *importer) butterfly() network {
	k, n, _ := m.size(1)
	routing := routingKeys{Algorithm: m.algorithm("dest_tag", map[string]string{"dest_tag": "minimal"})}
	if n == 1 {
		return network{topology: topologyKeys{Family: "xgft", M: []int{k}, W: []int{1}}, routing: routing}
	}
	if strings.HasPrefix(m.text("traffic"), "hotspot") {
		m.failf("traffic", "hotspot cannot be imported with a fly of several stages, where a hotspot's packets "+
			"to itself would be left out")
	}
	// The study's terminals time their credits otherwise than BookSim's, which shows where a packet waits for them.
	if m.isSet("wait_for_tail_credit") {
		m.failf("wait_for_tail_credit", "1 cannot be imported with a fly of several stages, "+
			"whose terminals would return credits at other times than BookSim's")
	}
	const roundTrip = 5 // cycles, without credit_delay
	longest := slices.Max(m.firstClass("packet_size", 1))
	if least := min(longest, roundTrip+m.delay("credit_delay")); m.bufferFlits() < least {
		m.failf("vc_buf_size", "a fly of several stages can be imported only if a buffer holds a packet, "+
			"or covers a credit's round trip; here that takes %d flits", least)
	}
	m.warnf("topology = fly is approximated: a terminal sends no packets to itself")
	return network{topology: topologyKeys{Family: "butterfly", K: k, N: n}, routing: routing, lacksLoops: true}
}

func (m *importer) dragonfly() network {
	const (
		localCycles  = 10
		globalCycles = 100
		biasFlits    = 30
	)
	k := m.whole("k", 1, 40)
	m.whole("n", 1, 1) // BookSim's groups have one dimension
	routing := routingKeys{Algorithm: m.algorithm("min", map[string]string{"min": "minimal", "ugal": "ugal"})}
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
