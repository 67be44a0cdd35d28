package dse

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces"
)

// Curves is the outcome of a sweep.
type Curves struct {
	// Version is that of this layout, in JSON.
	Version int    `json:"version"`
	Name    string `json:"name"`
	// Over is the path of the key that varies along each curve.
	Over string `json:"over"`
	// Simulations counts the points that this run simulated, and did not find in the journal.
	Simulations int     `json:"simulations"`
	Curves      []Curve `json:"curves"`
}

// Curve is one design of the space at each value of the swept key.
type Curve struct {
	// ID and Label are those of its first point.
	ID       string `json:"id"`
	Label    string `json:"label"`
	Baseline bool   `json:"baseline,omitempty"`
	// SaturationLoad is set in a sweep of the load.
	SaturationLoad float64 `json:"saturation_load,omitempty"`
	Points         []Point `json:"points"`
}

// Point is a result, and the value of the swept key that gave it.
type Point struct {
	Value string `json:"value"`
	eval.Result
}

// Step is a study with the swept key set to one value.
type Step struct {
	Value string
	Study *spaces.Study
}

// LoadPath is the Over of a sweep of the load.
const LoadPath = "workload.load"

const mostSweepDesigns = 1000

// designs lists the distinct designs of a small space, each with the genes that made it.
func designs(ctx context.Context, study *spaces.Study, evaluator *eval.Evaluator) (list []*eval.Candidate, genomes []string, err error) {
	if size := study.Size(); size > mostSweepDesigns {
		return nil, nil, input.Errorf("the space has %.6g designs, and a sweep takes at most %d; fix some choices with --set, or use explore", size, mostSweepDesigns)
	}
	x := &exploration{study: study, evaluator: evaluator}
	_, err = search.Grid(ctx, search.Problem{
		Genes: study.Genes(),
		Identify: func(genome search.Genome) search.Identity {
			s := x.decode(genome)
			list, genomes = append(list, x.resolve(s)), append(genomes, fmt.Sprint(genome))
			return search.Identity{Active: s.active}
		},
		Evaluate: func(_ context.Context, batch []search.Genome) ([]search.Score, error) {
			return make([]search.Score, len(batch)), nil
		},
	}, search.Options{})
	return list, genomes, err
}

// sweep gathers the points of all curves, so that the workers can share them.
type sweep struct {
	Curves
	candidates []*eval.Candidate
	slots      [][2]int       // the curve and the point of each candidate
	baseline   *spaces.Design // at the first point
}

func (s *sweep) add(curve int, value string, c *eval.Candidate) {
	if curve == len(s.Curves.Curves) {
		s.Curves.Curves = append(s.Curves.Curves, Curve{})
	}
	points := &s.Curves.Curves[curve].Points
	s.candidates, s.slots = append(s.candidates, c), append(s.slots, [2]int{curve, len(*points)})
	*points = append(*points, Point{Value: value})
}

func (s *sweep) run(ctx context.Context, evaluator *eval.Evaluator, progress *tracker) (*Curves, error) {
	progress.update(func(p *Progress) { p.Total = p.Done + len(s.candidates) })
	results, err := evaluator.All(ctx, s.candidates, progress.count)
	if err != nil {
		return nil, err
	}
	if err := s.shareSeeds(ctx, evaluator, results); err != nil {
		return nil, err
	}
	for i, r := range results {
		curve := &s.Curves.Curves[s.slots[i][0]]
		curve.Points[s.slots[i][1]].Result = r
		if s.slots[i][1] == 0 {
			curve.ID = r.ID
			curve.Label = r.Label
		}
		if r.Fresh {
			s.Simulations++
		}
	}
	if s.baseline != nil {
		id := evaluator.Resolve(s.baseline).ID
		for i := range s.Curves.Curves {
			s.Curves.Curves[i].Baseline = s.Curves.Curves[i].ID == id
		}
	}
	return &s.Curves, nil
}

// shareSeeds gives the designs of a random job that ends the same seeds at each value: the most that any has needed.
func (s *sweep) shareSeeds(ctx context.Context, evaluator *eval.Evaluator, results []eval.Result) error {
	valueOf := func(i int) string { return s.Curves.Curves[s.slots[i][0]].Points[s.slots[i][1]].Value }
	compared := func(r eval.Result) bool { return r.Sampling.Repeated && r.Status == model.OK }
	most := map[string]int{}
	for i, r := range results {
		if compared(r) {
			most[valueOf(i)] = max(most[valueOf(i)], r.Sampling.Seeds)
		}
	}
	var short []int
	var candidates []*eval.Candidate
	for i, r := range results {
		if seeds := most[valueOf(i)]; compared(r) && r.Sampling.Seeds < seeds {
			short = append(short, i)
			candidates = append(candidates, s.candidates[i].Over(seeds))
		}
	}
	again, err := evaluator.All(ctx, candidates, nil)
	if err != nil {
		return err
	}
	for n, i := range short {
		again[n].Fresh = again[n].Fresh || results[i].Fresh
		results[i] = again[n]
	}
	return nil
}

