package routewalk

import (
	"context"

	"github.com/netdse/netdse/simcore/fabric"
)

// way says whether packets go straight to their destinations, or all by way of a random endpoint.
type way int

const (
	direct way = iota
	around
)

// estimate returns the loads of a routing whose routes are too many to walk.
//
// Faults change the loads of few links, which a sample of routes would miss. So the loads of a fabric with faults are
// those of the intact one, plus the changes in the routes to the destinations that the failed links served.
func (c *loadCounter) estimate(ctx context.Context, way way) Loads {
	intact := c.plan.Intact()
	if tableWork(intact.Router) > 0 {
		return c.estimateByDestinations(ctx, way)
	}
	loads := c.estimateByRoutes(ctx, intact, way)
	if intact == c.plan {
		return loads
	}
	changes := c.estimateChanges(ctx, intact, way)
	for link := range c.fabric.Ports() {
		loads.Links[link] = max(0, loads.Links[link]+changes.Links[link])
		if c.walker.peer[link] == absent {
			loads.Links[link] = 0
		}
	}
	loads.Rough = changes.Rough
	return loads
}

// batches is the number of independent parts of a sample, whose spread tells how far it can be trusted.
const batches = 12

// readings is what each batch makes of the load on one link.
type readings [batches]float32

// estimate returns the mean of the readings, and the variance of that mean.
func (r *readings) estimate() (mean, variance float64) {
	var sum, squares float64
	for _, reading := range r {
		sum += float64(reading)
		squares += float64(float64(reading) * float64(reading))
	}
	mean = sum / batches
	return mean, max(0, squares-float64(sum*mean)) / (batches - 1) / batches
}

func capacity(l fabric.Link) float64 { return float64(l.Rate) * float64(l.Parallel) }
