package dse

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/model"
)

// The reach of the estimates. Beyond smallSurvey designs a genetic search on the estimates goes first, so that a survey
// which is cut short has seen the good ones. A larger space than largestSurvey gets only that, for longer.
const (
	smallSurvey, longScouting, largestSurvey = 20_000, 100_000, 2_000_000
	// mostNetworks bounds the expensive part: topologies and routings whose routes are walked.
	mostNetworks = 20_000
	surveyBatch  = 256
	// scoutedOneIn is few enough that breeding seldom repeats a design.
	scoutedOneIn = 100
)

// surveyor estimates designs before any is simulated.
type surveyor struct {
	*exploration
	decoded  map[string]spelling // by genome
	networks map[string]bool
	count    int
}

func (x *exploration) survey(ctx context.Context) error {
	if !x.plan.estimates {
		return nil
	}
	s := surveyor{exploration: x, decoded: map[string]spelling{}, networks: map[string]bool{}}
	scouting, total := x.plan.surveySize()
	x.progress.begin("estimating", total)
	options := search.Options{Population: surveyBatch, Seed: int64(x.study.Search.Seed), Stop: s.stop}
	problem := search.Problem{Genes: x.study.Genes(), Identify: s.identify, Evaluate: s.evaluate}
	options.Evaluations = min(scouting, total)
	if scouting > 0 {
		if _, err := search.Genetic(ctx, problem, options); err != nil {
			return err
		}
	}
	options.Evaluations = total - s.count
	if total > scouting && (s.count == 0 || !s.stop()) {
		outcome, err := search.Grid(ctx, problem, options)
		x.surveyed = outcome.Exhausted
		if err != nil {
			return err
		}
	}
	if !x.surveyed && s.count < total {
		x.clock.estimates = s.count
	}
	feasible := 0
	for _, d := range x.designs {
		if d.status == model.OK || d.status == model.Screened {
			feasible++
		}
	}
	x.lenient = x.surveyed && feasible <= smallStudy
	x.lastPaid = len(x.designs)
	return nil
}

// stop leaves the simulations at least half of search.time.
func (s *surveyor) stop() bool {
	clear(s.decoded)
	return s.clock.spent(s.study.Search.Time/2) || s.study.Search.Estimates == 0 && len(s.networks) >= mostNetworks
}

func (s *surveyor) identify(genome search.Genome) search.Identity {
	spelt := s.decode(genome)
	s.decoded[key(genome, nil)] = spelt
	return search.Identity{Key: key(genome, spelt.active), Active: spelt.active}
}

func (s *surveyor) evaluate(ctx context.Context, genomes []search.Genome) ([]search.Score, error) {
	spellings := make([]spelling, len(genomes))
	candidates := make([]*eval.Candidate, len(genomes))
	networks := make([]string, len(genomes))
	err := s.inParallel(ctx, len(genomes), func(i int) error {
		spellings[i] = s.decoded[key(genomes[i], nil)]
		candidates[i] = s.resolve(spellings[i])
		networks[i] = networkOf(candidates[i])
		return nil
	})
	if err != nil {
		return nil, err
	}
	batch := make([]*design, len(genomes))
	fresh := []*design(nil)
	for i := range batch {
		var isNew bool
		batch[i], isNew = s.enrol(spellings[i], candidates[i])
		if isNew {
			fresh = append(fresh, batch[i])
		}
	}
	if err := s.estimate(ctx, fresh); err != nil {
		return nil, err
	}
	scores := make([]search.Score, len(batch))
	for i, d := range batch {
		scores[i].Niche = d.family
		if d.status != model.OK || d.Likely == nil || slices.ContainsFunc(d.Likely, math.IsNaN) {
			scores[i].Violation = d.distance
		}
		scores[i].Objectives = d.Likely
		if d.Likely != nil {
			s.networks[networks[i]] = true
		}
	}
	s.count += len(batch)
	s.progress.update(func(p *Progress) {
		p.Done = s.count
		p.Fresh = s.count
	})
	return scores, nil
}

// networkOf names what a design's walk of routes mainly depends on.
func networkOf(c *eval.Candidate) string {
	if c.Design == nil {
		return ""
	}
	return fmt.Sprint(c.Design.Topology.Family, c.Design.Topology.Params, c.Design.Routing.Algorithm)
}

// estimate gives designs their first verdict.
func (x *exploration) estimate(ctx context.Context, designs []*design) error {
	outlooks, err := x.outlooks(ctx, designs, x.plan.SpaceSize <= mostListed)
	for i, o := range outlooks {
		x.foresee(designs[i], o, x.plan.SpaceSize <= mostListed)
	}
	return err
}

func (x *exploration) foresee(d *design, o eval.Outlook, keep bool) {
	d.Likely = o.Likely
	d.Margin = o.Margin
	d.Doubtful = o.Doubtful
	d.Measured = o.Stage == eval.Short
	x.record(d, o.Result, keep)
}

func (x *exploration) outlooks(ctx context.Context, designs []*design, described bool) ([]eval.Outlook, error) {
	outlooks := make([]eval.Outlook, len(designs))
	err := x.inParallel(ctx, len(designs), func(i int) (err error) {
		outlooks[i], err = x.estimator.Outlook(ctx, x.candidateOf(designs[i]), described)
		return err
	})
	if err != nil {
		return nil, err
	}
	return outlooks, nil
}

// inParallel does work in this process. It strides through the indices, since neighbours tend to wait for one walk of routes.
func (x *exploration) inParallel(ctx context.Context, count int, work func(i int) error) error {
	workers := min(cmp.Or(x.workers, math.MaxInt), runtime.GOMAXPROCS(0))
	stride := (count + workers - 1) / workers
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range workers {
		group.Go(func() (err error) {
			for n := int(next.Add(1)) - 1; n < stride*workers && err == nil; n = int(next.Add(1)) - 1 {
				if i := n%workers*stride + n/workers; i < count {
					err = cmp.Or(ctx.Err(), work(i))
				}
			}
			return err
		})
	}
	return group.Wait()
}
