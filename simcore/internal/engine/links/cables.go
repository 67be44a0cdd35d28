// Package links holds what the packet and flit engines know alike of their links: the cables of each trunk, their
// virtual channels, their sleep, and how they spent their time. A cable here is one direction of one.
package links

import (
	"unsafe"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/internal/engine/measure"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// None stands for no cable, group or endpoint.
const None = -1

// Footprint is the bytes that a Set needs for each cable, without a policy that learns.
const Footprint = unsafe.Sizeof(sleeper{}) + 2*unsafe.Sizeof(model.States{}) + unsafe.Sizeof(Trunk{})

// Outputs is an engine's view of the sending ends of its cables.
type Outputs interface {
	// Activity returns when a cable is done with sending or waking, how long it will then have sent in all, and whether a packet waits for it.
	Activity(id int32) (freeAt, busy unit.Time, wanted bool)
	// Load returns the bytes ahead of a packet that joins a cable now.
	Load(id int32, now unit.Time) float64
	// Queue returns the bytes that wait for a link of the fabric, and those that it has sent and not been credited for,
	// on the cable that a packet would take. A link that is the bottleneck itself gets its credits at once, so the latter alone would miss it.
	Queue(link int32, now unit.Time) int64
}

// Trunk is the cables of one link of the fabric.
type Trunk struct{ First, Count int32 }

// Set is the cables of one simulation. Without trunks, a cable has the number of its link.
type Set struct {
	Fabric  *fabric.Fabric
	Plan    routing.Plan
	Trunks  []Trunk // by link of the fabric
	Logical []int32 // by cable: its link
	Trunked bool    // some link has parallel cables
	// Streams has one for each chip.
	Streams []random.Stream
	// Hops is scratch space for routing.
	Hops []route.Hop

	outputs Outputs
	bias    int64
	seed    uint64
	chance  *random.Witness
	sleepState
	groups *groups

	marks    []unit.Time // each cable's busy time at the start of the window
	markedAt unit.Time
}

// Cable is where one lies. An endpoint counts as its own chip.
type Cable struct {
	From, To int32
	Kind     fabric.Kind
	// Wire indexes those that Lay returns.
	Wire int32
}

// Lay numbers the cables, calls add for each in order, and returns their wires.
func (s *Set) Lay(c measure.Config, outputs Outputs, add func(Cable)) []Wire {
	f := c.Plan.Fabric
	*s = Set{
		Fabric: f, Plan: c.Plan, Trunks: make([]Trunk, f.Links()), Logical: make([]int32, 0, f.Links()),
		Streams: make([]random.Stream, f.Chips()), outputs: outputs, bias: int64(2 * c.PacketBytes),
		seed: ^c.Seed, chance: c.Chance,
	}
	if bias := c.Network.Routing.Bias; bias != nil {
		s.bias = int64(*bias)
	}
	for chip := range s.Streams {
		s.Streams[chip] = random.New(s.seed, chip)
	}
	var tiers []model.Tier
	for _, name := range f.Tiers() {
		tiers = append(tiers, c.Network.Tier(name))
	}
	wires := s.number(tiers, c.Network.QoS.Count(), add)
	s.marks = make([]unit.Time, len(s.Logical))
	s.addSleepers(tiers, c)
	if c.Plan.Choice == route.Sparing {
		s.addGroups(&c.Network.Routing, c.Lessons)
	}
	return wires
}

func (s *Set) number(tiers []model.Tier, trafficClasses int, add func(Cable)) (wires []Wire) {
	type wireKey struct {
		latency  unit.Time
		rate     unit.Rate
		tier     uint8
		classes  int
		switched bool
	}
	known := map[wireKey]int32{}
	for index := range int32(s.Fabric.Links()) {
		l := s.Fabric.Link(index)
		key := wireKey{latency: l.Latency, rate: l.Rate, tier: l.Tier, classes: 1, switched: s.Fabric.Switched(index)}
		cable := Cable{From: l.From, To: l.To, Kind: l.Kind}
		switch l.Kind {
		case fabric.Unwired: // it keeps its place
			s.Logical = append(s.Logical, index)
			add(cable)
			continue
		case fabric.Injection:
			cable.From = l.To
		case fabric.Ejection:
			cable.To = l.From
		default:
			key.classes = s.Plan.Classes(index)
		}
		if _, ok := known[key]; !ok {
			known[key] = int32(len(wires))
			wires = append(wires, newWire(&s.Plan, l, key.classes, trafficClasses, tiers[l.Tier].VCs/trafficClasses))
			if key.switched {
				wires[len(wires)-1].Switches = 1
			}
		}
		cable.Wire = known[key]
		s.Trunks[index], s.Trunked = Trunk{First: int32(len(s.Logical)), Count: l.Parallel}, s.Trunked || l.Parallel > 1
		for range l.Parallel {
			s.Logical = append(s.Logical, index)
			add(cable)
		}
	}
	return wires
}

// noteDraws tells the witness if any chip has drawn from its stream. Looking afterwards keeps that off the packets' path.
func (s *Set) noteDraws() {
	for chip, stream := range s.Streams {
		if stream != random.New(s.seed, chip) {
			s.chance.Note()
			return
		}
	}
}

// Wired reports whether anything is plugged in where a cable has its number.
func (s *Set) Wired(id int32) bool { return s.Trunks[s.Logical[id]].Count > 0 }

// Reverse returns the other direction of a cable.
func (s *Set) Reverse(id int32) int32 {
	link := s.Logical[id]
	return s.Trunks[s.Fabric.Link(link).Reverse].First + id - s.Trunks[link].First
}

// Injects returns the endpoint that sends on a cable that is no ejection link, or None if a chip does.
func (s *Set) Injects(id int32) int32 {
	return max(None, (s.Logical[id]-int32(s.Fabric.Ports()))>>1)
}
