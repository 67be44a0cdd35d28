package twin_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology/twin"
	"github.com/netdse/netdse/simcore/traffic"
)

// runs is a pattern given by the flows into each rank.
type runs func(dst int32) []traffic.Flow

func (runs) Sends(int32) float64      { return 1 }
func (runs) Draw(int32, uint64) int32 { return 0 }

func (r runs) Into(flows []traffic.Flow, dst int32) []traffic.Flow { return append(flows, r(dst)...) }

// demands has one for each way of counting: in closed form, ring by ring, flow by flow, and mixtures of those.
func demands(endpoints int32) map[string]traffic.Demand {
	var each, crowded []int32
	for rank := range endpoints {
		each = append(each, rank)
		crowded = append(crowded, rank*rank%endpoints)
	}
	everyone := traffic.Flow{First: 0, End: endpoints, Weight: 1}
	uniform := runs(func(int32) []traffic.Flow { return []traffic.Flow{everyone} })
	neighbour := func(dst int32) traffic.Flow {
		src := (5*dst + 3) % endpoints
		return traffic.Flow{First: src, End: src + 1, Weight: float64(2 + dst%3)}
	}
	sparse := runs(func(dst int32) []traffic.Flow { return []traffic.Flow{neighbour(dst)} })
	overlapping := runs(func(dst int32) []traffic.Flow { return []traffic.Flow{everyone, neighbour(dst)} })
	return map[string]traffic.Demand{
		"uniform":               {Pattern: uniform, Endpoint: each},
		"uniform and crowded":   {Pattern: uniform, Endpoint: crowded},
		"sparse":                {Pattern: sparse, Endpoint: each},
		"overlapping":           {Pattern: overlapping, Endpoint: each},
		"overlapping, crowded":  {Pattern: overlapping, Endpoint: crowded},
		"sparse, crowded ranks": {Pattern: sparse, Endpoint: crowded},
	}
}

// eachFlow lists a demand pair by pair.
func eachFlow(d traffic.Demand, visit func(src, dst int, weight float64)) {
	for rank, dst := range d.Endpoint {
		for _, flow := range d.Pattern.Into(nil, int32(rank)) {
			for _, src := range d.Endpoint[flow.First:flow.End] {
				if src != dst {
					visit(int(src), int(dst), flow.Weight)
				}
			}
		}
	}
}

// turn is a route's passage through one twin, with the route's share of its flow.
type turn struct {
	node, from, to int
	share          float64
}

// walk returns the routes between two endpoints hop by hop. A tie doubles them.
func walk(torus twin.Torus, src, dst int) (routes [][]turn) {
	endpoint := 2 * len(torus.Sides)
	var step func(route []turn, node, from int, share float64)
	step = func(route []turn, node, from int, share float64) {
		route = route[:len(route):len(route)]
		for i := range torus.Sides {
			d := torus.Order.At(i)
			side := torus.Sides[d]
			stride := int(twin.Torus{Sides: torus.Sides[:d]}.Nodes())
			x := node / stride % side
			y := dst / 2 / stride % side
			if x == y {
				continue
			}
			rising, falling := torus.Ties.Ways(int32(x), int32(y), int32(side))
			if rising && falling {
				share /= 2
			}
			if rising {
				next := node + ((x+1)%side-x)*stride
				step(append(route, turn{node: node, from: from, to: 2 * d}), next, 2*d+1, share)
			}
			if falling {
				next := node + ((x+side-1)%side-x)*stride
				step(append(route, turn{node: node, from: from, to: 2*d + 1}), next, 2*d, share)
			}
			return
		}
		route = append(route, turn{node: node, from: from, to: endpoint + dst%2})
		whole := make([]turn, len(route))
		for i, t := range route {
			whole[i] = turn{node: t.node, from: t.from, to: t.to, share: share}
		}
		routes = append(routes, whole)
	}
	step(nil, src/2, endpoint+src%2, 1)
	return routes
}

func tori() (list []twin.Torus) {
	for _, ties := range []route.Ties{route.Split, route.Positive, route.Parity} {
		list = append(list,
			twin.Torus{Sides: []int{4, 6}, Ties: ties},
			twin.Torus{Sides: []int{3, 4, 4}, Ties: ties, Order: twin.Order{2, 0, 1}})
	}
	return list
}

