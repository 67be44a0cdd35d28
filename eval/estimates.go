package eval

import (
	"fmt"
	"maps"
	"slices"

	"github.com/netdse/netdse/simcore/model"
)

func (v *evaluation) noteLimits() {
	r := &v.result
	r.note(v.blueprint.Shape.Notes...)
	r.note(v.structure.Notes...)
	if v.structure.SampledDistances {
		r.Estimates = append(r.Estimates, "diameter", "mean_distance")
	}
	if slices.ContainsFunc(v.routes, func(r model.Routes) bool { return r.EstimatedBound }) {
		r.Estimates = append(r.Estimates, "throughput_bound")
	}
	if slices.ContainsFunc(v.routes, func(r model.Routes) bool { return r.RoughBound }) {
		r.note("the routing tables are too many to make them all, so throughput_bound comes from some destinations and may miss the busiest link")
	}
	for i, job := range v.jobs {
		if !job.Workload.Ends() && slices.ContainsFunc(v.routes[i].Jobs, func(p model.Path) bool { return p.Sampled }) {
			r.Estimates = append(r.Estimates, "zero_load_latency_ns")
			break
		}
	}
	if preset := v.Design.Switch.Preset; preset != "" {
		r.note(fmt.Sprintf("the preset %s is an approximation from public figures, and no vendor's model", preset))
	}
	if splits := v.structure.Splits; splits != "" && splits != v.Design.Switch.Split {
		r.note("from the leaves up, chip 0 of a switch holds the ports " + splits)
	}
	if v.routes[0].SampledRoutes {
		r.note("the network is so large that only the routes to a sample of destinations were checked for deadlock")
	}
	for _, name := range append(slices.Sorted(maps.Keys(v.Design.Link.Tiers)), "") {
		if p := v.Design.Tier(name).Power; p.Sleeps() && p.Profile.Hypothetical {
			r.note(fmt.Sprintf("the profile %s is hypothetical: no standard defines that mode", p.Profile.Name))
		}
	}
}
