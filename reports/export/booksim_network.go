package export

import (
	"math"
	"slices"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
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

// BookSim's topologies have different routing functions. Where one lacks an algorithm that takes shortest routes,
// another such takes its place. Nothing can stand for a detour.
var (
	shortestRoutings = []string{
		"minimal", "random", "ecmp", "adaptive", "shortest", "up-down", model.POWAR, "xy-yx", "least-latency",
	}
	detourRoutings = []string{"valiant", "ugal"}
)

// natives returns the networks of BookSim that a shape may be.
func natives(shape topology.Shape) (list []native) {
	if shape.Stages > 0 {
		return []native{nativeFatTree(shape.Group, shape.Stages)}
	}
	if h := shape.Params.Int("h"); h > 0 {
		list = append(list, nativeDragonfly(h))
	}
	return append(list, nativeGrids(shape)...)
}

func nativeFatTree(k, n int) native {
	children := param.Ints(slices.Repeat([]int{k}, n)...)
	return native{
		name: "fattree", k: k, n: n,
		equal: model.Topology{Family: "xgft", Params: param.Values{"m": children}},
		functions: []routingFunction{
			{name: "nca", algorithm: "random"},
			// It draws two ports and takes the emptier, which under uniform traffic does about as well as drawing one.
			{name: "anca", algorithm: "adaptive", actsAs: "random"},
		},
	}
}

func nativeDragonfly(h int) native {
	return native{
		name: "dragonflynew", k: h, n: 1,
		equal:  model.Topology{Family: "dragonfly", Params: param.Values{"h": param.Int(h)}},
		cycles: map[string]int{"local": 10, "global": 100},
		functions: []routingFunction{
			{
				name: "min", algorithm: "minimal",
				vcs: 2, tierVCs: map[string]int{"endpoint": 2, "local": 2, "global": 1},
			},
			{
				name: "ugal", algorithm: "ugal", bias: 30,
				vcs: 3, tierVCs: map[string]int{"endpoint": 3, "local": 4, "global": 2},
			},
		},
	}
}

// nativeGrids returns none unless the shape is a grid of equal sides.
func nativeGrids(shape topology.Shape) (list []native) {
	sides := withoutUnitSides(shape.Grid)
	if len(sides) == 0 || slices.Min(sides) != slices.Max(sides) {
		return nil
	}
	add := func(name, family string, c int, functions []routingFunction) {
		params := param.Values{"dims": param.Ints(shape.Grid...), "p": param.Int(max(1, c))}
		equal := model.Topology{Family: family, Params: params}
		list = append(list, native{name: name, k: sides[0], n: len(sides), c: c, equal: equal, functions: functions})
	}
	// The mesh comes first, since BookSim's torus doubles the one link of a side of 2.
	add("mesh", "mesh", 0, []routingFunction{
		{name: "dim_order", algorithm: "minimal"},
		{name: "xy_yx", algorithm: "xy-yx", vcs: 2},
		{name: "valiant", algorithm: "valiant", vcs: 2},
		{name: "min_adapt", algorithm: "adaptive", vcs: 2},
	})
	// The torus has a valiant too, but it fails one of BookSim's own assertions.
	add("torus", "torus", 0, []routingFunction{
		{name: "dim_order", algorithm: "minimal", vcs: 2},
		{name: "min_adapt", algorithm: "adaptive", vcs: 3},
	})
	if c := shape.Group; squareRoot(c) > 0 {
		const shorter = "ends a detour that passes the destination's router, so its routes are shorter"
		functions := []routingFunction{
			{name: "ran_min", algorithm: "minimal"},
			{name: "xyyx", algorithm: "xy-yx", vcs: 2},
			{name: "ugal", algorithm: "ugal", vcs: 2, bias: 2},
			{name: "valiant", algorithm: "valiant", vcs: 2, unlike: shorter},
		}
		if len(sides) == 2 {
			functions = append(functions, routingFunction{name: "xyyx", algorithm: "random", vcs: 2})
		}
		add("flatfly", "hyperx", c, functions)
	}
	if len(sides) == 2 {
		add("cmesh", "mesh", 4, []routingFunction{
			{name: "dor_no_express", algorithm: "minimal"},
			{name: "xy_yx_no_express", algorithm: "xy-yx", vcs: 2},
		})
		list = append(list, nativeExpressMesh(sides[0]))
	}
	return list
}

func nativeExpressMesh(k int) native {
	const c = 4
	functions := []routingFunction{{name: "dor", algorithm: "minimal"}}
	if k == 4 { // for which alone BookSim's is written
		functions = append(functions, routingFunction{name: "xy_yx", algorithm: "xy-yx", vcs: 2})
	}
	equal := model.Topology{Family: "cmesh", Params: param.Values{"k": param.Int(k), "p": param.Int(c)}}
	return native{name: "cmesh", k: k, n: 2, c: c, equal: equal, functions: functions}
}

// withoutUnitSides returns a grid without the dimensions that hold a single point.
func withoutUnitSides(grid []int) []int {
	return slices.DeleteFunc(slices.Clone(grid), func(side int) bool { return side == 1 })
}

// findNative goes by the identity of the shape, so that it finds a network under any of its spellings. BookSim's
// networks are spelt in the built-in families, which the study's registry may lack or have replaced.
func findNative(f *file, m *simcore.Machine) (native, error) {
	builtIn := simcore.Builtin()
	for _, candidate := range natives(m.Shape) {
		plain := model.Network{Topology: candidate.equal, Routing: model.Routing{Algorithm: "minimal"}}
		blueprint, err := builtIn.Fit(plain, nil, unit.Bytes(math.MaxInt64))
		if err == nil && blueprint.Shape.Identity == m.Shape.Identity {
			return candidate, nil
		}
	}
	return native{}, f.refusef("BookSim has no %s %s. "+
		"It has tori and meshes with equal sides and p = 1 (or a 2D mesh or a cmesh with p = 4), "+
		"hyperx with equal sides and a square p, k-ary n-trees (xgft with m: [k, ..., k]), "+
		"and dragonflies with a = 2p = 2h and all their groups. For the wiring alone, export to anynet",
		m.Network.Topology.Family, m.Shape.Label)
}

// function returns the routing function that equals an algorithm, or that takes its place.
func (net native) function(f *file, algorithm string) (routingFunction, error) {
	for _, function := range net.functions {
		if function.algorithm == algorithm {
			return function, nil
		}
	}
	if !slices.Contains(shortestRoutings, algorithm) {
		return routingFunction{}, f.refusef("BookSim's %s has no working %s routing, and no other takes such detours",
			net.name, algorithm)
	}
	shortest := net.functions[0]
	f.warnf("BookSim's %s has no %s routing: %s takes its place, which netdse calls %s",
		net.name, algorithm, shortest.name, shortest.algorithm)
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
	settings = []string{setting("c", net.c), setting("x", x), setting("y", x), setting("xr", side), setting("yr", side)}
	return settings, numbers(x, side)
}

// squareRoot returns 0 unless n is a square.
func squareRoot(n int) int {
	if root := int(math.Sqrt(float64(n))); root*root == n {
		return root
	}
	return 0
}
