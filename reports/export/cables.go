package export

import (
	"context"
	"strconv"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/unit"
)

// writeCables lists the cables of the parts list, one a row.
func writeCables(ctx context.Context, f *file, d *design) error {
	m, err := d.build(f)
	if err != nil {
		return err
	}
	priced, err := d.price(ctx, f)
	if err != nil {
		return err
	}
	if priced.Parts == nil {
		return f.refusef("the design has no parts list: %s", priced.Reason)
	}
	type kind struct {
		tier   string
		metres float64
	}
	needed, bought, tiers := map[kind]int{}, map[kind]eval.Purchase{}, m.Fabric.Tiers()
	for _, l := range links(m.Fabric) {
		needed[kind{tiers[l.Tier], float64(l.Metres)}] += int(l.Parallel)
	}
	// Where no part is as fast as a link, the parts list gangs several.
	gang := func(k kind) int { return bought[k].Count / needed[k] }
	for _, p := range priced.Parts {
		if k := (kind{p.Tier, p.Metres}); p.Tier != "" {
			if bought[k] = p; gang(k) > 1 {
				f.warnf("no cable in the catalogue carries %s, so each %g m link of the tier %s is %d cables, each listed with ports of its own",
					m.Network.Tier(p.Tier).Rate, p.Metres, p.Tier, gang(k))
			}
		}
	}
	list := reports.Listing{Header: []string{"from", "from_port", "from_rack", "to", "to_port", "to_rack", "tier", "length_m", "medium", "rate_gbps"}}
	for _, c := range cables(m, func(tier string, l fabric.Link) int { return int(l.Parallel) * gang(kind{tier, float64(l.Metres)}) }) {
		k := kind{c.tier, float64(c.link.Metres)}
		list.Rows = append(list.Rows, []string{
			c.from.String(), strconv.Itoa(c.from.port), strconv.Itoa(c.from.rack), c.to.String(), strconv.Itoa(c.to.port), strconv.Itoa(c.to.rack),
			c.tier, decimal(k.metres), bought[k].Part, decimal(float64(c.link.Rate/unit.Gbps) / float64(gang(k))),
		})
	}
	return reports.Listings(f, []reports.Listing{list}, reports.Options{Format: reports.CSV})
}
