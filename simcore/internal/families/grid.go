package families

import (
	"fmt"
	"math/bits"
	"strings"

	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
)

// grid packs the coordinates of each point into one word, so that a router finds the first dimension in which
// two points differ with no division.
type grid struct {
	axes   []axis
	packed []uint64
	axisAt [64]uint8 // by bit
}

type axis struct {
	side, stride int32
	shift        uint8
	mask         uint64 // in place
	// port is the first port of this dimension, for the family to set.
	port int32
	tier string
}

func newGrid(sides []int) *grid {
	g := &grid{axes: make([]axis, len(sides)), packed: make([]uint64, product(sides...))}
	stride, shift := 1, 0
	for d, side := range sides {
		width := bits.Len(uint(side - 1))
		g.axes[d] = axis{
			side: int32(side), stride: int32(stride), shift: uint8(shift), mask: (1<<width - 1) << shift,
			tier: dimensionTier(d),
		}
		for bit := range width {
			g.axisAt[shift+bit] = uint8(d)
		}
		for point := range g.packed {
			g.packed[point] |= uint64(point/stride%side) << shift
		}
		stride *= side
		shift += width
	}
	return g
}

// firstAxis returns the lowest dimension that has a bit in diff.
func (g *grid) firstAxis(diff uint64) uint8 { return g.axisAt[bits.TrailingZeros64(diff)&63] }

func (a *axis) of(packed uint64) int32 { return int32(packed & a.mask >> (a.shift & 63)) }

// moved returns the point that differs from the given one only in having coordinate x on the axis.
func (g *grid) moved(point int, a *axis, x int32) int {
	return point + int((x-a.of(g.packed[point]))*a.stride)
}

// targets returns the packed coordinates of each endpoint, with perPoint endpoints at every point.
func (g *grid) targets(perPoint int) []uint64 {
	targets := make([]uint64, len(g.packed)*perPoint)
	for endpoint := range targets {
		targets[endpoint] = g.packed[endpoint/perPoint]
	}
	return targets
}

// gridShape starts the shape of a grid of switches with p endpoints each. The kind tells wirings apart, except
// that they all agree where no side exceeds 2.
func gridShape(kind string, sides []int, p int) topology.Shape {
	shape := topology.Shape{
		Params: param.Values{"dims": param.Ints(sides...), "p": param.Int(p)},
		Label:  param.Ints(sides...).String(),
		Chips:  product(sides...), Endpoints: product(product(sides...), p), Radix: p,
		Grid: sides, Group: p, Tiers: []string{},
	}
	if p > 1 {
		shape.Label += fmt.Sprint(" p=", p)
	}
	var identity strings.Builder
	longest := 0
	for d, side := range sides {
		if side > 1 {
			shape.Tiers = append(shape.Tiers, dimensionTier(d))
			fmt.Fprintf(&identity, " %d:%d", d, side)
		}
		longest = max(longest, side)
	}
	if longest <= 2 {
		kind = "hypercube"
	}
	shape.Identity = fmt.Sprint(kind, identity.String(), " p=", p)
	return shape
}
