package eval

import (
	"fmt"
	"maps"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces"
	"github.com/netdse/netdse/spaces/catalogue"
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
	catalogue  catalogue.Catalogue
	parts      []Purchase
	usd, watts float64
	fabricUSD  float64 // without the insides of hosts
	// hosts is no part of the network, and so of none of the other fields.
	hosts  spaces.Computers
	byPart partWatts
	links  map[cableKind]linkDraw
	sleeps bool // some link does
}

type cableKind struct {
	tier   string
	metres float64
}

// offer is the price and draw of one unit. Where a link is faster than a part, several ports of it are ganged.
type offer struct {
	catalogue.Part
	gang int
}

// cheapest returns the cheapest offer among the parts of at least the given rate or, if none is that fast, among
// the fastest. The function prices a part, and says whether it will do.
func cheapest[P any](parts []P, rate unit.Rate, price func(part P, gang int) (catalogue.Part, bool)) (best offer, found P, ok bool) {
	var fastest unit.Rate
	for _, part := range parts {
		p, _ := price(part, 1)
		fastest = max(fastest, p.Rate)
	}
	gang := model.Gang(rate, fastest)
	for _, part := range parts {
		if p, fits := price(part, gang); fits && p.Rate*unit.Rate(gang) >= rate && (!ok || p.USD < best.USD) {
			best = offer{p, gang}
			found = part
			ok = true
		}
	}
	return best, found, ok
}

func noPart(format string, args ...any) error {
	return &model.Refusal{Cause: "the catalogue has no such part", Reason: "the catalogue has no " + fmt.Sprintf(format, args...), Miss: 1}
}

func (b *bill) buy(part int, o offer, use string, count int) {
	p := Purchase{Part: o.Name, Use: use, Count: count, USD: float64(count) * o.USD, Watts: float64(count) * o.Watts, Source: o.Source}
	b.parts = append(b.parts, p)
	b.usd += p.USD
	b.watts += p.Watts
	b.byPart[part] += p.Watts
}

func newBill(design *spaces.Design, s model.Structure, hosts model.Hosts) (*bill, error) {
	b := &bill{catalogue: design.Catalogue, links: map[cableKind]linkDraw{}}
	portWatts, err := b.buySwitches(design.Switch, s.Boxes)
	if err != nil {
		return nil, err
	}
	nicWatts, err := b.buyNICs(s.Cables)
	if err != nil {
		return nil, err
	}
	for _, group := range s.Cables {
		cableWatts, err := b.buyCables(group)
		if err != nil {
			return nil, err
		}
		kind := cableKind{group.Tier, group.Metres}
		share := b.catalogue.PortShare
		link := b.links[kind]
		link.watts[cables] += cableWatts
		if !group.OnBoard {
			link.watts[switches] += float64(float64(2*group.Count-group.NICs) * share * portWatts(group.Rate))
			link.watts[nics] += float64(float64(group.NICs) * share * nicWatts[group.Rate])
		}
		if power := design.Tier(group.Tier).Power; power.Sleeps() {
			link.profile = power.Profile
			b.sleeps = true
		}
		b.links[kind] = link
	}
	b.fabricUSD = b.usd
	return b, b.buyInsides(hosts)
}

func (b *bill) hostsBought() *Purchase {
	h := b.hosts
	return &Purchase{Part: h.Name, Use: "ranks", Count: h.XPUs, USD: h.USD, Watts: h.BusyWatts, Source: h.Source}
}

func (b *bill) systemUSD() float64 { return b.usd + b.hosts.USD }

// buySwitches returns the draw of one port of the cheapest kind of switch that could take a cable of some rate.
func (b *bill) buySwitches(settings model.Switch, boxes []model.Boxes) (portWatts func(unit.Rate) float64, _ error) {
	factor := surcharge(settings, b.catalogue.Extras)
	draws := make([]float64, len(boxes))
	sizes := b.catalogue.SwitchSizes()
	for i, box := range boxes {
		stages := sizes.Stages(box.Ports, box.Rate) // for which the network is timed, whatever the prices
		o, part, ok := cheapest(b.catalogue.Switches, box.Rate, func(p catalogue.SwitchPart, gang int) (catalogue.Part, bool) {
			ports := float64(box.Ports * gang)
			p.USD = factor * (p.USD + float64(ports*p.USDPerPort))
			p.Watts = factor * (p.Watts + float64(ports*p.WattsPerPort))
			return p.Part, box.Ports*gang <= p.Ports && max(1, p.Stages) == stages
		})
		if !ok {
			return nil, noPart("switch with %d ports of %s", box.Ports, box.Rate)
		}
		use := fmt.Sprintf("%d ports", box.Ports*o.gang)
		if stages > 1 {
			use += fmt.Sprintf(", %d stages", stages)
		}
		if factor > 1 {
			use += fmt.Sprintf(", +%.3g%% for VCs, buffers and speed-up", 100*(factor-1))
		}
		b.buy(switches, o, use, box.Count)
		draws[i] = float64(o.gang) * factor * (part.WattsPerPort + part.Watts/float64(part.Ports))
	}
	return func(rate unit.Rate) (least float64) {
		for i, box := range boxes {
			if box.Rate >= rate && (least == 0 || draws[i] < least) {
				least = draws[i]
			}
		}
		return least
	}, nil
}

