package simcore

import (
	"context"
	"slices"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
)

// drawsPlacement reports whether each seed places a workload anew. One that ends is repeated, so its verdict need not
// rest on one lucky placement. Steady traffic keeps to the one for which its throughput bound holds.
func drawsPlacement(w traffic.Workload) bool {
	return w.Ends() && slices.ContainsFunc(w.All(), func(job traffic.Job) bool { return job.Placement.Rule == "random" })
}

// placedBySeed returns the trial with the placement of its seed, and the routes of that. The default seed, 1, has the
// placement that an inspection sees.
func (m *Machine) placedBySeed(ctx context.Context, t Trial) (_ Trial, err error) {
	draw := uint64(t.Simulation.Seed - 1)
	if draw == 0 {
		return t, nil
	}
	t.Workload = t.Workload.With(func(job *traffic.Job) { job.Placement.Draw = draw })
	t.Routes, err = m.Routes(ctx, t.Workload)
	return t, err
}

// notePlacement marks counters as those of a placement that was drawn, which has bounds of its own.
func notePlacement(c *model.Counters, routes Routes) {
	c.Random = true
	if c.Jobs == nil && c.Work != nil {
		c.Work.Limit = routes.Limit
	}
	for i, job := range c.Jobs {
		if job.Work != nil {
			job.Work.Limit = routes.Jobs[i].Limit
		}
	}
}
