package booksim

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/internal/output"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/spaces/internal/document"
)

// floor is how BookSim lays out a network with several terminals on each router: x by y routers, each of which owns a
// block of xr by yr terminals.
type floor struct{ x, y, xr, yr int }

// placement returns the endpoint of each terminal, which BookSim numbers row by row over the floor. It returns nil if
// they have the same numbers.
func (m *importer) placement(f floor) (endpoints []int) {
	terminals := f.x * f.y * f.xr * f.yr
	if f.yr == 1 {
		return nil
	}
	if terminals > document.MaxValues {
		m.failf("k", "BookSim's numbering needs a list of all %d terminals, and a study holds at most %d values",
			terminals, document.MaxValues)
		return nil
	}
	for terminal := range terminals {
		column := terminal % (f.x * f.xr)
		row := terminal / (f.x * f.xr)
		router := row/f.yr*f.x + column/f.xr
		endpoints = append(endpoints, router*f.xr*f.yr+row%f.yr*f.xr+column%f.xr)
	}
	return endpoints
}

// concentratedMesh imports cmesh, which is a plain mesh unless the routing function takes its express links.
func (m *importer) concentratedMesh() network {
	const (
		side = 2 // of a router's block, whatever xr and yr say
		c    = side * side
	)
	k, n, _ := m.size(c)
	if given := m.whole("c", 1, 65536); given != c {
		m.failf("c", "BookSim's cmesh needs c = 4, not %d", given)
	}
	if n != 2 {
		m.failf("n", "BookSim's cmesh needs n = 2, not %d", n)
		return network{}
	}
	algorithm := m.algorithm("dor_no_express", map[string]string{
		"dor": "minimal", "dor_no_express": "minimal", "xy_yx": "xy-yx", "xy_yx_no_express": "xy-yx",
	})
	net := network{
		topology:  topologyKeys{Family: "mesh", Dims: []int{k, k}, P: c},
		routing:   routingKeys{Algorithm: algorithm},
		placement: m.placement(floor{x: k, y: k, xr: side, yr: side}),
	}
	if algorithm == "xy-yx" {
		net.vcs = 2
	}
	// In a side of 2, an express link is as long as the link beside it.
	isExpress := k > 2 && (m.function == "dor" || m.function == "xy_yx")
	if isExpress {
		net.topology = topologyKeys{Family: "cmesh", K: k, P: c}
	}
	if isExpress && (k%2 != 0 || m.function == "xy_yx" && k != 4) {
		m.failf("routing_function", "BookSim's %s does not fit its express links with k = %d; take %[1]s_no_express",
			m.function, k)
	}
	if !m.isSet("use_noc_latency") {
		return net
	}
	net.tiers.Add("dim0", tierKeys{Latency: cycles(side)})
	net.tiers.Add("dim1", tierKeys{Latency: cycles(side)})
	if isExpress {
		net.tiers.Add("express", tierKeys{Latency: cycles(side * k / 2)})
	}
	return net
}

func (m *importer) flattenedButterfly() network {
	const mostInDimension = 4096
	c := m.whole("c", 1, 65536)
	k, n, endpoints := m.size(c)
	algorithm := m.algorithm("ran_min", map[string]string{
		"ran_min": "minimal", "xyyx": "xy-yx", "valiant": "valiant", "ugal": "ugal",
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
	f := floor{
		x: m.whole("x", 1, 1<<24), y: m.whole("y", 1, 1<<24), xr: m.whole("xr", 1, 65536), yr: m.whole("yr", 1, 65536),
	}
	if f.xr*f.yr != c || f.x*f.y != endpoints/c {
		m.failf("c", "flatfly needs xr * yr = c and x * y = k^n")
		return net
	}
	if k > mostInDimension {
		m.failf("k", "a flatfly may have %d routers in a dimension at most", mostInDimension)
		return net
	}
	net.placement = m.placement(f)
	if m.isSet("use_noc_latency") {
		m.warnf("use_noc_latency = 1 is approximated for flatfly: the links of a dimension all take their mean latency")
		net.tiers = f.meanLatencies(k, n)
	}
	return net
}

// meanLatencies averages, in each dimension, the distance on the floor between the routers that a link joins, and
// likewise that between a terminal and its router.
func (f floor) meanLatencies(k, n int) (tiers output.Mapping[tierKeys]) {
	stride := 1
	for dim := range n {
		var sum float64
		for from := range k {
			for to := from + 1; to < k; to++ {
				sum += float64(f.distance(from*stride, to*stride))
			}
		}
		tiers.Add(fmt.Sprint("dim", dim), tierKeys{Latency: cycles(sum / float64(k*(k-1)/2))})
		stride *= k
	}
	if toTerminal := 1 + meanBeyondNeighbours(f.xr) + meanBeyondNeighbours(f.yr); toTerminal > 1 {
		tiers.Add(fabric.EndpointTier, tierKeys{Latency: cycles(toTerminal)})
	}
	return tiers
}

// distance returns the cycles between two routers, of which the first has the lower number.
func (f floor) distance(from, to int) int {
	across := to%f.x - from%f.x
	return max(across, -across)*f.xr + (to/f.x-from/f.x)*f.yr
}

// meanBeyondNeighbours returns how much further than the nearest ones the terminals of a row are from its middle.
func meanBeyondNeighbours(terminals int) float64 {
	half := terminals / 2
	return float64(half*(half-1)) / float64(terminals)
}
