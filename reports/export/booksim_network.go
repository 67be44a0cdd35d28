package export

import (
	"fmt"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/unit"
)

// native is one of BookSim's own topologies, at one size.
type native struct {
	name string
	k, n int
	// equal is netdse's spelling of the same network.
	equal model.Topology
	// c is the terminals of a router, where BookSim has that setting.
	c int
	// functions lists its routing functions. The first takes shortest paths.
	functions []routingFunction
	// cycles holds the tiers whose links take more than one cycle.
	cycles map[string]int
}

type routingFunction struct {
	name string
	// algorithm is netdse's name for it, and actsAs the one that predicts its latency, if that is another.
	algorithm, actsAs string
	// vcs is the least that it needs.
	vcs int
	// tierVCs is set if it ties each step of a route to one VC, however many there are. It holds their equal in netdse.
	tierVCs map[string]int
	// bias is UGAL's, in flits.
	bias int
	// unlike says how its routes differ from the algorithm's, which no simulation here would show.
	unlike string
}

// natives returns the networks of BookSim that a shape may be.
func natives(m *simcore.Machine) (list []native) {
	shape := m.Shape
	spelt := func(family string, params param.Values) model.Topology {
		return model.Topology{Family: family, Params: params}
	}
	if k, n := shape.Group, shape.Stages; n > 0 {
		sides := slices.Repeat([]int{k}, n)
		return []native{{
			name: "fattree", k: k, n: n, equal: spelt("xgft", param.Values{"m": param.Ints(sides...)}),
			functions: []routingFunction{
				{name: "nca", algorithm: "random"},
				// It draws two ports and takes the emptier, which under uniform traffic does about as well as drawing one.
				{name: "anca", algorithm: "adaptive", actsAs: "random"},
			},
		}}
	}
	if k := shape.Params.Int("h"); k > 0 {
		list = append(list, native{
			name: "dragonflynew", k: k, n: 1, cycles: map[string]int{"local": 10, "global": 100},
			equal: spelt("dragonfly", param.Values{"h": param.Int(k)}),
			functions: []routingFunction{
				{name: "min", algorithm: "minimal", vcs: 2, tierVCs: map[string]int{"endpoint": 2, "local": 2, "global": 1}},
				{name: "ugal", algorithm: "ugal", vcs: 3, tierVCs: map[string]int{"endpoint": 3, "local": 4, "global": 2}, bias: 30},
			},
		})
	}
	sides := slices.DeleteFunc(slices.Clone(shape.Grid), func(side int) bool { return side == 1 })
	if len(sides) == 0 || slices.Min(sides) != slices.Max(sides) {
		return list
	}
	grid := func(name, family string, c int, functions ...routingFunction) {
		equal := spelt(family, param.Values{"dims": param.Ints(shape.Grid...), "p": param.Int(max(1, c))})
		list = append(list, native{name: name, k: sides[0], n: len(sides), c: c, equal: equal, functions: functions})
	}
	// The mesh comes first, since BookSim's torus doubles the one link of a side of 2.
	grid("mesh", "mesh", 0, routingFunction{name: "dim_order", algorithm: "minimal"},
		routingFunction{name: "valiant", algorithm: "valiant", vcs: 2}, routingFunction{name: "min_adapt", algorithm: "adaptive", vcs: 2})
	// The torus has a valiant too, but it fails one of BookSim's own assertions.
	grid("torus", "torus", 0, routingFunction{name: "dim_order", algorithm: "minimal", vcs: 2}, routingFunction{name: "min_adapt", algorithm: "adaptive", vcs: 3})
	if c := shape.Group; squareRoot(c) > 0 {
		functions := []routingFunction{
			{name: "ran_min", algorithm: "minimal"}, {name: "ugal", algorithm: "ugal", vcs: 2, bias: 2},
			{name: "valiant", algorithm: "valiant", vcs: 2, unlike: "ends a detour that passes the destination's router, so its routes are shorter"},
		}
		if len(sides) == 2 {
			functions = append(functions, routingFunction{name: "xyyx", algorithm: "random", vcs: 2})
		}
		grid("flatfly", "hyperx", c, functions...)
	}
	if len(sides) == 2 {
		grid("cmesh", "mesh", 4, routingFunction{name: "dor_no_express", algorithm: "minimal"})
	}
	return list
}

// findNative goes by the identity of the shape, so that it finds a network under any of its spellings.
func findNative(f *file, m *simcore.Machine) (native, error) {
	for _, candidate := range natives(m) {
		plain := model.Network{Topology: candidate.equal, Routing: model.Routing{Algorithm: "minimal"}}
		if b, err := simcore.Builtin().Fit(plain, nil, unit.Bytes(math.MaxInt64)); err == nil && b.Shape.Identity == m.Shape.Identity {
			return candidate, nil
		}
	}
	return native{}, f.refusef("BookSim has no %s %s. It has tori and meshes with equal sides and p = 1 (or a 2D mesh with p = 4), hyperx with equal sides and a square p, "+
		"k-ary n-trees (xgft with m: [k, ..., k]), and dragonflies with a = 2p = 2h and all their groups. For the wiring alone, export to anynet",
		m.Network.Topology.Family, m.Shape.Label)
}

func (net native) function(f *file, algorithm string) (routingFunction, error) {
	if i := slices.IndexFunc(net.functions, func(r routingFunction) bool { return r.algorithm == algorithm }); i >= 0 {
		return net.functions[i], nil
	}
	if algorithm == "valiant" || algorithm == "ugal" {
		return routingFunction{}, f.refusef("BookSim's %s has no working %s routing, and no other takes such detours", net.name, algorithm)
	}
	shortest := net.functions[0]
	f.warnf("BookSim's %s has no %s routing: %s takes its place, which netdse calls %s", net.name, algorithm, shortest.name, shortest.algorithm)
	return shortest, nil
}

// floor returns the settings that number the terminals of a router with several, and whether the job's ranks are then
// on their own endpoints. BookSim numbers them row by row over a floor of x by y routers, each a square of terminals.
func (net native) floor(placed []int32, anyOrder bool) (settings []string, inPlace bool) {
	numbers := func(x, side int) bool {
		for terminal := 0; !anyOrder && terminal < len(placed); terminal++ {
			column := terminal % (x * side)
			row := terminal / (x * side)
			if int(placed[terminal]) != (row/side*x+column/side)*side*side+row%side*side+column%side {
				return false
			}
		}
		return true
	}
	if net.c == 0 {
		return nil, numbers(1, 1)
	}
	x := squareRoot(len(placed) / net.c)
	side := squareRoot(net.c)
	if net.name == "flatfly" && (x == 0 || !numbers(x, side)) {
		x = 1 // on a floor one router wide, terminals are in the order of endpoints
	}
	return []string{fmt.Sprint("c = ", net.c), fmt.Sprint("x = ", x), fmt.Sprint("y = ", x), fmt.Sprint("xr = ", side), fmt.Sprint("yr = ", side)}, numbers(x, side)
}

// squareRoot returns 0 unless n is a square.
func squareRoot(n int) int {
	if root := int(math.Sqrt(float64(n))); root*root == n {
		return root
	}
	return 0
}