func checkTurns(t *testing.T, what string, got, want twin.Turns) {
	t.Helper()
	for from := range 2*want.N + 2 {
		for to := range 2*want.N + 2 {
			if math.Abs(got.Paths(from, to)-want.Paths(from, to)) > 1e-9 {
				t.Fatalf("%s: %v paths from %d to %d, want %v", what, got.Paths(from, to), from, to, want.Paths(from, to))
			}
		}
	}
}

func walked(torus twin.Torus, demand traffic.Demand) []twin.Turns {
	nodes := torus.NewTally().PerNode
	eachFlow(demand, func(src, dst int, weight float64) {
		for _, route := range walk(torus, src, dst) {
			for _, t := range route {
				nodes[t.node].Add(t.from, t.to, weight*t.share)
			}
		}
	})
	return nodes
}

func TestATorusCountsWhatWalkingEveryRouteDoes(t *testing.T) {
	for _, torus := range tori() {
		endpoints := 2 * int(torus.Nodes())
		for name, demand := range demands(int32(endpoints)) {
			got := torus.NewTally()
			torus.Count(got, twin.NewFlows(demand, endpoints))
			want := walked(torus, demand)
			for node := range want {
				checkTurns(t, fmt.Sprintf("%v, %s, node %d", torus, name, node), got.PerNode[node], want[node])
			}
			checkTurns(t, fmt.Sprintf("%v, %s, in all", torus, name), got.Total, twin.Sum(want...))
		}
	}
}

func TestUniformGivesTheMeanNodeAndEveryKind(t *testing.T) {
	for _, torus := range tori() {
		nodes := walked(torus, demands(2 * int32(torus.Nodes()))["uniform"])
		mean, kinds := torus.Uniform(100)
		copies := make([]twin.Turns, len(nodes))
		for i := range copies {
			copies[i] = mean
		}
		checkTurns(t, fmt.Sprint(torus), twin.Sum(copies...), twin.Sum(nodes...))
		want, _ := twin.Kinds(nodes)
		together, _ := twin.Kinds(append(nodes, kinds...))
		if len(kinds) != len(want) || len(together) != len(want) {
			t.Errorf("%v: %d kinds, of which %d are no node's; want %d", torus, len(kinds), len(together)-len(want), len(want))
		}
	}
}

func TestTheDiameterIsTheLongestRoute(t *testing.T) {
	for _, torus := range tori() {
		n := len(torus.Sides)
		endpoints := 2 * int(torus.Nodes())
		var routes [][]turn
		for pair := range endpoints * endpoints {
			routes = append(routes, walk(torus, pair/endpoints, pair%endpoints)...)
		}
		for mask := range twin.Wirings(n, true) {
			cards := append(mask.Split(n), 0, 1)
			longest := 0
			for _, route := range routes {
				links := len(route) - 1
				for _, turn := range route {
					links += int(cards[turn.from] ^ cards[turn.to])
				}
				longest = max(longest, links)
			}
			if got := torus.Diameter(mask); got != longest {
				t.Errorf("%v, %s: the diameter is %d, want %d", torus, mask, got, longest)
			}
		}
	}
}

// In a 2-ary 3-tree, host h lies under the subtree h>>(s+1) of stage s, and digit s of a host is one bit.
func TestATreeCountsWhatWalkingEveryRouteDoes(t *testing.T) {
	const hosts = 8
	tree := twin.Tree{K: 2, Stages: 3}
	for name, demand := range demands(hosts) {
		for stage := range tree.Stages {
			want := make([]twin.Turns, hosts/2)
			for i := range want {
				want[i] = twin.NewTurns(2)
			}
			eachFlow(demand, func(src, dst int, weight float64) {
				upPortsTaken := dst % (1 << stage)
				above := func(host int) twin.Turns { return want[host>>(stage+1)<<stage+upPortsTaken] }
				srcDigit := src >> stage & 1
				dstDigit := dst >> stage & 1
				switch {
				case src>>(stage+1) != dst>>(stage+1):
					above(src).Add(srcDigit, 2+dstDigit, weight)
					above(dst).Add(2+dstDigit, dstDigit, weight)
				case srcDigit != dstDigit:
					above(src).Add(srcDigit, dstDigit, weight)
				}
			})
			for i, got := range tree.Count(stage, twin.NewFlows(demand, hosts)) {
				checkTurns(t, fmt.Sprintf("%s, stage %d, switch %d", name, stage, i), got, want[i])
			}
		}
	}
}
