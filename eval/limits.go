package eval

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// limits finds, once for each network, the figures that take more than the walk of its routes.
type limits struct {
	bisections memo[[2]unit.Rate]
	worst      memo[model.Congestion]
	damages    memo[damage]
}

// damage is what a network's faults cost it.
type damage struct {
	cables int
	intact []model.Routes // by scenario
}

// asksFor reports whether an objective or a constraint names a metric that starts with the prefix.
func (e *Evaluator) asksFor(prefix string) bool {
	matches := func(path string) bool { return strings.HasPrefix(path[strings.LastIndex(path, ".")+1:], prefix) }
	return slices.ContainsFunc(e.objectives, func(m Metric) bool { return matches(m.Name) }) ||
		slices.ContainsFunc(e.constraints, func(c constraint) bool { return slices.ContainsFunc(c.formula.Names, matches) })
}

// addLimits adds the bisection and the worst permutation to an inspection, and to other evaluations only where asked.
func (v *evaluation) addLimits(known *limits, purpose purpose) error {
	if purpose == inspecting || v.asksFor("bisection_") {
		if err := v.addBisection(known); err != nil {
			return err
		}
	}
	if purpose == inspecting || v.asksFor("worst_link_load") {
		if err := v.addWorstLoad(known); err != nil {
			return err
		}
	}
	if v.asked.Faults != nil || v.asksFor("throughput_kept") || v.asksFor("failed_links") {
		return v.addDamage(known)
	}
	return nil
}

func (v *evaluation) addBisection(known *limits) error {
	bounds, err := known.bisections.get(v.ctx, v.inspectionKey(), func() ([2]unit.Rate, error) { return bisectionWork.on(v, none{}) })
	if err != nil {
		return err
	}
	r := &v.result
	lower := float64(bounds[0] / unit.Gbps)
	upper := float64(bounds[1] / unit.Gbps)
	r.Metrics["bisection_gbps"] = upper
	if lower < upper {
		r.Estimates = append(r.Estimates, "bisection_gbps")
	}
	if lower < upper || v.asksFor("bisection_lower") || v.asksFor("bisection_upper") {
		r.Metrics["bisection_lower_gbps"], r.Metrics["bisection_upper_gbps"] = lower, upper
	}
	return nil
}

func (v *evaluation) addWorstLoad(known *limits) error {
	worst, err := known.worst.get(v.ctx, v.inspectionKey(), func() (model.Congestion, error) { return worstWork.on(v, none{}) })
	if err != nil {
		return err
	}
	r := &v.result
	r.Metrics["worst_link_load"] = worst.Load
	if worst.Sampled || worst.Adapts {
		r.Estimates = append(r.Estimates, "worst_link_load")
	}
	if worst.Sampled {
		r.note("worst_link_load is that of the worst permutation found on a sample of the links; another may be worse")
	}
	return nil
}

func (v *evaluation) addDamage(known *limits) error {
	d, err := known.damages.get(v.ctx, v.inspectionKey(), v.findDamage)
	if err != nil {
		return err
	}
	r := &v.result
	r.Metrics["failed_links"] = float64(d.cables)
	for i, s := range v.scenarios {
		s.Metrics["throughput_kept"] = v.routes[i].Kept(d.intact[i])
	}
	if d.cables > 0 && slices.ContainsFunc(slices.Concat(v.routes, d.intact), func(r model.Routes) bool { return r.EstimatedBound }) {
		r.Estimates = append(r.Estimates, "throughput_kept")
	}
	v.combine()
	return nil
}

func (v *evaluation) findDamage() (damage, error) {
	if v.Design.Faults == nil {
		return damage{intact: v.routes}, nil
	}
	return damageWork.on(v, none{})
}

func (s subject) bisection(context.Context, none) (bounds [2]unit.Rate, _ error) {
	machine, err := s.machine()
	if err == nil {
		bounds[0], bounds[1] = machine.Bisection()
	}
	return bounds, err
}

func (s subject) worstPermutation(ctx context.Context, _ none) (model.Congestion, error) {
	machine, err := s.machine()
	if err != nil {
		return model.Congestion{}, err
	}
	return machine.WorstPermutation(ctx)
}

func (s subject) damage(ctx context.Context, _ none) (damage, error) {
	machine, err := s.machine()
	if err != nil {
		return damage{}, err
	}
	jobs := s.Design.Jobs()
	d := damage{cables: machine.FailedCables(), intact: make([]model.Routes, len(jobs))}
	intact, err := s.blueprint.Intact().Build()
	for i := 0; err == nil && i < len(jobs); i++ {
		d.intact[i], err = intact.Inspect(ctx, s.placements[i])
	}
	if err != nil {
		return damage{}, fmt.Errorf("without its faults: %w", err)
	}
	return d, nil
}