// SweepKey evaluates every design of a small space at each step.
func SweepKey(ctx context.Context, path string, steps []Step, o Options) (*Curves, error) {
	evaluator, err := o.evaluator(steps[0].Study, eval.Options{})
	if err != nil {
		return nil, err
	}
	var order []string
	curves := map[string][]*eval.Candidate{} // by genome, and then by step
	for i, step := range steps {
		list, genomes, err := designs(ctx, step.Study, evaluator)
		if err != nil {
			return nil, err
		}
		for n, genome := range genomes {
			if curves[genome] == nil {
				order, curves[genome] = append(order, genome), make([]*eval.Candidate, len(steps))
			}
			curves[genome][i] = list[n]
		}
	}
	s := &sweep{Curves: Curves{Version: 1, Name: steps[0].Study.Name, Over: path}, baseline: steps[0].Study.Baseline}
	seen := map[string]bool{}
	for _, genome := range order {
		var key string
		for _, c := range curves[genome] {
			if c != nil {
				key += c.ID + loadsOf(c)
			}
		}
		for i, c := range curves[genome] {
			if c != nil && !seen[key] {
				s.add(len(seen), steps[i].Value, c)
			}
		}
		seen[key] = true
	}
	return s.run(ctx, evaluator, &tracker{report: o.Progress})
}

func loadsOf(c *eval.Candidate) (text string) {
	if c.Design != nil {
		for _, s := range c.Design.Jobs() {
			for _, job := range s.Workload.All() {
				text += job.Load.String() + " "
			}
		}
	}
	return text
}

// usualShares are the default loads of a curve, as shares of its saturation load.
var usualShares = []float64{0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.1}

// SweepLoad finds the saturation load of every design of a small space, and evaluates it at each load. Without
// loads it takes those of the study, if that has a choice of them, and otherwise a spread up to saturation.
func SweepLoad(ctx context.Context, study *spaces.Study, loads []traffic.Load, o Options) (*Curves, error) {
	evaluator, err := o.evaluator(study, eval.Options{})
	if err != nil {
		return nil, err
	}
	all, _, err := designs(ctx, study, evaluator)
	if err != nil {
		return nil, err
	}
	var distinct []*eval.Candidate
	var chosen []traffic.Load
	for _, c := range all {
		if c.Design != nil && slices.ContainsFunc(c.Design.Jobs(), func(s traffic.Scenario) bool { return !eval.Scalable(s.Workload) }) {
			return nil, input.Errorf("the workload has no one load to sweep, since a job is an application or saturates; sweep a key with --over PATH --values A,B")
		}
		if !slices.ContainsFunc(distinct, func(other *eval.Candidate) bool { return other.ID == c.ID }) {
			distinct = append(distinct, c)
		}
		if c.Design != nil && c.Design.Workload != nil && c.Design.Workload.Jobs == nil && !slices.Contains(chosen, c.Design.Workload.Load) {
			chosen = append(chosen, c.Design.Workload.Load)
		}
	}
	if loads == nil && len(chosen) > 1 {
		loads = chosen
	}
	progress := &tracker{report: o.Progress, state: Progress{Total: len(distinct) * (1 + max(len(loads), len(usualShares)))}}
	saturated, err := evaluator.Saturations(ctx, distinct, progress.count)
	if err != nil {
		return nil, err
	}
	s := &sweep{Curves: Curves{Version: 1, Name: study.Name, Over: LoadPath}, baseline: study.Baseline}
	for i, c := range distinct {
		saturation, found := saturated[i].Metrics["saturation_load"]
		points := loads
		if points == nil {
			points = usualLoads(saturation, c)
		}
		if !found { // it cannot be built, which one point says
			s.add(i, "", c)
			continue
		}
		for _, load := range points {
			s.add(i, load.String(), evaluator.Resolve(atLoad(c.Design, saturated[i], load)))
		}
		s.Curves.Curves[i].SaturationLoad = saturation
	}
	curves, err := s.run(ctx, evaluator, progress)
	for i := 0; err == nil && i < len(distinct); i++ {
		for n := range curves.Curves[i].Points {
			p := &curves.Curves[i].Points[n]
			p.Label = saturated[i].Label
			if p.Metrics != nil && curves.Curves[i].SaturationLoad > 0 {
				p.Metrics["saturation_load"] = curves.Curves[i].SaturationLoad
			}
		}
		curves.Curves[i].Label = saturated[i].Label
	}
	return curves, err
}

// atLoad keeps the proportions of several jobs, going by the load that the design's result says they offer.
func atLoad(design *spaces.Design, r eval.Result, load traffic.Load) *spaces.Design {
	return design.WithWorkloads(func(scenario int, w traffic.Workload) traffic.Workload {
		metrics := r.Metrics
		if r.Scenarios != nil {
			metrics = r.Scenarios[scenario].Metrics
		}
		return w.AtLoad(load, metrics["offered_load"], design.EndpointRate())
	})
}

func usualLoads(saturation float64, c *eval.Candidate) (loads []traffic.Load) {
	if c.Design == nil {
		return nil
	}
	most := 1.0
	for _, job := range c.Design.Jobs() {
		most = min(most, 1/job.Workload.Burst.Peak())
	}
	for _, share := range usualShares {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(share*saturation, 'g', 2, 64), 64)
		loads = append(loads, traffic.Load{Fraction: min(rounded, most)})
	}
	return slices.Compact(loads)
}
