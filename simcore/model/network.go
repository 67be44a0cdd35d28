// Package model holds the settings of a simulation and the counters that it returns. The struct tags declare
// the keys of the study file: their defaults, ranges and help.
package model

import (
	"cmp"
	"fmt"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
)

// Network is everything about a design that does not depend on its traffic or on prices.
type Network struct {
	Endpoints int      `json:"endpoints,omitempty" min:"1" max:"16777216" help:"the ranks that every design must carry; by default all that it has"`
	Topology  Topology `json:"topology" required:"true"`
	Routing   Routing  `json:"routing"`
	Switch    Switch   `json:"switch"`
	Link      Link     `json:"link"`
	Power     Power    `json:"power"`
	Layout    Layout   `json:"layout"`
	Host      *Host    `json:"host,omitempty" help:"several xPUs in each computer, with a switch between them"`
	Faults    *Faults  `json:"faults,omitempty" help:"links between switches that have failed"`
	QoS       *QoS     `json:"qos,omitempty" help:"traffic classes, and how each port shares its link among them"`

	// SwitchSizes lists the switches that can be bought, which is no key of a study. Without it each is one chip.
	SwitchSizes SwitchSizes `json:"-"`
}

// Topology names a family and gives its parameters.
type Topology struct {
	Family string `json:"family" required:"true" help:"the kind of topology"`
	Radix  int    `json:"radix,omitempty" min:"2" max:"65536" help:"the ports of a switch, all paid for; by default as many as are used"`
	Planes int    `json:"planes,omitempty" min:"1" max:"256" help:"equal networks side by side, with a port of every endpoint in each; 1 by default"`
	Pack   *bool  `json:"pack,omitempty" help:"whether small switches in one rack share a box of that radix; by default only in rail, railonly and hammingmesh"`
	Fit    string `json:"fit,omitempty" default:"at-least" options:"at-least,exact" help:"exact allows no idle endpoint"`
	// Params holds the family's own keys.
	Params param.Values `json:"-"`
}

