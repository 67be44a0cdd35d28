// Package racks puts a fabric in racks on a floor, which gives each cable its length.
package racks

import (
	"cmp"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// Distances in metres.
const (
	rackPitch  = 0.6
	rowPitch   = 2.4
	insideNode = 0.5
	insideRack = 1.5
	// toTray is the way up to the cable tray and down again.
	toTray = 4.0
)

// LatencyPerMetre is the speed of a signal in copper or fibre.
const LatencyPerMetre = 5 * unit.Nanosecond

type position struct{ x, y float64 }

// Floor is a fabric's racks.
type Floor struct {
	chipRack, endpointRack []int
	positions              []position // by rack
}

// New fills racks with endpoints and their chips in order. Chips without endpoints get racks of their own in
// the middle of the floor. A host is a run of perHost endpoints.
func New(f *fabric.Fabric, settings model.Layout, perHost int) *Floor {
	floor := &Floor{chipRack: make([]int, f.Chips())}
	var compute int
	if perHost > 1 && !inChipOrder(f) {
		compute = floor.placeHosts(f, settings.RackEndpoints, perHost)
	} else {
		compute = floor.placeEndpoints(f, settings.RackEndpoints)
	}
	racks, free := compute, 0
	for chip := range int32(f.Chips()) {
		if c := f.Chip(chip); c.Role == fabric.HostSwitch && c.Ports > 0 {
			floor.chipRack[chip] = floor.chipRack[f.Link(f.Out(chip, 0)).To]
		} else if c.Endpoints == 0 {
			if c.Ports > free {
				racks++
				free = settings.RackPorts
			}
			floor.chipRack[chip] = racks - 1
			free -= c.Ports
		}
	}
	floor.arrange(compute, racks)
	return floor
}

func inChipOrder(f *fabric.Fabric) bool {
	for endpoint := int32(1); int(endpoint) < f.Endpoints(); endpoint++ {
		if f.Home(endpoint) < f.Home(endpoint-1) {
			return false
		}
	}
	return true
}

// placeHosts racks hosts whose NICs lead to several switches. A switch goes with the middle one of its endpoints.
func (floor *Floor) placeHosts(f *fabric.Fabric, perRack, perHost int) (racks int) {
	if perHost <= perRack {
		perRack -= perRack % perHost
	}
	seen := make([]int, f.Chips())
	for endpoint := range f.Endpoints() {
		chip := f.Home(int32(endpoint))
		if seen[chip] == f.Chip(chip).Endpoints/2 {
			floor.chipRack[chip] = endpoint / perRack
		}
		seen[chip]++
		floor.endpointRack = append(floor.endpointRack, endpoint/perRack)
	}
	return (f.Endpoints() + perRack - 1) / perRack
}

// placeEndpoints starts a new rack rather than split a chip's endpoints, or a group's, that one rack can hold.
func (floor *Floor) placeEndpoints(f *fabric.Fabric, perRack int) (racks int) {
	free := 0
	for chip := range int32(f.Chips()) {
		c := f.Chip(chip)
		if c.Endpoints == 0 {
			continue
		}
		together := c.Endpoints
		if group := groupFrom(f, chip); group <= perRack {
			together = max(together, group)
		}
		if together > free && together <= perRack {
			free = 0
		}
		for range c.Endpoints {
			if free == 0 {
				racks++
				free = perRack
			}
			floor.endpointRack = append(floor.endpointRack, racks-1)
			free--
		}
		floor.chipRack[chip] = floor.endpointRack[len(floor.endpointRack)-1-c.Endpoints/2]
	}
	byChip := slices.Clone(floor.endpointRack)
	endpoints := make([]int32, f.Endpoints())
	for e := range endpoints {
		endpoints[e] = int32(e)
	}
	slices.SortStableFunc(endpoints, func(a, b int32) int { return cmp.Compare(f.Home(a), f.Home(b)) })
	for i, e := range endpoints {
		floor.endpointRack[e] = byChip[i]
	}
	return racks
}

// groupFrom returns the endpoints of the group that starts at chip; 0 if none starts there.
func groupFrom(f *fabric.Fabric, chip int32) (endpoints int) {
	group := f.Chip(chip).Group
	if group == 0 || chip > 0 && f.Chip(chip-1).Group == group {
		return 0
	}
	for ; int(chip) < f.Chips() && f.Chip(chip).Group == group; chip++ {
		endpoints += f.Chip(chip).Endpoints
	}
	return endpoints
}

// arrange makes the floor as square as it can be.
func (floor *Floor) arrange(compute, racks int) {
	columns := min(racks, int(math.Ceil(math.Sqrt(float64(racks)*rowPitch/rackPitch))))
	slots := make([]position, racks)
	for i := range slots {
		slots[i] = position{x: float64(i%columns) * rackPitch, y: float64(i/columns) * rowPitch}
	}
	centre := position{x: slots[columns-1].x / 2, y: slots[racks-1].y / 2}
	slices.SortStableFunc(slots, func(a, b position) int { return cmp.Compare(centre.to(b), centre.to(a)) })
	slices.SortFunc(slots[:compute], func(a, b position) int { return cmp.Or(cmp.Compare(a.y, b.y), cmp.Compare(a.x, b.x)) })
	floor.positions = slots
}

// to returns the way along the aisles, in whole centimetres so that equal ways compare equal.
func (p position) to(q position) float64 {
	return math.Round(100*(math.Abs(p.x-q.x)+math.Abs(p.y-q.y))) / 100
}

// Doubled returns the same floor with chips 2c and 2c+1 in the place of chip c.
func (floor *Floor) Doubled() *Floor {
	doubled := &Floor{endpointRack: floor.endpointRack, positions: floor.positions}
	for _, rack := range floor.chipRack {
		doubled.chipRack = append(doubled.chipRack, rack, rack)
	}
	return doubled
}

// Racks returns the number of racks.
func (floor *Floor) Racks() int { return len(floor.positions) }

// Rack returns the rack of a chip.
func (floor *Floor) Rack(chip int32) int { return floor.chipRack[chip] }

// Ends returns the racks at the two ends of a link.
func (floor *Floor) Ends(l fabric.Link) (from, to int) {
	switch l.Kind {
	case fabric.Injection:
		return floor.endpointRack[l.From], floor.chipRack[l.To]
	case fabric.Ejection:
		return floor.chipRack[l.From], floor.endpointRack[l.To]
	default:
		return floor.chipRack[l.From], floor.chipRack[l.To]
	}
}

// Metres returns the stock length of the cable that a link needs.
func (floor *Floor) Metres(l fabric.Link) float64 {
	switch from, to := floor.Ends(l); {
	case l.Kind == fabric.Internal:
		return stock(insideNode)
	case from == to:
		return stock(insideRack)
	default:
		return stock(floor.positions[from].to(floor.positions[to]) + toTray)
	}
}

func stock(metres float64) float64 {
	for _, length := range [...]float64{1, 2, 3, 5, 10, 20, 30} {
		if metres <= length {
			return length
		}
	}
	return 50 * math.Ceil(metres/50)
}
