package eval

import (
	"maps"

	"github.com/netdse/netdse/eval/cost"
	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/spaces"
	"github.com/netdse/netdse/spaces/catalogue"
)

// AddSystemCost gives a stored result of a job that ends the cost by which it is ranked, if it was stored without.
// Its hosts then get the built-in prices, since its catalogue had none.
func (r *Result) AddSystemCost() {
	_, known := r.Metrics[metric.SystemCost]
	if known || !metric.AllEnd(r.Metrics) || r.Design == nil {
		return
	}
	r.Metrics = r.withHosts(r.Metrics, spaces.DefaultCatalogue())
	for level, repriced := range r.Prices {
		prices, _ := spaces.DefaultCatalogue().At(level)
		repriced.Metrics = r.withHosts(repriced.Metrics, prices)
		r.Prices[level] = repriced
	}
}

// withHosts returns the result's figures at some prices, with the costs that include the hosts.
func (r *Result) withHosts(values Values, prices catalogue.Catalogue) Values {
	network, priced := values[metric.Cost]
	if !priced {
		return values
	}
	design := *r.Design
	design.Catalogue = prices
	xpus := design.Endpoints
	if host := design.Host; host != nil {
		xpus = (xpus + host.XPUs - 1) / host.XPUs * host.XPUs
	}
	hosts := design.Computers(xpus).USD
	values = maps.Clone(values)
	values[metric.SystemCost] = network + hosts
	if total, known := values[metric.TotalCost]; known {
		hostWatts := r.Metrics[metric.SystemPower] - r.Metrics[metric.Power]
		values[metric.SystemTotalCost] = total + hosts + float64(hostWatts*cost.USDPerWatt(prices))
	}
	return values
}
