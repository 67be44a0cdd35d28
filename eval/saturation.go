package eval

import (
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// dial raises and lowers the load of a steady workload, in the search for the most that a network carries. A load is
// what a sending endpoint offers in all its jobs together, as a fraction of its link.
type dial struct {
	// least and most are the loads between which it turns.
	least, most float64
	at          func(load float64) traffic.Workload
}

// newDial scales all jobs in proportion. If some of several saturate, it gives those one load in place of their backlog,
// so that none of their senders gains from another's being blocked, and leaves the other jobs theirs.
func newDial(w traffic.Workload, routes model.Routes, link unit.Rate) dial {
	if Scalable(w) {
		now := routes.Offered(w, link)
		return dial{
			most: min(routes.Limit, 1/w.Burst.Peak()),
			at:   func(load float64) traffic.Workload { return w.AtLoad(traffic.Load{Fraction: load}, now, link) },
		}
	}
	paced := func(fraction float64) traffic.Workload {
		return w.With(func(job *traffic.Job) {
			if job.Load.Saturate {
				job.Load = traffic.Load{Fraction: fraction}
			}
		})
	}
	least := routes.Offered(paced(0), link)
	slope := routes.Offered(paced(1), link) - least
	d := dial{least: least, most: min(1, least+slope)}
	d.at = func(load float64) traffic.Workload { return paced((load - least) / slope) }
	if w.Backlogged() { // the jobs are then in the proportions for which the bound was found
		d.most = min(d.most, routes.Limit)
	}
	return d
}
