package eval

import (
	"maps"
	"slices"

	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces"
)

// offering is a metric of a result or of one of its parts. Without it, an objective or a constraint on a metric that
// no design can have would pass in silence.
type offering struct {
	// metric has its whole path as its name.
	metric metric.Metric
	// lacking says why no design of the study has it; nil if some does.
	lacking error
}

// offerings lists what objectives and constraints may name, by the identifier of its path.
type offerings map[string]offering

func newOfferings(designs []*spaces.Design, registry simcore.Registry) offerings {
	o := offerings{}
	for _, design := range designs {
		for _, s := range design.Jobs() {
			whole := metric.Owner{Workload: s.Workload, Apps: registry.Apps}
			o.addWithParts("", whole, design.QoS)
			if s.Name != "" {
				o.addWithParts("scenario."+s.Name+".", whole, design.QoS)
			}
		}
	}
	return o
}

// addWithParts adds the metrics of a workload, and those of its named jobs and of the classes.
func (o offerings) addWithParts(prefix string, whole metric.Owner, qos *model.QoS) {
	o.add(prefix, whole)
	part := func(w traffic.Workload) metric.Owner {
		return metric.Owner{Workload: w, IsPart: true, Apps: whole.Apps}
	}
	for _, job := range whole.Workload.All() {
		if job.Name != "" {
			o.add(prefix+"job."+job.Name+".", part(traffic.Workload{Job: job}))
		}
	}
	if qos == nil {
		return
	}
	for i, class := range qos.Classes {
		o.add(prefix+"class."+class.Name+".", part(jobsOfClass(whole.Workload, qos, i)))
	}
}

func (o offerings) add(prefix string, owner metric.Owner) {
	hasJobs := len(owner.Workload.All()) > 0
	for m := range metric.Each() {
		if owner.IsPart && !m.Scope().Has(metric.OfPart) {
			continue
		}
		path := prefix + m.Name
		// A class without a job says nothing of why another design's class lacks the metric.
		if known, seen := o[identifier(path)]; seen && (known.lacking == nil || !hasJobs) {
			continue
		}
		offer := offering{metric: *m, lacking: m.Lacking(owner)}
		offer.metric.Name = path
		o[identifier(path)] = offer
	}
}

// names lists the metrics of a whole result first, so that they are suggested first.
func (o offerings) names() []string { return append(metric.Names(), slices.Sorted(maps.Keys(o))...) }
