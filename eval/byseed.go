package eval

import (
	"maps"
	"slices"

	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/simcore/model"
)

// Replicate is what a design gave under one seed.
type Replicate struct {
	Seed int `json:"seed"`
	// Status is that of the simulation. Constraints judge only the design as a whole.
	Status model.Status `json:"status"`
	// Metrics has the figures of scenarios, classes and jobs too, by their paths.
	Metrics Values `json:"metrics,omitempty"`
}

// BySeed returns every figure of a simulated design under each of its seeds. It returns nil for any other design, and
// for a stored one whose figures over several seeds were kept only as means.
func (r *Result) BySeed() []Replicate {
	if !r.Simulated || r.Design == nil || r.Cause == model.TooLong || r.Cause == model.TooLarge {
		return nil
	}
	if r.Replicates == nil && r.Design.Simulation.Replicates > 1 {
		return nil
	}
	shared := r.figuresByPath()
	if r.Replicates == nil {
		return []Replicate{{Seed: r.Design.Simulation.Seed, Status: r.simulatedStatus(), Metrics: shared}}
	}
	for _, replicate := range r.Replicates {
		for path := range replicate.Metrics {
			delete(shared, path)
		}
	}
	all := slices.Clone(r.Replicates)
	for n := range all {
		figures := maps.Clone(shared)
		maps.Copy(figures, all[n].Metrics)
		all[n].Metrics = figures
		// The saturation load is searched for under the first seed alone.
		maps.DeleteFunc(shared, func(path string, _ float64) bool { return isFromSaturation(path) })
	}
	return all
}

func isFromSaturation(path string) bool {
	_, name := metric.Split(path)
	return metric.Find(name).FromSaturation != nil
}

// simulatedStatus returns the status that a simulated design had before constraints and filters judged it.
func (r *Result) simulatedStatus() model.Status {
	if slices.Contains(severity, r.Status) {
		return r.Status
	}
	return model.OK
}

// figuresByPath returns the metrics of a result and of its parts.
func (r *Result) figuresByPath() Values {
	figures := Values{}
	for m := range metric.Each() {
		if value, has := r.Metrics[m.Name]; has {
			figures[m.Name] = value
		}
	}
	for _, o := range r.Outcomes() {
		for name, value := range o.Metrics {
			figures[o.Name+"."+name] = value
		}
	}
	return figures
}

// replicatesOf returns Result.Replicates, from the result under each seed. No seed is run after one that is not OK.
func replicatesOf(bySeed []Result, firstSeed int) (list []Replicate) {
	for n := range bySeed {
		r := &bySeed[n]
		list = append(list, Replicate{Seed: firstSeed + n, Status: r.Status, Metrics: r.figuresByPath()})
		if r.Status != model.OK {
			break
		}
	}
	for path, value := range list[0].Metrics {
		differs := func(other Replicate) bool {
			own, has := other.Metrics[path]
			return !has || own != value
		}
		if slices.ContainsFunc(list, differs) {
			continue
		}
		for _, replicate := range list {
			delete(replicate.Metrics, path)
		}
	}
	return list
}
