package dse

import (
	"fmt"
	"math"
	"slices"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces"
	"github.com/netdse/netdse/spaces/catalogue"
)

func (r *Ranking) compareWithBaseline(objectives []eval.Metric) {
	baseline := r.Baseline()
	if baseline == nil || baseline.Status != model.OK && baseline.Status != model.Infeasible && baseline.Status != eval.Filtered {
		return
	}
	for i := range r.Designs {
		d := &r.Designs[i]
		for _, m := range objectives {
			base, known := baseline.Value(m.Name)
			per := math.Abs(base)
			if m.Unit == eval.Fraction {
				per = 1
			}
			if known && per != 0 && d.Status == model.OK {
				if d.VsBaseline == nil {
					d.VsBaseline = eval.Values{}
				}
				d.VsBaseline[m.Name] = (d.Metrics[m.Name] - base) / per
			}
		}
	}
}

// compareAtOtherPrices finds the fronts of the simulated designs at each end of the catalogue's price ranges.
func (r *Ranking) compareAtOtherPrices(objectives []eval.Metric) {
	for _, level := range catalogue.PriceLevels() {
		var members []eval.Result // which share their Prices with the ranking's
		var points [][]float64
		for _, d := range slices.Concat(r.Designs, r.Dismissed) {
			var p []float64
			for _, m := range objectives {
				name := m.RankedBy(d.Metrics)
				value, ok := d.Prices[level].Metrics[name]
				if !ok {
					value, ok = d.Value(name)
				}
				if ok {
					p = append(p, m.Minimised(value))
				}
			}
			if d.Simulated && d.Prices[level].Status == model.OK && len(p) == len(objectives) {
				members = append(members, d)
				points = append(points, p)
			}
		}
		for f, front := range search.Fronts(points) {
			for _, i := range front {
				repriced := members[i].Prices[level]
				repriced.Front = f + 1
				members[i].Prices[level] = repriced
			}
		}
	}
}

// findings returns what the designs show to be amiss with the comparison.
func (r *Ranking) findings() (notes []string) {
	if b := r.Baseline(); b != nil && b.Status != model.OK && b.Status != eval.Filtered {
		notes = append(notes, fmt.Sprintf("the baseline is %s: %s", b.Status, b.Reason))
	}
	if !slices.Contains(r.Objectives, "endpoints") && slices.ContainsFunc(r.Designs, func(d eval.Result) bool {
		return d.Status == model.OK && d.Design.Endpoints != r.Designs[0].Design.Endpoints &&
			slices.ContainsFunc(d.Design.Jobs()[0].Workload.All(), func(job traffic.Job) bool { return job.Ranks == 0 })
	}) {
		notes = append(notes, "the designs carry different numbers of endpoints, and the objectives give no credit for more; set endpoints, or make it an objective")
	}
	return notes
}

// labelledBaseline returns the baseline with the keys marked that tell it from the designs of the space, in which it may not lie.
func labelledBaseline(study *spaces.Study) *spaces.Design {
	baseline := *study.Baseline
	own := eval.Settings(study.Baseline)
	paths := slices.Clone(baseline.Varied)
	shared := map[string]bool{}
	for _, design := range study.Sample() {
		paths = append(paths, design.Varied...)
		for path, setting := range eval.Settings(design) {
			shared[path] = shared[path] || setting.String() == own[path].String()
		}
	}
	for path := range own {
		if same, known := shared[path]; known && !same {
			paths = append(paths, path)
		}
	}
	baseline.Varied = slices.Compact(slices.Sorted(slices.Values(paths)))
	return &baseline
}
