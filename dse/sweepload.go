package dse

import (
	"context"
	"slices"
	"strconv"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces"
)

// LoadPath is the Over of a sweep of the load.
const LoadPath = "workload.load"

// usualShares are the default loads of a curve, as shares of its saturation load.
var usualShares = []float64{0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.1}

// SweepLoad finds the saturation load of every design of a small space, and evaluates it at each load. Without
// loads it takes those of the study, if that has a choice of them, and otherwise a spread up to saturation.
func SweepLoad(ctx context.Context, study *spaces.Study, loads []traffic.Load, o Options) (*Curves, error) {
	space, err := o.space(study, eval.Options{})
	if err != nil {
		return nil, err
	}
	all, err := space.enumerate(ctx)
	if err != nil {
		return nil, err
	}
	distinct, chosen, err := withoutLoads(all)
	if err != nil {
		return nil, err
	}
	if len(loads) == 0 && len(chosen) > 1 {
		loads = chosen
	}
	s := newSweep(space.evaluator, study, LoadPath, o)
	s.progress.state.Total = len(distinct) * (1 + max(len(loads), len(usualShares)))
	saturated, err := space.evaluator.Saturations(ctx, distinct, s.progress.count)
	if err != nil {
		return nil, err
	}
	for i, c := range distinct {
		s.addLoadCurve(c, saturated[i], loads)
	}
	curves, err := s.run(ctx)
	if err != nil {
		return nil, err
	}
	for i := range curves.Curves {
		curves.Curves[i].shareAlong(saturated[i].Label)
	}
	return curves, nil
}

// withoutLoads returns the designs that differ in more than their load, and the loads among which the study chooses.
func withoutLoads(all []enumerated) (distinct []*eval.Candidate, loads []traffic.Load, _ error) {
	isFixed := func(s traffic.Scenario) bool { return !eval.Scalable(s.Workload) }
	for _, e := range all {
		c := e.candidate
		if !slices.ContainsFunc(distinct, func(other *eval.Candidate) bool { return other.ID == c.ID }) {
			distinct = append(distinct, c)
		}
		if c.Design == nil {
			continue
		}
		if slices.ContainsFunc(c.Design.Jobs(), isFixed) {
			return nil, nil, input.Errorf("the workload has no one load to sweep, since a job is an application or " +
				"saturates; sweep a key with --over PATH --values A,B")
		}
		if w := c.Design.Workload; w != nil && w.Jobs == nil && !slices.Contains(loads, w.Load) {
			loads = append(loads, w.Load)
		}
	}
	return distinct, loads, nil
}

// addLoadCurve adds a design at some loads or, if there are none, at the usual ones.
func (s *sweep) addLoadCurve(c *eval.Candidate, saturated eval.Result, loads []traffic.Load) {
	curve := s.addCurve()
	saturation, found := firstSaturation(saturated)
	if !found { // it cannot be built, which one point says
		s.addPoint("", c)
		return
	}
	curve.SaturationLoad = saturation
	if len(loads) == 0 {
		loads = usualLoads(saturation, c.Design)
	}
	for _, load := range loads {
		s.addPoint(load.String(), s.evaluator.Resolve(atLoad(c.Design, saturated, load)))
	}
}

// firstSaturation returns the load at which a curve saturates. A point gives all scenarios one load and is saturated if
// any is, so this is the least of their saturation loads, however the study combines them.
func firstSaturation(r eval.Result) (load float64, found bool) {
	load, found = r.Metrics[metric.SaturationLoad]
	for _, scenario := range r.Scenarios {
		if own, has := scenario.Metrics[metric.SaturationLoad]; has {
			load = min(load, own)
		}
	}
	return load, found
}

// shareAlong gives a curve and all its points one label, and the points the curve's saturation load.
func (c *Curve) shareAlong(label string) {
	c.Label = label
	for i := range c.Points {
		p := &c.Points[i]
		p.Label = label
		if p.Metrics != nil && c.SaturationLoad > 0 {
			p.Metrics[metric.SaturationLoad] = c.SaturationLoad
		}
	}
}

// atLoad keeps the proportions of several jobs, going by the load that the design's result says they offer.
func atLoad(design *spaces.Design, r eval.Result, load traffic.Load) *spaces.Design {
	return design.WithWorkloads(func(scenario int, w traffic.Workload) traffic.Workload {
		metrics := r.Metrics
		if r.Scenarios != nil {
			metrics = r.Scenarios[scenario].Metrics
		}
		return w.AtLoad(load, metrics[metric.OfferedLoad], design.EndpointRate())
	})
}

func usualLoads(saturation float64, design *spaces.Design) (loads []traffic.Load) {
	const digits = 2
	most := 1.0
	for _, scenario := range design.Jobs() {
		most = min(most, 1/scenario.Workload.Burst.Peak())
	}
	for _, share := range usualShares {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(share*saturation, 'g', digits, 64), 64)
		loads = append(loads, traffic.Load{Fraction: min(rounded, most)})
	}
	return slices.Compact(loads)
}
