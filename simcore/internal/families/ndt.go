package families

import (
	"crypto/sha256"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/topology/twin"
)

const (
	maxTwinDimensions = 12
	maxTwinSide       = 4096
)

var wiringRules = []string{"optimal", "canonical", "per-node"}

var ndtFamily = topology.Family{
	Name:  "ndt",
	Help:  "the nD Twin torus: each node is two cards of n+1 ports, joined by an internal link, with an endpoint on each",
	Tiers: []string{"dim#", "internal"},
	Params: []param.Decl{
		{Name: "n", Min: 2, Max: maxTwinDimensions, Help: "number of dimensions; by default 3, or 2 if the radix is too small"},
		{Name: "k", Kind: param.IntsKind, Min: 3, Max: maxTwinSide, Help: "nodes in a ring, or a list with one for each dimension; fitted to endpoints"},
		{
			Name: "ports", Kind: param.TextKind, Default: param.Text("optimal"),
			Help:  `card 0's ports ("0+ 0- 1+" or a mask), a mask for each node, canonical, optimal or per-node`,
			Check: checkWiring, All: allWirings, Needs: []string{"n", "k", "radix"},
		},
		{Name: "order", Kind: param.TextKind, Help: "the dimensions in the order in which routes correct them, or optimal; by default rising"},
	},
	Fit: fitNDT,
}

func checkWiring(value param.Value) error {
	_, unknown := input.Match("wiring", value.String(), wiringRules)
	if unknown == nil || !strings.ContainsAny(value.String(), "0123456789+") {
		return unknown
	}
	_, err := twin.ParseMasks(value.String())
	return err
}

func allWirings(values param.Values) ([]param.Value, error) {
	const most = 10
	n := twinDimensions(values, values.Int("radix"))
	if n > most {
		return nil, fmt.Errorf("there are too many wirings to list in more than %d dimensions", most)
	}
	var all []param.Value
	for mask := range twin.Wirings(n, false) {
		all = append(all, param.Text(mask.String()))
	}
	return all, nil
}

func twinDimensions(values param.Values, radix int) int {
	switch listed := len(values.Ints("k")); {
	case values.Has("n"):
		return values.Int("n")
	case listed > 1:
		return listed
	case radix > 0 && radix < 5:
		return 2
	}
	return 3
}

func twinSides(r topology.Request) ([]int, error) {
	n := twinDimensions(r.Params, r.Radix)
	sides, err := givenSides(param.Values{"k": r.Params["k"], "n": param.Int(n)}, "k")
	switch {
	case n > maxTwinDimensions:
		return nil, paramErrorf("k", "k lists %d dimensions; the limit is %d", n, maxTwinDimensions)
	case err != nil || sides != nil:
		return sides, err
	case r.Endpoints == 0:
		return nil, paramErrorf("", "an ndt needs k, or endpoints to fit it to")
	}
	nodes := max(ceilDiv(r.Endpoints, 2), int(math.Pow(3, float64(n))))
	sides = evenSides(nodes, n, r.Exact)
	if sides[0] < 3 {
		sides = slices.Repeat([]int{3}, n)
		for d := 0; product(sides...) < nodes; d++ {
			sides[n-1-d%n]++
		}
	}
	return sides, nil
}

func fitNDT(r topology.Request) (topology.Shape, error) {
	sides, err := twinSides(r)
	if err != nil {
		return topology.Shape{}, err
	}
	n, nodes := len(sides), product(sides...)
	shape := topology.Shape{
		Params: param.Values{"n": param.Int(n), "k": param.Ints(sides...)},
		Chips:  2 * nodes, Endpoints: 2 * nodes, Links: product(nodes, n+1), Radix: n + 2,
		Grid: sides, Group: 2, Tiers: []string{"internal"},
	}
	if slices.Min(sides) == slices.Max(sides) {
		shape.Params["k"] = param.Int(sides[0])
	}
	for d, side := range sides {
		shape.Tiers = append(shape.Tiers, dimensionTier(d))
		shape.HasTies = shape.HasTies || side%2 == 0
	}
	found, err := resolveWiring(r, shape)
	if err != nil {
		return topology.Shape{}, err
	}
	masks := found.masks
	if slices.Min(masks) == slices.Max(masks) {
		masks = masks[:1]
		shape.Params["ports"] = param.Text(masks[0].String())
		shape.Label = fmt.Sprintf("%s [%s]", param.Ints(sides...), masks[0])
	} else {
		shape.Params["ports"] = r.Params["ports"]
		shape.Label = fmt.Sprintf("%s per-node", param.Ints(sides...))
	}
	shape.Identity = fmt.Sprintf("ndt %v %x", sides, sha256.Sum256(fmt.Appendf(nil, "%d", masks)))
	if found.order != nil {
		shape.Params["order"] = param.Text(found.order.String())
		shape.Label += " order " + found.order.String()
		shape.Identity += " order " + found.order.String()
	}
	shape.Build = func() (*topology.Network, error) {
		return buildNDT(twin.Torus{Sides: sides, Ties: r.Ties, Order: found.order}, masks)
	}
	return shape, nil
}