// MarshalJSON writes the topology with the family's keys beside its own.
func (t Topology) MarshalJSON() ([]byte, error) {
	type fixed Topology
	return param.MarshalInline(fixed(t), t.Params)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (t *Topology) UnmarshalJSON(data []byte) (err error) {
	type fixed Topology
	t.Params, err = param.UnmarshalInline(data, (*fixed)(t))
	return err
}

// Routing selects the routing algorithm.
type Routing struct {
	Algorithm string      `json:"algorithm" shorthand:"true" default:"minimal" help:"how routes are chosen"`
	Ties      route.Ties  `json:"ties,omitempty" default:"split" options:"split,positive,parity" help:"which way round a ring when both are equally long"`
	Bias      *unit.Bytes `json:"bias,omitempty" max:"1GiB" help:"how much fuller UGAL lets the direct route be; by default two packets"`

	ThresholdOn  *float64  `json:"threshold_on,omitempty" default:"0.5" min:"0" max:"1" help:"POWAR adds a link when those in use are busier than this, which is at least twice threshold_off"`
	ThresholdOff *float64  `json:"threshold_off,omitempty" default:"0.25" min:"0" max:"1" help:"POWAR drops a link when they are less busy than this"`
	Period       unit.Time `json:"period,omitempty" default:"10us" min:"1ns" max:"1000s" help:"how often POWAR decides"`
}

// POWAR is the name of the routing algorithm that uses only as many links as the load needs.
const POWAR = "powar"

// Validate reports thresholds with which POWAR would not settle.
func (r Routing) Validate() error {
	if r.Algorithm == POWAR && *r.ThresholdOn < 2**r.ThresholdOff {
		return fmt.Errorf("threshold_on (%g) must be at least twice threshold_off (%g), or some loads flip between one link and two for ever",
			*r.ThresholdOn, *r.ThresholdOff)
	}
	return nil
}

// Switch describes every chip.
type Switch struct {
	VCs         int        `json:"vcs" default:"8" min:"1" max:"64" help:"virtual channels on each port"`
	Buffer      unit.Bytes `json:"buffer" default:"32KiB" min:"1B" max:"1GiB" help:"input buffer of each virtual channel"`
	Latency     unit.Time  `json:"latency" default:"100ns" max:"1s" help:"from a packet's first byte in to its first byte out, unopposed; a chassis takes it once for each of its stages"`
	OneChip     bool       `json:"one_chip,omitempty" default:"false" help:"a packet takes latency once, even where the switch is so large that it is bought as a chassis of several stages"`
	Speedup     float64    `json:"speedup" default:"1" min:"1" max:"64" help:"how many times faster than its link an input feeds the crossbar"`
	Turnaround  unit.Time  `json:"turnaround,omitempty" default:"0ns" max:"1s" help:"the gap between two packets in one virtual channel"`
	CreditDelay unit.Time  `json:"credit_delay,omitempty" default:"0ns" max:"1s" help:"what a credit takes beyond the link's latency"`

	Flit       unit.Bytes `json:"flit,omitempty" min:"1B" max:"1MiB" help:"the unit of buffers and credits in the flit model; 64B by default"`
	Interleave bool       `json:"interleave,omitempty" default:"false" help:"in the flit model, packets take turns at a port flit by flit; otherwise one keeps it while it has flits and credits"`

	Architecture string `json:"architecture,omitempty" default:"crossbar" options:"crossbar,twin,hierarchical" help:"twin builds each switch of a fat tree from two chips; hierarchical joins groups of ports by a central crossbar"`
	Split        string `json:"split,omitempty" default:"optimal" help:"a twin's ports on chip 0: optimal, worst, or their numbers, with / between stages"`

	GroupPorts     int        `json:"group_ports,omitempty" default:"4" min:"1" max:"65536" help:"the ports in a group of a hierarchical switch"`
	GroupLatency   *unit.Time `json:"group_latency,omitempty" max:"1s" help:"in place of latency within a group; by default 5/8 of it"`
	CentralLinks   int        `json:"central_links,omitempty" default:"2" min:"1" max:"64" help:"the links from a group to the central crossbar"`
	CentralSpeedup float64    `json:"central_speedup,omitempty" default:"3" min:"1" max:"64" help:"how many times faster than a port each of them is"`

	Preset string `json:"preset,omitempty" options:"omni-path,bxi3" help:"takes the defaults of switch, link.rate and topology.radix from an approximation of a real switch"`
}

// DefaultFlit is the size of a flit where Switch.Flit is 0.
const DefaultFlit unit.Bytes = 64

// Validate reports a group that is slower than the whole switch.
func (s Switch) Validate() error {
	if s.Architecture == Hierarchical && s.GroupLatency != nil && *s.GroupLatency > s.Latency {
		return fmt.Errorf("group_latency (%s) exceeds latency (%s), which is that between groups", *s.GroupLatency, s.Latency)
	}
	return nil
}

// The architectures of a switch.
const (
	Crossbar     = "crossbar"
	Twin         = "twin"         // two chips
	Hierarchical = "hierarchical" // groups of ports around a central crossbar
)

// Link describes the links, with exceptions by tier.
type Link struct {
	Rate    unit.Rate       `json:"rate" default:"400Gbps" min:"1Mbps" max:"100Tbps" help:"of one cable, in each direction"`
	Latency *unit.Time      `json:"latency,omitempty" max:"1s" help:"of every link; by default 5 ns for each metre of cable"`
	Tiers   map[string]Tier `json:"tiers,omitempty" help:"exceptions for the links of a tier"`
}

// Tier overrides the settings of one tier of links. A zero field overrides nothing.
type Tier struct {
	Rate     unit.Rate  `json:"rate,omitempty" min:"1Mbps" max:"100Tbps" help:"in place of link.rate"`
	Latency  *unit.Time `json:"latency,omitempty" max:"1s" help:"in place of link.latency"`
	Parallel int        `json:"parallel,omitempty" min:"1" max:"256" help:"cables in each link; 1 by default"`
	VCs      int        `json:"vcs,omitempty" min:"1" max:"64" help:"use only this many of the switch's virtual channels"`
	Power    *Power     `json:"power,omitempty" help:"in place of the power section, with the same keys"`
}

// Tier returns the settings in force on a tier. Only Latency may be nil.
func (n *Network) Tier(name string) Tier {
	t := n.Link.Tiers[name]
	if name == fabric.HostTier {
		host := cmp.Or(n.Host, new(Host))
		t.Rate = cmp.Or(t.Rate, host.Bandwidth, host.UsualBandwidth, usualHostBandwidth)
		t.Power = cmp.Or(t.Power, &Power{Policy: AlwaysOn})
	}
	if t.Rate == 0 {
		t.Rate = n.Link.Rate
	}
	if t.Latency == nil {
		t.Latency = n.Link.Latency
	}
	if t.VCs == 0 || t.VCs > n.Switch.VCs {
		t.VCs = n.Switch.VCs
	}
	if t.Power == nil {
		t.Power = &n.Power
	}
	t.Parallel = max(t.Parallel, 1)
	if name == fabric.EndpointTier {
		_, nics := n.Host.Sharing()
		t.Parallel *= nics
	}
	return t
}

// EndpointRate returns a rank's share of the links into all planes. A fabric from a file may state another.
func (n *Network) EndpointRate() unit.Rate {
	ranks, _ := n.Host.Sharing()
	return n.Tier(fabric.EndpointTier).Capacity() * unit.Rate(max(1, n.Topology.Planes)) / unit.Rate(ranks)
}

// Capacity returns the rate of a whole trunk of the tier.
func (t Tier) Capacity() unit.Rate { return t.Rate * unit.Rate(t.Parallel) }

// Layout describes the racks, from which cable lengths follow.
type Layout struct {
	RackEndpoints int `json:"rack_endpoints" default:"32" min:"1" max:"65536" help:"endpoints in a rack, beside their switches"`
	RackPorts     int `json:"rack_ports" default:"1024" min:"1" max:"1048576" help:"switch ports in a rack that holds only switches"`
}
