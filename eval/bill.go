package eval

import (
	"fmt"
	"math"
	"slices"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces"
)

// Purchase is one line of a parts list.
type Purchase struct {
	Part string `json:"part"`
	// Use says what it is for: a switch's ports, or a cable's tier and length.
	Use string `json:"use"`
	// Tier and Metres are those of a cable.
	Tier   string  `json:"tier,omitempty"`
	Metres float64 `json:"metres,omitempty"`
	Count  int     `json:"count"`
	// USD and Watts are for all of them, with every link awake.
	USD    float64 `json:"usd"`
	Watts  float64 `json:"watts"`
	Source string  `json:"source"`
}

// bill is what a design buys.
type bill struct {
	parts      []Purchase
	usd, watts float64
	byPart     partWatts
	links      map[cableKind]linkDraw
	sleeps     bool // some link does
}

type cableKind struct {
	tier   string
	metres float64
}

// offer is the price and draw of one unit. Where a link is faster than a part, several ports of it are ganged.
type offer struct {
	spaces.Part
	gang int
}

// cheapest returns the cheapest offer among the parts of at least the given rate or, if none is that fast, among
// the fastest. The function prices a part, and says whether it will do.
func cheapest[P any](parts []P, rate unit.Rate, price func(part P, gang int) (spaces.Part, bool)) (best offer, found P, ok bool) {
	var fastest unit.Rate
	for _, part := range parts {
		p, _ := price(part, 1)
		fastest = max(fastest, p.Rate)
	}
	gang := int(math.Ceil(float64(rate/max(fastest, 1)) - 1e-9))
	for _, part := range parts {
		if p, fits := price(part, gang); fits && p.Rate*unit.Rate(gang) >= rate && (!ok || p.USD < best.USD) {
			best, found, ok = offer{p, gang}, part, true
		}
	}
	return best, found, ok
}

func noPart(format string, args ...any) error {
	return &simcore.Infeasible{Cause: "the catalogue has no such part", Reason: "the catalogue has no " + fmt.Sprintf(format, args...), Miss: 1}
}

func (b *bill) buy(part int, o offer, use string, count int) {
	p := Purchase{Part: o.Name, Use: use, Count: count, USD: float64(count) * o.USD, Watts: float64(count) * o.Watts, Source: o.Source}
	b.parts, b.usd, b.watts = append(b.parts, p), b.usd+p.USD, b.watts+p.Watts
	b.byPart[part] += p.Watts
}

func newBill(design *spaces.Design, s simcore.Structure) (*bill, error) {
	catalogue := design.Catalogue
	b := &bill{links: map[cableKind]linkDraw{}}
	portWatts, err := b.buySwitches(design, catalogue, s)
	if err != nil {
		return nil, err
	}
	endpoint := design.Tier(fabric.EndpointTier)
	nic, _, ok := cheapest(catalogue.NICs, endpoint.Rate, func(p spaces.NICPart, _ int) (spaces.Part, bool) { return p.Part, true })
	if !ok {
		return nil, noPart("NIC of %s", endpoint.Rate)
	}
	b.buy(nics, nic, "endpoints", s.Endpoints*endpoint.Parallel*nic.gang)
	for _, group := range s.Cables {
		cable, _, ok := cheapest(catalogue.Cables, group.Rate, func(p spaces.CablePart, _ int) (spaces.Part, bool) {
			p.USD += float64(p.USDPerMetre * group.Metres)
			return p.Part, p.Reach >= group.Metres
		})
		if !ok {
			return nil, noPart("cable of %s that reaches %g m", group.Rate, group.Metres)
		}
		b.buy(cables, cable, fmt.Sprintf("%s, %g m", group.Tier, group.Metres), group.Count*cable.gang)
		b.parts[len(b.parts)-1].Tier, b.parts[len(b.parts)-1].Metres = group.Tier, group.Metres
		count := float64(group.Count)
		link := linkDraw{watts: partWatts{switches: 2 * count * catalogue.PortShare * portWatts, cables: count * float64(cable.gang) * cable.Watts}}
		if group.Tier == fabric.EndpointTier {
			link.watts[switches], link.watts[nics] = link.watts[switches]/2, count*catalogue.PortShare*float64(nic.gang)*nic.Watts
		}
		if power := design.Tier(group.Tier).Power; power.Sleeps() {
			link.profile, b.sleeps = power.Profile, true
		}
		b.links[cableKind{group.Tier, group.Metres}] = link
	}
	return b, nil
}

// buySwitches buys one model for the whole network, with every port at its highest rate. It returns the draw of
// one port.
func (b *bill) buySwitches(design *spaces.Design, catalogue spaces.Catalogue, s simcore.Structure) (float64, error) {
	radix := s.Radix
	rate := slices.MaxFunc(s.Cables, func(a, b simcore.Cables) int { return int(a.Rate - b.Rate) }).Rate
	factor := surcharge(design.Switch, catalogue.Extras)
	o, part, ok := cheapest(catalogue.Switches, rate, func(p spaces.SwitchPart, gang int) (spaces.Part, bool) {
		ports := float64(radix * gang)
		p.USD, p.Watts = factor*(p.USD+float64(ports*p.USDPerPort)), factor*(p.Watts+float64(ports*p.WattsPerPort))
		return p.Part, radix*gang <= p.Ports
	})
	if !ok {
		return 0, noPart("switch with %d ports of %s", radix, rate)
	}
	use := fmt.Sprintf("%d ports", radix*o.gang)
	if factor > 1 {
		use += fmt.Sprintf(", +%.3g%% for VCs, buffers and speed-up", 100*(factor-1))
	}
	b.buy(switches, o, use, s.Chips)
	return float64(o.gang) * factor * (part.WattsPerPort + part.Watts/float64(part.Ports)), nil
}

func surcharge(s model.Switch, x spaces.Extras) float64 {
	buffers := float64(s.Buffer) * float64(s.VCs) / float64(x.Buffer)
	return 1 + float64(x.PerVC*float64(max(0, s.VCs-x.VCs))) + float64(x.PerBuffer*max(0, buffers-1)) + float64(x.PerSpeedup*(s.Speedup-1))
}
