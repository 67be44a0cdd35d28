package trial

import (
	"slices"

	"github.com/netdse/netdse/simcore/internal/engine"
	"github.com/netdse/netdse/simcore/internal/engine/host"
	"github.com/netdse/netdse/simcore/internal/network"
	"github.com/netdse/netdse/simcore/unit"
)

// newEngine returns the model's engine, which is given only what leaves the hosts. The configuration's
// applications are replaced by those that it runs.
func (r run) newEngine(config engine.Config, placed []network.Job) (_ engine.Engine, notes []string, err error) {
	b := r.Machine.Blueprint
	scaleDown(&config)
	if placed[0].Hosted == nil {
		return r.model.New(config, r.caution), nil, nil
	}
	links := b.HostLinks()
	outside := slices.Clone(config.Jobs)
	inside := make([]engine.Job, len(placed))
	links.Unshared = r.model.Unshared
	if config.Scale > 1 {
		links.Rate /= unit.Rate(config.Scale)
		links.SyncBytes = max(1, links.SyncBytes/unit.Bytes(config.Scale))
	}
	for i, job := range config.Jobs {
		s := placed[i].Hosted
		seed := jobSeed(config.Seed, i)
		if job.Job.Ends() {
			config.Jobs[i].Cursor = host.Carry(job, s.Hosts, links, config.Explain)
			outside[i] = config.Jobs[i]
			continue
		}
		out, in := *job.Plan, *job.Plan
		out.Pattern = s.Outward
		in.Pattern = s.Inward
		in.Endpoint = job.XPU
		in.Class = 0
		outside[i].Plan = &out
		outside[i].Cursor = out.Start(seed)
		if job.Job.Load.Saturate {
			if r.model.CarriesMessages && in.Senders() > 0 {
				notes = append(notes, "in the flow model the throughput of load: saturate is that of the fabric, "+
					"without what stays inside hosts")
			}
			outside[i].Cursor, in.Pattern = host.Backlog(outside[i], s.Inward, float64(links.Rate/b.PlaneRate()))
		}
		if in.Senders() > 0 {
			inside[i] = engine.Job{Plan: &in, Meter: job.Meter, Cursor: in.Start(^seed)}
		}
	}
	config.Jobs = outside
	withHosts, err := host.Beside(r.model.New(config, r.caution), config, inside, b.Hosting().XPUs, links)
	return withHosts, notes, err
}
