package main

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/model"
)

//go:embed spaces
var spaceFiles embed.FS

func init() {
	tables["search"] = bench.searches
	tables["million"] = bench.million
}

// explore runs one of the spaces in a results folder, which answers for what it holds already.
func (b bench) explore(space, folder string, settings ...string) (t timing, ranking dse.Ranking, err error) {
	study := filepath.Join(b.dir, space+".yaml")
	text, err := spaceFiles.ReadFile("spaces/" + space + ".yaml")
	if err := errors.Join(err, os.WriteFile(study, text, 0o666)); err != nil {
		return t, ranking, err
	}
	args := []string{"explore", study, "--format", "json", "--out", filepath.Join(b.dir, space+"-"+folder)}
	for _, setting := range settings {
		args = append(args, "--set", setting)
	}
	if t, err = timed(b.netdse, args...); err == nil {
		err = json.Unmarshal(t.output, &ranking)
	}
	return t, ranking, err
}

// truth scores fronts by an exhaustive run's values, scaled to run from 0 to 1 on its front.
type truth struct {
	points map[string][]float64 // by id
	volume float64
}

func newTruth(all *dse.Ranking) truth {
	t := truth{points: map[string][]float64{}}
	for _, m := range all.Metrics() {
		var front []float64
		for _, d := range all.Front() {
			front = append(front, m.Minimised(d.Metrics[m.Name]))
		}
		low, high := slices.Min(front), slices.Max(front)
		for _, d := range all.Designs {
			if d.Status == model.OK {
				t.points[d.ID] = append(t.points[d.ID], (m.Minimised(d.Metrics[m.Name])-low)/(high-low))
			}
		}
	}
	t.volume = t.hypervolume(all)
	return t
}

func (t truth) hypervolume(r *dse.Ranking) float64 {
	var points [][]float64
	for _, d := range r.Front() {
		if p := t.points[d.ID]; p != nil {
			points = append(points, p)
		}
	}
	return search.Hypervolume(points, slices.Repeat([]float64{1.1}, len(r.Objectives)))
}

func medianPercent(values []float64) string {
	slices.Sort(values)
	return fmt.Sprintf("%.1f%%", 100*stat.Quantile(0.5, stat.Empirical, values, nil))
}

// searches gives the plain methods as many simulations as the default search's whole CPU time would pay for.
func (b bench) searches() (reports.Listing, error) {
	const seeds = 5
	l := reports.Listing{
		Name:   "The share of the true front's hypervolume that a search finds, as the median of 5 seeds",
		Header: []string{"space", "feasible", "front", "exhaustive CPU s", "CPU time", "default", "plain NSGA-II", "random"},
	}
	for _, space := range []string{"families", "wiring", "qos"} {
		whole, all, err := b.explore(space, "all", "search={method: grid, screen: false}")
		if err != nil {
			return l, err
		}
		truth := newTruth(&all)
		shares := map[string][]float64{}
		for seed := 1; seed <= seeds; seed++ {
			t, found, err := b.explore(space, fmt.Sprint(seed), fmt.Sprint("search.seed=", seed))
			if err != nil {
				return l, err
			}
			cpu := t.cpu.Seconds() / whole.cpu.Seconds()
			shares["cpu"], shares["default"] = append(shares["cpu"], cpu), append(shares["default"], truth.hypervolume(&found)/truth.volume)
			for _, method := range []string{"genetic", "random"} {
				plain := fmt.Sprintf("search={method: %s, screen: false, seed: %d, evaluations: %.0f}", method, seed, cpu*float64(len(all.Designs)))
				if _, found, err = b.explore(space, "all", plain); err != nil {
					return l, err
				}
				shares[method] = append(shares[method], truth.hypervolume(&found)/truth.volume)
			}
		}
		l.Rows = append(l.Rows, []string{
			space, fmt.Sprint(len(truth.points)), fmt.Sprint(len(all.Front())), fmt.Sprintf("%.0f", whole.cpu.Seconds()),
			medianPercent(shares["cpu"]), medianPercent(shares["default"]), medianPercent(shares["genetic"]), medianPercent(shares["random"]),
		})
	}
	return l, nil
}

func (b bench) million() (reports.Listing, error) {
	l := reports.Listing{Name: "Exploring a million designs", Header: []string{"space", "distinct", "feasible", "simulated in full", "front", "s", "peak MiB"}}
	t, r, err := b.explore("million", "once")
	distinct := len(r.Designs)
	feasible := len(slices.DeleteFunc(slices.Clone(r.Designs), func(d eval.Result) bool { return d.Status != model.OK }))
	for status, causes := range r.Counts {
		for _, count := range causes {
			distinct += count
			if status == model.Screened {
				feasible += count
			}
		}
	}
	l.Rows = [][]string{{
		fmt.Sprintf("%.0f", r.SpaceSize), fmt.Sprint(distinct), fmt.Sprint(feasible), fmt.Sprint(len(r.Designs)), fmt.Sprint(len(r.Front())),
		fmt.Sprintf("%.0f", t.wall.Seconds()), fmt.Sprint(t.memory >> 20),
	}}
	return l, err
}
