// Package dse explores a study: it connects the search to the evaluator, keeps the journal, and ranks the results.
package dse

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

// Options tunes a run. The zero value works.
type Options struct {
	// Workers is how many designs are evaluated at once; by default one for each processor. It changes no result.
	Workers int
	// Folder, if set, journals each simulation, and answers for those that an earlier run finished.
	Folder *Folder
	// Remote, if set, builds and simulates the networks of Run in other processes. It changes no result.
	Remote eval.Remote
	// Progress, if set, is told of each design, one call at a time.
	Progress func(Progress)
}

// Progress is how far a run has come. Total is an estimate, which may fall.
type Progress struct {
	Done, Total int
	// Fresh counts those among Done that needed a new simulation.
	Fresh int
}

func (o Options) evaluator(study *spaces.Study, settings eval.Options) (*eval.Evaluator, error) {
	if settings.Workers = o.Workers; o.Folder != nil {
		settings.Store = o.Folder.journal
	}
	return eval.New(study, settings)
}

// tracker passes on the progress of the workers.
type tracker struct {
	mutex  sync.Mutex
	state  Progress
	report func(Progress)
}

func (t *tracker) update(change func(*Progress)) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	change(&t.state)
	if t.state.Total = max(t.state.Total, t.state.Done); t.report != nil {
		t.report(t.state)
	}
}

func (t *tracker) count(r eval.Result) {
	t.update(func(p *Progress) {
		if p.Done++; r.Fresh {
			p.Fresh++
		}
	})
}

// exploration is one run of a search.
type exploration struct {
	study     *spaces.Study
	evaluator *eval.Evaluator
	plan      Plan
	progress  tracker
	// proposed holds the candidates that Identify has made since the last batch, by genome.
	proposed map[string]*eval.Candidate
	baseline *eval.Result
	results  []eval.Result
	seen     map[string]bool
	// simulated counts the results that are. unfinished says that a journal which was only read has run out.
	simulated  int
	unfinished bool
}

// Run explores a study. The same study gives the same ranking, whatever the workers and however often it resumes.
func Run(ctx context.Context, study *spaces.Study, o Options) (*Ranking, error) {
	return explore(ctx, study, o, eval.Options{Remote: o.Remote})
}

func explore(ctx context.Context, study *spaces.Study, o Options, evaluation eval.Options) (*Ranking, error) {
	plan, err := NewPlan(study)
	if err != nil {
		return nil, err
	}
	x := &exploration{study: study, plan: plan, proposed: map[string]*eval.Candidate{}, seen: map[string]bool{}}
	x.progress.report, x.progress.state.Total = o.Progress, plan.expected()
	evaluation.Screen, evaluation.Parts, evaluation.Sketches, evaluation.Prices = study.Search.Screen, true, true, true
	if x.evaluator, err = o.evaluator(study, evaluation); err != nil {
		return nil, err
	}
	if study.Baseline != nil {
		baseline, err := x.evaluator.Reference(ctx, x.evaluator.Resolve(labelledBaseline(study)))
		if err != nil {
			return nil, err
		}
		if baseline.Cause != eval.NotStored {
			x.baseline = &baseline
		}
	}
	start, outOfTime := time.Now(), false
	settings := search.Options{Evaluations: plan.Evaluations, Population: plan.Population, Seed: int64(study.Search.Seed), Stop: func() bool {
		outOfTime = study.Search.Time > 0 && time.Since(start) >= study.Search.Time
		return outOfTime || x.unfinished
	}}
	outcome, err := methods[plan.Method](ctx, search.Problem{Genes: study.Genes(), Identify: x.identify, Evaluate: x.evaluate}, settings)
	if err != nil {
		return nil, err
	}
	ranking := x.ranking()
	ranking.Complete = !x.unfinished && (outcome.Exhausted && plan.Method == "grid" || float64(len(x.results)) == plan.SpaceSize)
	if x.unfinished {
		ranking.Notes = append(ranking.Notes, "the exploration has not finished, so these are the designs simulated so far; run explore again to go on")
	}
	if outOfTime && !ranking.Complete {
		ranking.Notes = append(ranking.Notes, fmt.Sprintf("search.time ended the search; search.evaluations: %d repeats it", max(1, outcome.Evaluations)))
	}
	if err := x.check(ctx, ranking); err != nil {
		return nil, err
	}
	return ranking, nil
}

func (x *exploration) candidate(genome search.Genome) (*eval.Candidate, []int) {
	design, active, err := x.study.Design(genome)
	if err == nil {
		return x.evaluator.Resolve(design), active
	}
	var choices []int
	for _, gene := range active {
		choices = append(choices, gene, genome[gene])
	}
	return eval.Invalid(choices, err), active
}

func (x *exploration) identify(genome search.Genome) search.Identity {
	c, active := x.candidate(genome)
	if !x.seen[c.ID] {
		x.seen[c.ID], x.proposed[fmt.Sprint(genome)] = true, c
	} else if x.plan.whole() && x.plan.Method == "grid" {
		x.progress.update(func(p *Progress) { p.Total-- })
	}
	return search.Identity{Key: c.ID, Active: active}
}

func (x *exploration) evaluate(ctx context.Context, batch []search.Genome) ([]search.Score, error) {
	candidates := make([]*eval.Candidate, len(batch))
	for i, genome := range batch {
		key := fmt.Sprint(genome)
		candidates[i] = x.proposed[key]
		delete(x.proposed, key)
	}
	results, err := x.evaluator.All(ctx, candidates, func(r eval.Result) {
		if r.Simulated || x.plan.whole() {
			x.progress.count(r)
		}
	})
	if err != nil {
		return nil, err
	}
	scores := make([]search.Score, len(results))
	for i, r := range results {
		switch {
		case r.Cause == eval.NotStored:
			x.unfinished = true
		case r.Simulated:
			x.simulated++
			r.Found = x.simulated
			x.results = append(x.results, r)
		default:
			r.Parts, r.Table = nil, nil
			x.results = append(x.results, r)
		}
		if scores[i].Free = !r.Simulated; r.Status == model.OK {
			scores[i].Objectives = point(r, x.evaluator.Objectives())
		} else {
			scores[i].Violation = distance(r)
		}
	}
	return scores, nil
}

func (x *exploration) ranking() *Ranking {
	results := x.results
	if b := x.baseline; b != nil {
		b.Baseline = true
		if i := slices.IndexFunc(results, func(r eval.Result) bool { return r.ID == b.ID }); i >= 0 {
			b.Label, b.Design, b.Choices, b.Found = results[i].Label, results[i].Design, results[i].Choices, results[i].Found
			results[i] = *b
		} else {
			results = append(results, *b)
		}
	}
	ranking := rank(results, nil, x.evaluator.Objectives(), nil)
	ranking.Origin = Origin{
		Name: x.study.Name, Description: x.study.Description, Study: x.study.Text(), Model: model.Version, SpaceSize: x.study.Size(), Method: x.plan.Method,
	}
	ranking.Notes = append(ranking.findings(), x.plan.Warnings...)
	return ranking
}
