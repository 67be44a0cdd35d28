// Package dse explores a study: it connects the search to the evaluator, screens designs in stages, keeps the journal,
// and ranks the results.
package dse

import (
	"context"
	"slices"
	"time"

	"github.com/netdse/netdse/dse/internal/screen"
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
	// Remote, if set, inspects and simulates the networks of Run in other processes. It changes no result.
	Remote eval.Remote
	// Progress, if set, is told of each design, one call at a time.
	Progress func(Progress)
}

func (o Options) evaluator(study *spaces.Study, settings eval.Options) (*eval.Evaluator, error) {
	settings.Workers = o.Workers
	if o.Folder != nil {
		settings.Store = o.Folder.journal
	}
	return eval.New(study, settings)
}

// exploration is one run of a search.
type exploration struct {
	study     *spaces.Study
	plan      Plan
	workers   int
	evaluator *eval.Evaluator
	estimator *eval.Estimator
	sieve     *screen.Sieve
	progress  tracker
	clock     stopper
	census
	short shortRuns
	// proposed holds the designs that identify has met since the last batch, by genome.
	proposed map[string]*design
	// families says how each has fared, so that none goes without a simulated design.
	families map[string]*family
	baseline *design

	// surveyed says that every design has been estimated, and lenient that so few are feasible that none is set aside.
	surveyed, lenient bool
	// doubt says that a design has met a constraint which its estimate had ruled out, and misjudged so as of the last batch.
	doubt, misjudged bool
	// unfinished says that a journal which was only read has run out.
	unfinished bool
	// evaluations counts the designs simulated at any length, and found those simulated in full.
	evaluations, found int
	// seeds is how many the figures of every ranked design are over, unless the study fixes that.
	seeds int
}

// Run explores a study. The same study gives the same ranking, whatever the workers and however often it resumes.
func Run(ctx context.Context, study *spaces.Study, o Options) (*Ranking, error) {
	return explore(ctx, study, o, eval.Options{Remote: o.Remote})
}

func newExploration(study *spaces.Study, o Options, evaluation eval.Options) (x *exploration, err error) {
	x = &exploration{study: study, workers: o.Workers, seeds: 1, census: newCensus(), proposed: map[string]*design{}, families: map[string]*family{}}
	x.progress.report, x.clock.start = o.Progress, time.Now()
	if x.plan, err = NewPlan(study); err != nil {
		return nil, err
	}
	evaluation.Screen = study.Search.Screen
	evaluation.Parts = true
	evaluation.Sketches = true
	evaluation.Prices = true
	if x.evaluator, err = o.evaluator(study, evaluation); err != nil {
		return nil, err
	}
	x.estimator, x.sieve = x.evaluator.Estimator(), screen.New(len(x.plan.Objectives))
	return x, nil
}

func explore(ctx context.Context, study *spaces.Study, o Options, evaluation eval.Options) (*Ranking, error) {
	x, err := newExploration(study, o, evaluation)
	if err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{x.survey, x.simulateBaseline, x.search, x.searchLocally, x.repeat, x.check} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return x.ranking(ctx)
}

func (x *exploration) simulateBaseline(ctx context.Context) error {
	if x.study.Baseline == nil {
		return nil
	}
	r, err := x.evaluateBaseline(ctx, x.seeds)
	if err == nil && r.Cause != eval.NotStored {
		x.baseline = &design{id: r.ID, result: &r}
	}
	return err
}

func (x *exploration) evaluateBaseline(ctx context.Context, seeds int) (eval.Result, error) {
	r, err := x.evaluator.Reference(ctx, x.evaluator.Resolve(labelledBaseline(x.study)).Over(seeds))
	r.Baseline = true
	return r, err
}

// search is the main search. Its course depends on no budget, which only cuts its end off.
func (x *exploration) search(ctx context.Context) error {
	x.progress.begin("simulating", x.expectedSimulations())
	budget := x.plan.mainBudget()
	exhausted := x.surveyed
	if x.plan.Method == grid && x.plan.estimates {
		if err := x.pursue(ctx, budget, x.suggest, x.endBatch); err != nil {
			return err
		}
	}
	if (x.plan.Method != grid || !x.surveyed) && !x.clock.outOfTime && !x.unfinished && (budget == 0 || x.evaluations < budget) {
		problem := search.Problem{Genes: x.study.Genes(), Identify: x.identify, Evaluate: x.evaluate}
		if x.plan.estimates {
			problem.Suggest = func(count int) []search.Genome { return genomesOf(x.suggest(count)) }
		}
		outcome, err := methods[x.plan.Method](ctx, problem, search.Options{
			Evaluations: max(0, budget-x.evaluations), Population: x.plan.Population, Seed: int64(x.study.Search.Seed), Stop: x.endBatch,
		})
		if err != nil {
			return err
		}
		exhausted = exhausted || outcome.Exhausted && x.plan.Method == grid
	}
	x.clock.outOfTime = x.clock.outOfTime && (!exhausted || len(x.pool()) > 0)
	x.clock.evaluations = x.evaluations
	x.forgetUnjudged(x.clock.outOfTime)
	x.exhausted = exhausted || float64(len(x.designs)) == x.plan.SpaceSize
	x.sieve.Learn()
	return nil
}

func (x *exploration) identify(genome search.Genome) search.Identity {
	d, active := x.meet(genome)
	if d.tried && x.plan.countsAll() && x.plan.Method == grid {
		x.progress.update(func(p *Progress) { p.Total-- })
	}
	id := search.Identity{Key: d.id, Active: active, Skip: x.plan.estimates && d.judged() && !d.envoy && !x.open(d)}
	if !d.tried && !id.Skip {
		x.proposed[key(genome, nil)] = d
	}
	return id
}

func (x *exploration) evaluate(ctx context.Context, genomes []search.Genome) ([]search.Score, error) {
	batch := make([]*design, len(genomes))
	for i, genome := range genomes {
		batch[i] = x.proposed[key(genome, nil)]
	}
	if err := x.judge(ctx, batch); err != nil {
		return nil, err
	}
	scores := make([]search.Score, len(batch))
	for i, d := range batch {
		scores[i] = d.score(x.evaluator.Objectives())
		if x.plan.staged {
			scores[i].Niche = d.family
		}
	}
	return scores, nil
}

func (x *exploration) ranking(ctx context.Context) (*Ranking, error) {
	results, unlisted, err := x.results(ctx)
	if err != nil {
		return nil, err
	}
	ranking := rank(results, nil, x.evaluator.Objectives(), nil)
	ranking.Origin = Origin{
		Name: x.study.Name, Description: x.study.Description, Study: x.study.Text(), Model: model.Version, SpaceSize: x.study.Size(), Method: x.plan.Method,
	}
	ranking.addUnlisted(unlisted)
	ranking.Complete = x.exhausted && !x.unfinished && ranking.Counts[model.Screened][notReached] == 0
	ranking.Notes = slices.Concat(ranking.findings(), x.tiesWithFirst(ranking), x.plan.Warnings, x.whyItEnded(), x.checkNotes(ranking))
	return ranking, nil
}
