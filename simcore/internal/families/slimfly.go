package families

import (
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/galois"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
)

var slimFlySizes = overField{
	name: "slimfly", orders: ordersFrom(3),
	size: func(q int) (switches, degree, balanced int) {
		return 2 * q * q, q + halfDegree(q), ceilDiv(q+halfDegree(q), 2)
	},
	links: func(q int) int { return q * q * (q + halfDegree(q)) },
	build: buildSlimFly,
}

var slimFlyFamily = topology.Family{
	Name: slimFlySizes.name, Aliases: []string{"slim-fly"},
	Help:   "2q*q switches of about 3q/2 links, with diameter 2",
	Tiers:  []string{"local", "global"},
	Params: slimFlySizes.params("half of its links"),
	Fit:    slimFlySizes.fit,
}

// buildSlimFly follows Besta and Hoefler (2014). Half 0 holds the points (x, y) of a plane, and half 1 its lines
// y = mx + c. A switch's first q ports lead to the columns of the other half, and the rest into its own column.
// The columns of equal number in both halves make a group.
func buildSlimFly(q, p int) (*topology.Network, error) {
	field := galois.New(q)
	s := &slimFly{field: field, q: int32(q), p: int32(p), columns: [2]cayley{halfField(field, q, 0), halfField(field, q, 1)}}
	for chip := range 2 * s.q * s.q {
		s.chips = append(s.chips, slimSeat{column: chip / (2 * s.q), half: chip / s.q % 2, row: chip % s.q})
	}
	b := fabric.NewBuilder(len(s.chips), func(chip int) fabric.Chip {
		return fabric.Chip{Ports: q + halfDegree(q), Endpoints: p, Group: chip/(2*q) + 1}
	})
	port := func(at slimSeat, port int32) fabric.Port {
		return fabric.Port{Chip: int((2*at.column+at.half)*s.q + at.row), Port: int(port)}
	}
	for _, here := range s.chips {
		column := &s.columns[here.half]
		for i, step := range column.steps {
			if peer := (slimSeat{here.column, here.half, field.Add(here.row, step)}); here.row < peer.row {
				b.Connect(port(here, s.q+int32(i)), port(peer, s.q+column.direct[field.Sub(0, step)]), "local")
			}
		}
		for m := int32(0); m < s.q && here.half == 0; m++ {
			b.Connect(port(here, m), port(slimSeat{m, 1, s.across(here, m)}, here.column), "global")
		}
	}
	f, err := b.Fabric()
	return &topology.Network{Fabric: f, Minimal: s, Diverse: slimFlyAnyPath{s}}, err
}

type slimSeat struct{ column, half, row int32 }

// slimFly finds a shortest path by the geometry of the plane.
type slimFly struct {
	twoHops
	field   *galois.Field
	q, p    int32
	columns [2]cayley // by half
	chips   []slimSeat
}

// across returns the row of a switch's neighbour in a column of the other half.
func (s *slimFly) across(from slimSeat, column int32) int32 {
	if from.half == 0 {
		return s.field.Sub(from.row, s.field.Mul(column, from.column))
	}
	return s.field.Add(from.row, s.field.Mul(column, from.column))
}

func (s *slimFly) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	here, there := s.chips[chip], s.chips[dst/s.p]
	if here.half == there.half && here.column == there.column {
		hop := s.columns[here.half].one[s.field.Sub(there.row, here.row)]
		hop.Port += s.q
		return append(hops, hop)
	}
	start := len(hops)
	hops = s.leave(hops, here, there)
	if len(hops) > start+1 {
		hops[start] = hops[start+int(there.column&1)]
	}
	return hops[:start+1]
}

// leave appends the first hops of the one or two shortest paths to another column.
func (s *slimFly) leave(hops []route.Hop, here, there slimSeat) []route.Hop {
	f := s.field
	if here.half == there.half { // by the line through both points, or the point on both lines
		slope := f.Div(f.Sub(there.row, here.row), f.Sub(there.column, here.column))
		if here.half == 1 {
			slope = f.Sub(0, slope)
		}
		return append(hops, route.Hop{Port: slope})
	}
	// Crossing misses the destination by this much, which a step in either column may make up.
	miss := f.Sub(there.row, s.across(here, there.column))
	if miss == 0 {
		return append(hops, lastHop(there.column))
	}
	if port := s.columns[here.half].direct[miss]; port >= 0 {
		hops = append(hops, route.Hop{Port: s.q + port})
	}
	if s.columns[there.half].direct[miss] >= 0 {
		hops = append(hops, route.Hop{Port: there.column})
	}
	return hops
}

// slimFlyAnyPath offers every shortest path.
type slimFlyAnyPath struct{ *slimFly }

func (s slimFlyAnyPath) Next(hops []route.Hop, chip, dst int32, _ route.State) []route.Hop {
	here, there := s.chips[chip], s.chips[dst/s.p]
	if here.half != there.half || here.column != there.column {
		return s.leave(hops, here, there)
	}
	start := len(hops)
	hops = s.columns[here.half].all(hops, s.field.Sub(there.row, here.row))
	for i := start; i < len(hops); i++ {
		hops[i].Port += s.q
	}
	return hops
}
