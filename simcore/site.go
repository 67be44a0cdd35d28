package simcore

import (
	"cmp"
	"math/bits"

	"github.com/netdse/netdse/simcore/internal/network/racks"
	"github.com/netdse/netdse/simcore/internal/workload/collective"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/unit"
)

// site describes a machine to algorithm: auto, from its shape alone: a design is told its traffic before it is built.
func (b *Blueprint) site(built topology.Shape) *collective.Site {
	h, shape := b.hosting(built), b.inRanks(built)
	s := &collective.Site{XPUs: int32(h.xpus), PerNIC: int32(h.perNIC)}
	if h.xpus == 1 {
		s.Tours = shape.Tours
	}
	if h.xpus == 1 && shape.Rows != nil {
		s.Levels = b.rowLevels(shape)
		return s
	}
	if h.xpus > 1 {
		latency := float64(2*h.latency + b.chipLatency())
		if !h.apart { // the accelerators at both ends are switches too
			latency += float64(2 * b.chipLatency())
		}
		s.Levels = append(s.Levels, collective.Level{Side: s.XPUs, Own: true, PerByte: h.bandwidth.PicosecondsPerByte(), Sharing: 1, Near: latency})
	}
	s.Levels = append(s.Levels, b.fabricLevels(built, h)...)
	return s
}

// roughLatency returns that of a route through so many switches, on a tier's links or on cables of a usual length.
func (b *Blueprint) roughLatency(tier string, switches int) float64 {
	const usualMetres = 5
	link := *cmp.Or(b.Network.Tier(tier).Latency, new(usualMetres*racks.LatencyPerMetre))
	return float64(link + unit.Time(switches)*(b.Network.Switch.Latency+link))
}

// rowLevels returns the levels of accelerators that have ports of their own in each dimension.
func (b *Blueprint) rowLevels(shape topology.Shape) (levels []collective.Level) {
	for d, row := range shape.Rows {
		side := shape.Dimensions[d]
		rate := b.Network.Tier(row.Tier).Capacity() * unit.Rate(b.Planes())
		level := collective.Level{Side: int32(side), Own: true, PerByte: rate.PicosecondsPerByte(), Sharing: 1, Near: b.roughLatency(row.Tier, 1)}
		switch {
		case row.Clique:
			level.Wiring = collective.Meshed
		case row.Ring:
			level.Wiring = collective.Looped
			level.PerHop, level.Far = level.Near/2, b.roughLatency(row.Tier, side/2)
		}
		levels = append(levels, level)
	}
	return levels
}

// fabricLevels returns the levels that a rank reaches through its NIC.
func (b *Blueprint) fabricLevels(built topology.Shape, h hosting) (levels []collective.Level) {
	// Most networks that are neither trees nor grids join any two endpoints through so many switches.
	const usualSwitches = 4
	shape := b.inRanks(built)
	nic := b.EndpointRate() * unit.Rate(h.perNIC)
	hosts := shape.Endpoints / h.xpus
	group := max(1, shape.Group)
	level := collective.Level{Side: int32(hosts), PerByte: nic.PicosecondsPerByte(), Sharing: int32(h.perNIC), Near: b.roughLatency("", 1)}
	tree := built
	if rails := built.Rails; rails != nil {
		tree.Stages = rails.Stages
		tree.Group = rails.Endpoints
	}
	switch {
	case tree.Stages > 1:
		level.Reach, level.Far = int32(tree.Group*h.perNIC), b.roughLatency("", 2*tree.Stages-1)
		level.Crowding = b.treeCrowding(tree)
		level.Railed = built.Rails != nil
	case tree.Stages == 1 || built.Links == 0:
	case !h.apart && h.xpus > 1: // a rail's switch, between two accelerators
		level.Near = b.roughLatency("", 3)
	case isGrid(shape) && group%h.xpus == 0:
		level.Side = int32(group / h.xpus)
		levels = append(levels, level)
		level.Wiring = collective.Chained
		level.Sharing = int32(group)
		level.Spacious = group == 1
		level.Near = b.roughLatency("", 2)
		level.PerHop = level.Near - b.roughLatency("", 1)
		for _, side := range shape.Grid {
			level.Side, level.Far = int32(side), b.roughLatency("", 1+side/2)
			levels = append(levels, level)
		}
		return levels
	default:
		onSwitch := max(1, built.Endpoints/built.Chips/h.nics()) // hosts
		if onSwitch > 1 {
			level.Side = int32(onSwitch)
			levels = append(levels, level)
		}
		level.Side = int32((hosts + onSwitch - 1) / onSwitch)
		level.Wiring = collective.Chained
		level.Sharing = int32(onSwitch * h.xpus)
		level.PerHop, level.Far = level.Near, b.roughLatency("", usualSwitches)
		level.Near = b.roughLatency("", 2)
	}
	return append(levels, level)
}

// treeCrowding returns how many times as long a byte takes if all endpoints of a tree send to other leaves at once.
func (b *Blueprint) treeCrowding(tree topology.Shape) float64 {
	// A tapered tree has fewer links than endpoints at each stage.
	taper := max(1, float64((tree.Stages-1)*tree.Endpoints)/float64(tree.Links))
	// The deterministic routes keep the pairs of halving-doubling apart where a leaf holds a power of two. Others collide.
	if b.algorithm.Paths == route.OneRoute && b.algorithm.Detour == route.NoDetour && bits.OnesCount(uint(tree.Group)) == 1 {
		return taper
	}
	return 1 + taper
}

// isGrid reports whether the endpoints come in equal groups, one at each point of a grid.
func isGrid(shape topology.Shape) bool {
	return shape.Grid != nil && product(shape.Grid)*max(1, shape.Group) == shape.Endpoints
}

// dimensionsOf returns the logical shape that a stated algorithm takes by default, and whether an all-to-all keeps to it.
// Across the dimensions of a torus it would only send its bytes several times.
func dimensionsOf(shape topology.Shape) (sides []int, forAllToAll bool) {
	if shape.Dimensions == nil && isGrid(shape) && shape.Group <= 1 {
		return shape.Grid, false
	}
	return shape.Dimensions, true
}
