package eval

import (
	"fmt"
	"maps"
	"slices"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
)

func (v *evaluation) noteLimits() {
	r := &v.result
	r.note(v.blueprint.Shape.Notes...)
	r.note(v.structure.Notes...)
	if v.structure.SampledDistances {
		r.Estimates = append(r.Estimates, "diameter", "mean_distance")
	}
	if slices.ContainsFunc(v.routes, func(r simcore.Routes) bool { return r.EstimatedBound }) {
		r.Estimates = append(r.Estimates, "throughput_bound")
	}
	sw := v.Design.Switch
	uneven := slices.ContainsFunc(v.structure.Cables, func(c simcore.Cables) bool { return c.Rate != v.structure.Cables[0].Rate })
	if uneven || v.blueprint.Hosts().Count > 0 || sw.Architecture == model.Hierarchical || v.Design.QoS != nil && v.Design.QoS.Header > 0 {
		r.Estimates = append(r.Estimates, "zero_load_latency_ns")
	}
	if float64(sw.CentralLinks)*sw.CentralSpeedup < float64(sw.GroupPorts) {
		r.note("a group's links to the central crossbar are slower than its ports; they ignore classes, and throughput_bound does not count them")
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
