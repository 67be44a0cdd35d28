package eval

import (
	"maps"

	"github.com/netdse/netdse/spaces"
	"github.com/netdse/netdse/spaces/catalogue"
)

// AddSystemCost gives a stored result of a job that ends the cost by which it is ranked, if it was stored without.
// Its hosts then get the built-in prices, since its catalogue had none.
func (r *Result) AddSystemCost() {
	_, known := r.Metrics["system_cost_usd"]
	if known || !r.Metrics.allEnd() || r.Design == nil {
		return
	}
	design := *r.Design
	xpus := design.Endpoints
	if host := design.Host; host != nil {
		xpus = (xpus + host.XPUs - 1) / host.XPUs * host.XPUs
	}
	withHosts := func(values Values, prices catalogue.Catalogue) Values {
		design.Catalogue = prices
		hosts := design.Computers(xpus).USD
		if _, priced := values["cost_usd"]; priced {
			values = maps.Clone(values)
			values["system_cost_usd"] = values["cost_usd"] + hosts
			if tco, ok := values["tco_usd"]; ok {
				hostWatts := r.Metrics["system_power_w"] - r.Metrics["power_w"]
				values["system_tco_usd"] = tco + hosts + float64(hostWatts*usdPerWatt(prices))
			}
		}
		return values
	}
	r.Metrics = withHosts(r.Metrics, spaces.DefaultCatalogue())
	for level, repriced := range r.Prices {
		prices, _ := spaces.DefaultCatalogue().At(level)
		repriced.Metrics = withHosts(repriced.Metrics, prices)
		r.Prices[level] = repriced
	}
}
