package dse

import (
	"context"
	"strings"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/model"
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
	// SaturationLoad is set in a sweep of the load. With several scenarios, it is that of the first to saturate.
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

// enumerated is a design of a small space, with the genes that made it.
type enumerated struct {
	candidate *eval.Candidate
	genome    string
}

// enumerate lists all designs, unless they are too many for a sweep.
func (s space) enumerate(ctx context.Context) (all []enumerated, _ error) {
	const most = 1000
	if size := s.study.Size(); size > most {
		return nil, input.Errorf(
			"the space has %.6g designs, and a sweep takes at most %d; fix some choices with --set, or use explore",
			size, most)
	}
	identify := func(genome search.Genome) search.Identity {
		d := s.decode(genome)
		all = append(all, enumerated{candidate: s.resolve(d), genome: keyOf(genome)})
		return search.Identity{Active: d.active}
	}
	ignore := func(_ context.Context, batch []search.Genome) ([]search.Score, error) {
		return make([]search.Score, len(batch)), nil
	}
	problem := search.Problem{Genes: s.study.Genes(), Identify: identify, Evaluate: ignore}
	_, err := search.Grid(ctx, problem, search.Options{})
	return all, err
}

// sweep gathers the points of all curves, so that the workers can share them.
type sweep struct {
	evaluator *eval.Evaluator
	baseline  *spaces.Design // at the first point
	progress  tracker
	outcome   Curves
	// candidates holds that of each point, curve by curve.
	candidates []*eval.Candidate
}

func newSweep(evaluator *eval.Evaluator, study *spaces.Study, over string, o Options) *sweep {
	return &sweep{
		evaluator: evaluator, baseline: study.Baseline, progress: tracker{report: o.Progress},
		outcome: Curves{Version: 1, Name: study.Name, Over: over},
	}
}

// addCurve begins a curve. The pointer is good until the next is begun.
func (s *sweep) addCurve() *Curve {
	s.outcome.Curves = append(s.outcome.Curves, Curve{})
	return s.lastCurve()
}

func (s *sweep) lastCurve() *Curve { return &s.outcome.Curves[len(s.outcome.Curves)-1] }

// addPoint adds one to the last curve.
func (s *sweep) addPoint(value string, c *eval.Candidate) {
	curve := s.lastCurve()
	curve.Points = append(curve.Points, Point{Value: value})
	s.candidates = append(s.candidates, c)
}

// points returns them in the order of the candidates.
func (s *sweep) points() (all []*Point) {
	for _, curve := range s.outcome.Curves {
		for i := range curve.Points {
			all = append(all, &curve.Points[i])
		}
	}
	return all
}

func (s *sweep) run(ctx context.Context) (*Curves, error) {
	s.progress.update(func(p *Progress) { p.Total = p.Done + len(s.candidates) })
	results, err := s.evaluator.All(ctx, s.candidates, s.progress.count)
	if err != nil {
		return nil, err
	}
	points := s.points()
	for i, p := range points {
		p.Result = results[i]
	}
	if err := s.shareSeeds(ctx, points); err != nil {
		return nil, err
	}
	for _, p := range points {
		if p.Fresh {
			s.outcome.Simulations++
		}
	}
	s.nameCurves()
	return &s.outcome, nil
}

// nameCurves names each after its first point, and marks that of the baseline.
func (s *sweep) nameCurves() {
	baselineID := ""
	if s.baseline != nil {
		baselineID = s.evaluator.Resolve(s.baseline).ID
	}
	for i := range s.outcome.Curves {
		curve := &s.outcome.Curves[i]
		curve.ID = curve.Points[0].ID
		curve.Label = curve.Points[0].Label
		curve.Baseline = curve.ID == baselineID
	}
}

// shareSeeds gives the designs of a random job that ends the same seeds at each value: the most that any has needed.
func (s *sweep) shareSeeds(ctx context.Context, points []*Point) error {
	isCompared := func(p *Point) bool { return p.Sampling.Repeated && p.Status == model.OK }
	most := map[string]int{}
	for _, p := range points {
		if isCompared(p) {
			most[p.Value] = max(most[p.Value], p.Sampling.Seeds)
		}
	}
	var short []*Point
	var candidates []*eval.Candidate
	for i, p := range points {
		if isCompared(p) && p.Sampling.Seeds < most[p.Value] {
			short = append(short, p)
			candidates = append(candidates, s.candidates[i].Over(most[p.Value]))
		}
	}
	again, err := s.evaluator.All(ctx, candidates, nil)
	if err != nil {
		return err
	}
	for i, p := range short {
		again[i].Fresh = again[i].Fresh || p.Fresh
		p.Result = again[i]
	}
	return nil
}

// SweepKey evaluates every design of a small space at each step.
func SweepKey(ctx context.Context, path string, steps []Step, o Options) (*Curves, error) {
	first, err := o.space(steps[0].Study, eval.Options{})
	if err != nil {
		return nil, err
	}
	rows, err := candidatesByStep(ctx, first.evaluator, steps)
	if err != nil {
		return nil, err
	}
	s := newSweep(first.evaluator, first.study, path, o)
	seen := map[string]bool{}
	for _, row := range rows {
		key := curveKey(row)
		if seen[key] {
			continue
		}
		seen[key] = true
		s.addCurve()
		for i, c := range row {
			if c != nil {
				s.addPoint(steps[i].Value, c)
			}
		}
	}
	return s.run(ctx)
}

// candidatesByStep returns a row for each genome, with its candidate at each step, or nil at a step that lacks it.
func candidatesByStep(ctx context.Context, e *eval.Evaluator, steps []Step) (rows [][]*eval.Candidate, _ error) {
	byGenome := map[string][]*eval.Candidate{}
	for i, step := range steps {
		all, err := space{study: step.Study, evaluator: e}.enumerate(ctx)
		if err != nil {
			return nil, err
		}
		for _, d := range all {
			if byGenome[d.genome] == nil {
				byGenome[d.genome] = make([]*eval.Candidate, len(steps))
				rows = append(rows, byGenome[d.genome])
			}
			byGenome[d.genome][i] = d.candidate
		}
	}
	return rows, nil
}

// curveKey is equal for rows of the same designs at the same loads.
func curveKey(row []*eval.Candidate) string {
	var key strings.Builder
	for _, c := range row {
		if c == nil {
			continue
		}
		key.WriteString(c.ID)
		if c.Design == nil {
			continue
		}
		for _, s := range c.Design.Jobs() {
			for _, job := range s.Workload.All() {
				key.WriteString(job.Load.String() + " ")
			}
		}
	}
	return key.String()
}