// buyNICs buys one for each end of a cable at an endpoint, and returns the draw of one by its rate.
func (b *bill) buyNICs(groups []model.Cables) (map[unit.Rate]float64, error) {
	counts := map[unit.Rate]int{}
	watts := map[unit.Rate]float64{}
	for _, group := range groups {
		if group.NICs > 0 {
			counts[group.Rate] += group.NICs
		}
	}
	for _, rate := range slices.Sorted(maps.Keys(counts)) {
		nic, _, ok := cheapest(b.catalogue.NICs, rate, func(p catalogue.NICPart, _ int) (catalogue.Part, bool) { return p.Part, true })
		if !ok {
			return nil, noPart("NIC of %s", rate)
		}
		b.buy(nics, nic, "endpoints", counts[rate]*nic.gang)
		watts[rate] = float64(nic.gang) * nic.Watts
	}
	return watts, nil
}

// buyCables returns the draw of them all.
func (b *bill) buyCables(group model.Cables) (watts float64, err error) {
	if inside := b.catalogue.Inside; group.OnBoard {
		b.buy(cables, insidePart("board link", group.Rate, inside.LinkUSD, inside.LinkWatts, inside), group.Tier, group.Count)
	} else {
		cable, _, ok := cheapest(b.catalogue.Cables, group.Rate, func(p catalogue.CablePart, _ int) (catalogue.Part, bool) {
			p.USD += float64(p.USDPerMetre * group.Metres)
			return p.Part, p.Reach >= group.Metres
		})
		if !ok {
			return 0, noPart("cable of %s that reaches %g m", group.Rate, group.Metres)
		}
		b.buy(cables, cable, fmt.Sprintf("%s, %g m", group.Tier, group.Metres), group.Count*cable.gang)
	}
	bought := &b.parts[len(b.parts)-1]
	bought.Tier = group.Tier
	bought.Metres = group.Metres
	return bought.Watts, nil
}

func insidePart(name string, rate unit.Rate, usd, watts float64, inside catalogue.Inside) offer {
	gbps := float64(rate / unit.Gbps)
	// Makers and studies give these rates in bytes, unlike those of a network.
	return offer{catalogue.Part{Name: fmt.Sprintf("%.6g GB/s %s", gbps/8, name), USD: gbps * usd, Watts: gbps * watts, Source: inside.Source}, 1}
}

// buyInsides buys each xPU its link and its share of the host's switch.
func (b *bill) buyInsides(hosts model.Hosts) (err error) {
	const cableMetres, portsInTwoLevels = 2, 3
	inside := b.catalogue.Inside
	links := hosts.Count * hosts.XPUs
	if links == 0 {
		return nil
	}
	ports := links
	if hosts.XPUs > inside.SwitchXPUs {
		ports *= portsInTwoLevels
	}
	use := fmt.Sprintf("hosts of %d xPUs", hosts.XPUs)
	b.buy(switches, insidePart("host switch port", hosts.Bandwidth, inside.SwitchUSD, inside.SwitchWatts, inside), use, ports)
	b.buy(cables, insidePart("xPU link", hosts.Bandwidth, inside.LinkUSD, inside.LinkWatts, inside), use, links)
	if hosts.XPUs > inside.BoardXPUs {
		_, err = b.buyCables(model.Cables{Tier: fabric.HostTier, Metres: cableMetres, Rate: hosts.Bandwidth, Count: (links + ports) / 2})
	}
	return err
}

func surcharge(s model.Switch, x catalogue.Extras) float64 {
	buffers := float64(s.Buffer) * float64(s.VCs) / float64(x.Buffer)
	return 1 + float64(x.PerVC*float64(max(0, s.VCs-x.VCs))) + float64(x.PerBuffer*max(0, buffers-1)) + float64(x.PerSpeedup*(s.Speedup-1))
}
